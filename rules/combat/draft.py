"""The scratch pad on which one command is worked out."""

from dataclasses import replace
from typing import Any

from rules.events import Event
from rules.model.dice import Roll
from rules.model.sheet import Weapon
from rules.model.state import Declaration, Encounter, Exchange, Fighter


class EncounterDraft:
    """Holds the newest encounter and the events so far. If the command is refused it is thrown away."""

    __slots__ = ("e", "emit", "events", "roll")

    def __init__(self, encounter: Encounter, roll: Roll) -> None:
        self.e = encounter
        self.roll = roll
        self.events: list[Event] = []
        self.emit = self.events.append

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

    def redeclare(self, actor: int, **changes: Any) -> None:
        declared = tuple(d.but(**changes) if d.actor == actor else d for d in self.exchange.declared)
        self.set(exchange=self.exchange.but(declared=declared))

    def declaration_of(self, actor: int) -> Declaration | None:
        return self.e.declaration_of(actor)

    def swap_weapon(self, fighter: int, old: Weapon | None, new: Weapon | None) -> None:
        """With no `old` the fighter gains a weapon; with no `new` it loses one."""
        owner = self.e[fighter]
        weapons = [new if old and weapon.name == old.name else weapon for weapon in owner.sheet.weapons]
        kept = tuple(weapon for weapon in (*weapons, None if old else new) if weapon)
        drawn = None if old and old.name == owner.drawn else owner.drawn
        brought = owner.sheet.weapons if owner.brought is None else owner.brought
        self.put(owner.but(sheet=replace(owner.sheet, weapons=kept), drawn=drawn, brought=brought))
