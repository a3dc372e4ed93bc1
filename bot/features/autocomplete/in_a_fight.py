"""Autocomplete from the channel's fight, or from the scene in the command's `scene` option."""

from bot.core.context import FightContext, load_fight
from bot.core.current_campaign import campaign_of
from bot.core.request import Request
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import find_scene
from bot.errors import NoEncounter
from bot.features.autocomplete import details, on_sheets
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.from_lists import scenes_of_a_gm
from bot.features.autocomplete.source import FOR_AN_ACTION, Filled, one_more, or_empty
from bot.features.play.declaring import weapon_names
from bot.features.play.typing_time import note_typing
from bot.fight.state import FOES, PARTY
from bot.fight.who import Group
from rules import Fighter, legal_targets, may_act
from rules.board.movement import allowance, reachable

_SCENES_GUESSED = 3


async def _context(request: Request, filled: Filled) -> FightContext:
    if filled.get("scene"):
        campaign = await campaign_of(request)
        scene = await find_scene(request, campaign, filled["scene"])
        # Drop the map: only names are needed, and placing every NPC on it would be slow.
        scene = scene.but(setup=scene.setup.but(grid=None, entrance=()))
        return FightContext(request, await open_scene(request, campaign, scene))
    context = FightContext(request, await load_fight(request))
    if filled.get(FOR_AN_ACTION):
        note_typing(context)
    return context


def _actor(context: FightContext, filled: Filled) -> Fighter | None:
    """Returns the fighter that the command would act for, as the caller sees it. Never one that they may not play."""
    if filled.get("character"):
        return context.view.encounter[context.choose(filled["character"])[0].id]
    mine = context.mine_that_may_act() or context.mine()
    return context.view.encounter[mine[0].id] if mine else None


def _with_details(context: FightContext, fighters: list[Fighter], *, groups: bool = False) -> Suggestions:
    group_names = [name for name, who in context.choices(fighters) if isinstance(who, Group)] if groups else []
    return details.fighters(context.view, fighters, group_names)


async def targets(request: Request, filled: Filled) -> Suggestions:
    """Suggests targets for the caller's fighter, enemies first."""
    context = await _context(request, filled)
    actor, encounter = _actor(context, filled), context.encounter
    if actor is None:
        return _with_details(context, list(encounter))
    in_exchange = filled.get(FOR_AN_ACTION) and encounter.exchange
    others = legal_targets(encounter, actor) if in_exchange else [f for f in encounter if f.id != actor.id]
    others = [other for other in others if other.out != "fled"]
    return _with_details(context, sorted(others, key=lambda other: (other.side == actor.side, not other.in_fight)))


async def allies(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighters on the same side as the caller's fighter."""
    context = await _context(request, filled)
    mine = context.choose(filled["character"]) if filled.get("character") else context.mine()
    found = [f for f in context.encounter if not mine or any(f.side == own.side and f.id != own.id for own in mine)]
    return _with_details(context, [fighter for fighter in found if not fighter.out])


async def own_fighters(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighters and groups that the caller may play. Their own come first, then those that can act now."""
    context = await _context(request, filled)
    able = {fighter.id for fighter in may_act(context.encounter)}
    playable = list(context.encounter) if context.is_gm else context.mine()
    ranked = sorted(playable, key=lambda f: (not context.is_mine(f), f.id not in able))
    return _with_details(context, ranked, groups=True)


async def fighters_to_play(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighters that the caller may play, with no groups."""
    context = await _context(request, filled)
    return _with_details(context, list(context.encounter) if context.is_gm else context.mine())


async def fighters(request: Request, filled: Filled) -> Suggestions:
    """Suggests every fighter."""
    context = await _context(request, filled)
    return _with_details(context, list(context.encounter))


async def fighters_or_groups(request: Request, filled: Filled) -> Suggestions:
    """Suggests every group and fighter."""
    context = await _context(request, filled)
    return _with_details(context, list(context.encounter), groups=True)


async def placeable(request: Request, filled: Filled) -> Suggestions:
    """Suggests what /map place takes: the party, and every group, fighter and lurker."""
    return [details.PARTY_ENTERS, *await fighters_or_lurkers(request, filled)]


async def fighters_or_lurkers(request: Request, filled: Filled) -> Suggestions:
    """Suggests every group and fighter, and to a GM also the lurkers."""
    try:
        context = await _context(request, filled)
    except NoEncounter:
        return await _in_the_newest_scenes(request)
    return _with_details(context, list(context.encounter), groups=True) + details.lurkers(context.lurkers_by_name())


async def _in_the_newest_scenes(request: Request) -> Suggestions:
    """Suggests the NPCs of the newest scenes, in a channel with no fight.

    With no fight, the GM must be editing a scene. Which one is unknown, as Discord asks for `character` before `scene`.
    """
    offered: dict[str, str] = {}
    for name, id in (await scenes_of_a_gm(request))[::-1][:_SCENES_GUESSED]:
        for npc, about in details.in_a_scene(name, await fighters_or_lurkers(request, {"scene": id})):
            offered.setdefault(npc, about)
    return list(offered.items())


async def lurkers(request: Request, filled: Filled) -> Suggestions:
    """Suggests to a GM the lurkers that can be revealed."""
    return details.lurkers((await _context(request, filled)).lurkers_by_name())


async def whole_sides(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sides that have fighters, and Party in any case."""
    record = await request.app.batches.live_in(request.channel)
    present = record.view.sides if record and not record.fight.match_is_over else []
    return [(side, "all of them") for side in dict.fromkeys((PARTY, *present))]


async def several_fighters(request: Request, filled: Filled) -> Suggestions:
    """Suggests a fighter, group or side to add to those typed so far."""
    offered = await fighters_or_groups(request, filled) + await whole_sides(request, filled)
    return one_more(filled.get("character", ""), offered)


async def several_fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """Like `several_fighters`, and with the player characters that are not in a fight."""
    everyone, _ = await on_sheets.load_sheets(request)
    resting = details.between_fights(c for c in everyone if not c.npc and not c.encounter)
    offered = await or_empty(fighters_or_groups, request, filled) + resting + await whole_sides(request, filled)
    return one_more(filled.get("character", ""), offered)


async def own_fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """Suggests the caller's fighters, or their sheets if they have no fighter here."""
    return await or_empty(own_fighters, request, filled) or await on_sheets.own_sheets(request, filled)


async def weapons(request: Request, filled: Filled) -> Suggestions:
    """Suggests the weapons that the fighter carries or could pick up, or its manoeuvres, depending on `action`."""
    context = await _context(request, filled)
    if (actor := _actor(context, filled)) is None:
        return []
    picking_up = filled.get("action") == "pick-up"
    if filled.get("action") == "manoeuvre":
        return details.manoeuvres(actor)
    about = details.weapons_lying(context.view, actor) if picking_up else details.weapons_carried(actor)
    return [(name, about[name]) for name in weapon_names(context, actor, filled.get("action"))]


async def manoeuvres(request: Request, filled: Filled) -> Suggestions:
    """Suggests the fighter's manoeuvres."""
    actor = _actor(await _context(request, filled), filled)
    return details.manoeuvres(actor) if actor else []


async def several_targets(request: Request, filled: Filled) -> Suggestions:
    """Suggests the comma-separated targets typed so far, with one more fighter or group appended."""
    offered = (*await targets(request, filled), *(await _context(request, filled)).groups())
    return one_more(filled.get("target", ""), [(name, "") for name, _ in offered])


async def destinations(request: Request, filled: Filled) -> Suggestions:
    """Suggests where the fighter could move."""
    context = await _context(request, filled)
    actor, encounter = _actor(context, filled), context.view.encounter
    others = [f for f in encounter if f.in_fight and (actor is None or f.id != actor.id)]
    others.sort(key=lambda f: actor is not None and f.side == actor.side)

    def offer() -> Suggestions:
        routes = reachable(encounter, actor, allowance(encounter, actor)) if actor and encounter.grid else None
        return details.destinations(encounter, others, routes)

    return await context.compute(offer)


async def sides(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sides in the fight, and the two default sides."""
    try:
        present = [fighter.side for fighter in (await _context(request, filled)).encounter]
    except NoEncounter:
        present = []
    return [(side, "") for side in (*present, PARTY, FOES)]


async def effects(request: Request, filled: Filled) -> Suggestions:
    """Suggests the names of the effects on any fighter."""
    context = await _context(request, filled)
    return [(effect.name, "") for fighter in context.view.encounter for effect in fighter.effects]
