"""The working copy of an encounter while a command runs."""

from typing import Any

from rules.events import Event
from rules.model.dice import Roll
from rules.model.sheet import Weapon
from rules.model.state import Encounter, Exchange, Fighter


class EncounterDraft:
    """Holds the latest encounter as `e`, and the events emitted so far. It is discarded if the command is refused."""

    __slots__ = ("e", "emit", "events", "one_side_was_left", "roll")

    def __init__(self, encounter: Encounter, roll: Roll) -> None:
        self.e = encounter
        self.roll = roll
        self.events: list[Event] = []
        self.emit = self.events.append
        self.one_side_was_left = bool(encounter.goals) and encounter.one_side_is_left
        """Whether that was so when goals were last judged."""

    @property
    def exchange(self) -> Exchange:
        assert self.e.exchange is not None
        return self.e.exchange

    def set(self, **changes: Any) -> None:
        self.e = self.e.but(**changes)

    def put(self, fighter: Fighter) -> None:
        self.e = self.e.but(fighters={**self.e.fighters, fighter.id: fighter})

    def change(self, fighter: int, **changes: Any) -> None:
        self.put(self.e[fighter].but(**changes))

    def update_declaration(self, actor: int, **changes: Any) -> None:
        declared = tuple(d.but(**changes) if d.actor == actor else d for d in self.exchange.declared)
        self.set(exchange=self.exchange.but(declared=declared))

    def swap_weapon(self, fighter: int, old: Weapon | None, new: Weapon | None) -> None:
        """Replaces the fighter's weapon `old` with `new`. With no `old` it adds one; with no `new` it removes one."""
        owner = self.e[fighter]
        weapons = [new if old and weapon.name == old.name else weapon for weapon in owner.sheet.weapons]
        self.put(owner.carrying([weapon for weapon in (*weapons, None if old else new) if weapon]))
