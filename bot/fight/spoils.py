"""What players may keep after a fight: weapons they picked up, what the fallen carried, and improvised actions."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from bot.fight.entries import Log
from bot.fight.history.undo import undone_steps
from bot.fight.state import Fight
from rules import Fighter, Sheet, Weapon
from rules.combat.belongings import is_permanent_id, picked_up, weapon_id
from rules.events import Declared, StakesSet
from rules.model.state import Stakes
from rules.points.budgets import Piece


class Loot(NamedTuple):
    """A weapon that its `taker` did not bring to the fight."""

    taker: Fighter
    weapon: Weapon
    loser: Fighter | None = None
    """The player character that brought the weapon, if any."""
    lost: Weapon | None = None
    """The weapon as it was on the `loser`'s sheet."""

    @property
    def id(self) -> str:
        """The weapon's id within this fight."""
        return weapon_id(self.weapon, self.taker.id)

    def id_on_sheets(self, fight_began: float) -> str:
        """Returns the weapon's lasting id on character sheets. A foe's weapon gets an id unique to this fight."""
        if is_permanent_id(self.weapon.id):
            return self.weapon.id
        if self.loser and self.lost:
            return _id_from(self.loser.sheet.name, self.lost.id.partition(":")[2] or self.lost.name)
        return _id_from(repr(fight_began), self.id)


class ImprovisedDeed(NamedTuple):
    """An improvised action from the log. `stakes` is what the GM let it do to the action that it answered."""

    step: int
    declared: Declared
    stakes: Stakes = "nothing"

    @property
    def description(self) -> str:
        """The player's description of the deed."""
        return self.declared.description or ""


def player_characters(fight: Fight) -> dict[int, Fighter]:
    """Returns the player characters that took part, by character id, including any that left early."""
    everyone = (*fight.encounter.departed, *fight.encounter)
    return {id: fighter for fighter in everyone if (id := fight.seats[fighter.id].character)}


def has_any(fight: Fight) -> bool:
    """Whether there are spoils to hand out: the fight started, had player characters, and has ended."""
    return fight.ended and fight.encounter.phase != "setup" and bool(player_characters(fight))


def loot(fight: Fight) -> Iterator[Loot]:
    """Yields the weapons that player characters picked up, except those that a GM has already let them keep."""
    everyone = (*fight.encounter, *fight.encounter.absent.values())
    brought = [(fighter, weapon) for fighter in everyone for weapon in fighter.own_sheet.weapons]
    for taker in player_characters(fight).values():
        for taken in picked_up(taker):
            losers = [(fighter, weapon) for fighter, weapon in brought if _is_same_weapon(fighter, weapon, taken)]
            from_a_player = losers and all(fight.seats[fighter.id].character for fighter, _ in losers)
            found = Loot(taker, taken, *losers[0]) if from_a_player else Loot(taker, taken)
            if found.id not in fight.loot_kept:
                yield found


class Find(NamedTuple):
    """A weapon or a piece of armor that a beaten NPC left behind. `key` identifies it within the fight."""

    key: str
    piece: Piece
    owner: Fighter


def left_by_the_fallen(fight: Fight, fight_began: float) -> Iterator[Find]:
    """Yields the gear of NPCs who are down or have surrendered, and any NPC's weapon that lies on the ground.

    Natural weapons, players' weapons, and whatever a GM has shared already are left out.
    """
    encounter = fight.encounter
    npcs = {f.id: f for f in (*encounter, *encounter.departed) if fight.seats[f.id].is_an_npc}
    beaten = [f for f in npcs.values() if f.out == "surrendered" or not (f.awake or f.out)]
    weapons = [(f.id, weapon) for f in beaten for weapon in f.sheet.weapons]
    weapons += [(item.owner, item.weapon) for item in encounter.dropped]
    brought = {weapon_id(weapon, f.id): f for f in npcs.values() for weapon in f.own_sheet.weapons}
    found = [
        Find(key, weapon.but(id=_id_from(repr(fight_began), key), slot="main", fired=0), brought[key])
        for carrier, weapon in weapons
        if (key := weapon_id(weapon, carrier)) in brought and not weapon.natural
    ]
    found += [Find(f"armor {n} of {f.id}", piece, f) for f in beaten for n, piece in enumerate(f.sheet.armor)]
    yield from (find for find in found if find.key not in fight.loot_kept)


def _is_same_weapon(fighter: Fighter, brought: Weapon, taken: Weapon) -> bool:
    if taken.id:
        return weapon_id(brought, fighter.id) == taken.id
    # Old fights have no weapon ids, so match by name. A number was appended if the taker already had that name.
    name_matches = brought.name in (taken.name, taken.name.rpartition(" ")[0])
    is_lost = all(weapon.name != brought.name for weapon in fighter.sheet.weapons)
    return name_matches and is_lost and brought.but(name=taken.name, slot=taken.slot, fired=taken.fired) == taken


def with_weapon_ids(sheet: Sheet) -> Sheet:
    """Returns the sheet with an id for each weapon that was stored without one.

    The id is a hash of the sheet's name and the weapon's name, so an old fight's copy of the sheet gets the same ids.
    """
    if all(weapon.id for weapon in sheet.weapons):
        return sheet
    return replace(sheet, weapons=tuple(x.but(id=x.id or _id_from(sheet.name, x.name)) for x in sheet.weapons))


def _id_from(*names: str) -> str:
    return blake2b("\n".join(names).encode(), digest_size=6).hexdigest()


def without_weapon_ids(sheet: Sheet) -> Sheet:
    """Returns the sheet without weapon ids, so that a copy's weapons are not mistaken for the original's."""
    if not any(weapon.id for weapon in sheet.weapons):
        return sheet
    return replace(sheet, weapons=tuple(weapon.but(id="") for weapon in sheet.weapons))


def deeds(log: Log) -> list[ImprovisedDeed]:
    """Returns the improvised deeds that were not undone, newest first. A fighter's repeated deed is listed once."""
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
