"""What there is for a GM to hand out once a fight has ended."""

from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names, refusals
from bot.core.context import FightContext
from bot.features.encounters.aftermath_menu import LootOffer, spoils_menu
from bot.fight import spoils
from bot.fight.spoils import ImprovisedDeed, Loot
from bot.fight.state import Fight
from bot.render.message import Message
from bot.store import fight_log, fights
from bot.store.characters import Character
from rules import Fighter, Weapon
from rules.combat.belongings import earlier_selves


def party_of(fight: Fight, everyone: list[Character]) -> list[Character]:
    """The player characters that took part, as they are now."""
    veterans = spoils.veterans(fight)
    return [character for character in everyone if character.id in veterans]


def unclaimed(record: fights.FightRecord, everyone: list[Character]) -> list[LootOffer]:
    """The weapons that were taken in the fight, and that a GM can still let their takers keep."""
    fight, by_id = record.fight, {character.id: character for character in everyone}
    owners = {weapon.id: (c, weapon) for c in everyone if not c.npc for weapon in c.sheet.weapons}

    def character_of(fighter: Fighter | None) -> Character | None:
        return by_id.get(fight.seats[fighter.id].character or 0) if fighter else None

    offers = []
    for loot in spoils.loot(fight):
        taker, id = character_of(loot.taker), loot.id_on_sheets(record.created_at)
        found = owners.get(id) or _written_anew(character_of(loot.loser), loot)
        owner, weapon = found or (None, loot.weapon.but(id=id))
        if taker is None or owner is taker:
            continue
        # A fight from before weapons had ids has no record of what was kept, so there the name has to do.
        if loot.weapon.id or all(names.key(x.name) != names.key(loot.weapon.name) for x in taker.sheet.weapons):
            offers.append(LootOffer(loot, taker, weapon, owner))
    return offers


def _written_anew(loser: Character | None, loot: Loot) -> tuple[Character, Weapon] | None:
    """The weapon, if its loser has taken it off the sheet and put it on again, which gave it another id."""
    if not (loser and loot.loser and loot.lost):
        return None
    others = {weapon.id for weapon in loot.loser.own_sheet.weapons}
    new = [weapon.but(id="") for weapon in loser.sheet.weapons if weapon.id not in others]
    pairs = zip(new, earlier_selves([loot.lost.but(id="")], new), strict=True)
    name = next((weapon.name for weapon, was in pairs if was), None)
    return next(((loser, weapon) for weapon in loser.sheet.weapons if weapon.name == name), None)


async def deeds_of(context: FightContext) -> list[ImprovisedDeed]:
    """The fight's improvised deeds."""
    async with context.request.app.db.read() as conn:
        return spoils.deeds(await fight_log.with_deeds(conn, context.fight_id))


async def menu_for(context: FightContext, lead: str = "") -> Message:
    """The GM's menu of awards, loot and deeds, after a line on what has just been done."""
    everyone, fight = await context.sheets(), context.fight
    loot: list[LootOffer] = []
    if fight.ended:
        async with context.request.app.db.read() as conn:
            loot = unclaimed(await as_it_is_now(conn, context.fight_id), everyone)
    return spoils_menu(context.view, party_of(fight, everyone), loot, await deeds_of(context), lead)


async def note_handed_out(conn: AsyncConnection, record: fights.FightRecord, **changes: Any) -> None:
    """Stores with the fight what has been paid or kept, so that it is not offered again."""
    if not await fights.amend(conn, record, record.fight.but(**changes)):
        raise refusals.already_done()


async def as_it_is_now(conn: AsyncConnection, fight_id: int) -> fights.FightRecord:
    """The fight read again, for a caller that has since locked the server and may hand something out."""
    if fresh := await fights.by_id(conn, fight_id):
        return fresh
    raise refusals.no_such_fight()
