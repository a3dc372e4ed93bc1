"""/attack, /move, /act, /grapple, /improvise and /use. Each works on a turn or in a window."""

from collections.abc import Callable
from typing import Literal

from bot import limits
from bot.core.context import Ref
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Stale
from bot.features.play import surrendering
from bot.features.play.declaring import (
    DECLARED,
    aimed_at,
    declare,
    has_manoeuvre,
    improvised,
    manoeuvre_named,
    weapon_named,
    with_move,
)
from bot.fight.draft import EXTRA_TIME
from bot.fight.history.speech import describing
from rules import Action, Fighter, Invalid, legal_targets, may_act
from rules.model.state import Cost
from rules.refusals import refuse
from rules.tactics.auto_actions import if_legal


async def _declare_typed(
    request: Request,
    character: Ref | None,
    action_for: Callable[[FightStep, Fighter], Action],
    say: str | None = None,
    times: int = 1,
    fits: Callable[[FightStep, Fighter], bool] = lambda step, fighter: True,
) -> Reply:
    """Declares a typed command's action. Refuses if the caller began typing it in a window that has since closed.

    With no `character`, picks one of the caller's fighters that may act, preferring those for which `fits` is true.
    """
    async with take_step(request) as step:
        window, last_typed = request.app.typing.pop((request.channel, request.user), (0, 0))
        if window and window != step.fight.moment and step.draft.now - last_typed <= EXTRA_TIME:
            raise Stale(
                "The window that you began typing for has closed, so nothing was done. Send it again to act now.",
                "window",
            )
        acting = may_act(step.encounter)
        able = {fighter.id for fighter in [f for f in acting if step.is_mine(f) and fits(step, f)] or acting}
        fighters = step.choose(character, lambda f: f.id in able)
        with describing(step.draft, fighters[0].id, say):
            await step.compute(declare, step, fighters, lambda f: action_for(step, f), times)
    return Reply(if_nothing_else=DECLARED)


@may_ask("attack", "target style weapon character modifier times distance charge to say")
async def attack(
    request: Request,
    target: str,
    style: str | None,
    weapon: str | None,
    character: Ref | None,
    modifier: int,
    times: int,
    distance: float | None,
    charge: float,
    to: str | None,
    say: str | None = None,
) -> Reply:
    """Attacks the target, `times` times in a row."""
    limits.TIMES.check(times)
    word = style or "quick"

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        arm = weapon_named(step, fighter, weapon, word)
        return with_move(step, Action(word, step.find(target).id, arm, modifier, distance=distance, charge=charge), to)

    return await _declare_typed(request, character, action_for, say, times)


@may_ask("move", "to character say")
async def move(request: Request, to: str, character: Ref | None, say: str | None = None) -> Reply:
    """Moves and does nothing else."""
    return await _declare_typed(request, character, lambda step, fighter: with_move(step, Action("move"), to), say)


@may_ask("take-action", "action weapon slot to character target say")
async def act(
    request: Request,
    action: str,
    weapon: str | None,
    slot: Literal["main", "second"] | None,
    to: str | None,
    character: Ref | None,
    target: str | None = None,
    say: str | None = None,
) -> Reply:
    """Takes an action that is no attack, such as evading or loading. `target` is the ally to step in for."""
    if target is not None and action != "step-in":
        raise Invalid("Only step-in takes a target: the ally to step in for. Leave target out, or use /attack.")
    if action == "surrender":
        return await surrendering.surrender(request, character, say)
    if character is None and action == "let-go":
        # Letting go is free and needs no turn, so pick a fighter that is in a hold, not one that may act.
        async with take_step(request) as step:
            in_a_hold = step.choose(None, lambda fighter: fighter.hold is not None)
            with describing(step.draft, in_a_hold[0].id, say):
                await step.compute(declare, step, in_a_hold, lambda fighter: Action(action))
        return Reply()

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        ally = None if target is None else step.find(target).id
        return with_move(step, Action(action, ally, weapon_named(step, fighter, weapon, action), slot=slot), to)

    def fits(step: FightStep, fighter: Fighter) -> bool:
        return action != "step-in" or if_legal(step.encounter, fighter, action_for(step, fighter)) is not None

    return await _declare_typed(request, character, action_for, say, fits=fits)


@may_ask("grapple", "target technique then character modifier to say")
async def grapple(
    request: Request,
    target: str,
    technique: str,
    then: Literal["hold", "let-go"],
    character: Ref | None,
    modifier: int,
    to: str | None,
    say: str | None = None,
) -> Reply:
    """Tries a grappling technique on the target."""

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        return with_move(step, Action(technique, step.find(target).id, modifier=modifier, then=then), to)

    return await _declare_typed(request, character, action_for, say)


@may_ask("improvise", "description cost target modifier difficulty character to")
async def improvise(
    request: Request,
    description: str,
    cost: Cost,
    target: str | None,
    modifier: int,
    difficulty: int | None,
    character: Ref | None,
    to: str | None,
) -> Reply:
    """Declares an improvised deed that the player describes."""

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        victim = None if target is None else step.find(target).id
        return with_move(step, improvised(description, cost, victim, modifier, difficulty), to)

    return await _declare_typed(request, character, action_for)


@may_ask("use", "manoeuvre target character to say")
async def use(
    request: Request, manoeuvre: str, target: str | None, character: Ref | None, to: str | None, say: str | None = None
) -> Reply:
    """Uses one of the fighter's manoeuvres.

    With no `target`, a helping manoeuvre targets the fighter, and an attack targets every enemy in reach. If the
    manoeuvre cannot hit that many, the caller must name a target.
    """

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        chosen, among = manoeuvre_named(fighter, manoeuvre), legal_targets(step.encounter, fighter)
        action = with_move(step, Action("manoeuvre", weapon=chosen.name), to)
        if target is not None:
            return aimed_at(step, action, target, [*among, *[fighter] * chosen.helps])
        if chosen.helps:
            return action
        enemies = [other for other in among if other.in_fight and other.side != fighter.side]
        near = [x for x in enemies if if_legal(step.encounter, fighter, action.but(target=x.id))] or enemies[:1]
        if not 0 < len(near) <= chosen.targets:
            raise refuse("needs-target")
        return action.but(target=near[0].id)

    return await _declare_typed(request, character, action_for, say, fits=lambda _, f: has_manoeuvre(f, manoeuvre))
