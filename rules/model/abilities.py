"""A sheet's skills and manoeuvres."""

from dataclasses import dataclass
from typing import Literal

from rules.model.value import Value

Sharpness = Literal["sharp", "blunt", "padded"]
PaidCost = Literal["quick", "powerful", "full-turn"]


@dataclass(frozen=True)
class Skill:
    """A named skill, such as Stealth. Its level is added to checks outside combat, never to combat rolls."""

    name: str
    level: int


@dataclass(frozen=True)
class Manoeuvre(Value):
    """A special action on a sheet, approved by a GM. A hit deals its full power, whatever its cost."""

    name: str
    combat: int
    power: int
    cost: PaidCost = "quick"
    sharpness: Sharpness = "blunt"
    reach: float = 1
    targets: int = 1
    uses: int = 0
    """Uses per fight. 0 means unlimited."""
    knock_down: bool = False
    effect: str = ""
    """The name of the effect that a hit applies, if any. The fields below describe that effect."""
    attack: int = 0
    defence: int = 0
    damage: int = 0
    stun: int = 0
    heal: int = 0
    rounds: int = 0
    """0 means until the fight ends."""
    secret: bool = False

    @property
    def effect_name(self) -> str:
        """The name of its effect, or "" if it has none. An unnamed effect takes the manoeuvre's name."""
        has_terms = self.attack or self.defence or self.damage or self.stun or self.heal
        return self.effect or (self.name if has_terms else "")

    @property
    def helps(self) -> bool:
        """Whether it is for allies: harmless, with some benefit, and no net penalty."""
        if self.power or self.knock_down or self.damage or self.stun:
            return False
        return max(self.heal, self.attack, self.defence) > 0 and self.heal + self.attack + self.defence >= 0
