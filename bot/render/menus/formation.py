"""The menu for planning what a fighter does on an ally's turn."""

from bot.controls.menus import FormationChoice, FormationMenu, PageOf, action_value
from bot.fight.visible import View
from bot.fight.who import fighter_id
from bot.render.menus.options import option_for
from bot.render.menus.parts import Choices, allies, members_of, name_among, paged_select, whose_select
from bot.render.message import CONTENT_LIMIT, Button, Message, Option
from bot.render.scope import this_fight
from bot.render.sheets import plan_lines
from bot.render.text import clip
from rules import Action, Fighter, attacks, other_actions
from rules.combat.counters import refill

FOLLOW = "Follow the leader"


def formation_menu(view: View, choices: Choices, menu: FormationMenu, page: PageOf | None) -> Message:
    """The menu for `menu.who`, which is one of the `choices`. A leader or target that has gone is replaced."""
    fighter, here = view.encounter[fighter_id(menu.who)], this_fight(view)
    leaders = [ally for ally in allies(view, menu.who) if ally.awake]
    enemies = [other for other in view.encounter if other.side != fighter.side and other.awake]
    planners = members_of(view, menu.who)
    if leaders and all(leader.id != menu.leader for leader in leaders):
        planned = [plan.leader for member in planners for plan in member.plans]
        likeliest = min(leaders, key=lambda f: (f.id not in planned, f in planners))
        menu = menu.but(leader=likeliest.id)
    rows = whose_select(FormationChoice("who", menu, **here), choices, menu.who, page)
    if not leaders:
        rows += [(_cancel_button(view, menu),)] * any(map(view.encounter.has_plans, planners))
        return Message(f"{name_among(choices, menu.who)} has no ally to act with who is awake.", rows=tuple(rows))
    named = next((enemy for enemy in enemies if enemy.id == menu.target), None)
    # A group's first member may be its leader, who has no plan.
    fighter = next((member for member in planners if member.id != menu.leader), fighter)
    plan = fighter.plan_for(menu.leader)
    menu = menu.but(target=named.id if named else 0, repeat=plan.repeat if plan else menu.repeat)
    on_whose_turn = [Option(f"On {f.name}'s turn", str(f.id), chosen=f.id == menu.leader) for f in leaders]
    targets = [Option("At the leader's target", "0", chosen=not named)]
    targets += [Option(f"At {enemy.name}", str(enemy.id), chosen=enemy is named) for enemy in enemies]
    plans = list(plan_lines(view, fighter))
    deeds = _plannable(view, fighter, named or next(iter(enemies), None), menu)
    rows += paged_select("Leader", FormationChoice("leader", menu, **here), on_whose_turn, page)
    rows += paged_select("Target", FormationChoice("target", menu, **here), targets, page)
    rows += paged_select("Add an action…", FormationChoice("add", menu, **here), deeds, page)
    toggle = FormationChoice("repeat", menu, "0" if menu.repeat else "1", **here)
    buttons = [Button("Repeats every round" if menu.repeat else "Once only", toggle)]
    if plans:
        buttons.append(_cancel_button(view, menu))
    intro = f"{name_among(choices, menu.who)} acts on an ally's next turn, and pays from its own counters."
    intro += "" if menu.repeat else " The first button below switches repeating on."
    return Message(clip("\n".join([intro, *plans]), CONTENT_LIMIT), rows=(*rows, tuple(buttons)))


def _cancel_button(view: View, menu: FormationMenu) -> Button:
    return Button("Cancel the plan", FormationChoice("cancel", menu, "0", **this_fight(view)), "danger")


def _plannable(view: View, fighter: Fighter, target: Fighter | None, menu: FormationMenu) -> list[Option]:
    """What a rested fighter could do, wherever everyone stands by then."""
    encounter, rested = view.encounter.but(grid=None), refill(fighter)
    blows = attacks(encounter, rested, target) if target else ()
    return [
        *(option_for(view, prepared, with_chance=bool(menu.target)) for prepared in blows),
        Option(FOLLOW, action_value(Action("move", toward=menu.leader)), "1 action"),
        *(option_for(view, prepared) for prepared in other_actions(encounter, rested)),
    ]
