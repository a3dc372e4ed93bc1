"""Importing sheets from a file, and exporting them."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from bot import names
from bot.background import map_in_slices
from bot.core import roster
from bot.core.budgeting import paid_for
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm, require_owners_agreement
from bot.core.questions import confirm_replacing, may_ask
from bot.core.request import Reply, Request
from bot.core.roster import campaign_sheets
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import Forbidden
from bot.features.characters import saving
from bot.features.characters.saving import (
    new_character,
    not_yet_in_play_text,
    notes_audit,
    now_active_text,
    pass_on_to_fights,
)
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from bot.render import replace_question as replacing
from bot.render.audit import audit_lines
from bot.render.message import Message, Upload
from bot.render.replace_question import character_changes
from bot.render.sheets import character_card
from bot.render.text import clip, escape, file_name, plural
from bot.store import characters, pictures
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules.points.building import only_adds

_ROOM_FOR_NOTES = 800


@may_ask("import-sheets", "file npc encoding")
async def import_file(request: Request, file: bytes, npc: bool, encoding: str | None = None) -> Reply:
    """Stores all the sheets in a file, or none. A stored sheet keeps what the file leaves out, and it asks first."""
    async with request.turn_to_read():
        sheet_file = await asyncio.to_thread(sheet_files.scan, file, encoding)
    async with lock_campaign(request, gm=npc) as campaign:
        roster.require_editing(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        known = {names.key(c.name): c for c in everyone if c.npc == npc}
        # An error in the file must not tell what is on someone else's sheet.
        theirs = [_entry(c) for c in known.values() if is_gm(request, campaign) or c.owner == request.user]
        entries, notes = await asyncio.to_thread(sheet_file.read, theirs)
        pairs = [(entry, known.get(names.key(entry.sheet.name))) for entry in entries]
        added = sum(old is None for _, old in pairs)
        roster.require_room(everyone, added)
        for _, old in pairs:
            if old and not is_gm(request, campaign) and old.owner != request.user:
                raise Forbidden(f"Someone else's character is already called {old.name}. Change the name in the file.")
        wanted = await map_in_slices(lambda pair: _as_imported(request, campaign, *pair, npc), pairs)
        if not is_gm(request, campaign):
            roster.require_room_for_a_player(everyone, request.user, added)
        if kept := [old for entry, old in pairs if old and _beside_the_sheet(entry) != _beside_the_sheet(old)]:
            notes = [_damage_stays_text(kept), *notes]
        changing = [(old, new) for (_, old), new in zip(pairs, wanted, strict=True) if old and old != new]
        if changing:
            losing = (old for old, new in changing if not only_adds(old.sheet, new.sheet) or old.notes != new.notes)
            async with request.app.db.read() as conn:
                await require_owners_agreement(request, conn, campaign, losing)
            await asyncio.to_thread(_confirm, request, changing, notes)
        trail = await map_in_slices(_trail_line, pairs)
        async with edit_locked(request, campaign) as edit:
            ids = iter(await characters.create_many(edit.conn, campaign.id, [c for c in wanted if not c.id]))
            stored = [c if c.id else replace(c, id=next(ids)) for c in wanted]
            await characters.replace_sheets(edit.conn, [new for _, new in changing])
            for line, character in zip(trail, stored, strict=True):
                if line:
                    edit.audit(line, audit_lines.about(character, sheet=True))
            if active := next((character for character in stored if character.owner == request.user), None):
                await characters.activate(edit.conn, campaign.id, request.user, active.id)
    return Reply(
        _imported_message(
            stored, active, await pass_on_to_fights(request, edit, stored), notes, campaign.settings.budget
        )
    )


def _entry(character: Character) -> SheetEntry:
    return SheetEntry(character.sheet, character.damage, character.reactions, character.keep, character.notes)


def _as_imported(
    request: Request, campaign: Campaign, entry: SheetEntry, old: Character | None, npc: bool
) -> Character:
    """A stored character keeps its damage and reactions, or an old export would undo what has happened since."""
    if old is None:
        return new_character(request, campaign, entry, npc)
    return paid_for(campaign, replace(old, notes=entry.notes), entry.sheet, by_gm=is_gm(request, campaign))


def _beside_the_sheet(one: SheetEntry | Character) -> tuple[object, ...]:
    return one.damage, one.reactions, one.keep


def _confirm(request: Request, changing: list[tuple[Character, Character]], notes: list[str]) -> None:
    changes = [(old.name, character_changes(old, new)) for old, new in changing]
    stored = [(old.id, old.sheet, old.notes) for old, _ in changing]
    confirm_replacing(request, _replace_question(changes, notes), stored)


def _trail_line(pair: tuple[SheetEntry, Character | None]) -> str | None:
    entry, old = pair
    if old is None:
        return audit_lines.made(entry.sheet)
    if old.sheet != entry.sheet:
        return audit_lines.edited(old.sheet, entry.sheet)
    return notes_audit(old) if entry.notes != old.notes else None


async def export(request: Request, character: str | None, format: Literal["json", "csv"], everything: bool) -> Reply:
    """Gives the caller one sheet as a file, or `everything` that they may change."""
    everyone, gm = await campaign_sheets(request)
    chosen = [c for c in everyone if gm or c.owner == request.user]
    if not (everything and chosen):
        chosen = [roster.find_theirs(request, everyone, character, gm=gm)]
    files = []
    # A file does not say who is an NPC, so the two kinds go separately, and each can be imported as it is.
    for npc, name in ((False, "characters"), (True, "npcs")):
        if entries := [_entry(c) for c in chosen if c.npc == npc]:
            threads, stem = request.app.background.threads, name if everything else entries[0].sheet.name
            for n, data in enumerate(
                await threads.run(request.server, sheet_files.write_within_limit, entries, format)
            ):
                files.append(Upload(file_name(f"{stem} {n + 1}" if n else stem, f".{format}"), data))
    if len(chosen) == 1 and (key := chosen[0].portrait):
        campaign = await campaign_of(request)
        async with request.app.db.read() as conn:
            found = await pictures.load(conn, campaign.id, [key])
        files += [Upload(file_name(chosen[0].name, ".webp"), picture.data) for picture in found.values()]
    return Reply(_exported_message(files))


def _replace_question(changes: replacing.Changes, notes: Iterable[str]) -> Message:
    """Asks before an import changes sheets. `notes` are the reader's, about the file."""
    return replacing.question("This import changes:", changes, f"Everything else stays. Go on?{_notes(notes)}")


def _damage_stays_text(characters: Sequence[Character]) -> str:
    """Plain text on those who keep their damage and reactions, though the file gives others."""
    return (
        f"The damage and reactions of {names.some([c.name for c in characters], 8)} stay as they are. "
        "/gm heal, /gm damage and /reactions change those."
    )


def _imported_message(
    stored: Sequence[Character],
    active: Character | None,
    fighting: Sequence[Character],
    notes: Iterable[str],
    budget: int,
) -> Message:
    """Says what an import has stored, and shows the sheet if there is only one."""
    how_many = plural(len(stored), "NPC sheet" if stored[0].npc else "character")
    told = f"Imported {how_many}: {saving.listed(stored, 12)}." + (f" {now_active_text(active)}" if active else "")
    card = character_card(stored[0], budget) if len(stored) == 1 else None
    return Message(told + not_yet_in_play_text(fighting) + _notes(notes), card)


def _notes(notes: Iterable[str]) -> str:
    return clip("".join(f"\n{escape(note)}" for note in notes), _ROOM_FOR_NOTES)


def _exported_message(files: Iterable[Upload]) -> Message:
    """Hands over files of sheets."""
    return Message("/character import reads this back.", files=tuple(files))
