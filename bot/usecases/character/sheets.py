"""Making, changing, handing over and deleting characters."""

from bot import names
from bot.controls.general import CharactersPageButton
from bot.files import ready_sheets, sheet_fields
from bot.files.sheet_fields import SheetEntry
from bot.refusals import WAYS_OUT, refuse
from bot.render import sheet_trail
from bot.render import sheets as layout
from bot.render.message import Card, Message, pager
from bot.render.text import bold, escape, mention, pages
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases.character.saving import Numbers, namesake, pass_on_to_fights, save_new
from bot.usecases.core import roster
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately, publicly
from bot.usecases.core.roster import campaign_sheets
from bot.usecases.core.transactions import edit_campaign
from rules import Sheet

_LIST_PAGE = 1800


@may_ask("create-character", "name like npc numbers")
async def create(request: Request, name: str, like: str | None, npc: bool, numbers: Numbers) -> Reply:
    async with edit_campaign(request, gm=npc) as edit:
        if like is None or any(value is not None for value in numbers.values()):
            roster.require_editing(edit)
        ready = (
            ready_sheets.everyone()
            if edit.is_gm or edit.campaign.settings.sheet_editing == "players"
            else ready_sheets.HEROES.values()
        )
        model = (
            Sheet(name)
            if like is None
            else names.find(like, ((x.sheet.name, x.sheet) for x in ready), "ready-made sheet")
        )
        sheet = sheet_fields.changed(model, numbers | {"name": name})
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        roster.require_room(everyone, 1)
        if namesake(everyone, sheet.name, npc):
            raise refuse("character-name-taken", character=sheet.name)
        character = await save_new(request, edit, SheetEntry(sheet), npc)
        if not npc:
            await characters.activate(edit.conn, edit.campaign.id, request.user, character.id)
    await pass_on_to_fights(request, edit, [character])
    next_step = "/encounter add brings it into a fight." if npc else "It is your active character."
    return Reply(Message(f"{next_step} /weapon add and /armor add equip it.", layout.character_card(character)))


async def _on_loan(request: Request, everyone: list[Character]) -> Character | None:
    """The character of someone else's that the caller plays in this channel's fight."""
    record = await request.app.batches.live_in(request.channel)
    played = {seat.character for seat in record.fight.seats.values() if seat.user == request.user} if record else ()
    return next((c for c in everyone if c.id in played and c.encounter), None)


async def show(request: Request, character: str | None) -> Reply:
    everyone, gm = await campaign_sheets(request)
    lent = None if character or any(c.owner == request.user for c in everyone) else await _on_loan(request, everyone)
    found = lent or roster.find(request, everyone, character, gm=gm)
    if found.encounter and not gm and found.owner != request.user:
        async with request.app.db.read() as conn:
            record = await fights.by_id(conn, found.encounter)
        seats = [seat for seat in record.fight.seats.values() if seat.character == found.id] if record else []
        if any(seat.hidden and seat.user != request.user for seat in seats):
            raise refuse("sheet-is-hidden", character=found.name)
    return Reply(Message(card=layout.character_card(found)))


async def list_all(request: Request, page: int = 0) -> Reply:
    everyone, gm = await campaign_sheets(request)
    mine = roster.active([c for c in everyone if c.owner == request.user])
    lines = [
        f"{bold(c.name)} · {'NPC' if c.npc else mention(c.owner)}"
        + (" · your active one" if c is mine else "")
        + (" · in a fight" if c.encounter else f" · damage {c.damage}" if c.damage else "")
        for _, c in sorted(roster.named(everyone, gm=gm), key=lambda pair: (pair[1].owner != request.user, pair[1].npc))
    ]
    if not lines:
        return privately(f"This campaign has no characters yet. {WAYS_OUT['make-a-character']}")
    paged = pages(lines, _LIST_PAGE)
    n = min(page, len(paged) - 1)
    return Reply(Message(card=Card(paged[n], "Characters"), rows=pager(CharactersPageButton, n, n + 1 < len(paged))))


async def use(request: Request, character: str | None) -> Reply:
    async with edit_campaign(request) as edit:
        found = await roster.theirs(request, edit, character)
        if found.owner != request.user:
            raise refuse("using-anothers", character=found.name)
        await characters.activate(edit.conn, edit.campaign.id, request.user, found.id)
    return privately(f"{bold(found.name)} is your active character.")


@may_ask("give-character", "user character")
async def give(request: Request, user: int, character: str | None) -> Reply:
    async with edit_campaign(request) as edit:
        found = await roster.theirs(request, edit, character)
        if found.npc or found.encounter:
            raise refuse("giving-an-npc" if found.npc else "giving-in-a-fight", character=found.name)
        if not edit.is_gm:
            request.confirm(f"Give {bold(found.name)} to {mention(user)}? You cannot take it back.", f"give {found.id}")
        await characters.update(edit.conn, found.id, owner=user, active=False)
        edit.audit(told := sheet_trail.given(found.name, user))
    return publicly(told)


@may_ask("delete-character", "character")
async def delete(request: Request, character: str | None) -> Reply:
    async with edit_campaign(request) as edit:
        found = await roster.theirs(request, edit, character)
        if not found.encounter:
            request.confirm(
                f"Delete {bold(found.name)} for good? /character export keeps a copy.", f"delete {found.id}"
            )
        if not await characters.delete(edit.conn, found.id):
            raise refuse("deleting-in-a-fight", character=found.name)
        edit.audit(sheet_trail.deleted(found.name))
    return privately(f"{escape(found.name)} is deleted.")
