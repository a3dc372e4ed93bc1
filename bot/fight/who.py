"""Refers to either one fighter or a whole group of copies, such as all the wolves."""

from dataclasses import dataclass

WHOLE_GROUP = "(all)"
"""The suffix that selects a whole group, as in "Wolf (all)"."""
LURKING_GROUP = "(lurking)"
"""The suffix that selects only a group's lurkers, when other members are in the fight."""
ALL_LURKERS = "All lurkers"


@dataclass(frozen=True)
class Group:
    """The whole group that the fighter with the id `member` belongs to."""

    member: int


Who = int | Group
"""One fighter by its id, or a group."""

Choices = list[tuple[str, Who]]
"""The fighters and groups that a menu can act for, as (name, who) pairs."""


def fighter_id(who: Who) -> int:
    """Returns the fighter's id, or for a group the id of its `member`."""
    return who.member if isinstance(who, Group) else who
