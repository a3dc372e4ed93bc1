"""A sheet's skills and manoeuvres."""

from dataclasses import dataclass
from typing import Literal

from rules.model.value import Value

Sharpness = Literal["sharp", "blunt", "padded"]
PaidCost = Literal["quick", "powerful", "full-turn"]


@dataclass(frozen=True)
class Skill:
    name: str
    level: int


@dataclass(frozen=True)
class Manoeuvre(Value):
    """An improvised action that a GM has agreed to once and for all. Its power is dealt whole."""

    name: str
    combat: int
    power: int
    cost: PaidCost = "quick"
    sharpness: Sharpness = "blunt"
    reach: float = 1
    targets: int = 1
    uses: int = 0
    """In one fight. With 0 there is no limit."""
    knock_down: bool = False
    effect: str = ""
    """The name of the effect that a hit leaves, if any. The other fields are that effect's terms."""
    attack: int = 0
    defence: int = 0
    damage: int = 0
    stun: int = 0
    heal: int = 0
    rounds: int = 0
    """With 0 it lasts for the fight."""
    secret: bool = False

    @property
    def effect_name(self) -> str:
        """What its effect is called, which is after itself if it has terms and no name. Empty if it leaves none."""
        has_terms = self.attack or self.defence or self.damage or self.stun or self.heal
        return self.effect or (self.name if has_terms else "")

    @property
    def helps(self) -> bool:
        """Whether it is for oneself and one's allies: it wounds nobody, and gives at least as much as it takes."""
        if self.power or self.knock_down or self.damage or self.stun:
            return False
        return max(self.heal, self.attack, self.defence) > 0 and self.heal + self.attack + self.defence >= 0
