"""The menu of what a fighter may do now. It keeps no state but what its custom ids say."""

from typing import get_args

from bot.controls.channel import AttackButton, EndTurnButton
from bot.controls.menus import (
    ActionChoice,
    ActionMenu,
    ActionSelect,
    DoNothingButton,
    ImproviseForm,
    PageOf,
    ShowActionsButton,
    action_value,
)
from bot.fight.visible import View
from bot.render import counters
from bot.render.menus.options import option_for
from bot.render.menus.parts import paged_select
from bot.render.message import OPTION_LIMIT, Button, Form, FormField, Message, Option, Row
from bot.render.scope import this_fight, this_moment, this_turn
from bot.render.text import bold
from rules import Action, Fighter, attacks, legal_targets, other_actions
from rules.counters import price
from rules.deeds import DEEDS
from rules.deeds.improvising import MAX_DESCRIPTION
from rules.events import Tally
from rules.grid import square_name
from rules.movement import allowance, reachable
from rules.state import Cost
from rules.tactics import attackers_of, if_legal, is_called_on

IMPROVISED_COSTS: dict[str, Cost] = {cost: cost for cost in get_args(Cost) if cost != "free"}
_NEAREST = 10


def action_menu(view: View, able: list[int], menu: ActionMenu, page: PageOf | None) -> Message:
    """The menu for one of the `able` fighters: the one that `menu` names, else one called on, else the first."""
    encounter = view.encounter
    called = [id for id in able if is_called_on(encounter, encounter[id])]
    fighter = encounter[menu.fighter if menu.fighter in able else (called or able)[0]]
    shows_attacks = not (menu.acts_only or menu.moves)
    targets = _targets(view, fighter) if shows_attacks else []
    target = next(
        (t for t in targets if t.id == menu.target and (t.awake or menu.fighter)), targets[0] if targets else None
    )
    menu = menu.but(fighter=fighter.id, target=target.id if target else 0)
    no_enemy_in_reach = shows_attacks and not any(t.side != fighter.side for t in targets)

    def select(name: ActionSelect, placeholder: str, options: list[Option]) -> list[Row]:
        return paged_select(placeholder, ActionChoice(name, menu, **this_moment(view)), options, page)

    rows: list[Row] = []
    if len(able) > 1:
        actors = (encounter[id] for id in able)
        options = [Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f is fighter) for f in actors]
        rows += select("fighter", "Who acts", options)
    if len(targets) > 1:
        options = [
            Option(f"Target: {t.name}", str(t.id), f"{t.side} · {counters.wounds_in_brief(view, t)}", t is target)
            for t in targets
        ]
        rows += select("target", "Target", options)
    if target:
        options = [option_for(view, prepared) for prepared in attacks(encounter, fighter, target)]
        rows += select("attack", f"Attack {target.name}…", options)
    if menu.moves or (encounter.grid and no_enemy_in_reach):
        rows += select("move", "Move…", _moves(view, fighter))
    elif not menu.attacks_only or not target:
        rows += select("act", "Do something else…" if target else "Choose an action…", _acts(view, fighter))
    doing = {"turn": "has the turn", "interference": "may interfere", "cover": "may give cover"}[encounter.phase]
    lines = [f"{bold(fighter.name)} {counters.pools(view, Tally.of(fighter))} {doing}."]
    if no_enemy_in_reach:
        lines.append("No enemy can be attacked from here with what is left.")
    if menu.whole_group and encounter.exchange:
        lines.append("The whole group does the same.")
    elif menu.whole_group:
        lines.append("Each of the group attacks in turn until it is spent.")
    return Message("\n".join(lines), rows=(*rows, _buttons(view, fighter, menu)))


def waiting_for_the_exchange(view: View) -> Message:
    """Takes the menu's place while the window that its action opened is still open."""
    again = Button("Next action", AttackButton(**this_fight(view)), "primary")
    return Message("Declared. Go on once the exchange has resolved.", rows=((again,),))


def _targets(view: View, fighter: Fighter) -> list[Fighter]:
    """The fighters that some attack reaches, the likeliest first."""
    encounter = view.encounter
    likely = {view.fight.last_targets.get(fighter.id)}
    if encounter.exchange:
        likely = {
            attacker.id for attacker in attackers_of(encounter, encounter.exchange.wards.get(fighter.id, fighter.id))
        }
    in_reach = [target for target in legal_targets(encounter, fighter) if any(attacks(encounter, fighter, target))]
    if not any(target.side != fighter.side for target in in_reach) and not encounter.exchange and not encounter.decided:
        # Otherwise a tap meant for the enemy would hit a friend.
        return []
    return sorted(in_reach, key=lambda target: (target.side == fighter.side, not target.awake, target.id not in likely))


def _acts(view: View, fighter: Fighter) -> list[Option]:
    options = [option_for(view, prepared) for prepared in other_actions(view.encounter, fighter)]
    if view.encounter.grid is None and (moving := if_legal(view.encounter, fighter, Action("move"))):
        options.insert(0, option_for(view, moving))
    if fighter.unused:
        options.append(Option("Improvise…", ActionChoice.IMPROVISE, DEEDS["improvise"].summary))
    return options


def _moves(view: View, fighter: Fighter) -> list[Option]:
    encounter, options = view.encounter, []
    if encounter.grid is None or fighter.square is None or not price(fighter, "quick"):
        return []
    x, y = fighter.square

    def remoteness(other: Fighter) -> tuple[bool, int]:
        there = other.square or (x, y)
        return other.side == fighter.side, (there[0] - x) ** 2 + (there[1] - y) ** 2

    others = sorted((other for other in encounter if other.awake and other.id != fighter.id), key=remoteness)
    for other in others[:_NEAREST]:
        ways = {"Toward": Action("move", toward=other.id)}
        if other.side != fighter.side:
            ways["Away from"] = Action("move", away_from=other.id)
        for label, action in ways.items():
            if (moving := if_legal(encounter, fighter, action)) and moving.route:
                detail = f"1 action · to {square_name(moving.route.path[-1])}"
                options.append(Option(f"{label} {other.name}", action_value(action), detail))
    for square, route in sorted(reachable(encounter, fighter, allowance(encounter, fighter)).items()):
        if route.length:
            options.append(
                Option(
                    square_name(square), action_value(Action("move", square=square)), f"1 action · {route.length:.1f} m"
                )
            )
    return options


def _buttons(view: View, fighter: Fighter, menu: ActionMenu) -> tuple[Button, ...]:
    group = [member for member in view.fight.group_of(fighter.id) if member.awake]

    def switch(label: str, **changes: bool) -> Button:
        return Button(label, ShowActionsButton(menu.but(**changes), **this_moment(view)))

    buttons = []
    if len(group) > 1:
        label = f"Only {fighter.name}" if menu.whole_group else f"All {len(group)} together"
        buttons.append(switch(label, whole_group=not menu.whole_group))
    if menu.moves or menu.acts_only or menu.attacks_only:
        buttons.append(switch("All actions", moves=False, acts_only=False, attacks_only=False))
    if view.encounter.grid and not menu.moves and fighter.unused:
        buttons.append(switch("Move…", moves=True))
    if menu.target and fighter.unused and not menu.attacks_only:
        buttons.append(switch("Grapples: let go after" if menu.let_go else "Grapples: hold on", let_go=not menu.let_go))
    if view.encounter.exchange:
        return (*buttons, Button("Do nothing", DoNothingButton(menu, **this_moment(view))))
    end_turn = EndTurnButton(menu.who, **this_turn(view))
    return (*buttons, Button("End their turns" if menu.whole_group else "End turn", end_turn, "success"))


def improvising_form(view: View, menu: ActionMenu) -> Form:
    """The form for describing an improvised deed."""
    fighter = view.encounter[menu.fighter]
    costs = [word for word, cost in IMPROVISED_COSTS.items() if price(fighter, cost)]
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
