"""/character create, show, list, use, give and delete."""

from collections.abc import Container, Sequence
from dataclasses import replace

from bot import names
from bot.controls.base import Control
from bot.controls.general import OpenBuilderButton, StashButton
from bot.core import images, roster
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately, publicly
from bot.core.roster import campaign_sheets
from bot.core.scene_lookup import keep_sheet_in_scenes
from bot.core.transactions import edit_campaign
from bot.errors import Forbidden
from bot.features.characters.saving import Numbers, checked_notes, now_active_text, save_new, update_fights
from bot.files import ready_sheets
from bot.files.sheets import sheet_edits
from bot.files.sheets.sheet_fields import SheetEntry
from bot.refusals import HOW_TO_MAKE_A_CHARACTER
from bot.render.audit import audit_lines
from bot.render.counters import health_left
from bot.render.message import Button, Card, Message, pager
from bot.render.sheets import character_card
from bot.render.text import bold, escape, mention, pages
from bot.store import characters, fights, stash
from bot.store.characters import Character
from rules import Fighter, Illegal, Sheet
from rules.points.prices import points

_PAGE_LENGTH = 1800


class CharactersPageButton(Control, verb="characters"):
    """Shows a page of the campaign's characters."""

    page: int = 0


@may_ask("create-character", "name like npc numbers notes")
async def create(request: Request, name: str, like: str | None, npc: bool, numbers: Numbers, notes: str = "") -> Reply:
    """Creates a character, blank or `like` a ready-made one. A player character becomes the caller's active one."""
    async with edit_campaign(request, gm=npc) as edit:
        if like is None or sheet_edits.given(numbers):
            roster.require_editing(request, edit.campaign)
        may_edit = edit.is_gm or edit.campaign.settings.sheet_editing == "players"
        ready = ready_sheets.everyone() if may_edit else ready_sheets.HEROES.values()
        templates = ((x.sheet.name, x.sheet) for x in ready)
        model = Sheet(name) if like is None else names.find(like, templates, "ready-made sheet")
        sheet = sheet_edits.changed(model, numbers | {"name": name})
        character = await save_new(request, edit, SheetEntry(sheet, notes=checked_notes(notes)), npc)
    await update_fights(request, edit, [character])
    return Reply(_created_message(character, edit.campaign.settings.budget))


async def _borrowed_character(request: Request, everyone: list[Character]) -> Character | None:
    """Returns someone else's character that the caller plays in this channel's fight, if any."""
    record = await request.app.batches.live_in(request.channel)
    played = {seat.character for seat in record.fight.seats.values() if seat.user == request.user} if record else ()
    return next((c for c in everyone if c.id in played and c.encounter), None)


async def _fighter_of(request: Request, character: Character) -> Fighter | None:
    """Returns the character as it stands in its fight, if it is in one."""
    if not character.encounter:
        return None
    async with request.app.db.read() as conn:
        record = await fights.by_id(conn, character.encounter)
    if record is None:
        return None
    return next((x for x in record.fight.encounter if record.fight.seats[x.id].character == character.id), None)


async def show(request: Request, character: str | None) -> Reply:
    """Shows a sheet. A player cannot see an NPC sheet, or another's character whose numbers a fight hides."""
    everyone, gm = await campaign_sheets(request)
    owns_any = any(c.owner == request.user for c in everyone)
    borrowed = None if character or owns_any else await _borrowed_character(request, everyone)
    found = borrowed or roster.find(request, everyone, character, gm=gm)
    if await roster.hidden_from(request, [found], gm=gm):
        raise Forbidden(f"The GM keeps {found.name}'s numbers hidden during this fight. /status shows what is known.")
    campaign, is_theirs = await campaign_of(request), gm or found.owner == request.user
    fighter = await _fighter_of(request, found)
    card = Message(card=character_card(found, campaign.settings.budget, with_secrets=is_theirs, fighter=fighter))
    if found.owner == request.user:
        async with request.app.db.read() as conn:
            loot = await stash.waiting(conn, campaign.id)
        if loot:
            card = replace(card, rows=((Button(f"Stash ({len(loot)})", StashButton()),),))
    return Reply(await images.attach_portrait(request, campaign.id, card, found.name, found.portrait))


@handles(CharactersPageButton)
async def list_all(request: Request, page: int = 0) -> Reply:
    """Lists the campaign's characters, the caller's first."""
    everyone, gm = await campaign_sheets(request)
    mine = roster.active([c for c in everyone if c.owner == request.user])
    listed = [character for _, character in roster.named(everyone, gm=gm)]
    listed.sort(key=lambda character: (character.owner != request.user, character.npc))
    hidden = await roster.hidden_from(request, listed, gm=gm)
    return Reply(_list_page(listed, mine, hidden, (await campaign_of(request)).settings.budget, page))


async def use(request: Request, character: str | None) -> Reply:
    """Makes one of the caller's characters their active one."""
    async with edit_campaign(request) as edit:
        found = await roster.load_theirs(request, edit, character)
        if found.owner != request.user:
            raise Forbidden(f"{found.name} is not a character of your own. /character give hands one over.")
        await characters.activate(edit.conn, edit.campaign.id, request.user, found.id)
    return privately(now_active_text(found))


@may_ask("give-character", "user character")
async def give(request: Request, user: int, character: str | None) -> Reply:
    """Gives a character to another member. A caller who is not a GM must confirm first."""
    async with edit_campaign(request) as edit:
        found = await roster.load_theirs(request, edit, character)
        if found.npc or found.encounter:
            why = "is an NPC sheet" if found.npc else "is in a fight, and cannot change owner until it leaves"
            raise Illegal(f"{found.name} {why}. To hand over a fighter, a GM uses /gm set controller.")
        await edit.require_owners_agreement(found)
        if not edit.is_gm:
            roster.require_room_for_a_gift(await characters.in_campaign(edit.conn, edit.campaign.id), user)
            request.confirm(f"Give {bold(found.name)} to {mention(user)}? You cannot take it back.", f"give {found.id}")
        await characters.update(edit.conn, found.id, owner=user, active=False)
        told = audit_lines.given(found.name, user)
        edit.audit(told, audit_lines.about(replace(found, owner=user)))
    return publicly(told)


@may_ask("delete-character", "character")
async def delete(request: Request, character: str | None) -> Reply:
    """Deletes a character that is in no fight, after asking."""
    async with edit_campaign(request) as edit:
        found = await roster.load_theirs(request, edit, character)
        await edit.require_owners_agreement(found)
        if not found.encounter:
            question = f"Delete {bold(found.name)} for good? /character export keeps a copy."
            request.confirm(question, f"delete {found.id}")
        await keep_sheet_in_scenes(edit.conn, edit.campaign.id, found)
        if not await characters.delete(edit.conn, found.id):
            raise Illegal(
                f"{found.name} is in a fight. "
                "Its player first uses /encounter leave, or a GM /gm remove in that fight's channel."
            )
        edit.audit(audit_lines.deleted(found.name), audit_lines.about(found))
    if found.portrait:
        images.sweep_soon(request.app, edit.campaign)
    # Deleting someone else's character is announced in public, so that its owner finds out.
    reply = privately if found.owner in (None, request.user) else publicly
    return reply(f"{escape(found.name)} is deleted.")


def _created_message(character: Character, budget: int) -> Message:
    told = "/encounter add brings it into a fight." if character.npc else "It is your active character."
    if character.sheet == Sheet(character.name):
        told += " ⚠️ It is unarmed and has the lowest usual numbers, so it would lose to any hero."
    told += " **Build** raises its numbers and picks its gear by buttons. /weapon add and /armor add equip it too."
    build = Button("Build", OpenBuilderButton(character.id), "primary")
    return Message(told, character_card(character, budget), ((build,),))


def _list_page(
    everyone: Sequence[Character], active: Character | None, hidden: Container[int], budget: int, page: int
) -> Message:
    """Renders one page of the list, or the last if `page` is past the end. The ids in `hidden` show no points."""

    def price(c: Character) -> str:
        is_over = budget and not c.npc and c.balance.left(c.sheet, budget) < 0
        return f"{points(c.sheet)} points" + (" · ⚠️ over budget" if is_over else "")

    lines = [
        f"{bold(c.name)} · {'NPC' if c.npc else mention(c.owner)} · {'hidden' if c.id in hidden else price(c)}"
        + (" · your active one" if c is active else "")
        + (" · in a fight" if c.encounter else f" · {health_left(c.sheet.health, c.damage, 0)}" if c.damage else "")
        for c in everyone
    ]
    if not lines:
        return Message(f"This campaign has no characters yet. {HOW_TO_MAKE_A_CHARACTER}")
    paged = pages(lines, _PAGE_LENGTH)
    n = min(page, len(paged) - 1)
    return Message(card=Card(paged[n], "Characters"), rows=pager(CharactersPageButton, n, n + 1 < len(paged)))
