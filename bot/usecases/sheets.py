"""Making, changing, handing over and deleting characters."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import content, names
from bot.call import Reply, Request, privately, publicly
from bot.files import sheet_fields, sheet_files
from bot.files.sheet_fields import SheetEntry
from bot.refusals import WAYS_OUT, refuse
from bot.render import sheet_trail
from bot.render import sheets as layout
from bot.render.message import Card, Message, Upload, pager
from bot.render.text import bold, clip, escape, file_name, listing, mention, pages, plural
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases import roster
from bot.usecases.asking import may_ask
from bot.usecases.rights import CampaignEdit, campaign_of, edit_campaign, is_gm
from bot.usecases.sheet_sync import refresh_lobbies
from rules import Sheet

Numbers = dict[str, float | str | None]
_LIST_PAGE = 1800


def _clash(everyone: list[Character], name: str, npc: bool) -> Character | None:
    return next((c for c in everyone if c.npc == npc and names.key(c.name) == names.key(name)), None)


async def _store(request: Request, edit: CampaignEdit, entry: SheetEntry, npc: bool) -> Character:
    character = Character(
        entry.sheet, npc, None if npc else request.user, False, entry.damage, entry.reactions, entry.keep
    )
    id = await characters.create(edit.conn, edit.campaign.id, character)
    edit.audit(sheet_trail.made(entry.sheet))
    return replace(character, id=id)


@may_ask("create-character", "name like npc numbers")
async def create(request: Request, name: str, like: str | None, npc: bool, numbers: Numbers) -> Reply:
    async with edit_campaign(request, gm=npc) as edit:
        if like is None or any(value is not None for value in numbers.values()):
            roster.require_editing(edit)
        ready = (
            content.everyone() if edit.is_gm or edit.campaign.sheet_editing == "players" else content.HEROES.values()
        )
        model = (
            Sheet(name)
            if like is None
            else names.find(like, ((x.sheet.name, x.sheet) for x in ready), "ready-made sheet")
        )
        sheet = sheet_fields.changed(model, numbers | {"name": name})
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        roster.require_room(everyone, 1)
        if _clash(everyone, sheet.name, npc):
            raise refuse("character-name-taken", character=sheet.name)
        character = await _store(request, edit, SheetEntry(sheet), npc)
        if not npc:
            await characters.activate(edit.conn, edit.campaign.id, request.user, character.id)
    await _pass_on(request, edit, [character])
    next_step = "/encounter add brings it into a fight." if npc else "It is your active character."
    return Reply(Message(f"{next_step} /weapon add and /armor add equip it.", layout.character_card(character)))


@may_ask("import-sheets", "file npc encoding")
async def import_file(request: Request, file: bytes, npc: bool, encoding: str | None = None) -> Reply:
    entries, notes = await asyncio.to_thread(sheet_files.read_with_notes, file, encoding)
    noted = clip("".join(f"\n{escape(note)}" for note in notes), 800)
    async with edit_campaign(request, gm=npc) as edit:
        roster.require_editing(edit)
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        known = {names.key(c.name): c for c in everyone if c.npc == npc}
        pairs = [(entry, known.get(names.key(entry.sheet.name))) for entry in entries]
        roster.require_room(everyone, sum(old is None for _, old in pairs))
        for _, old in pairs:
            if old and not edit.is_gm and old.owner != request.user:
                raise refuse("importing-over-anothers", character=old.name)
        if changing := [old for entry, old in pairs if old and old.sheet != entry.sheet]:
            question = (
                f"This replaces the sheet of {listing([bold(old.name) for old in changing])}. Damage stays. Go on?"
            )
            request.confirm(question + noted, f"replace {[old.id for old in changing]}")
        stored = [
            await (_replace(edit, old, entry.sheet) if old else _store(request, edit, entry, npc))
            for entry, old in pairs
        ]
        if own := [character for character in stored if character.owner == request.user]:
            await characters.activate(edit.conn, edit.campaign.id, request.user, own[0].id)
    in_a_fight = await _pass_on(request, edit, stored)
    how_many = plural(len(stored), "NPC sheet" if npc else "character")
    told = f"Imported {how_many}: {listing([bold(c.name) for c in stored], 12)}."
    active = f" {bold(own[0].name)} is your active character." if own else ""
    return Reply(
        Message(told + active + in_a_fight + noted, layout.character_card(stored[0]) if len(stored) == 1 else None)
    )


async def _replace(edit: CampaignEdit, character: Character, sheet: Sheet) -> Character:
    if sheet != character.sheet:
        await characters.update(edit.conn, character.id, sheet)
        edit.audit(sheet_trail.edited(character.sheet, sheet))
    return replace(character, sheet=sheet)


async def rewrite(request: Request, typed: str | int | None, change: Callable[[Sheet], Sheet]) -> Reply:
    async with edit_campaign(request) as edit:
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        if isinstance(typed, int):
            found = next((c for c in everyone if c.id == typed), None)
            if found is None:
                raise refuse("character-is-gone")
        else:
            found = roster.find(request, everyone, typed, gm=edit.is_gm)
        character = roster.require_theirs(request, found, gm=edit.is_gm)
        roster.require_editing(edit)
        sheet = change(character.sheet)
        if (other := _clash(everyone, sheet.name, character.npc)) and other.id != character.id:
            raise refuse("renaming-to-a-taken-name", character=sheet.name)
        character = await _replace(edit, character, sheet)
    in_a_fight = await _pass_on(request, edit, [character])
    return Reply(Message(f"Saved.{in_a_fight}", layout.character_card(character)))


async def _pass_on(request: Request, edit: CampaignEdit, edited: list[Character]) -> str:
    """Brings edited sheets into the lobbies. Returns a sentence about those that are in a fight already begun."""
    if not any(character.npc or character.encounter for character in edited):
        return ""
    in_play = await refresh_lobbies(request, edit.campaign.id)
    late = [bold(character.name) for character in edited if character.id in in_play]
    return f" In the fight, {listing(late, 3)} keeps the old sheet until a GM uses /gm sync-sheet." if late else ""


async def _readable(request: Request) -> tuple[list[Character], bool]:
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(request, campaign)


async def _on_loan(request: Request, everyone: list[Character]) -> Character | None:
    """The character of someone else's that the caller plays in this channel's fight."""
    record = await request.app.batches.live_in(request.channel)
    played = {seat.character for seat in record.fight.seats.values() if seat.user == request.user} if record else ()
    return next((c for c in everyone if c.id in played and c.encounter), None)


async def show(request: Request, character: str | None) -> Reply:
    everyone, gm = await _readable(request)
    lent = None if character or any(c.owner == request.user for c in everyone) else await _on_loan(request, everyone)
    found = lent or roster.find(request, everyone, character, gm=gm)
    if found.encounter and not gm and found.owner != request.user:
        async with request.app.db.read() as conn:
            record = await fights.by_id(conn, found.encounter)
        seats = [seat for seat in record.fight.seats.values() if seat.character == found.id] if record else []
        if any(seat.hidden and seat.user != request.user for seat in seats):
            raise refuse("sheet-is-hidden", character=found.name)
    return Reply(Message(card=layout.character_card(found)))


async def list_all(request: Request, page: str = "0") -> Reply:
    everyone, gm = await _readable(request)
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
    n = min(int(page), len(paged) - 1)
    return Reply(Message(card=Card(paged[n], "Characters"), rows=pager("characters", n, n + 1 < len(paged))))


async def use(request: Request, character: str | None) -> Reply:
    async with edit_campaign(request) as edit:
        found = await roster.theirs(request, edit, character)
        if found.owner != request.user:
            raise refuse("using-anothers", character=found.name)
        await characters.activate(edit.conn, edit.campaign.id, request.user, found.id)
    return privately(f"{bold(found.name)} is your active character.")


async def export(request: Request, character: str | None, format: Literal["json", "csv"], everything: bool) -> Reply:
    everyone, gm = await _readable(request)
    chosen = [c for c in everyone if gm or c.owner == request.user]
    if not (everything and chosen):
        chosen = [roster.require_theirs(request, roster.find(request, everyone, character, gm=gm), gm=gm)]
    files = []
    # A file does not say who is an NPC, so the two kinds go separately, and each can be imported as it is.
    for npc, name in ((False, "characters"), (True, "npcs")):
        if entries := [SheetEntry(c.sheet, c.damage, c.reactions, c.keep) for c in chosen if c.npc == npc]:
            data = sheet_files.write(entries, format)
            files.append(Upload(file_name(name if everything else entries[0].sheet.name, f".{format}"), data))
    return Reply(Message("/character import reads this back.", files=tuple(files)))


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
