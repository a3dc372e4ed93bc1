"""What a fight leaves that may be worth keeping: weapons that were taken, and deeds that were improvised."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from bot.fight.entries import Log
from bot.fight.history.undo import undone_steps
from bot.fight.state import Fight
from rules import Fighter, Sheet, Weapon
from rules.combat.belongings import is_lasting, picked_up, weapon_id
from rules.events import Declared, StakesSet
from rules.model.state import Stakes


class Loot(NamedTuple):
    """A weapon that its `taker` did not bring to the fight."""

    taker: Fighter
    weapon: Weapon
    loser: Fighter | None = None
    """The player character that brought it, if one did."""
    lost: Weapon | None = None
    """Then this is the weapon as that one's sheet had it."""

    @property
    def id(self) -> str:
        """What the fight knows it by."""
        return weapon_id(self.weapon, self.taker.id)

    def id_on_sheets(self, fight_began: float) -> str:
        """Its id on whichever sheet it is by now. A foe's weapon gets one that is particular to its fight."""
        if is_lasting(self.weapon.id):
            return self.weapon.id
        if self.loser and self.lost:
            return _id_from(self.loser.sheet.name, self.lost.id.partition(":")[2] or self.lost.name)
        return _id_from(repr(fight_began), self.id)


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
    everyone = (*fight.encounter.departed, *fight.encounter)
    return {id: fighter for fighter in everyone if (id := fight.seats[fighter.id].character)}


def has_any(fight: Fight) -> bool:
    """Whether it has ended, after player characters fought in it."""
    return fight.ended and fight.encounter.phase != "setup" and bool(veterans(fight))


def loot(fight: Fight) -> Iterator[Loot]:
    """The weapons that player characters have taken, but for those that a GM has let them keep."""
    everyone = (*fight.encounter, *fight.encounter.absent.values())
    brought = [(fighter, weapon) for fighter in everyone for weapon in fighter.own_sheet.weapons]
    for taker in veterans(fight).values():
        for taken in picked_up(taker):
            losers = [(fighter, weapon) for fighter, weapon in brought if _became(fighter, weapon, taken)]
            is_a_players = losers and all(fight.seats[fighter.id].character for fighter, _ in losers)
            found = Loot(taker, taken, *losers[0]) if is_a_players else Loot(taker, taken)
            if found.id not in fight.loot_kept:
                yield found


def _became(fighter: Fighter, brought: Weapon, taken: Weapon) -> bool:
    """Whether the weapon that the fighter brought is the one that was taken."""
    if taken.id:
        return weapon_id(brought, fighter.id) == taken.id
    # It was taken before weapons had ids. It got a number then if its taker had one of that name.
    is_named_so = brought.name in (taken.name, taken.name.rpartition(" ")[0])
    is_lost = all(weapon.name != brought.name for weapon in fighter.sheet.weapons)
    return is_named_so and is_lost and brought.but(name=taken.name, slot=taken.slot, fired=taken.fired) == taken


def with_first_ids(sheet: Sheet) -> Sheet:
    """A character's sheet, with ids for any weapons that were stored without.

    Such an id comes from the two names, so that the copy of the sheet in an old fight leads to the same one.
    """
    if all(weapon.id for weapon in sheet.weapons):
        return sheet
    return replace(sheet, weapons=tuple(x.but(id=x.id or _id_from(sheet.name, x.name)) for x in sheet.weapons))


def _id_from(*names: str) -> str:
    return blake2b("\n".join(names).encode(), digest_size=6).hexdigest()


def as_a_copy(sheet: Sheet) -> Sheet:
    """The sheet for an NPC or a spar, whose weapons are not those of the character that it was copied from."""
    if not any(weapon.id for weapon in sheet.weapons):
        return sheet
    return replace(sheet, weapons=tuple(weapon.but(id="") for weapon in sheet.weapons))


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
