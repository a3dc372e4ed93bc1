"""Works out what a GM can hand out after a fight: points, loot, and improvised actions as manoeuvres."""

from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names, refusals
from bot.core.context import FightContext
from bot.features.encounters.aftermath_menu import LootOffer, spoils_menu
from bot.fight import spoils
from bot.fight.spoils import Find, ImprovisedDeed, Loot
from bot.fight.state import Fight
from bot.files.ready_sheets import NATURAL_ARMOR
from bot.render.message import Message
from bot.store import fight_log, fights, stash
from bot.store.characters import Character
from rules import Fighter, Weapon
from rules.combat.belongings import match_edited_weapons
from rules.points.budgets import Piece


def party_of(fight: Fight, everyone: list[Character]) -> list[Character]:
    """Returns the current versions of the player characters that took part in the fight."""
    veterans = spoils.player_characters(fight)
    return [character for character in everyone if character.id in veterans]


def unshared_loot(record: fights.FightRecord, everyone: list[Character]) -> list[list[Find]]:
    """Returns what the fallen left that a GM can still put into the stash. Things that are alike share a list."""
    alike: dict[Piece, list[Find]] = {}
    # A GM may have let someone keep a weapon in mid-fight, which a foe then took back.
    given_away = {weapon.id for character in everyone for weapon in character.sheet.weapons}
    for find in spoils.left_by_the_fallen(record.fight, record.created_at) if spoils.has_any(record.fight) else ():
        if find.piece.id not in given_away if isinstance(find.piece, Weapon) else find.piece.name not in NATURAL_ARMOR:
            alike.setdefault(find.piece, []).append(find)
    return list(alike.values())


async def unclaimed_loot(
    conn: AsyncConnection, record: fights.FightRecord, everyone: list[Character]
) -> list[LootOffer]:
    """Returns the weapons that were captured in the fight, and that a GM can still let their takers keep."""
    fight, by_id = record.fight, {character.id: character for character in everyone}
    owners = {weapon.id: (c, weapon) for c in everyone if not c.npc for weapon in c.sheet.weapons}

    stashed = {x.piece.id for x in await stash.waiting(conn, record.campaign.id) if isinstance(x.piece, Weapon)}

    def character_of(fighter: Fighter | None) -> Character | None:
        return by_id.get(fight.seats[fighter.id].character or 0) if fighter else None

    offers = []
    for loot in spoils.loot(fight):
        taker, id = character_of(loot.taker), loot.id_on_sheets(record.created_at)
        found = owners.get(id) or _find_re_added(character_of(loot.loser), loot)
        owner, weapon = found or (None, loot.weapon.but(id=id))
        if taker is None or owner is taker or id in stashed:
            continue
        # A fight stored before weapons had ids has no record of what was kept, so compare names.
        if loot.weapon.id or all(names.key(x.name) != names.key(loot.weapon.name) for x in taker.sheet.weapons):
            offers.append(LootOffer(loot, taker, weapon, owner))
    return offers


def _find_re_added(loser: Character | None, loot: Loot) -> tuple[Character, Weapon] | None:
    """Finds a captured weapon on its old owner's sheet when it has a new id, from being removed and added again."""
    if not (loser and loot.loser and loot.lost):
        return None
    others = {weapon.id for weapon in loot.loser.own_sheet.weapons}
    new = [weapon.but(id="") for weapon in loser.sheet.weapons if weapon.id not in others]
    pairs = zip(new, match_edited_weapons([loot.lost.but(id="")], new), strict=True)
    name = next((weapon.name for weapon, was in pairs if was), None)
    return next(((loser, weapon) for weapon in loser.sheet.weapons if weapon.name == name), None)


async def deeds_of(context: FightContext) -> list[ImprovisedDeed]:
    """Loads the fight's improvised deeds from its log."""
    async with context.request.app.db.read() as conn:
        return spoils.deeds(await fight_log.with_deeds(conn, context.fight_id))


async def menu_for(context: FightContext, lead: str = "") -> Message:
    """Builds the GM's menu of points, loot and new manoeuvres. `lead` is a first line saying what was just done."""
    everyone, fight = await context.sheets(), context.fight
    async with context.request.app.db.read() as conn:
        record = await reload_fight(conn, context.fight_id)
        loot = await unclaimed_loot(conn, record, everyone) if fight.ended else []
    party, deeds = party_of(fight, everyone), await deeds_of(context)
    return spoils_menu(context.view, party, loot, unshared_loot(record, everyone), deeds, lead)


async def note_handed_out(conn: AsyncConnection, record: fights.FightRecord, **changes: Any) -> None:
    """Records on the fight which points or loot the GM has handed out, so that they are not offered again."""
    if not await fights.amend(conn, record, record.fight.but(**changes)):
        raise refusals.already_done()


async def reload_fight(conn: AsyncConnection, fight_id: int) -> fights.FightRecord:
    """Reloads the fight. Call this after locking the server and before handing anything out."""
    if fresh := await fights.by_id(conn, fight_id):
        return fresh
    raise refusals.no_such_fight()
