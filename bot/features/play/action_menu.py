"""The private menu from which a turn is played, or a window answered, with no typing."""

from typing import get_args

from bot.controls.channel import ActButton, AttackButton, OtherAnswerButton
from bot.controls.paging import PageOf, page_asked
from bot.core.context import FightContext
from bot.core.handlers import handles
from bot.core.permissions import require_unbenched
from bot.core.presence import read_fight
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Forbidden
from bot.features.play import action_menu_layout as layout
from bot.features.play.controls import (
    ActionChoice,
    ActionMenu,
    DoNothingButton,
    ImproviseForm,
    ShowActionsButton,
    read_action,
)
from bot.features.play.declaring import DECLARED, PASSED, answerers, declare, improvised
from bot.fight.visible import View
from bot.render.message import OPTION_LIMIT, Form, FormField, Option
from bot.render.scope import this_moment
from rules import Action, Fighter, Illegal, Invalid, legal_targets
from rules.actions.improvising import MAX_DESCRIPTION
from rules.combat.counters import price
from rules.commands import Pass
from rules.flow.declaring import prepare
from rules.flow.options import role_for
from rules.model.grid import parse_square
from rules.model.state import Cost
from rules.tactics.distances import from_afar

_IMPROVISED_COSTS: dict[str, Cost] = {cost: cost for cost in get_args(Cost) if cost != "free"}


@handles(AttackButton, menu=ActionMenu(attacks_only=True))
@handles(ActButton, menu=ActionMenu(acts_only=True))
@handles(OtherAnswerButton, menu=ActionMenu())
async def open_menu(request: Request, menu: ActionMenu) -> Reply:
    """Opens the menu. In a window, that gives the caller more time to choose."""
    async with take_step(request) as step:
        step.require_play()
        reply = await step.work_out(menu_reply, step, menu)
        step.draft.top_up(request.user)
    return reply


@handles(ShowActionsButton)
async def redraw(request: Request, menu: ActionMenu, page: PageOf | None = None) -> Reply:
    """Shows an open menu in another state."""
    context = await read_fight(request)
    return await context.work_out(menu_reply, context, menu, page)


@handles(ActionChoice)
async def choose(request: Request, choice: ActionChoice) -> Reply:
    """Turns a page, changes who acts, the move, the distance or the target, opens a form, or declares an action."""
    menu = choice.menu
    if page := page_asked(choice.select, choice.value):
        return await redraw(request, menu, page)
    if choice.select == "fighter":
        return await redraw(request, menu.but(fighter=int(choice.value), target=0, square=None, metres=0))
    if choice.select == "target":
        return await redraw(request, menu.but(target=int(choice.value)))
    if choice.select == "far":
        return await redraw(request, menu.but(metres=int(choice.value)))
    if choice.select == "first":
        return await redraw(
            request, menu.but(square=None if choice.value == ActionChoice.STAY else parse_square(choice.value))
        )
    if choice.value == ActionChoice.IMPROVISE:
        return Reply(form=_improvising_form((await read_fight(request)).view, menu))
    return await _declare(request, menu, read_action(choice.value, menu.target, let_go=menu.let_go))


@handles(ImproviseForm)
async def improvise(request: Request, form: ImproviseForm) -> Reply:
    """Declares the deed that was described on the form, for the menu's one fighter."""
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
    """Declines the open window for the menu's fighter or group."""
    async with take_step(request) as step:
        await step.apply(*(Pass(passer.id) for passer in answerers(step, _actors(step, menu))))
    return await step.work_out(_what_next, step, menu, PASSED)


def menu_reply(context: FightContext, menu: ActionMenu, page: PageOf | None = None) -> Reply:
    """The menu for the caller's fighters that may act now. If there are none, refuses with the reason."""
    require_unbenched(context.request, context.campaign)
    able = context.mine_that_may_act()
    if not able:
        fighter = max(context.mine_or_refuse(), key=lambda fighter: fighter.in_fight)
        # The engine's refusal is more exact, if it has one.
        role_for(context.encounter, fighter)
        raise Illegal(f"{fighter.name} has no action left. They come back at the end of its own turn.", "counters")
    return Reply(layout.action_menu(context.view, [fighter.id for fighter in able], menu, page))


def _actors(step: FightStep, menu: ActionMenu) -> list[Fighter]:
    fighters = list(filter(step.is_mine, step.choose(menu.who)))
    if not fighters:
        raise Forbidden("That fighter is no longer yours to play. Open the menu again.")
    return fighters


async def _declare(request: Request, menu: ActionMenu, action: Action) -> Reply:
    async with take_step(request) as step:
        await step.work_out(declare, step, _actors(step, menu), lambda fighter: _as_set_up(step, menu, fighter, action))
    return await step.work_out(_what_next, step, menu, DECLARED)


def _as_set_up(step: FightStep, menu: ActionMenu, fighter: Fighter, action: Action) -> Action:
    """The action from the menu's distance or square. Only one of a group goes to the square."""
    if menu.metres and action.target and action.word != "improvise":
        if prepared := from_afar(prepare(step.encounter, fighter, action), menu.metres):
            return prepared.attempt.action
        raise Illegal(
            f"That attack of {fighter.name}'s does not reach {menu.metres} m. Choose another attack or distance."
        )
    return action if fighter.id == menu.fighter or action.word == "move" else action.but(square=None)


def _what_next(step: FightStep, menu: ActionMenu, done: str) -> Reply:
    """The menu for the caller's next fighter if the same window waits for one. Otherwise the menu is spent."""
    if step.fight.moment == step.draft.before.moment and step.encounter.exchange and step.mine_that_may_act():
        return menu_reply(step, menu.but(moves=False, target=0, square=None, metres=0))
    return Reply(if_nothing_else=done)


def _improvising_form(view: View, menu: ActionMenu) -> Form:
    """The form for describing an improvised deed."""
    fighter = view.encounter[menu.fighter]
    costs = [word for word, cost in _IMPROVISED_COSTS.items() if price(fighter, cost)]
    others = sorted(
        legal_targets(view.encounter, fighter), key=lambda other: (other.id != menu.target, other.side == fighter.side)
    )
    targets = (Option("Nobody", "0"), *(Option(other.name, str(other.id)) for other in others[: OPTION_LIMIT - 1]))
    return Form(
        "Improvise",
        ImproviseForm(menu, **this_moment(view)),
        (
            FormField("description", "What do you do?", required=True, longest=MAX_DESCRIPTION, lines=True),
            FormField(
                "cost",
                "Cost",
                required=True,
                options=tuple(Option(c, c, chosen=c == "quick") for c in costs or ["quick"]),
            ),
            FormField("target", "Against whose agility?", options=targets),
            FormField("modifier", "Your modifier", longest=3),
            FormField("difficulty", "Or a difficulty: 0 easy, 5 hard, 10 extreme", longest=3),
        ),
    )
