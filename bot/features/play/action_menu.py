"""Handles the private `More…` menu, which lets a player take a turn or answer a window without typing."""

from dataclasses import replace
from typing import get_args

from bot import refusals
from bot.controls.channel import MoreButton, OtherAnswerButton
from bot.controls.paging import PageOf, page_asked
from bot.core.context import FightContext
from bot.core.handlers import handles
from bot.core.permissions import require_unbenched
from bot.core.presence import read_fight
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Forbidden
from bot.features.play import action_menu_layout, side_buttons, surrendering, turns
from bot.features.play.controls import (
    ActionChoice,
    ActionMenu,
    DoNothingButton,
    ImproviseForm,
    ShowActionsButton,
    action_value,
    read_action,
)
from bot.features.play.declaring import DECLARED, PASSED, declare, improvised, require_able_to_answer
from bot.fight.visible import View
from bot.render import gm_tools
from bot.render.message import OPTION_LIMIT, Form, FormField, Message, Option
from bot.render.scope import this_moment
from rules import Action, Fighter, Illegal, Invalid, Refusal, legal_targets
from rules.actions.improvising import MAX_DESCRIPTION
from rules.combat.counters import price
from rules.commands import Pass
from rules.flow.declaring import prepare
from rules.flow.options import role_for
from rules.model.grid import parse_square
from rules.model.state import Cost
from rules.tactics.distances import at_distance

_IMPROVISED_COSTS: dict[str, Cost] = {cost: cost for cost in get_args(Cost) if cost != "free"}


@handles(MoreButton)
@handles(OtherAnswerButton)
async def open_menu(request: Request) -> Reply:
    """Opens the menu of all that the caller may do now. In a window, that gives them more time to answer."""
    async with take_step(request) as step:
        if step.fight.match_is_over:
            raise refusals.match_is_over()
        reply = await step.compute(menu_reply, step, ActionMenu())
        if step.mine_that_may_act() and not step.fight.paused:
            step.draft.grant_extra_time(request.user)
    # Pressed on a private copy of the tracker, the menu must not replace that copy.
    return replace(reply, beside=True)


@handles(ShowActionsButton)
async def redraw(request: Request, menu: ActionMenu, page: PageOf | None = None) -> Reply:
    """Redraws the open menu with the given state."""
    context = await read_fight(request)
    return await context.compute(menu_reply, context, menu, page)


@handles(ActionChoice)
async def choose(request: Request, choice: ActionChoice) -> Reply:
    """Handles a pick: turns the page, changes the menu's state, opens the Improvise form, or declares an action."""
    menu = choice.menu
    if page := page_asked(choice.select, choice.value):
        return await redraw(request, menu, page)
    if choice.select == "fighter":
        return await redraw(request, menu.but(fighter=int(choice.value), target=0, square=None, metres=0))
    if choice.select == "target":
        return await redraw(request, menu.but(target=int(choice.value)))
    if choice.select == "far":
        return await redraw(request, menu.but(metres=int(choice.value), moves=False))
    if choice.select == "first":
        square = None if choice.value == ActionChoice.STAY else parse_square(choice.value)
        return await redraw(request, menu.but(square=square, moves=False))
    if choice.value == ActionChoice.LET_GO:
        return await redraw(request, menu.but(let_go=not menu.let_go))
    if choice.value in (ActionChoice.END_ALONE, ActionChoice.END_TURNS):
        return await turns.done(request, choice.value == ActionChoice.END_ALONE, menu.who)
    if choice.value == action_value(Action("surrender")):
        return await surrendering.ask_first(request, menu.who)
    if choice.value == ActionChoice.IMPROVISE:
        return Reply(form=_improvising_form((await read_fight(request)).view, menu))
    return await _declare(request, menu, read_action(choice.value, menu.target, let_go=menu.let_go))


@handles(ImproviseForm)
async def improvise(request: Request, form: ImproviseForm) -> Reply:
    """Declares the action described in the Improvise form. Only the menu's fighter acts, even if it is in a group."""
    filled = form.filled
    numbers: dict[str, int | None] = {}
    for field in ("modifier", "difficulty"):
        text = filled.get(field, "").strip().replace("−", "-")
        if text and not (text.removeprefix("-").removeprefix("+").isdecimal()):
            description = filled["description"]
            raise Invalid(
                f"The {field} must be a whole number, or left empty. Choose Improvise again. "
                f"Your deed was: {description}"
            )
        numbers[field] = int(text) if text else None
    victim = int(filled.get("target") or 0) or None
    cost = _IMPROVISED_COSTS[filled["cost"]]
    action = improvised(filled["description"], cost, victim, numbers["modifier"] or 0, numbers["difficulty"])
    return await _declare(request, form.menu.but(whole_group=False), action.but(square=form.menu.square))


@handles(DoNothingButton)
async def do_nothing(request: Request, menu: ActionMenu) -> Reply:
    """Passes on the open window for the menu's fighter or group."""
    async with take_step(request) as step:
        await step.apply(*(Pass(passer.id) for passer in require_able_to_answer(step, _actors(step, menu))))
    return await step.compute(_next_menu_or_done, step, menu, PASSED)


def menu_reply(context: FightContext, menu: ActionMenu, page: PageOf | None = None) -> Reply:
    """Returns the menu for the caller's fighters that may act now, or if there are none, what can be done meanwhile."""
    require_unbenched(context.request, context.campaign)
    view, is_gm = context.view, context.is_gm
    if (able := context.mine_that_may_act()) and not context.fight.paused:
        return Reply(action_menu_layout.action_menu(view, [fighter.id for fighter in able], menu, page, is_gm=is_gm))
    if is_gm and not context.mine():
        return Reply(Message(gm_tools.PURPOSE, rows=gm_tools.rows(view)))
    mine = context.mine_or_refuse()
    fighter = max(mine, key=lambda fighter: fighter.in_fight)
    try:
        context.require_play()
        role_for(context.encounter, fighter)
        why = f"{fighter.name} has no action left. They come back at the end of its own turn."
    except Refusal as refusal:
        why = f"{refusal.cause}." if refusal.code else refusal.reason
    if is_gm and context.encounter.holder and not (context.fight.paused or context.fight.seats[fighter.id].user):
        # The GM has come for the tools, and not to act with that NPC.
        why = "None of your NPCs can act now."
    waiting = side_buttons.waiting_menu(view, mine, why)
    if is_gm:
        waiting = Message(f"{waiting.content}\n{gm_tools.PURPOSE}", rows=(*waiting.rows, *gm_tools.rows(view)))
    return Reply(waiting)


def _actors(step: FightStep, menu: ActionMenu) -> list[Fighter]:
    fighters = list(filter(step.is_mine, step.choose(menu.who)))
    if not fighters:
        raise Forbidden("That fighter is no longer yours to play. Open the menu again.")
    return fighters


async def _declare(request: Request, menu: ActionMenu, action: Action) -> Reply:
    async with take_step(request) as step:
        await step.compute(declare, step, _actors(step, menu), lambda f: _with_menu_position(step, menu, f, action))
    return await step.compute(_next_menu_or_done, step, menu, DECLARED)


def _with_menu_position(step: FightStep, menu: ActionMenu, fighter: Fighter, action: Action) -> Action:
    """Adds the distance or square picked in the menu to the action.

    In a group, only the menu's own fighter moves to that square before acting.
    """
    if menu.metres and action.target and action.word != "improvise":
        if prepared := at_distance(prepare(step.encounter, fighter, action), menu.metres):
            return prepared.attempt.action
        raise Illegal(
            f"That attack of {fighter.name}'s does not reach {menu.metres} m. Choose another attack or distance."
        )
    return action if fighter.id == menu.fighter or action.word == "move" else action.but(square=None)


def _next_menu_or_done(step: FightStep, menu: ActionMenu, done: str) -> Reply:
    """Returns the menu for the caller's next fighter if one can still answer this window, or else the `done` text."""
    if step.fight.moment == step.draft.before.moment and step.encounter.exchange and step.mine_that_may_act():
        return menu_reply(step, menu.but(moves=False, target=0, square=None, metres=0))
    return Reply(if_nothing_else=done)


def _improvising_form(view: View, menu: ActionMenu) -> Form:
    fighter = view.encounter[menu.fighter]
    costs = [word for word, cost in _IMPROVISED_COSTS.items() if price(fighter, cost)]
    others = sorted(
        legal_targets(view.encounter, fighter), key=lambda other: (other.id != menu.target, other.side == fighter.side)
    )
    targets = (Option("Nobody", "0"), *(Option(other.name, str(other.id)) for other in others[: OPTION_LIMIT - 1]))
    cost_options = tuple(Option(cost, cost, chosen=cost == "quick") for cost in costs or ["quick"])
    fields = (
        FormField("description", "What do you do?", required=True, longest=MAX_DESCRIPTION, lines=True),
        FormField("cost", "Cost", required=True, options=cost_options),
        FormField("target", "Against whose agility?", options=targets),
        FormField("modifier", "Your modifier", longest=3),
        FormField("difficulty", "Or a difficulty: 0 easy, 5 hard, 10 extreme", longest=3),
    )
    return Form("Improvise", ImproviseForm(menu, **this_moment(view)), fields)
