"""/character import and /character export."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from bot import names
from bot.background import map_in_slices
from bot.core import roster
from bot.core.budgeting import apply_budget
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm, require_owners_agreement
from bot.core.questions import confirm_replacing, may_ask
from bot.core.request import Reply, Request
from bot.core.roster import campaign_sheets
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import Forbidden
from bot.features.characters import handing_out
from bot.features.characters.saving import (
    bold_names,
    new_character,
    notes_audit,
    now_active_text,
    old_sheet_notice,
    update_fights,
)
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from bot.render import replace_question
from bot.render.audit import audit_lines
from bot.render.message import CONTENT_LIMIT, Message, Upload
from bot.render.sheets import character_card
from bot.render.text import clip, escape, file_name, pages, plural
from bot.store import characters, pictures
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules.points.building import only_adds

_ROOM_FOR_NOTES = 800


@may_ask("import-sheets", "file npc encoding")
async def import_file(request: Request, file: bytes, npc: bool, encoding: str | None = None) -> Reply:
    """Imports every sheet in a file, or none. Asks before updating an existing one, and keeps fields the file omits."""
    async with request.reading_slot():
        sheet_file = await asyncio.to_thread(sheet_files.scan, file, encoding)
    players = await handing_out.look_up(request, sheet_file.players, npc=npc)
    async with lock_campaign(request, gm=npc) as campaign:
        roster.require_editing(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        known = {names.key(c.name): c for c in everyone if c.npc == npc}
        # The reader gets only the caller's sheets, so that its error messages cannot reveal someone else's.
        theirs = [_entry(c) for c in known.values() if is_gm(request, campaign) or c.owner == request.user]
        entries, notes = await asyncio.to_thread(sheet_file.read, theirs)
        pairs = [(entry, known.get(names.key(entry.sheet.name))) for entry in entries]
        added = sum(old is None for _, old in pairs)
        roster.require_room(everyone, added)
        for _, old in pairs:
            if old and not is_gm(request, campaign) and old.owner != request.user:
                raise Forbidden(f"Someone else's character is already called {old.name}. Change the name in the file.")
        wanted = await map_in_slices(lambda pair: _as_imported(request, campaign, *pair, npc), pairs)
        players = players.as_allowed(gm=is_gm(request, campaign))
        wanted = handing_out.with_owners(request, campaign, everyone, wanted, players)
        not_handed_out = players.notes(wanted)
        if not is_gm(request, campaign):
            roster.require_room_for_a_player(everyone, request.user, added)
        if kept := [old for entry, old in pairs if old and _damage_and_reactions(entry) != _damage_and_reactions(old)]:
            who = names.short_list([c.name for c in kept], 8)
            advice = "/gm heal, /gm damage and /reactions change those."
            notes = [f"The damage and reactions of {who} stay as they are. {advice}", *notes]
        changing = [(old, new) for (_, old), new in zip(pairs, wanted, strict=True) if old and old != new]
        if changing:
            losing = (old for old, new in changing if _takes_from_its_owner(old, new))
            async with request.app.db.read() as conn:
                await require_owners_agreement(request, conn, campaign, losing)
            await asyncio.to_thread(_confirm, request, changing, [*notes, *not_handed_out])
        audit_texts = await map_in_slices(_audit_line, pairs)
        async with edit_locked(request, campaign) as edit:
            ids = iter(await characters.create_many(edit.conn, campaign.id, [c for c in wanted if not c.id]))
            stored = [c if c.id else replace(c, id=next(ids)) for c in wanted]
            await characters.replace_sheets(edit.conn, [new for _, new in changing])
            for line, character in zip(audit_texts, stored, strict=True):
                if line:
                    edit.audit(line, audit_lines.about(character, sheet=True))
            handed_out = await handing_out.hand_over(edit, stored, [old for _, old in pairs])
            named = (c for c, owner in zip(stored, players.owners, strict=True) if owner == request.user)
            if active := next((c for c in (*named, *stored) if c.owner == request.user), None):
                await characters.activate(edit.conn, campaign.id, request.user, active.id)
    fighting = await update_fights(request, edit, stored)
    imported = _imported_message(stored, active, fighting, notes, campaign.settings.budget)
    first, *rest = pages([imported.content, *handed_out, *map(escape, not_handed_out)], CONTENT_LIMIT)
    return Reply(replace(imported, content=first), more=tuple(map(Message, rest)))


def _entry(character: Character) -> SheetEntry:
    return SheetEntry(character.sheet, character.damage, character.reactions, character.keep, character.notes)


def _as_imported(
    request: Request, campaign: Campaign, entry: SheetEntry, old: Character | None, npc: bool
) -> Character:
    """Returns the character to store. An existing one keeps its damage and reactions, as the file may be old."""
    if old is None:
        return new_character(request, campaign, entry, npc)
    return apply_budget(campaign, replace(old, notes=entry.notes), entry.sheet, by_gm=is_gm(request, campaign))


def _takes_from_its_owner(old: Character, new: Character) -> bool:
    return old.owner != new.owner or old.notes != new.notes or not only_adds(old.sheet, new.sheet)


def _damage_and_reactions(one: SheetEntry | Character) -> tuple[object, ...]:
    return one.damage, one.reactions, one.keep


def _confirm(request: Request, changing: list[tuple[Character, Character]], notes: list[str]) -> None:
    changes = [(old.name, replace_question.character_changes(old, new)) for old, new in changing]
    stored = [(old.id, old.sheet, old.notes) for old, _ in changing]
    closing = f"Everything else stays. Go on?{_note_lines(notes)}"
    confirm_replacing(request, replace_question.question("This import changes:", changes, closing), stored)


def _audit_line(pair: tuple[SheetEntry, Character | None]) -> str | None:
    entry, old = pair
    if old is None:
        return audit_lines.made(entry.sheet)
    if old.sheet != entry.sheet:
        return audit_lines.edited(old.sheet, entry.sheet)
    return notes_audit(old) if entry.notes != old.notes else None


async def export(request: Request, character: str | None, format: Literal["json", "csv"], everything: bool) -> Reply:
    """Sends the caller one sheet as a file, or with `everything` all the sheets that they may change."""
    everyone, gm = await campaign_sheets(request)
    chosen = [c for c in everyone if gm or c.owner == request.user]
    if not (everything and chosen):
        chosen = [roster.find_theirs(request, everyone, character, gm=gm)]
    files = []
    # A file does not mark NPCs, so they get a file of their own, which can be imported with the `npc` option.
    for npc, name in ((False, "characters"), (True, "npcs")):
        if entries := [_entry(c) for c in chosen if c.npc == npc]:
            threads, stem = request.app.background.threads, name if everything else entries[0].sheet.name
            written = await threads.run(request.server, sheet_files.write_within_limit, entries, format)
            for n, data in enumerate(written):
                files.append(Upload(file_name(f"{stem} {n + 1}" if n else stem, f".{format}"), data))
    if len(chosen) == 1 and (key := chosen[0].portrait):
        campaign = await campaign_of(request)
        async with request.app.db.read() as conn:
            found = await pictures.load(conn, campaign.id, [key])
        files += [Upload(file_name(chosen[0].name, ".webp"), picture.data) for picture in found.values()]
    return Reply(Message("/character import reads this back.", files=tuple(files)))


def _imported_message(
    stored: Sequence[Character],
    active: Character | None,
    fighting: Sequence[Character],
    notes: Iterable[str],
    budget: int,
) -> Message:
    how_many = plural(len(stored), "NPC sheet" if stored[0].npc else "character")
    told = f"Imported {how_many}: {bold_names(stored, 12)}." + (f" {now_active_text(active)}" if active else "")
    card = character_card(stored[0], budget) if len(stored) == 1 else None
    return Message(told + old_sheet_notice(fighting) + _note_lines(notes), card)


def _note_lines(notes: Iterable[str]) -> str:
    return clip("".join(f"\n{escape(note)}" for note in notes), _ROOM_FOR_NOTES)
