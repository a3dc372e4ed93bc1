"""Saving new and changed sheets, and passing changes on to the fights that use them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import names
from bot.files.pictures import Picture
from bot.files.sheet_fields import SheetEntry
from bot.refusals import refuse
from bot.render import sheet_trail
from bot.render.replies import character as words
from bot.store import characters, pictures
from bot.store.characters import Character
from bot.usecases.core import picturing, roster
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.usecases.encounter.sheet_sync import refresh_lobbies
from rules import Sheet

Numbers = dict[str, float | str | None]


def namesake(everyone: list[Character], name: str, npc: bool) -> Character | None:
    """The player character, or with `npc` the NPC sheet, that has this name."""
    return next((c for c in everyone if c.npc == npc and names.key(c.name) == names.key(name)), None)


def new_character(request: Request, entry: SheetEntry, npc: bool) -> Character:
    """A character of the caller's, or an NPC sheet, that has yet to be stored."""
    return Character(entry.sheet, npc, None if npc else request.user, False, entry.damage, entry.reactions, entry.keep)


async def save_new(request: Request, edit: CampaignEdit, entry: SheetEntry, npc: bool) -> Character:
    """Stores a new character of the caller's, or an NPC sheet, and audits it."""
    character = new_character(request, entry, npc)
    id = await characters.create(edit.conn, edit.campaign.id, character)
    edit.audit(sheet_trail.made(entry.sheet))
    return replace(character, id=id)


async def save_changed(edit: CampaignEdit, character: Character, sheet: Sheet) -> Character:
    """Stores and audits the character's new sheet, if it differs."""
    if sheet != character.sheet:
        await characters.update(edit.conn, character.id, sheet)
        edit.audit(sheet_trail.edited(character.sheet, sheet))
    return replace(character, sheet=sheet)


async def rewrite(
    request: Request,
    typed: str | int | None,
    change: Callable[[Sheet], Sheet] | None,
    remark: str = "",
    portrait: Picture | Literal["keep"] | None = "keep",
) -> Reply:
    """Changes a sheet that the caller may edit, found by name or id, and shows it with the `remark`.

    A portrait is no part of the rules, so its owner may change it even where only GMs write sheets.
    """
    async with lock_campaign(request) as campaign:
        gm = is_gm(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        character = roster.require_theirs(request, _found(request, everyone, typed, gm=gm), gm=gm)
        sheet = character.sheet
        if change:
            roster.require_editing(request, campaign)
            sheet = change(sheet)
        if (other := namesake(everyone, sheet.name, character.npc)) and other.id != character.id:
            raise refuse("renaming-to-a-taken-name", character=sheet.name)
        if isinstance(portrait, Picture):
            await picturing.require_room(request, campaign, [portrait])
        async with edit_locked(request, campaign) as edit:
            character = await save_changed(edit, character, sheet)
            if portrait != "keep":
                character = await _save_portrait(request, edit, character, portrait)
    fighting = await pass_on_to_fights(request, edit, [character], everywhere=portrait != "keep")
    if portrait != "keep":
        picturing.sweep_soon(request.app, campaign)
    saved = words.saved(character, fighting if change else [], remark)
    return Reply(await picturing.showing_portrait(request, campaign.id, saved, character.name, character.portrait))


def _found(request: Request, everyone: list[Character], typed: str | int | None, *, gm: bool) -> Character:
    if not isinstance(typed, int):
        return roster.find(request, everyone, typed, gm=gm)
    if found := next((c for c in everyone if c.id == typed), None):
        return found
    raise refuse("character-is-gone")


async def _save_portrait(request: Request, edit: CampaignEdit, character: Character, new: Picture | None) -> Character:
    key = new.key if new else None
    if new:
        await pictures.add(edit.conn, edit.campaign.id, new, request.user)
    await characters.update(edit.conn, character.id, portrait=key)
    edit.audit(words.portrait_audit(character, is_gone=new is None))
    return replace(character, portrait=key)


async def pass_on_to_fights(
    request: Request, edit: CampaignEdit, edited: list[Character], *, everywhere: bool = False
) -> list[Character]:
    """Brings edited sheets into the lobbies, and portraits `everywhere`. Returns those in a fight already begun."""
    if not (everywhere or any(character.npc or character.encounter for character in edited)):
        return []
    in_play = await refresh_lobbies(request, edit.campaign.id)
    return [character for character in edited if character.id in in_play]
