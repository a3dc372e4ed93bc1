"""/formation plan, show and cancel, and the formation menu. A plan says what a fighter does on an ally's turn."""

from collections.abc import Iterable

from bot import limits, refusals
from bot.controls.base import read_who
from bot.controls.paging import PageOf, page_asked
from bot.core.context import FightContext, Ref
from bot.core.handlers import handles
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.features.play.action_names import FOLLOW, action_named, weapon_of_kind
from bot.features.play.action_options import option_for
from bot.features.play.controls import FormationButton, FormationChoice, FormationMenu, action_value, read_action
from bot.features.play.declaring import aimed_at, improvised, manoeuvre_named, weapon_named, with_move
from bot.features.play.menu_parts import (
    allies,
    choose_helpers,
    fighter_select,
    members_of,
    menu_choices,
    name_among,
    paged_select,
)
from bot.fight.visible import View
from bot.fight.who import fighter_id
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message, Option
from bot.render.scope import this_fight
from bot.render.sheets import plan_lines
from bot.render.text import clip
from rules import Action, Fighter, Invalid, attacks, other_actions
from rules.combat.counters import refill
from rules.commands import CancelPlans, PlanAction, RepeatPlan
from rules.model.state import Cost


@may_ask("plan", "leader action target weapon to description repeat character cost modifier difficulty")
async def plan(
    request: Request,
    leader: str,
    action: str,
    target: str | None,
    weapon: str | None,
    to: str | None,
    description: str | None,
    repeat: bool | None,
    character: Ref | None,
    cost: Cost,
    modifier: int,
    difficulty: int | None,
) -> Reply:
    """Adds an action to the plan for the leader's next turn, and shows the plan."""
    async with take_step(request) as step:
        head = step.find(leader)
        fighters = choose_helpers(step, character, head)
        word, kinds, weapon = action_named(action, weapon, fighters[0])
        victim = None if target is None or word == "manoeuvre" else step.find(target).id
        if word == "improvise":
            planned = improvised(description or "", cost, victim, modifier, difficulty)
            limits.DESCRIPTION_LENGTH.check(len(planned.description or ""))
        else:
            limits.CIRCUMSTANCES.check(modifier)
            follow = Action("move", victim, toward=head.id)
            planned = follow if word == "follow" else Action(word, victim, None, modifier)
        if word == "manoeuvre":
            weapon = manoeuvre_named(fighters[0], weapon).name if weapon else _only_manoeuvre(fighters[0])
            planned = planned if target is None else aimed_at(step, planned, target, list(step.encounter))
        if word != "follow":
            planned = with_move(step, planned, to)
        if word == "move" and step.encounter.grid and not planned.says_where:
            raise Invalid(
                "On a map, a planned move needs a place. Say where with to, or plan the action follow.", "formation"
            )
        for fighter in fighters:
            armed = planned.but(weapon=weapon_named(step, fighter, weapon, word) or weapon_of_kind(fighter, kinds))
            await step.apply_undoable(PlanAction(fighter.id, head.id, armed, repeat))
    return Reply(_plans_message(step.view, fighters))


def _only_manoeuvre(fighter: Fighter) -> str:
    match fighter.sheet.manoeuvres:
        case ():
            raise refusals.no_manoeuvres(fighter.name)
        case (only,):
            return only.name
    choices = ", ".join(x.name for x in fighter.sheet.manoeuvres)
    raise Invalid(f"That names no manoeuvre. As the action, give one of: {choices}.", "manoeuvres")


async def show_plans(request: Request, character: Ref | None) -> Reply:
    """Shows the plans of a fighter or group, or of all the caller's fighters."""
    context = await read_fight(request)
    fighters = context.mine_or_refuse() if character is None else context.choose(character)
    return Reply(_plans_message(context.view, fighters))


def drop_plans(step: FightStep, character: Ref | None) -> None:
    """Cancels the plans of the fighter or group."""
    has_one = step.encounter.has_plans
    chosen = step.choose(character, has_one)
    step.draft.apply_undoable(*(CancelPlans(fighter.id) for fighter in list(filter(has_one, chosen)) or chosen[:1]))


@may_ask("cancel-plans", "character")
async def cancel_plans(request: Request, character: Ref | None) -> Reply:
    """Cancels the plans of the caller's fighter or group."""
    async with take_step(request) as step:
        await step.compute(drop_plans, step, character)
    return privately("The plan is cancelled.")


@handles(FormationButton)
async def open_menu(request: Request, menu: FormationMenu | None = None, page: PageOf | None = None) -> Reply:
    """Shows the formation menu."""
    return Reply(_menu(await read_fight(request), menu, page))


@handles(FormationChoice)
async def choose(request: Request, choice: FormationChoice) -> Reply:
    """Handles a pick or a press in the formation menu, and shows the menu again."""
    menu, value = choice.menu, choice.value
    if page := page_asked(choice.select, value):
        return await open_menu(request, menu, page)
    if choice.select == "done":
        context = await read_fight(request)
        return Reply(_plans_message(context.view, context.choose(menu.who)))
    if choice.select == "who":
        return await open_menu(request, menu.but(who=read_who(value)))
    if choice.select in ("leader", "target"):
        return await open_menu(request, menu.but(**{choice.select: int(value)}))
    async with take_step(request) as step:
        if choice.select == "cancel":
            await step.compute(drop_plans, step, menu.who)
        elif choice.select == "repeat":
            menu = menu.but(repeat=value == "1")
            if planners := [fighter for fighter in step.choose(menu.who) if fighter.plan_for(menu.leader)]:
                await step.apply_undoable(*(RepeatPlan(f.id, menu.leader, menu.repeat) for f in planners))
        else:
            action = read_action(value, menu.target)
            planners = choose_helpers(step, menu.who, step.encounter[menu.leader])
            # An existing plan keeps its own repeat setting, which a command may have changed since the menu was drawn.
            repeats = {f.id: None if f.plan_for(menu.leader) else menu.repeat for f in planners}
            await step.apply_undoable(*(PlanAction(id, menu.leader, action, repeat) for id, repeat in repeats.items()))
    return Reply(_menu(step, menu))


def _menu(context: FightContext, menu: FormationMenu | None, page: PageOf | None = None) -> Message:
    """Builds the formation menu. Picks a new fighter, leader or target if the one in `menu` has gone."""
    choices, who = menu_choices(context, menu.who if menu else None)
    view, menu = context.view, menu.but(who=who) if menu else FormationMenu(who)
    fighter, here = view.encounter[fighter_id(menu.who)], this_fight(view)
    leaders = [ally for ally in allies(view, menu.who) if ally.in_fight]
    enemies = [other for other in view.encounter if other.side != fighter.side and other.in_fight]
    planners = members_of(view, menu.who)
    if leaders and all(leader.id != menu.leader for leader in leaders):
        planned = [plan.leader for member in planners for plan in member.plans]
        likeliest = min(leaders, key=lambda f: (f.id not in planned, f in planners))
        menu = menu.but(leader=likeliest.id)
    rows = fighter_select(FormationChoice("who", menu, **here), choices, menu.who, page)
    if not leaders:
        rows += [(_cancel_button(view, menu),)] * any(map(view.encounter.has_plans, planners))
        return Message(f"{name_among(choices, menu.who)} has no ally left to act with.", rows=tuple(rows))
    named = next((enemy for enemy in enemies if enemy.id == menu.target), None)
    # The group's first member may be the leader, who has no plan, so show another member's.
    fighter = next((member for member in planners if member.id != menu.leader), fighter)
    plan = fighter.plan_for(menu.leader)
    menu = menu.but(target=named.id if named else 0, repeat=plan.repeat if plan else menu.repeat)
    on_whose_turn = [Option(f"On {f.name}'s turn", str(f.id), chosen=f.id == menu.leader) for f in leaders]
    targets = [Option("At that ally's target", "0", chosen=not named)]
    targets += [Option(f"At {enemy.name}", str(enemy.id), chosen=enemy is named) for enemy in enemies]
    plans = list(plan_lines(view, fighter))
    actions = _plannable(view, fighter, named or next(iter(enemies), None), menu)
    rows += paged_select("Leader", FormationChoice("leader", menu, **here), on_whose_turn, page)
    rows += paged_select("Target", FormationChoice("target", menu, **here), targets, page)
    rows += paged_select("Add an action…", FormationChoice("add", menu, **here), actions, page)
    toggle = FormationChoice("repeat", menu, "0" if menu.repeat else "1", **here)
    buttons = [
        Button("Done", FormationChoice("done", menu, "0", **here), "success"),
        Button("Use it only once" if menu.repeat else "Repeat every round", toggle),
        *([_cancel_button(view, menu)] if plans else []),
    ]
    intro = (
        f"{name_among(choices, menu.who)} acts together with an ally on that ally's turn, and pays with its own "
        f"actions. Each action that you add is saved at once, for {'every' if menu.repeat else 'the next'} such turn."
    )
    return Message(clip("\n".join([intro, *plans]), CONTENT_LIMIT), rows=(*rows, tuple(buttons)))


def _cancel_button(view: View, menu: FormationMenu) -> Button:
    return Button("Remove the plan", FormationChoice("cancel", menu, "0", **this_fight(view)))


def _plannable(view: View, fighter: Fighter, target: Fighter | None, menu: FormationMenu) -> list[Option]:
    """Returns an option for each action that the fighter could plan, ignoring the map and its spent counters."""
    encounter, rested = view.encounter.but(grid=None), refill(fighter)
    blows = attacks(encounter, rested, target) if target else ()
    others = other_actions(encounter.but(exchange=None), rested)
    return [
        *(option_for(view, prepared, with_chance=bool(menu.target)) for prepared in blows),
        Option(FOLLOW, action_value(Action("move", toward=menu.leader)), "1 action"),
        *(option_for(view, prepared) for prepared in others if prepared.attempt.action_type.can_be_planned),
    ]


def _plans_message(view: View, fighters: Iterable[Fighter]) -> Message:
    lines = [line for fighter in fighters for line in plan_lines(view, view.encounter[fighter.id])]
    if not lines:
        return Message("There is no plan. Make one with /formation plan, or press More… and then Formation.")
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "Formation"))
