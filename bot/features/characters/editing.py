"""/character edit, with the command's options or in a form."""

import zlib

from bot import limits
from bot.controls.base import FormControl
from bot.core import images, roster
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.transactions import edit_campaign
from bot.features.characters.saving import Numbers, checked_notes, edit_sheet
from bot.files.sheets import sheet_edits, values
from bot.render import sheets
from bot.render.message import Form, FormField
from bot.store.characters import Character
from rules import Invalid, Sheet
from rules.model.sheet import MAX_NAME


class EditSheetForm(FormControl, verb="edited"):
    """The form that edits a character's name, numbers and notes."""

    character: int
    shown: str
    """What the form opened with, separated by commas: a checksum of the name, then each of the sheet's numbers."""
    notes: str
    """A checksum of the notes that the form opened with."""


async def edit(
    request: Request,
    portrait: bytes | None,
    character: str | None,
    numbers: Numbers,
    remove_portrait: bool,
    notes: str | None,
) -> Reply:
    """Changes whichever of the numbers, notes and portrait are given. If none is given, opens a form."""
    notes = None if notes is None else checked_notes(notes)
    change = (lambda sheet: sheet_edits.changed(sheet, numbers)) if sheet_edits.given(numbers) else None
    if portrait is not None:
        if remove_portrait:
            raise Invalid("That would both give a portrait and remove it. Leave one of the two out.")
        async with edit_campaign(request) as lookup:
            found = await roster.load_theirs(request, lookup, character)
        picture = await images.convert_upload(request, portrait, "portrait")
        return await edit_sheet(request, found.id, change, portrait=picture, notes=notes)
    if change or remove_portrait or notes is not None:
        return await edit_sheet(request, character, change, portrait=None if remove_portrait else "keep", notes=notes)
    async with edit_campaign(request) as lookup:
        found = await roster.load_theirs(request, lookup, character)
        roster.require_editing(request, lookup.campaign)
    # The form's id records the initial values, so that only the fields that the user changes are saved.
    shown = ",".join((_checksum(found.name), *sheets.numbers(found.sheet).values()))
    return Reply(form=_edit_form(found, EditSheetForm(found.id, shown, _checksum(found.notes))))


def _checksum(text: str) -> str:
    """Returns a short checksum of a name or notes, since the text itself does not fit in a form's id."""
    return f"{zlib.crc32(values.notes(text).encode()):x}"


@handles(EditSheetForm)
async def submit_form(request: Request, form: EditSheetForm) -> Reply:
    """Saves only the fields that the user changed, so that edits made elsewhere meanwhile are kept."""
    filled = form.filled

    def change(sheet: Sheet) -> Sheet:
        now = sheets.numbers(sheet)
        name, *numbers = form.shown.split(",")
        shown, typed = dict(zip(now, numbers, strict=False)), sheet_edits.from_lines(filled["numbers"])
        changes = {field: value for field, value in typed.items() if value != shown.get(field)}
        renamed = {} if _checksum(filled["name"]) == name else {"name": filled["name"]}
        return sheet_edits.changed(sheet, changes | renamed)

    notes = filled.get("notes") or ""
    is_as_shown = form.notes == _checksum(notes)
    return await edit_sheet(request, form.character, change, notes=None if is_as_shown else checked_notes(notes))


def _edit_form(character: Character, control: EditSheetForm) -> Form:
    sheet = character.sheet
    lines = "\n".join(f"{field}: {value}" for field, value in sheets.numbers(sheet).items())
    fields = (
        FormField("name", "Name", sheet.name, required=True, longest=MAX_NAME),
        FormField("numbers", "Numbers, one to a line", lines, required=True, longest=600, lines=True),
        FormField(
            "notes", "Notes, for its owner and the GMs", character.notes, longest=limits.NOTES_LENGTH.high, lines=True
        ),
    )
    return Form(f"Edit {sheet.name}", control, fields)
