"""/character edit: by its options, or in a form."""

import zlib

from bot import limits
from bot.controls.base import FormControl
from bot.core import images, roster
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.transactions import edit_campaign
from bot.features.characters.saving import Numbers, checked_notes, rewrite
from bot.files.sheets import sheet_edits, values
from bot.render import sheets as layout
from bot.render.message import Form, FormField
from bot.render.sheets import numbers
from bot.store.characters import Character
from rules import Invalid, Sheet
from rules.model.sheet import MAX_NAME


class EditSheetForm(FormControl, verb="edited"):
    """New numbers or a new name for a character."""

    character: int
    shown: str
    """What the form showed when it was opened."""
    notes: str
    """A checksum of the notes that it showed."""


async def edit(
    request: Request,
    portrait: bytes | None,
    character: str | None,
    numbers: Numbers,
    remove_portrait: bool,
    notes: str | None,
) -> Reply:
    """Changes the numbers that are given, the notes and the portrait. With none of them, opens a form."""
    notes = None if notes is None else checked_notes(notes)
    change = (lambda sheet: sheet_edits.changed(sheet, numbers)) if sheet_edits.given(numbers) else None
    if portrait is not None:
        if remove_portrait:
            raise Invalid("That would both give a portrait and remove it. Leave one of the two out.")
        async with edit_campaign(request) as looking:
            found = await roster.theirs(request, looking, character)
        return await rewrite(
            request, found.id, change, portrait=await images.take_in(request, portrait, "portrait"), notes=notes
        )
    if change or remove_portrait or notes is not None:
        return await rewrite(request, character, change, portrait=None if remove_portrait else "keep", notes=notes)
    async with edit_campaign(request) as looking:
        found = await roster.theirs(request, looking, character)
        roster.require_editing(request, looking.campaign)
    # The form remembers what it showed, so that only what is changed on it is written back.
    shown = ",".join((_digest(found.name), *layout.numbers(found.sheet).values()))
    return Reply(form=_edit_form(found, EditSheetForm(found.id, shown, _digest(found.notes))))


def _digest(text: str) -> str:
    """A short checksum of a name or of notes, since a form's id has no room for them."""
    return f"{zlib.crc32(values.notes(text).encode()):x}"


@handles(EditSheetForm)
async def edited(request: Request, form: EditSheetForm) -> Reply:
    """Saves what was changed on the form. What was left alone is not written, in case it has changed meanwhile."""
    filled = form.filled

    def change(sheet: Sheet) -> Sheet:
        now = layout.numbers(sheet)
        name, *numbers = form.shown.split(",")
        shown, typed = dict(zip(now, numbers, strict=False)), sheet_edits.from_lines(filled["numbers"])
        changes = {field: value for field, value in typed.items() if value != shown.get(field)}
        return sheet_edits.changed(
            sheet, changes | ({} if _digest(filled["name"]) == name else {"name": filled["name"]})
        )

    notes = filled.get("notes") or ""
    is_as_shown = form.notes == _digest(notes)
    return await rewrite(request, form.character, change, notes=None if is_as_shown else checked_notes(notes))


def _edit_form(character: Character, control: EditSheetForm) -> Form:
    """The form with the sheet's name, numbers and notes."""
    sheet = character.sheet
    lines = "\n".join(f"{field}: {value}" for field, value in numbers(sheet).items())
    fields = (
        FormField("name", "Name", sheet.name, required=True, longest=MAX_NAME),
        FormField("numbers", "Numbers, one to a line", lines, required=True, longest=600, lines=True),
        FormField(
            "notes", "Notes, for its owner and the GMs", character.notes, longest=limits.NOTES_LENGTH.high, lines=True
        ),
    )
    return Form(f"Edit {sheet.name}", control, fields)
