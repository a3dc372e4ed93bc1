"""/skill set and /skill remove."""

from dataclasses import replace

from bot import limits, names
from bot.core.request import Reply, Request
from bot.features.characters.saving import edit_sheet
from rules import Sheet, Skill
from rules.model.sheet import check_sheet
from rules.points.building import without


async def set_level(request: Request, name: str, level: int, character: str | None) -> Reply:
    """Sets a skill's level on a sheet, adding the skill if the sheet lacks it."""
    limits.LEVEL.check(level)

    def change(sheet: Sheet) -> Sheet:
        known = names.whole_matches(name, [(skill.name, skill) for skill in sheet.skills])
        if not known:
            new = Skill(names.clean_name(name.split(names.DETAIL_SEPARATOR)[0]), level)
            return check_sheet(replace(sheet, skills=(*sheet.skills, new)))
        return replace(sheet, skills=tuple(Skill(x.name, level) if x is known[0][1] else x for x in sheet.skills))

    return await edit_sheet(request, character, change)


async def remove(request: Request, name: str, character: str | None) -> Reply:
    """Takes a skill off a sheet."""

    def change(sheet: Sheet) -> Sheet:
        return without(sheet, "skills", names.find(name, ((skill.name, skill) for skill in sheet.skills), "skill"))

    return await edit_sheet(request, character, change)
