"""The latest attack of a fight. The map draws it as an arrow, and a message with no blow of its own repeats it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.fight.entries import LogEntry
from rules.events import Rolled, Wounded
from rules.model.value import Value


@dataclass(frozen=True)
class Blow(Value):
    """An attack that was rolled. `damage` and `stun` are None for a viewer who may not know them."""

    attacker: int
    target: int
    hit: bool
    damage: int | None = 0
    stun: int | None = 0
    deed: str = "quick"
    """The key of the action type."""


def blows_in(entries: Sequence[LogEntry]) -> list[Blow]:
    """Returns the rolls against another fighter among the entries, each with the wound that it dealt."""
    return list(_newest_first(entries))[::-1]


def last_blow_in(entries: Sequence[LogEntry]) -> Blow | None:
    """Returns the last of `blows_in`, if there is one."""
    return next(_newest_first(entries), None)


def _newest_first(entries: Sequence[LogEntry]) -> Iterator[Blow]:
    wound = None
    for entry in reversed(entries):
        if isinstance(entry, Rolled) and entry.deed and entry.target is not None:
            amounts = (wound.damage, wound.stun) if wound and wound.by == entry.fighter else (0, 0)
            yield Blow(entry.fighter, entry.target, entry.success, *amounts, deed=entry.deed)
            wound = None
        wound = entry if isinstance(entry, Wounded) else wound
