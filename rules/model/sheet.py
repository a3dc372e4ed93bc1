"""The character sheet (numbers, gear, skills and manoeuvres) and its validation."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal

from rules.model.abilities import Manoeuvre, Sharpness, Skill
from rules.model.value import Value
from rules.refusals import refuse

Kind = Literal["melee", "thrown", "bow", "gun"]
Slot = Literal["main", "second", "stowed"]
Square = tuple[int, int]
"""Column and row, counted from 0."""

MAX_NAME = 40
MAX_GEAR = 12
MAX_SKILLS = 25
MAX_MANOEUVRES = 8
MAX_SPEED = 12
UNARMED = "Unarmed"
CHECKED_NUMBERS = ("agility", "power")
"""Stats that a check can be rolled on. No skill may take their names, but a stored one may have another stat's."""

BOUNDS: dict[str, tuple[int, int]] = {
    "health": (1, 999),
    "speed": (1, MAX_SPEED),
    "slow": (1, 4),
    "power": (0, 999),
    "agility": (-20, 99),
    "grappling": (-20, 99),
    "stride": (0, 100),
    "swimming": (0, 100),
    "flying": (0, 100),
    "reach": (0, 100),
    "swim_skill": (0, 20),
    "regeneration": (0, 999),
    "combat": (-20, 99),
    "range": (0, 9999),
    "hands": (0, 2),
    "shots": (0, 999),
    "cover": (1, 6),
    "absorption": (0, 999),
    "level": (0, 10),
    "targets": (1, 20),
    "uses": (0, 99),
    "attack": (-20, 20),
    "defence": (-20, 20),
    "rounds": (0, 999),
    "damage": (0, 999),
    "stun": (0, 999),
    "heal": (0, 999),
}


@dataclass(frozen=True)
class Weapon(Value):
    """A weapon on a sheet. One that needs 0 hands is natural, like a claw: always usable and never dropped."""

    name: str
    combat: int
    power: int
    kind: Kind = "melee"
    sharpness: Sharpness = "blunt"
    reach: float = 1
    range: float = 0
    hands: int = 1
    shots: int = 0
    slot: Slot = "main"
    fired: int = 0
    """How many of a gun's shots are spent and not reloaded."""
    id: str = field(default="", compare=False)
    """Identifies the weapon across renames and changes of owner. Empty until one is assigned."""

    @property
    def natural(self) -> bool:
        return self.hands == 0

    @property
    def loaded(self) -> int:
        return self.shots - self.fired


@dataclass(frozen=True)
class Armor:
    """A piece of armor. It is struck up to `cover` times in 6, and then stops `absorption` of the blow's power."""

    name: str
    cover: int
    absorption: int


@dataclass(frozen=True)
class Sheet:
    """A character's stats and gear. Speed 1/3 is stored as `speed=1, slow=3`. `grappling` defaults to agility."""

    name: str
    health: int = 5
    speed: int = 1
    slow: int = 1
    power: int = 3
    agility: int = 3
    grappling: int | None = None
    stride: float = 2
    swimming: float = 0
    flying: float = 0
    reach: float = 1
    swim_skill: int = 0
    regeneration: int = 0
    weapons: tuple[Weapon, ...] = ()
    armor: tuple[Armor, ...] = ()
    skills: tuple[Skill, ...] = ()
    manoeuvres: tuple[Manoeuvre, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        """Leaves cached results out when the sheet is pickled or copied."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def grapple(self) -> int:
        return self.agility if self.grappling is None else self.grappling

    @cached_property
    def health_per_speed(self) -> int:
        return -(-self.health * self.slow // self.speed)

    @cached_property
    def unarmed(self) -> Weapon:
        return Weapon(UNARMED, self.agility, self.power, reach=self.reach, hands=0, slot="stowed")

    def in_slot(self, slot: Slot) -> Weapon | None:
        return next((weapon for weapon in self.weapons if weapon.slot == slot), None)

    @cached_property
    def main(self) -> Weapon | None:
        """The weapon in the main slot. A lone weapon in the second slot also counts as the main weapon."""
        return self.in_slot("main") or (None if self.second else self.in_slot("second"))

    @cached_property
    def second(self) -> Weapon | None:
        """The weapon in the second slot, but only if the sheet also has a main-slot weapon or a natural one."""
        has_a_first = any(x.slot == "main" or (x.slot == "stowed" and x.natural) for x in self.weapons)
        return self.in_slot("second") if has_a_first else None

    def is_second(self, weapon: Weapon) -> bool:
        """Returns whether `weapon` is the second (off-hand) weapon, which has an extra action of its own."""
        return weapon.slot == "second" and self.second is not None

    @cached_property
    def at_hand(self) -> tuple[Weapon, ...]:
        """The weapons that are ready to use, in order: main, second, other natural weapons, Unarmed."""
        slotted = [weapon for weapon in (self.main, self.second) if weapon]
        natural = [weapon for weapon in self.weapons if weapon.slot == "stowed" and weapon.natural]
        own_unarmed = any(weapon.name == UNARMED for weapon in slotted + natural)
        return (*slotted, *natural, *(() if own_unarmed else (self.unarmed,)))

    @cached_property
    def held(self) -> tuple[Weapon, ...]:
        return tuple(weapon for weapon in self.at_hand if not weapon.natural)

    @cached_property
    def free_hands(self) -> int:
        return 2 - sum(weapon.hands for weapon in self.held)

    @cached_property
    def parrying_weapon(self) -> Weapon:
        return max(self._melee_weapons(), key=lambda weapon: weapon.combat)

    @cached_property
    def longest_reach(self) -> float:
        return max(weapon.reach for weapon in self._melee_weapons())

    @cached_property
    def memo(self) -> dict[str, Any]:
        """A cache for results needed in every exchange. Fights share sheets: store only what depends on the sheet."""
        return {}

    @cached_property
    def manoeuvres_as_weapons(self) -> tuple[Weapon, ...]:
        """Each manoeuvre as a `Weapon`, so that the engine can treat it like any other attack."""
        return tuple(
            Weapon(x.name, x.combat, x.power, sharpness=x.sharpness, reach=x.reach, hands=0, slot="stowed")
            for x in self.manoeuvres
        )

    def manoeuvre(self, name: str | None) -> Manoeuvre | None:
        return next((manoeuvre for manoeuvre in self.manoeuvres if manoeuvre.name == name), None)

    @property
    def levels(self) -> dict[str, int]:
        """The bonus for each kind of check, by name: the skills, then agility, power, grappling and swim skill.

        If a skill has the same name as one of those four numbers, the higher value counts.
        """
        numbers = {"agility": self.agility, "power": self.power, "grappling": self.grapple}
        numbers["swim skill"] = self.swim_skill
        skills = {x.name: max(x.level, numbers.pop(x.name.casefold(), x.level)) for x in self.skills}
        return skills | numbers

    def level_in(self, name: str) -> int | None:
        """Returns the bonus for the named check, ignoring case, or None if there is no such skill or number."""
        return next((level for known, level in self.levels.items() if known.casefold() == name.casefold()), None)

    def _melee_weapons(self) -> list[Weapon]:
        return [*(weapon for weapon in self.at_hand if weapon.kind == "melee"), self.unarmed]


def half(power: int) -> int:
    """Returns half power, rounded up."""
    return (power + 1) // 2


def check_name(name: str) -> None:
    if not name.strip():
        raise refuse("name-empty")
    if len(name) > MAX_NAME:
        raise refuse("name-too-long", most=MAX_NAME, length=len(name))


def check_sheet(sheet: Sheet) -> Sheet:
    """Returns the sheet unchanged, or raises a `Refusal` if it is not valid."""
    parts: tuple[Sheet | Weapon | Armor | Skill | Manoeuvre, ...]
    parts = (sheet, *sheet.weapons, *sheet.armor, *sheet.skills, *sheet.manoeuvres)
    for part in parts:
        check_name(part.name)
        for name in part.__dataclass_fields__:
            number = getattr(part, name) if name in BOUNDS else None
            low, high = BOUNDS.get(name, (0, 0))
            if number is not None and not low <= number <= high:
                raise refuse("number-out-of-range", owner=part.name, field=name, low=low, high=high)
    if sheet.slow > 1 and sheet.speed > 1:
        raise refuse("no-such-speed")
    for label, gear in (("weapons", sheet.weapons), ("pieces of armor", sheet.armor)):
        if len(gear) > MAX_GEAR:
            raise refuse("too-much-gear", most=MAX_GEAR, gear=label)
    _check_weapons(sheet)
    _check_abilities(sheet)
    return sheet


def _check_abilities(sheet: Sheet) -> None:
    for label, abilities, most in (
        ("skills", sheet.skills, MAX_SKILLS),
        ("manoeuvres", sheet.manoeuvres, MAX_MANOEUVRES),
    ):
        if len(abilities) > most:
            raise refuse("too-much-gear", most=most, gear=label)
        names = [ability.name.casefold() for ability in abilities]
        if twice := next((ability for ability in abilities if names.count(ability.name.casefold()) > 1), None):
            raise refuse("ability-name-twice", fighter=sheet.name, abilities=label, name=twice.name)
    for skill in sheet.skills:
        if skill.name.casefold() in CHECKED_NUMBERS:
            raise refuse("skill-is-a-number", name=skill.name)
    for manoeuvre in sheet.manoeuvres:
        if manoeuvre.effect:
            check_name(manoeuvre.effect)


def _check_weapons(sheet: Sheet) -> None:
    names = [weapon.name.casefold() for weapon in sheet.weapons]
    for weapon in sheet.weapons:
        if names.count(weapon.name.casefold()) > 1:
            raise refuse("weapon-name-twice", fighter=sheet.name, weapon=weapon.name)
        if weapon.kind != "melee" and weapon.range <= 0:
            raise refuse("missile-without-range", weapon=weapon.name)
    for slot in ("main", "second"):
        rivals = [weapon.name for weapon in sheet.weapons if weapon.slot == slot]
        if len(rivals) > 1:
            raise refuse("slot-twice", weapons=" and ".join(rivals), slot=slot)
    if sheet.free_hands < 0:
        held = " and ".join(weapon.name for weapon in sheet.held)
        raise refuse("too-few-hands", weapons=held)
