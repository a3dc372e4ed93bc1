"""Awards of points, and what else a GM hands out after a fight."""

from dataclasses import replace

from bot import limits
from bot.controls.characters import AwardButton, LootChoice
from bot.fight.spoils import Loot
from bot.fight.state import Fight
from bot.refusals import refuse
from bot.render.menus import spoils as layout
from bot.render.message import Message
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.character.giving import hand_over
from bot.usecases.character.saving import pass_on_to_fights
from bot.usecases.core import roster
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.transactions import CampaignEdit, edit_campaign
from bot.usecases.encounter.aftermath import menu_for, party_of, unclaimed
from bot.usecases.encounter.history import one_fight
from rules import Weapon


@may_ask("award", "points character")
async def award(request: Request, points: int, character: str | None) -> Reply:
    """Awards points to one player character, or to each. Fewer than 0 take back some that were awarded."""
    async with edit_campaign(request, gm=True) as edit:
        limits.AWARD.check(points)
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        party = [c for c in everyone if not c.npc]
        if character is not None:
            party = [roster.find(request, everyone, character, gm=True)]
            if party[0].npc:
                raise refuse("awarding-an-npc", character=party[0].name)
        return Reply(public=await _award(edit, party, points))


async def _award(edit: CampaignEdit, party: list[Character], points: int) -> Message:
    """Stores and audits the award, and returns its announcement."""
    if not party:
        raise refuse("nobody-to-award")
    purses = (c.purse.but(awarded=min(max(0, c.purse.awarded + points), limits.MAX_AWARDED)) for c in party)
    changed = [replace(c, purse=purse) for c, purse in zip(party, purses, strict=True) if purse != c.purse]
    if not changed:
        raise refuse("awarding-nothing")
    await characters.replace_sheets(edit.conn, changed)
    edit.audit(layout.awarded(points, changed))
    return layout.award_announced(points, changed, players_build=edit.campaign.settings.sheet_editing == "players")


async def open_menu(request: Request, fight: int) -> Reply:
    """Shows a GM the menu of awards, loot and deeds for a fight that has ended."""
    context = await one_fight(request, fight)
    require_gm(request, context.record.campaign)
    return Reply(await menu_for(context), beside=True)


async def award_veterans(request: Request, button: AwardButton) -> Reply:
    """Awards points to each player character that was in the fight."""
    context = await one_fight(request, button.fight)
    require_gm(request, context.record.campaign)
    async with edit_campaign(request, gm=True) as edit:
        party = party_of(context.fight, await characters.in_campaign(edit.conn, edit.campaign.id))
        if party and sum(c.purse.awarded for c in party) != button.so_far:
            raise refuse("awarded-meanwhile")
        announcement = await _award(edit, party, button.points)
    return Reply(await menu_for(context, announcement.content), announcement)


async def keep_loot(request: Request, choice: LootChoice) -> Reply:
    """Puts a weapon on the sheet of whoever took it in the fight, and off that of a player character who lost it."""
    context = await one_fight(request, choice.fight)
    require_gm(request, context.record.campaign)
    async with edit_campaign(request, gm=True) as edit:
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        found = [pair for pair in unclaimed(context.fight, everyone) if layout.loot_value(pair[1]) == choice.value]
        if not found:
            raise refuse("loot-is-gone")
        taker, loot = found[0]
        loser, weapon = _lost_by(context.fight, loot, everyone)
        changed, told = await hand_over(edit, weapon, loser, taker, name=loot.weapon.name)
    await pass_on_to_fights(request, edit, changed)
    return Reply(await menu_for(context, layout.AWARD_GIVEN * choice.awarded), Message(told))


def _lost_by(fight: Fight, loot: Loot, everyone: list[Character]) -> tuple[Character | None, Weapon]:
    """The player character whose weapon it was, unless an NPC has lost one like it too; and the weapon."""
    by_id = {character.id: character for character in everyone}
    losers = [(by_id.get(fight.seats[fighter.id].character or 0), weapon) for fighter, weapon in loot.losers]
    for loser, weapon in losers if all(loser for loser, _ in losers) else ():
        for carried in loser.sheet.weapons if loser else ():
            if carried.name == weapon.name:
                return loser, carried
    return None, loot.weapon
