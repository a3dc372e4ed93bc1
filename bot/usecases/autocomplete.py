"""What autocomplete offers. It is built from the caller's view, and whatever is picked is checked like typed text."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot import content, limits
from bot.content import manual, ready_gear
from bot.fight.state import FOES, PARTY
from bot.fight.who import Group
from bot.files import ready_sheets
from bot.render import sheets as layout
from bot.render.replies import suggestions as words
from bot.render.replies.suggestions import Suggestions
from bot.store import campaigns as campaign_store
from bot.store import characters, fights
from bot.store import scenes as scene_store
from bot.store.characters import Character
from bot.usecases.core import roster
from bot.usecases.core.context import FightContext, load_fight
from bot.usecases.core.current_campaign import campaign_of, find_campaign
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.request import Request
from bot.usecases.core.scene_finding import find_scene, with_the_adventure
from bot.usecases.core.scene_step import staged
from bot.usecases.core.seating import foes_of
from bot.usecases.friendly import copies, opponents
from bot.usecases.play.action_names import PLANNABLE
from bot.usecases.play.declaring import weapon_names
from bot.usecases.play.typing_time import note_typing
from rules import Fighter, Refusal, legal_targets, may_act
from rules.movement import allowance, reachable

Filled = Mapping[str, Any]
"""The command's other options, as far as they are known."""
Source = Callable[[Request, Filled], Awaitable[Suggestions]]
FOR_AN_ACTION = "for an action"
"""In `Filled`: the command would answer a window, so typing it makes the window wait."""
_SCENES_GUESSED = 3


async def _context(request: Request, filled: Filled) -> FightContext:
    if filled.get("scene"):
        campaign = await campaign_of(request)
        scene = await find_scene(request, campaign, filled["scene"])
        # Only names are offered, and finding everyone a square would take long.
        return FightContext(
            request, await staged(request, campaign, scene.but(setup=scene.setup.but(grid=None, entrance=())))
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
    return _described(context, sorted(others, key=lambda other: (other.side == actor.side, not other.awake)))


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
    except Refusal as refusal:
        if refusal.code == "no-encounter":
            return await _in_the_newest_scenes(request)
        raise
    return _described(context, list(context.encounter), groups=True) + words.lurkers(context.lurkers_by_name())


async def _in_the_newest_scenes(request: Request) -> Suggestions:
    """Discord asks for the character before the optional scene, and with no fight here a GM can only mean a scene."""
    offered: dict[str, str] = {}
    for name, id in (await _own_scenes(request) or [])[::-1][:_SCENES_GUESSED]:
        for npc, about in words.in_a_scene(name, await fighters_or_lurkers(request, {"scene": id})):
            offered.setdefault(npc, about)
    return list(offered.items())


async def lurkers(request: Request, filled: Filled) -> Suggestions:
    """For a GM, what can be revealed."""
    return words.lurkers((await _context(request, filled)).lurkers_by_name())


async def or_none(source: Source, request: Request, filled: Filled) -> Suggestions:
    """The source's suggestions, or none if it refuses: autocomplete has no way to show a refusal."""
    try:
        return await source(request, filled)
    except Refusal:
        return []


async def fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """Every group and fighter, and the player characters that are in no fight."""
    everyone, _ = await _sheets(request)
    resting = words.between_fights(c for c in everyone if not c.npc and not c.encounter)
    return await or_none(fighters_or_groups, request, filled) + resting


async def own_fighters_or_sheets(request: Request, filled: Filled) -> Suggestions:
    """The caller's fighters, or outside a fight their sheets."""
    return await or_none(own_fighters, request, filled) or await own_sheets(request, filled)


async def weapons(request: Request, filled: Filled) -> Suggestions:
    """The weapons that the fighter carries, or for picking up, those on the ground."""
    context = await _context(request, filled)
    if (actor := _actor(context, filled)) is None:
        return []
    picking_up = filled.get("action") == "pick-up"
    about = words.weapons_dropped(context.view.encounter) if picking_up else words.weapons_carried(actor)
    return [(name, about[name]) for name in weapon_names(context, actor, filled.get("action"))]


async def destinations(request: Request, filled: Filled) -> Suggestions:
    """Where the fighter could move."""
    context = await _context(request, filled)
    actor, encounter = _actor(context, filled), context.view.encounter
    others = [f for f in encounter if f.awake and (actor is None or f.id != actor.id)]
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


async def _sheets(request: Request) -> tuple[list[Character], bool]:
    if (campaign := await find_campaign(request)) is None:
        return [], False
    async with request.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(request, campaign)


async def sheets(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may see."""
    everyone, gm = await _sheets(request)
    return [words.sheet(name, c) for name, c in roster.named(everyone, gm=gm)]


async def own_sheets(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may change."""
    everyone, gm = await _sheets(request)
    return [words.sheet(name, c) for name, c in roster.named(everyone, gm=gm) if gm or c.owner == request.user]


async def joinable(request: Request, filled: Filled) -> Suggestions:
    """The characters that the caller could bring in, and the ready-made heroes."""
    everyone, gm = await _sheets(request)
    own = [(c.name, "") for c in everyone if not c.npc and not c.encounter and (gm or c.owner == request.user)]
    return own + [(name, hero.about) for name, hero in ready_sheets.HEROES.items() if name not in dict(own)]


async def foes(request: Request, filled: Filled) -> Suggestions:
    """What a GM can add to a fight. A player is offered only the ready-made ones."""
    everyone, gm = await _sheets(request)
    return words.foes(foes_of(everyone if gm else []))


async def copies_of_mine(request: Request, filled: Filled) -> Suggestions:
    """What the caller can spar or duel with."""
    everyone, _ = await _sheets(request)
    return [(name, offer.about or "") for name, offer in copies.offered_to(request.user, everyone)]


async def sparring_partners(request: Request, filled: Filled) -> Suggestions:
    """What the caller can spar against, or beside."""
    everyone, gm = await _sheets(request)
    return words.foes(opponents.foes_for(everyone, gm=gm))


async def _carried(request: Request, filled: Filled) -> Character:
    everyone, gm = await _sheets(request)
    return roster.find_theirs(request, everyone, filled.get("character") or None, gm=gm)


async def carried_weapons(request: Request, filled: Filled) -> Suggestions:
    """The weapons on the sheet that is being edited."""
    return [(weapon.name, layout.weapon(weapon)) for weapon in (await _carried(request, filled)).sheet.weapons]


async def worn_armor(request: Request, filled: Filled) -> Suggestions:
    """The armor on the sheet that is being edited."""
    return [(piece.name, layout.armor(piece)) for piece in (await _carried(request, filled)).sheet.armor]


async def campaigns(request: Request, filled: Filled) -> Suggestions:
    """The server's campaigns."""
    async with request.app.db.read() as conn:
        return [(campaign.name, "") for campaign in await campaign_store.on_server(conn, request.server)]


async def fights_set_aside(request: Request, filled: Filled) -> Suggestions:
    """For a GM, the fights that /encounter resume can take up."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return []
    async with request.app.db.read() as conn:
        return [(r.fight.name, "") for r in await fights.set_aside_in(conn, campaign.id, limits.MAX_FIGHTS_LISTED)]


async def _own_scenes(request: Request) -> list[tuple[str, int]] | None:
    """None for anyone but a GM."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return None
    async with request.app.db.read() as conn:
        return await scene_store.listed(conn, campaign.id)


async def own_scenes(request: Request, filled: Filled) -> Suggestions:
    """For a GM, the campaign's scenes."""
    return words.scenes(await _own_scenes(request) or [])


async def scenes(request: Request, filled: Filled) -> Suggestions:
    """The ready-made adventure's scenes, and before them for a GM the campaign's."""
    return words.scenes(with_the_adventure(await _own_scenes(request) or []))


async def ready_made_sheets(request: Request, filled: Filled) -> Suggestions:
    """The ready-made heroes and foes."""
    return [(ready.sheet.name, ready.about) for ready in ready_sheets.everyone()]


async def ready_made_weapons(request: Request, filled: Filled) -> Suggestions:
    """The ready-made weapons."""
    return words.gear(ready_gear.WEAPONS)


async def ready_made_armor(request: Request, filled: Filled) -> Suggestions:
    """The ready-made armor."""
    return words.gear(ready_gear.ARMOR)


async def arenas(request: Request, filled: Filled) -> Suggestions:
    """The ready-made arenas."""
    return words.arenas(content.ARENAS)


async def plannable(request: Request, filled: Filled) -> Suggestions:
    """The actions that a formation plan can hold."""
    return words.actions(PLANNABLE)


async def rule_topics(request: Request, filled: Filled) -> Suggestions:
    """The topics of /rules."""
    return [(topic, page.title) for topic, page in manual.rules().items()]


async def help_topics(request: Request, filled: Filled) -> Suggestions:
    """The topics of /help."""
    return [(topic, page.title) for topic, page in manual.help_pages().items()]
