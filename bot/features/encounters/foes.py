"""/encounter add, which adds NPCs to a fight or a scene."""

from bot import limits, names, refusals
from bot.core.context import FightContext
from bot.core.request import Reply, Request
from bot.core.scene_editing import reply_to_gm, take_gm_step
from bot.core.scene_lookup import SceneRef
from bot.core.seating import foes_of, side_named, squares_for
from bot.core.step import FightStep
from bot.features.encounters import lurkers
from bot.features.encounters.secrecy_warnings import hidden_fighter_warning
from bot.features.encounters.tempers import Nature
from bot.fight import casting
from bot.fight.areas import read_areas
from bot.fight.npc import Npc
from bot.fight.seat import Autoplay, Seat
from bot.fight.state import FOES
from bot.files import ready_sheets
from bot.store.characters import Character
from rules import Invalid
from rules.model.state import MAX_FIGHTERS
from rules.tactics.auto_actions import ReactionMode


def _foe_named(typed: str, sheets: list[Character]) -> Character:
    foes, heroes = foes_of(sheets), [(c.name, c) for c in sheets if not c.npc]
    if not names.whole_matches(typed, foes) and (found := names.whole_matches(typed, heroes)):
        raise Invalid(f"{found[0][0]} is a player character, and no NPC sheet. /encounter join brings it in.")
    return names.find(typed, foes, "NPC sheet or ready-made foe")


async def add(
    request: Request,
    character: str,
    how_many: int = 1,
    side: str | None = None,
    name: str | None = None,
    hidden: bool = False,
    surprised: bool = False,
    reactions: ReactionMode | None = None,
    autoplay: Autoplay | None = None,
    at: str | None = None,
    lurking: bool = False,
    in_round: int | None = None,
    scene: SceneRef | None = None,
    nature: Nature | None = None,
) -> Reply:
    """Adds copies of an NPC sheet or ready-made foe to the fight or scene, as visible fighters or as lurkers."""
    lurking = lurking or in_round is not None
    async with take_gm_step(request, scene, audience="gm" if lurking else "everyone") as step:
        limits.COPIES.check(how_many)
        limits.AMBUSH_ROUND.check(in_round)
        foe = _foe_named(character, await step.sheets())
        base, team = foe.name if name is None else names.clean_name(name), side_named(step, side or FOES)
        seat = Seat(
            base, template=foe.id or None, ready_made=None if foe.id else foe.name, hidden=hidden,
            mode=reactions or foe.reactions or step.campaign.settings.npc_reactions, keep=foe.keep, group=base,
            autoplay=autoplay_for(step, autoplay), portrait=foe.portrait,
        )  # fmt: skip
        npc = Npc(seat, foe.sheet, team, foe.damage, surprised=surprised, round=in_round)
        npc = npc if foe.id else ready_sheets.with_its_temper(npc)
        if nature:
            named = nature.ward_id(step, in_secret=lurking or scene is not None)
            temper, ward, gives_up = nature.applied_to(step, npc, team, named)
            npc = npc.but(temper=temper, ward=ward, gives_up=gives_up)
        added = await _add_copies(step, npc, how_many, at, lurking=lurking)
    return await reply_to_gm(step, hidden_fighter_warning(step.view, [step.view.encounter[id] for id in added]))


async def _add_copies(step: FightStep, npc: Npc, how_many: int, at: str | None, *, lurking: bool) -> list[int]:
    """Adds the copies, and returns their fighter ids. Lurkers have no ids yet, so for them the list is empty."""
    waiting = step.fight.lurkers
    if (lurking or waiting) and len(step.encounter.order) + len(waiting) + how_many > MAX_FIGHTERS:
        raise refusals.too_many_with_lurkers(MAX_FIGHTERS)
    copies = list(map(npc.called, casting.names_for(step.fight, npc.name, how_many, waiting if lurking else ())))
    if at is not None:
        squares = await squares_for(step, read_areas(at), how_many, waiting if lurking else ())
        copies = [copy.but(square=square) for copy, square in zip(copies, squares, strict=True)]
    if lurking:
        lurkers.set_lurkers(step, (*waiting, *copies))
        return []
    step.draft.is_undo_point = True
    return await step.run_in_thread(casting.bring_in, copies)


def autoplay_for(context: FightContext, asked: Autoplay | None) -> Autoplay:
    """Returns the `asked` level, or else the campaign's default. In a match it is never "off", as there is no GM."""
    if match := context.fight.match:
        return match.level if asked in (None, "off") else asked
    return asked or context.campaign.settings.autoplay
