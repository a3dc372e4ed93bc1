"""Autocomplete for /skill, /check, /say, /use and /manoeuvre."""

from bot import content
from bot.content import ready_gear
from bot.core.request import Request
from bot.features.autocomplete import details, in_a_fight, on_sheets
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled, one_more, or_empty
from bot.features.characters import manoeuvres
from bot.features.dice.rollers import Rollers
from bot.features.encounters.aftermath_menu import by_description
from bot.features.healing.helping import helper_between_fights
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
    found, is_one, _ = (await Rollers.here(request)).named(filled.get("character") or None)
    levels = (pair for who in found if who.caller_may_roll for pair in who.sheet.levels.items())
    return [(name, f"{level:+}" * is_one) for name, level in levels]


async def skills_to_check(request: Request, filled: Filled) -> Suggestions:
    """Suggests the character's skills with their modifiers, then the common ones."""
    return _merge(await or_empty(_skills_of_roller, request, filled), await common_skills(request, filled))


async def opponents(request: Request, filled: Filled) -> Suggestions:
    """Suggests this channel's fighters, and the sheets that the caller may see."""
    return _merge(await or_empty(in_a_fight.fighters, request, filled), await on_sheets.visible_sheets(request, filled))


async def rollers(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheets that the caller may roll for, and to a GM also sides, groups and several at once."""
    _, gm = await on_sheets.load_sheets(request)
    if not gm:
        return await on_sheets.own_sheets(request, filled)
    sides, fighters = await in_a_fight.whole_sides(request, filled), in_a_fight.fighters_or_groups
    offered = _merge(sides, await or_empty(fighters, request, filled), await on_sheets.visible_sheets(request, filled))
    return one_more(filled.get("character", ""), offered)


async def speakers(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighters and sheets that the caller may speak for."""
    return _merge(
        await or_empty(in_a_fight.fighters_to_play, request, filled), await on_sheets.own_sheets(request, filled)
    )


async def known_manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """Suggests the manoeuvres on the sheet that is being edited."""
    return [(x.name, sheets.manoeuvre(x)) for x in (await on_sheets.edited_character(request, filled)).sheet.manoeuvres]


async def manoeuvres_to_use(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighter's manoeuvres, or between fights the character's helping ones."""
    if helper := await helper_between_fights(request, filled.get("character") or None):
        return [(x.name, sheets.manoeuvre(x)) for x in helper.sheet.manoeuvres if x.helps]
    return await in_a_fight.manoeuvres(request, filled)


async def targets_of_a_manoeuvre(request: Request, filled: Filled) -> Suggestions:
    """Suggests one more target. Between fights that is a player character, the worst hurt first."""
    if await helper_between_fights(request, filled.get("character") or None) is None:
        return await in_a_fight.several_targets(request, filled)
    everyone, _ = await on_sheets.load_sheets(request)
    resting = sorted((c for c in everyone if not c.npc and not c.encounter), key=lambda c: -c.damage)
    in_a_lobby = [(c.name, "") for c in everyone if c.encounter]
    return one_more(filled.get("target", ""), details.between_fights(resting) + in_a_lobby)


async def ready_made_manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made manoeuvres."""
    return details.gear(ready_gear.MANOEUVRES)


async def manoeuvre_templates(request: Request, filled: Filled) -> Suggestions:
    """Suggests what a new manoeuvre can copy: the ready-made ones, and for a GM recently improvised actions."""
    context, deeds = await manoeuvres.recent_deeds(request)
    described = by_description(deeds).items()
    done = [(text, f"by {context.view.name(x.declared.fighter)}") for text, x in described if context]
    return done + await ready_made_manoeuvres(request, filled)
