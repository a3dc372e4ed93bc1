"""Saving new and changed sheets, and passing changes on to the fights that use them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from bot import limits, names, refusals
from bot.core import images, roster
from bot.core.budgeting import Purpose, apply_budget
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


def find_by_name(everyone: list[Character], name: str, npc: bool) -> Character | None:
    """Returns the player character (or with `npc`, the NPC sheet) that has this name, if any."""
    return next((c for c in everyone if c.npc == npc and names.key(c.name) == names.key(name)), None)


def new_character(request: Request, campaign: Campaign, entry: SheetEntry, npc: bool) -> Character:
    """Builds an unsaved character for the caller, or an NPC sheet, and checks it against the budget."""
    sheet, damage, reactions, keep, notes = entry
    character = Character(sheet, npc, None if npc else request.user, False, damage, reactions, keep, notes=notes)
    return apply_budget(campaign, character, sheet, by_gm=is_gm(request, campaign))


def checked_notes(text: str) -> str:
    """Cleans a character's notes, and refuses if they are too long. A lone "-" means no notes."""
    notes = values.notes(text)
    limits.NOTES_LENGTH.check(len(notes))
    return "" if notes == "-" else notes


async def save_new(request: Request, edit: CampaignEdit, entry: SheetEntry, npc: bool) -> Character:
    """Stores and audits a new NPC sheet, or a new character of the caller's, which becomes their active one."""
    everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
    roster.require_room(everyone, 1)
    if not edit.is_gm:
        roster.require_room_for_a_player(everyone, request.user, 1)
    if find_by_name(everyone, entry.sheet.name, npc):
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
    """Stores and audits the character's new sheet if it differs. `apply_budget` checks it against the budget."""
    if sheet == character.sheet:
        return character
    if edit.is_gm and purpose != "loot" and not only_adds(character.sheet, sheet):
        await edit.require_owners_agreement(character)
    return await store_changed(
        edit, character, apply_budget(edit.campaign, character, sheet, by_gm=edit.is_gm, purpose=purpose)
    )


async def store_changed(edit: CampaignEdit, old: Character, new: Character) -> Character:
    """Stores and audits a character whose new sheet has been checked against the budget. Returns `new`."""
    await characters.replace_sheets(edit.conn, [new])
    edit.audit(audit_lines.edited(old.sheet, new.sheet), audit_lines.about(old, new, sheet=True))
    return new


def require_free_name(everyone: list[Character], character: Character, name: str) -> None:
    """Refuses if another character has this name. Player characters and NPC sheets are checked separately."""
    if (other := find_by_name(everyone, name, character.npc)) and other.id != character.id:
        raise Invalid(f"This campaign already has a {name}. Choose another name.")


async def edit_sheet(
    request: Request,
    typed: str | int | None,
    change: Callable[[Sheet], Sheet] | None,
    remark: str = "",
    portrait: Picture | Literal["keep"] | None = "keep",
    *,
    notes: str | None = None,
    only_moves_weapon: bool = False,
) -> Reply:
    """Applies `change` to the sheet with the `typed` name or id, saves it, and shows it with the `remark`.

    Even where only GMs edit sheets, the owner may change the portrait and notes, or move a weapon between slots.
    """
    is_an_edit = change is not None and not only_moves_weapon
    async with lock_campaign(request) as campaign:
        gm = is_gm(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        character = roster.require_theirs(request, by_name_or_id(request, everyone, typed, gm=gm), gm=gm)
        if is_an_edit:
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
    fighting = await update_fights(request, edit, [character], new_portrait=portrait != "keep")
    if portrait != "keep":
        images.sweep_soon(request.app, campaign)
    if only_moves_weapon and fighting:
        remark = _WIELD_IN_THE_FIGHT
    saved = saved_message(character, campaign.settings.budget, fighting if is_an_edit else [], remark)
    return Reply(await images.attach_portrait(request, campaign.id, saved, character.name, character.portrait))


def by_name_or_id(request: Request, everyone: list[Character], typed: str | int | None, *, gm: bool) -> Character:
    """Finds a character by name, or by id if `typed` is an int. None means the caller's active character."""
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
    edit.audit(f"{'Set a' if new else 'Removed the'} portrait of {bold(character.name)}.", audit_lines.about(character))
    return replace(character, portrait=key)


async def update_fights(
    request: Request, edit: CampaignEdit, edited: list[Character], *, new_portrait: bool = False
) -> list[Character]:
    """Updates sheets in lobbies and portraits in all fights. Returns those of `edited` that are in a started fight."""
    if not (new_portrait or any(character.npc or character.encounter for character in edited)):
        return []
    in_play = await refresh_lobbies(request, edit.campaign.id)
    return [character for character in edited if character.id in in_play]


def saved_message(character: Character, budget: int, fighting: Sequence[Character], remark: str = "") -> Message:
    """Shows the saved sheet, with a notice that the characters in `fighting` keep their old sheets in their fight."""
    return Message(f"Saved.{old_sheet_notice(fighting)} {remark}".rstrip(), character_card(character, budget))


def notes_audit(character: Character) -> str:
    """Returns the audit line for changed notes. It leaves out their text, which is private."""
    return f"Changed the notes of {bold(character.name)}."


def old_sheet_notice(fighting: Sequence[Character]) -> str:
    """Says that these characters keep their old sheets in the fight. Starts with a space; empty if there are none."""
    if not fighting:
        return ""
    keep = "keeps the old sheet" if len(fighting) == 1 else "keep the old sheets"
    return f" In the fight, {bold_names(fighting, 3)} {keep} until a GM uses /gm sync-sheet."


def bold_names(characters: Sequence[Character], most: int) -> str:
    """Lists up to `most` of the characters' names, in bold."""
    return listing([bold(character.name) for character in characters], most)


def now_active_text(character: Character) -> str:
    """Tells the caller that this is their active character."""
    return f"{bold(character.name)} is your active character."
