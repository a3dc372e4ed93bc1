"""/pass, and a window's Strike, Step in, Pass, Pass this turn and Only if attacked buttons."""

from bot.controls.channel import EndTurnButton, OnlyIfAttackedButton, PassButton, StepInButton, StrikeButton
from bot.core.context import Ref
from bot.core.handlers import handles
from bot.core.request import Reply, Request, privately
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.features.play import action_menu
from bot.features.play.controls import ActionMenu, PassThisTurnButton
from bot.features.play.declaring import DECLARED, PASSED, require_able_to_answer
from bot.fight.draft import Draft
from bot.render.message import Button
from bot.render.refusals import RefusalWithButton
from bot.render.scope import this_turn
from bot.render.text import escape, listing
from rules import Fighter, Illegal, may_answer
from rules.commands import Declare, Pass
from rules.policy.guarding import step_in_for_the_goal
from rules.refusals import refuse
from rules.tactics.auto_actions import is_called_on, strike

_ONLY_IF_ATTACKED = "Until your next turn, you are waited for only when attacked or covering."


@handles(StrikeButton)
async def strike_back(request: Request) -> Reply:
    """Strikes with each of the caller's fighters that is attacked or covering, or else with the only awaited one.

    If any of them strikes, the caller's other fighters pass. The action menu opens if a fighter has no suitable attack,
    or if the caller has several fighters and none is attacked or covering.
    """
    async with take_step(request) as step:
        mine = require_able_to_answer(step, step.mine_or_refuse())
        called = [fighter for fighter in mine if is_called_on(step.encounter, fighter)]
        awaited = [fighter for fighter in mine if step.fight.window and fighter.id in step.fight.window.waits]
        only = next((some for some in (awaited, mine) if len(some) == 1), [])
        undecided = await step.compute(strike_with, step.draft, called or only, mine)
        if undecided:
            step.draft.grant_extra_time(request.user)
    if undecided and step.fight.moment == step.draft.before.moment:
        return await step.compute(action_menu.menu_reply, step, ActionMenu())
    return Reply()


def strike_with(draft: Draft, strikers: list[Fighter], mine: list[Fighter]) -> bool:
    """Strikes with each of the `strikers` that can. Returns whether any of `mine` still has to answer."""
    window, has_struck = (draft.encounter.exchanges, draft.encounter.phase), False

    def may_still_answer(fighter: Fighter) -> bool:
        is_open = (draft.encounter.exchanges, draft.encounter.phase) == window
        return is_open and bool(may_answer(draft.encounter, [fighter.id]))

    for fighter in filter(may_still_answer, strikers):
        # With no map, trust the player who pressed Strike that the enemy is near enough.
        if chosen := strike(draft.encounter, draft.encounter[fighter.id], wade_in=draft.encounter.grid is None):
            draft.apply(Declare(fighter.id, chosen.attempt.action))
            has_struck = True
    for fighter in filter(may_still_answer, mine):
        if has_struck and fighter not in strikers:
            draft.apply(Pass(fighter.id))
    return any(map(may_still_answer, mine))


@handles(StepInButton)
async def step_in(request: Request) -> Reply:
    """Steps in, with the first of the caller's fighters that can, for the ally whom the side cannot afford to lose."""
    async with take_step(request) as step:
        mine = require_able_to_answer(step, step.mine_or_refuse())
        ways = filter(None, (step_in_for_the_goal(step.encounter, fighter) for fighter in mine))
        found = await step.compute(lambda: next(ways, None))
        if found is None:
            raise Illegal(
                "You have nobody who can get beside that ally, or the blow is taken already. Strike, or pass.",
                "stepping-in",
            )
        await step.apply(Declare(found.attempt.actor.id, found.attempt.action))
    return Reply(if_nothing_else=DECLARED)


@handles(PassButton)
@handles(PassThisTurnButton, rest_of_turn=True)
async def pass_window(request: Request, character: Ref | None = None, rest_of_turn: bool = False) -> Reply:
    """Declines to answer the open window, or with `rest_of_turn` any window of this turn."""
    async with take_step(request) as step:
        fighters = step.mine_or_refuse() if character is None else step.choose(character)
        step.require_play()
        if step.encounter.exchange is None and any(fighter.id == step.encounter.turn for fighter in fighters):
            end_turn = Button("End turn", EndTurnButton(**this_turn(step.view)), "success")
            raise RefusalWithButton(
                "Passing declines a window, and none is open. It never ends a turn: for that, press End turn.",
                "turns",
                end_turn,
            )
        if step.encounter.holder is None or (step.encounter.exchange is None and not rest_of_turn):
            raise refuse("no-window", verb="pass")
        before = step.fight
        guards = _pass_for_the_turn(step, fighters) if rest_of_turn else []
        if step.fight == before or may_answer(step.encounter, [fighter.id for fighter in fighters]):
            passers = require_able_to_answer(step, fighters) if step.encounter.exchange else []
            await step.apply(*(Pass(fighter.id) for fighter in passers))
    if guards:
        return privately(
            f"{listing([escape(f.name) for f in guards])} will not be asked to interfere again this turn, and still "
            "gives cover. To give that up too, press Other… and then Pass this turn when you are asked for cover."
        )
    return Reply(if_nothing_else="You will not be waited for again this turn." if rest_of_turn else PASSED)


def _pass_for_the_turn(step: FightStep, fighters: list[Fighter]) -> list[Fighter]:
    """Passes on interfering for the rest of this turn, and on giving cover too if the open window is for cover.

    Returns the fighters that may still be asked to give cover this turn.
    """
    ids = [fighter.id for fighter in fighters]
    step.draft.set(passing=tuple(dict.fromkeys((*step.fight.passing, *ids))))
    if step.encounter.phase == "cover":
        step.draft.set(passing_cover=tuple(dict.fromkeys((*step.fight.passing_cover, *ids))))
    acting = {step.encounter.turn, *step.encounter.formation}
    return [f for f in fighters if f.covering in acting and f.id not in step.fight.passing_cover]


@handles(OnlyIfAttackedButton)
async def only_if_attacked(request: Request) -> Reply:
    """Stops windows from waiting for the caller's fighters until their next turn, unless attacked or giving cover."""
    async with take_step(request) as step:
        mine = step.mine_or_refuse()
        step.require_play()
        was_waited_for = request.user in step.fight.awaited()
        step.draft.set(only_if_attacked=tuple(dict.fromkeys((*step.fight.only_if_attacked, *(f.id for f in mine)))))
        called = [fighter for fighter in step.mine_that_may_act() if is_called_on(step.encounter, fighter)]
        if not called:
            step.draft.cancel_extra_time(request.user)
    if called:
        who = listing([escape(fighter.name) for fighter in called])
        return privately(f"{_ONLY_IF_ATTACKED} This window still waits for {who}.")
    # If the window was waiting for the caller, its update shows the change. Otherwise tell them.
    return Reply() if was_waited_for else privately(_ONLY_IF_ATTACKED)
