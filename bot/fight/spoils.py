"""What a fight leaves that may be worth keeping: weapons that were taken, and deeds that were improvised."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.fight.entries import Log
from bot.fight.state import Fight
from bot.fight.undo import undone_steps
from rules import Fighter, Weapon
from rules.events import Declared, StakesSet
from rules.state import Stakes


class Loot(NamedTuple):
    """A weapon that its `taker` did not bring, and whoever has lost one like it."""

    taker: Fighter
    weapon: Weapon
    losers: list[tuple[Fighter, Weapon]]


class ImprovisedDeed(NamedTuple):
    """A deed, the number of the step in which it was declared, and the stakes that it was given."""

    step: int
    declared: Declared
    stakes: Stakes = "nothing"

    @property
    def description(self) -> str:
        """What its player said."""
        return self.declared.description or ""


def veterans(fight: Fight) -> dict[int, Fighter]:
    """By character id, the player characters that took part, those that left on the way included."""
    left = (fighter for fighter in fight.encounter.absent.values() if fighter.left_in)
    return {id: fighter for fighter in (*left, *fight.encounter) if (id := fight.seats[fighter.id].character)}


def has_any(fight: Fight) -> bool:
    """Whether it has ended, after player characters fought in it."""
    return fight.ended and fight.encounter.phase != "setup" and bool(veterans(fight))


def loot(fight: Fight) -> Iterator[Loot]:
    """The weapons that player characters have taken."""
    everyone = (*fight.encounter, *fight.encounter.absent.values())
    lost = [
        (fighter, weapon)
        for fighter in everyone
        for weapon in _missing(fighter.own_sheet.weapons, fighter.sheet.weapons)
    ]
    for taker in veterans(fight).values():
        for weapon in _missing(taker.sheet.weapons, taker.own_sheet.weapons):
            yield Loot(taker, weapon, [(fighter, old) for fighter, old in lost if _is_the_same(old, weapon)])


def _missing(weapons: tuple[Weapon, ...], among: tuple[Weapon, ...]) -> list[Weapon]:
    return [weapon for weapon in weapons if all(other.name != weapon.name for other in among)]


def _is_the_same(lost: Weapon, taken: Weapon) -> bool:
    """A weapon gets a number if its taker has one of that name."""
    is_named_so = lost.name in (taken.name, taken.name.rpartition(" ")[0])
    return is_named_so and lost.but(name=taken.name, slot=taken.slot, fired=taken.fired) == taken


def deeds(log: Log) -> list[ImprovisedDeed]:
    """The improvised deeds that have not been undone, the newest first, and each fighter's description once."""
    found: dict[tuple[int, str | None], ImprovisedDeed] = {}
    gone, latest = undone_steps(log), {}
    for step, entries in log:
        for entry in () if step in gone else entries:
            if isinstance(entry, Declared) and entry.deed == "improvise":
                latest[entry.fighter] = key = entry.fighter, entry.description
                found.pop(key, None)
                found[key] = ImprovisedDeed(step, entry)
            elif isinstance(entry, StakesSet) and entry.fighter in latest:
                found[latest[entry.fighter]] = found[latest[entry.fighter]]._replace(stakes=entry.stakes)
    return list(reversed(found.values()))
