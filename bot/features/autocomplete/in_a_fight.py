"""Suggestions from the channel's fight, or from a scene."""

import re

from bot import names
from bot.core.context import FightContext, load_fight
from bot.core.current_campaign import campaign_of
from bot.core.request import Request
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import find_scene
from bot.errors import NoEncounter
from bot.features.autocomplete import details as words
from bot.features.autocomplete import on_sheets
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.from_lists import scenes_of_a_gm
from bot.features.autocomplete.source import FOR_AN_ACTION, Filled, or_none
from bot.features.play.declaring import weapon_names
from bot.features.play.typing_time import note_typing
from bot.fight.state import FOES, PARTY
from bot.fight.who import Group
from bot.render.message import LABEL_LIMIT
from bot.render.text import length
from rules import Fighter, legal_targets, may_act
from rules.board.movement import allowance, reachable

_SCENES_GUESSED = 3


async def _context(request: Request, filled: Filled) -> FightContext:
    if filled.get("scene"):
        campaign = await campaign_of(request)
        scene = await find_scene(request, campaign, filled["scene"])
        # Only names are offered, and finding everyone a square would take long.
        return FightContext(
            request, await open_scene(request, campaign, scene.but(setup=scene.setup.but(grid=None, entrance=())))
        )
    context = FightContext(request, await load_fight(request))
    if filled.get(FOR_AN_ACTION):
        note_typing(context)
    return context


def _actor(context: FightContext, filled: Filled) -> Fighter | None:
    """The fighter that the command would be for, as the caller sees it, and only if they may play it."""
    if filled.get("character"):
        return context.view.encounter[context.choose(filled["character"])[0].id]
    mine = context.mine_that_may_act() or context.mine()
    return context.view.encounter[mine[0].id] if mine else None


def _described(context: FightContext, fighters: list[Fighter], *, groups: bool = False) -> Suggestions:
    wholes = [name for name, who in context.choices(fighters) if isinstance(who, Group)] if groups else []
    return words.fighters(context.view, fighters, wholes)


async def targets(request: Request, filled: Filled) -> Suggestions:
    """Whom the caller's fighter could aim at, enemies first."""
    context = await _context(request, filled)
    actor = _actor(context, filled)
    if actor is None:
        return _described(context, list(context.encounter))
    now = filled.get(FOR_AN_ACTION) and context.encounter.exchange
    others = (
        legal_targets(context.encounter, actor)
        if now
        else [other for other in context.encounter if other.id != actor.id]
    )
    return _described(context, sorted(others, key=lambda other: (other.side == actor.side, not other.in_fight)))


async def allies(request: Request, filled: Filled) -> Suggestions:
    """The fighters on the side of the caller's."""
    context = await _context(request, filled)
    mine = context.choose(filled["character"]) if filled.get("character") else context.mine()
    return _described(
        context,
        [f for f in context.encounter if not mine or any(f.side == own.side and f.id != own.id for own in mine)],
    )


async def own_fighters(request: Request, filled: Filled) -> Suggestions:
    """The fighters and groups that the caller may play, their own and those that can act first."""
    context = await _context(request, filled)
    able = {fighter.id for fighter in may_act(context.encounter)}
    playable = list(context.encounter) if context.is_gm else context.mine()
    return _described(context, sorted(playable, key=lambda f: (not context.is_mine(f), f.id not in able)), groups=True)


async def fighters(request: Request, filled: Filled) -> Suggestions:
    """Every fighter."""
    context = await _context(request, filled)
    return _described(context, list(context.encounter))


async def fighters_or_groups(request: Request, filled: Filled) -> Suggestions:
    """Every group and fighter."""
    context = await _context(request, filled)
    return _described(context, list(context.encounter), groups=True)


async def placeable(request: Request, filled: Filled) -> Suggestions:
    """The party, and every group, fighter and lurker."""
    return [words.PARTY_ENTERS, *await fighters_or_lurkers(request, filled)]


async def fighters_or_lurkers(request: Request, filled: Filled) -> Suggestions:
    """Every group and fighter, and for a GM the lurkers."""
    try:
        context = await _context(request, filled)
    except NoEncounter:
        return await _in_the_newest_scenes(request)
    return _described(context, list(context.encounter), groups=True) + words.lurkers(context.lurkers_by_name())


async def _in_the_newest_scenes(request: Request) -> Suggestions:
    """Discord asks for the character before the optional scene, and with no fight here a GM can only mean a scene."""
    offered: dict[str, str] = {}
    for name, id in (await scenes_of_a_gm(request) or [])[::-1][:_SCENES_GUESSED]:
        for npc, about in words.in_a_scene(name, await fighters_or_lurkers(request, {"scene": id})):
            offered.setdefault(npc, about)
    return list(offered.items())


async def lurkers(request: Request, filled: Filled) -> Suggestions:
    """For a GM, what can be revealed."""
    return words.lurkers((await _context(request, filled)).lurkers_by_name())


async def fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """Every group and fighter, and the player characters that are in no fight."""
    everyone, _ = await on_sheets.all_of_them(request)
    resting = words.between_fights(c for c in everyone if not c.npc and not c.encounter)
    return await or_none(fighters_or_groups, request, filled) + resting


async def own_fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """The caller's fighters, or outside a fight their sheets."""
    return await or_none(own_fighters, request, filled) or await on_sheets.own_sheets(request, filled)


async def weapons(request: Request, filled: Filled) -> Suggestions:
    """The weapons that the fighter carries, or for picking up, those on the ground."""
    context = await _context(request, filled)
    if (actor := _actor(context, filled)) is None:
        return []
    picking_up = filled.get("action") == "pick-up"
    if filled.get("action") == "manoeuvre":
        return words.manoeuvres(actor)
    about = words.weapons_lying(context.view, actor) if picking_up else words.weapons_carried(actor)
    return [(name, about[name]) for name in weapon_names(context, actor, filled.get("action"))]


async def manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """The fighter's manoeuvres."""
    actor = _actor(await _context(request, filled), filled)
    return words.manoeuvres(actor) if actor else []


async def several_targets(request: Request, filled: Filled) -> Suggestions:
    """Groups and targets, each after those that are typed so far. They have no details, which a comma would follow."""
    context, typed = await _context(request, filled), filled.get("target", "")
    so_far = re.sub(r"[^,\s][^,]*$", "", typed)
    taken = set(map(names.key, so_far.split(",")))
    offered = [name for name, _ in (*await targets(request, filled), *context.groups()) if names.key(name) not in taken]
    return [(so_far + name, "") for name in offered if length(so_far + name) <= LABEL_LIMIT]


async def destinations(request: Request, filled: Filled) -> Suggestions:
    """Where the fighter could move."""
    context = await _context(request, filled)
    actor, encounter = _actor(context, filled), context.view.encounter
    others = [f for f in encounter if f.in_fight and (actor is None or f.id != actor.id)]
    others.sort(key=lambda f: actor is not None and f.side == actor.side)

    def offer() -> Suggestions:
        routes = reachable(encounter, actor, allowance(encounter, actor)) if actor and encounter.grid else None
        return words.destinations(encounter, others, routes)

    return await context.work_out(offer)


async def sides(request: Request, filled: Filled) -> Suggestions:
    """The sides in the fight, and the two usual ones."""
    context = await _context(request, filled)
    return [(side, "") for side in (*(fighter.side for fighter in context.encounter), PARTY, FOES)]


async def effects(request: Request, filled: Filled) -> Suggestions:
    """The names of the effects on anyone."""
    context = await _context(request, filled)
    return [(effect.name, "") for fighter in context.view.encounter for effect in fighter.effects]
