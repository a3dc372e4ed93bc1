"""Saving new and changed sheets, and passing changes on to the fights that use them."""

from collections.abc import Callable
from dataclasses import replace

from bot import names
from bot.files.sheet_fields import SheetEntry
from bot.refusals import refuse
from bot.render import sheet_trail
from bot.render.replies import character as words
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.core import roster
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.transactions import CampaignEdit, edit_campaign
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
    request: Request, typed: str | int | None, change: Callable[[Sheet], Sheet], remark: str = ""
) -> Reply:
    """Changes a sheet that the caller may edit, found by name or id, and shows it with the `remark`."""
    async with edit_campaign(request) as edit:
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        if isinstance(typed, int):
            found = next((c for c in everyone if c.id == typed), None)
            if found is None:
                raise refuse("character-is-gone")
        else:
            found = roster.find(request, everyone, typed, gm=edit.is_gm)
        character = roster.require_theirs(request, found, gm=edit.is_gm)
        roster.require_editing(request, edit.campaign)
        sheet = change(character.sheet)
        if (other := namesake(everyone, sheet.name, character.npc)) and other.id != character.id:
            raise refuse("renaming-to-a-taken-name", character=sheet.name)
        character = await save_changed(edit, character, sheet)
    return Reply(words.saved(character, await pass_on_to_fights(request, edit, [character]), remark))


async def pass_on_to_fights(request: Request, edit: CampaignEdit, edited: list[Character]) -> list[Character]:
    """Brings edited sheets into the lobbies. Returns those that a fight already begun is using."""
    if not any(character.npc or character.encounter for character in edited):
        return []
    in_play = await refresh_lobbies(request, edit.campaign.id)
    return [character for character in edited if character.id in in_play]
