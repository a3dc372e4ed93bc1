"""/character edit: by its options, or in a form."""

import zlib

from bot import names
from bot.controls.preparing import EditSheetForm
from bot.files import sheet_fields
from bot.refusals import refuse
from bot.render import sheets as layout
from bot.render.replies import character as words
from bot.usecases.character.saving import Numbers, rewrite
from bot.usecases.core import picturing, roster
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.transactions import edit_campaign
from rules import Sheet


async def edit(
    request: Request, portrait: bytes | None, character: str | None, numbers: Numbers, remove_portrait: bool
) -> Reply:
    """Changes the numbers that are given, and the portrait. With neither, opens a form."""
    change = (lambda sheet: sheet_fields.changed(sheet, numbers)) if sheet_fields.given(numbers) else None
    if portrait is not None:
        if remove_portrait:
            raise refuse("portrait-and-none")
        async with edit_campaign(request) as looking:
            found = await roster.theirs(request, looking, character)
        return await rewrite(request, found.id, change, portrait=await picturing.take_in(request, portrait, "portrait"))
    if change or remove_portrait:
        return await rewrite(request, character, change, portrait=None if remove_portrait else "keep")
    async with edit_campaign(request) as looking:
        found = await roster.theirs(request, looking, character)
        roster.require_editing(request, looking.campaign)
    # The form remembers what it showed, so that only what is changed on it is written back.
    shown = ",".join((_digest(found.name), *layout.numbers(found.sheet).values()))
    return Reply(form=words.edit_form(found.sheet, EditSheetForm(found.id, shown)))


def _digest(name: str) -> str:
    """A short checksum of the name, since a form's id has no room for a whole one."""
    return f"{zlib.crc32(names.clean(name).encode()):x}"


async def edited(request: Request, form: EditSheetForm) -> Reply:
    """Saves what was changed on the form. What was left alone is not written, in case it has changed meanwhile."""
    filled = form.filled

    def change(sheet: Sheet) -> Sheet:
        now = layout.numbers(sheet)
        name, *numbers = form.shown.split(",") if form.shown else (_digest(sheet.name), *now.values())
        shown, typed = dict(zip(now, numbers, strict=False)), sheet_fields.from_lines(filled["numbers"])
        changes = {field: value for field, value in typed.items() if value != shown.get(field)}
        return sheet_fields.changed(
            sheet, changes | ({} if _digest(filled["name"]) == name else {"name": filled["name"]})
        )

    return await rewrite(request, form.character, change)
