"""Naming either one fighter or a whole group of copies, such as all the wolves."""

from dataclasses import dataclass

WHOLE_GROUP = "(all)"
"""After the name that its members share, this names a group."""
LURKING_GROUP = "(lurking)"
"""And this names those of it who lurk, if others are in the fight."""
ALL_LURKERS = "All lurkers"


@dataclass(frozen=True)
class Group:
    """The whole group that the fighter with the id `member` belongs to."""

    member: int


Who = int | Group
"""One fighter by its id, or a group."""

Choices = list[tuple[str, Who]]
"""The fighters and groups that a menu can be for, as pairs with the name first."""


def fighter_id(who: Who) -> int:
    """The fighter's id, or for a group that of the member who stands for it."""
    return who.member if isinstance(who, Group) else who
