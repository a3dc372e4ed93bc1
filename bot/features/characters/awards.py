"""/campaign award, and the menu in which a GM hands out points and loot after a fight."""

from dataclasses import replace

from bot import limits
from bot.controls.channel import SpoilsButton
from bot.core import roster
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Stale
from bot.features.characters.giving import give_loot
from bot.features.characters.saving import old_sheet_notice, update_fights
from bot.features.encounters import aftermath_menu
from bot.features.encounters.aftermath import menu_for, note_handed_out, party_of, reload_fight, unclaimed_loot
from bot.features.encounters.aftermath_menu import AwardButton, LootChoice
from bot.features.encounters.history import load_campaign_fight
from bot.render.audit.audit_lines import about
from bot.render.message import Message
from bot.store import characters
from bot.store.characters import Character
from rules import Invalid


@may_ask("award", "points character")
async def award(request: Request, points: int, character: str | None) -> Reply:
    """Awards points to one player character, or to all of them. A negative number takes awarded points back."""
    async with edit_campaign(request, gm=True) as edit:
        limits.AWARD.check(points)
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        party = [c for c in everyone if not c.npc]
        if character is not None:
            party = [roster.find(request, everyone, character, gm=True)]
            if party[0].npc:
                raise Invalid(f"{party[0].name} is an NPC sheet, which has no budget. Edit it freely.", "points")
        return Reply(public=await _award(edit, party, points))


async def _award(edit: CampaignEdit, party: list[Character], points: int) -> Message:
    """Stores and audits the award, and returns its announcement."""
    if not party:
        raise Invalid("There is no player character to award. Make one first.", "points")
    balances = (c.balance.but(awarded=min(max(0, c.balance.awarded + points), limits.MAX_AWARDED)) for c in party)
    changed = [replace(c, balance=balance) for c, balance in zip(party, balances, strict=True) if balance != c.balance]
    if not changed:
        raise Invalid(
            "That would change nothing. Give points above 0, or below 0 to take back some that were awarded.", "points"
        )
    if points < 0:
        await edit.require_owners_agreement(*changed)
    await characters.replace_sheets(edit.conn, changed)
    edit.audit(aftermath_menu.awarded(points, changed), about(*changed))
    players_build = edit.campaign.settings.sheet_editing == "players"
    return aftermath_menu.award_announcement(points, changed, players_build=players_build)


@handles(SpoilsButton)
async def open_menu(request: Request, fight: int) -> Reply:
    """Shows a GM the menu for awarding points, loot and new manoeuvres after a fight."""
    context = await load_campaign_fight(request, fight)
    require_gm(request, context.campaign)
    return Reply(await menu_for(context), beside=True)


@handles(AwardButton)
async def award_participants(request: Request, button: AwardButton) -> Reply:
    """Awards points to each player character that was in the fight. This works only once for each fight."""
    context = await load_campaign_fight(request, button.fight)
    require_gm(request, context.campaign)
    async with edit_campaign(request, gm=True) as edit:
        record = await reload_fight(edit.conn, context.fight_id)
        party = party_of(record.fight, await characters.in_campaign(edit.conn, edit.campaign.id))
        if record.fight.awarded:
            raise Stale(
                f"This fight has been paid already: {record.fight.awarded} points each. "
                "To give more, use /campaign award."
            )
        if party and sum(c.balance.awarded for c in party) != button.so_far:
            raise Stale("Points have been awarded since this menu was drawn. To give more, use /campaign award.")
        announcement = await _award(edit, party, button.points)
        await note_handed_out(edit.conn, record, awarded=button.points)
    return Reply(await menu_for(await load_campaign_fight(request, button.fight), announcement.content), announcement)


@handles(LootChoice)
async def keep_loot(request: Request, choice: LootChoice) -> Reply:
    """Adds a weapon to the sheet of the character that took it in the fight, and removes it from its owner's."""
    context = await load_campaign_fight(request, choice.fight)
    require_gm(request, context.campaign)
    async with edit_campaign(request, gm=True) as edit:
        record = await reload_fight(edit.conn, context.fight_id)
        offers = await unclaimed_loot(edit.conn, record, await characters.in_campaign(edit.conn, edit.campaign.id))
        offer = next((offer for offer in offers if offer.value == choice.value), None)
        if offer is None:
            raise Stale(
                "That weapon has been kept already, or has changed hands since this menu was drawn. "
                "Press Awards and loot again to see what is left."
            )
        changed, told = await give_loot(edit, record, offer)
    fighting = await update_fights(request, edit, changed)
    menu = await menu_for(await load_campaign_fight(request, choice.fight), old_sheet_notice(fighting).strip())
    return Reply(menu, told)
