"""What there is for a GM to hand out once a fight has ended."""

from bot import names
from bot.fight import spoils
from bot.fight.spoils import ImprovisedDeed, Loot
from bot.fight.state import Fight
from bot.render.menus.spoils import spoils_menu
from bot.render.message import Message
from bot.store import fight_log
from bot.store.characters import Character
from bot.usecases.core.context import FightContext


def party_of(fight: Fight, everyone: list[Character]) -> list[Character]:
    """The player characters that took part, as they are now."""
    veterans = spoils.veterans(fight)
    return [character for character in everyone if character.id in veterans]


def unclaimed(fight: Fight, everyone: list[Character]) -> list[tuple[Character, Loot]]:
    """Each weapon that was taken, with its taker, unless that one's sheet has one of its name by now."""
    by_id = {character.id: character for character in everyone}
    taken = ((by_id.get(fight.seats[loot.taker.id].character or 0), loot) for loot in spoils.loot(fight))
    return [
        (taker, loot)
        for taker, loot in taken
        if taker and names.key(loot.weapon.name) not in {names.key(weapon.name) for weapon in taker.sheet.weapons}
    ]


async def deeds_of(context: FightContext) -> list[ImprovisedDeed]:
    """The fight's improvised deeds."""
    async with context.request.app.db.read() as conn:
        return spoils.deeds(await fight_log.with_deeds(conn, context.record.id))


async def menu_for(context: FightContext, done: str = "") -> Message:
    """The GM's menu of awards, loot and deeds. Once an award is `done` in it, it says so."""
    everyone = await context.sheets()
    loot = [loot for _, loot in unclaimed(context.fight, everyone)]
    return spoils_menu(context.view, party_of(context.fight, everyone), loot, await deeds_of(context), done)
