"""Autocomplete for /skill, /check and /manoeuvre."""

from bot import content
from bot.content import ready_gear
from bot.core.request import Request
from bot.features.autocomplete import details, in_a_fight, on_sheets
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled, or_empty
from bot.features.characters import manoeuvres
from bot.features.dice import checks
from bot.features.encounters.aftermath_menu import by_description
from bot.render import sheets
from rules import Sheet


def _merge(*lists: Suggestions) -> Suggestions:
    found: dict[str, tuple[str, str]] = {}
    for name, about in (pair for offered in lists for pair in offered):
        found.setdefault(name.casefold(), (name, about))
    return list(found.values())


async def common_skills(request: Request, filled: Filled) -> Suggestions:
    """Suggests the common skills, and the sheet numbers that /check can roll, such as agility."""
    return [*content.SKILLS.items(), *((name, "") for name in Sheet("").levels)]


async def known_skills(request: Request, filled: Filled) -> Suggestions:
    """Suggests the skills on the sheet that is being edited."""
    return [(x.name, f"level {x.level}") for x in (await on_sheets.edited_character(request, filled)).sheet.skills]


async def skills_to_learn(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheet's skills, then the common ones."""
    return _merge(await or_empty(known_skills, request, filled), list(content.SKILLS.items()))


async def _skills_of_roller(request: Request, filled: Filled) -> Suggestions:
    who = await checks.find_roller(request, filled.get("character") or None)
    return [(name, f"{level:+}") for name, level in who.sheet.levels.items()] if who.caller_may_roll else []


async def skills_to_check(request: Request, filled: Filled) -> Suggestions:
    """Suggests the character's skills with their modifiers, then the common ones."""
    return _merge(await or_empty(_skills_of_roller, request, filled), await common_skills(request, filled))


async def opponents(request: Request, filled: Filled) -> Suggestions:
    """Suggests this channel's fighters, and the sheets that the caller may see."""
    return _merge(await or_empty(in_a_fight.fighters, request, filled), await on_sheets.visible_sheets(request, filled))


async def rollers(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheets that the caller may roll for, and to a GM also this channel's fighters."""
    _, gm = await on_sheets.load_sheets(request)
    return await (opponents if gm else on_sheets.own_sheets)(request, filled)


async def known_manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """Suggests the manoeuvres on the sheet that is being edited."""
    return [(x.name, sheets.manoeuvre(x)) for x in (await on_sheets.edited_character(request, filled)).sheet.manoeuvres]


async def ready_made_manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made manoeuvres."""
    return details.gear(ready_gear.MANOEUVRES)


async def manoeuvre_templates(request: Request, filled: Filled) -> Suggestions:
    """Suggests what a new manoeuvre can copy: the ready-made ones, and for a GM recently improvised actions."""
    context, deeds = await manoeuvres.recent_deeds(request)
    described = by_description(deeds).items()
    done = [(text, f"by {context.view.name(x.declared.fighter)}") for text, x in described if context]
    return done + await ready_made_manoeuvres(request, filled)
