"""Saving new and changed sheets, and passing changes on to the fights that use them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from bot import limits, names, refusals
from bot.core import images, roster
from bot.core.budgeting import Purpose, paid_for
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.errors import Stale
from bot.features.encounters.sheet_sync import refresh_lobbies
from bot.files.pictures import Picture
from bot.files.sheets import values
from bot.files.sheets.sheet_fields import SheetEntry
from bot.render.audit import audit_lines
from bot.render.message import Message
from bot.render.sheets import character_card
from bot.render.text import bold, listing
from bot.store import characters, pictures
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Invalid, Sheet
from rules.points.building import only_adds

Numbers = dict[str, float | str | None]
_WIELD_IN_THE_FIGHT = "That is how its next fight begins. In this one, changing weapons takes /act with stow and wield."


def namesake(everyone: list[Character], name: str, npc: bool) -> Character | None:
    """The player character, or with `npc` the NPC sheet, that has this name."""
    return next((c for c in everyone if c.npc == npc and names.key(c.name) == names.key(name)), None)


def new_character(request: Request, campaign: Campaign, entry: SheetEntry, npc: bool) -> Character:
    """A character of the caller's, or an NPC sheet, that is paid for and has yet to be stored."""
    sheet, damage, reactions, keep, notes = entry
    character = Character(sheet, npc, None if npc else request.user, False, damage, reactions, keep, notes=notes)
    return paid_for(campaign, character, sheet, by_gm=is_gm(request, campaign))


def checked_notes(text: str) -> str:
    """The text as notes, or a refusal if it is too long. A lone dash stands for none."""
    notes = values.notes(text)
    limits.NOTES_LENGTH.check(len(notes))
    return "" if notes == "-" else notes


async def save_new(request: Request, edit: CampaignEdit, entry: SheetEntry, npc: bool) -> Character:
    """Stores and audits a new NPC sheet, or a new character of the caller's, which becomes their active one."""
    everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
    roster.require_room(everyone, 1)
    if not edit.is_gm:
        roster.require_room_for_a_player(everyone, request.user, 1)
    if namesake(everyone, entry.sheet.name, npc):
        raise refusals.character_name_taken(entry.sheet.name)
    character = new_character(request, edit.campaign, entry, npc)
    id = await characters.create(edit.conn, edit.campaign.id, character)
    if not npc:
        await characters.activate(edit.conn, edit.campaign.id, request.user, id)
    character = replace(character, id=id)
    edit.audit(audit_lines.made(entry.sheet), audit_lines.about(character, sheet=True))
    return character


async def save_changed(
    edit: CampaignEdit, character: Character, sheet: Sheet, *, purpose: Purpose = "edit"
) -> Character:
    """Stores and audits the character's new sheet, if it differs and is paid for. See `paid_for`."""
    if sheet == character.sheet:
        return character
    if edit.is_gm and purpose != "loot" and not only_adds(character.sheet, sheet):
        await edit.require_owners_agreement(character)
    changed = paid_for(edit.campaign, character, sheet, by_gm=edit.is_gm, purpose=purpose)
    await characters.replace_sheets(edit.conn, [changed])
    edit.audit(audit_lines.edited(character.sheet, sheet), audit_lines.about(character, changed, sheet=True))
    return changed


def require_free_name(everyone: list[Character], character: Character, name: str) -> None:
    """Refuses a new name for the character that another of its kind has."""
    if (other := namesake(everyone, name, character.npc)) and other.id != character.id:
        raise Invalid(f"This campaign already has a {name}. Choose another name.")


async def rewrite(
    request: Request,
    typed: str | int | None,
    change: Callable[[Sheet], Sheet] | None,
    remark: str = "",
    portrait: Picture | Literal["keep"] | None = "keep",
    *,
    notes: str | None = None,
    is_free: bool = False,
) -> Reply:
    """Changes a sheet that the caller may edit, found by name or id, and shows it with the `remark`.

    Its owner may change its portrait and notes, and make a change that `is_free`, even where only GMs write sheets.
    """
    async with lock_campaign(request) as campaign:
        gm = is_gm(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        character = roster.require_theirs(request, by_name_or_id(request, everyone, typed, gm=gm), gm=gm)
        if change and not is_free:
            roster.require_editing(request, campaign)
        sheet = change(character.sheet) if change else character.sheet
        require_free_name(everyone, character, sheet.name)
        if isinstance(portrait, Picture):
            await images.require_room(request, campaign, [portrait])
        async with edit_locked(request, campaign) as edit:
            if (character.notes and notes is not None) or (character.portrait and portrait != "keep"):
                await edit.require_owners_agreement(character)
            character = await save_changed(edit, character, sheet)
            if notes is not None and notes != character.notes:
                await characters.replace_sheets(edit.conn, [character := replace(character, notes=notes)])
                edit.audit(notes_audit(character), audit_lines.about(character))
            if portrait != "keep":
                character = await _save_portrait(request, edit, character, portrait)
    fighting = await pass_on_to_fights(request, edit, [character], everywhere=portrait != "keep")
    if portrait != "keep":
        images.sweep_soon(request.app, campaign)
    if is_free and fighting:
        remark = _WIELD_IN_THE_FIGHT
    saved = saved_message(character, campaign.settings.budget, fighting if change and not is_free else [], remark)
    return Reply(await images.showing_portrait(request, campaign.id, saved, character.name, character.portrait))


def by_name_or_id(request: Request, everyone: list[Character], typed: str | int | None, *, gm: bool) -> Character:
    """The sheet that was typed, or that a control names."""
    if not isinstance(typed, int):
        return roster.find(request, everyone, typed, gm=gm)
    if found := next((c for c in everyone if c.id == typed), None):
        return found
    raise Stale("That character is no longer in this channel's campaign. /character list shows who is.")


async def _save_portrait(request: Request, edit: CampaignEdit, character: Character, new: Picture | None) -> Character:
    key = new.key if new else None
    if new:
        await pictures.add(edit.conn, edit.campaign.id, new, request.user)
    await characters.update(edit.conn, character.id, portrait=key)
    edit.audit(_portrait_audit(character, is_gone=new is None), audit_lines.about(character))
    return replace(character, portrait=key)


async def pass_on_to_fights(
    request: Request, edit: CampaignEdit, edited: list[Character], *, everywhere: bool = False
) -> list[Character]:
    """Brings edited sheets into the lobbies, and portraits `everywhere`. Returns those in a fight already begun."""
    if not (everywhere or any(character.npc or character.encounter for character in edited)):
        return []
    in_play = await refresh_lobbies(request, edit.campaign.id)
    return [character for character in edited if character.id in in_play]


def saved_message(character: Character, budget: int, fighting: Sequence[Character], remark: str = "") -> Message:
    """The edited sheet. Those who are `fighting` are in a fight that has begun, and keep their old sheets there."""
    return Message(f"Saved.{not_yet_in_play_text(fighting)} {remark}".rstrip(), character_card(character, budget))


def notes_audit(character: Character) -> str:
    """Records that the notes were changed, and not what they say."""
    return f"Changed the notes of {bold(character.name)}."


def _portrait_audit(character: Character, *, is_gone: bool) -> str:
    """Records that a portrait was given or taken away."""
    return f"{'Removed the' if is_gone else 'Set a'} portrait of {bold(character.name)}."


def not_yet_in_play_text(fighting: Sequence[Character]) -> str:
    """A sentence, after a space, on those who keep their old sheets in a fight. Nothing if there are none."""
    if not fighting:
        return ""
    keep = "keeps the old sheet" if len(fighting) == 1 else "keep the old sheets"
    return f" In the fight, {listed(fighting, 3)} {keep} until a GM uses /gm sync-sheet."


def listed(characters: Sequence[Character], most: int = 8) -> str:
    """Their names in bold, as a list of at most `most`."""
    return listing([bold(character.name) for character in characters], most)


def now_active_text(character: Character) -> str:
    """Names the caller's active character."""
    return f"{bold(character.name)} is your active character."
