"""Suggestions of skills and manoeuvres, and of who could roll a check."""

from bot import content
from bot.content import ready_gear
from bot.core.request import Request
from bot.features.autocomplete import details as words
from bot.features.autocomplete import in_a_fight, on_sheets
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled, or_none
from bot.features.characters import manoeuvres
from bot.features.dice import checks
from bot.features.encounters.aftermath_menu import by_description
from bot.render import sheets as layout
from rules import Sheet


def _first_of_each(*lists: Suggestions) -> Suggestions:
    found: dict[str, tuple[str, str]] = {}
    for name, about in (pair for offered in lists for pair in offered):
        found.setdefault(name.casefold(), (name, about))
    return list(found.values())


async def common_skills(request: Request, filled: Filled) -> Suggestions:
    """The skills that the bot suggests, and the numbers that are rolled as skills are."""
    return [*content.SKILLS.items(), *((name, "") for name in Sheet("").levels)]


async def known_skills(request: Request, filled: Filled) -> Suggestions:
    """The skills on the sheet that is being edited."""
    return [(x.name, f"level {x.level}") for x in (await on_sheets.being_edited(request, filled)).sheet.skills]


async def skills_to_learn(request: Request, filled: Filled) -> Suggestions:
    """The sheet's skills, and then the common ones."""
    return _first_of_each(await or_none(known_skills, request, filled), list(content.SKILLS.items()))


async def _of_the_roller(request: Request, filled: Filled) -> Suggestions:
    who = await checks.roller(request, filled.get("character") or None)
    return [(name, f"{level:+}") for name, level in who.sheet.levels.items()] if who.is_theirs else []


async def skills_to_check(request: Request, filled: Filled) -> Suggestions:
    """What the character adds to a check of each of its skills, and then the common ones."""
    return _first_of_each(await or_none(_of_the_roller, request, filled), await common_skills(request, filled))


async def opponents(request: Request, filled: Filled) -> Suggestions:
    """This channel's fighters, and the sheets that the caller may see."""
    return _first_of_each(await or_none(in_a_fight.fighters, request, filled), await on_sheets.sheets(request, filled))


async def rollers(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may roll for, and for a GM this channel's fighters."""
    _, gm = await on_sheets.all_of_them(request)
    return await (opponents if gm else on_sheets.own_sheets)(request, filled)


async def known_manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """The manoeuvres on the sheet that is being edited."""
    return [(x.name, layout.manoeuvre(x)) for x in (await on_sheets.being_edited(request, filled)).sheet.manoeuvres]


async def ready_made(request: Request, filled: Filled) -> Suggestions:
    """The ready-made manoeuvres."""
    return words.gear(ready_gear.MANOEUVRES)


async def models(request: Request, filled: Filled) -> Suggestions:
    """For a GM the deeds of this fight or the last, and then the ready-made manoeuvres."""
    context, deeds = await manoeuvres.recent_deeds(request)
    done = [
        (text, f"by {context.view.name(x.declared.fighter)}") for text, x in by_description(deeds).items() if context
    ]
    return done + await ready_made(request, filled)
