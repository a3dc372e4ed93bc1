"""The menu of what a fighter may do now. It keeps no state but what its custom ids say."""

from typing import NamedTuple

from bot.fight.visible import View
from bot.render import counters
from bot.render.message import Button, Form, FormField, Message, Option, Route, Row, Select, one_page
from bot.render.text import bold, percent, plural
from rules import Action, Fighter, attacks, legal_targets, other_actions
from rules.counters import price
from rules.declaring import Prepared
from rules.deeds import DEEDS, Attempt
from rules.deeds.improvising import MAX_DESCRIPTION
from rules.events import Tally
from rules.grid import parse_square, square_name
from rules.movement import allowance, reachable
from rules.odds import chance_to_hit
from rules.options import allowed
from rules.state import Cost
from rules.tactics import attackers_of, is_called_on

ATTACKS_ONLY, ACTS_ONLY, MOVES, WHOLE_GROUP, LET_GO = "a", "o", "m", "g", "l"
IMPROVISE = "improvise"
IMPROVISED_COSTS: dict[str, Cost] = {"quick": "quick", "powerful": "powerful", "full-turn": "full-turn"}
_NEAREST = 10


class Menu(NamedTuple):
    """A fighter or target of 0 is chosen for the user."""

    fighter: int = 0
    target: int = 0
    flags: str = ""

    def toggled(self, flag: str) -> "Menu":
        return self._replace(flags=self.flags.replace(flag, "") if flag in self.flags else self.flags + flag)


def value_of(action: Action) -> str:
    """The weapon goes last, since its name may hold anything."""
    move = square_name(action.square) if action.square else ""
    move += f">{action.toward}" if action.toward else f"<{action.away_from}" if action.away_from else ""
    return f"{action.word}|{'t' if action.target else ''}|{move}|{action.weapon or ''}"


def chosen_action(menu: Menu, value: str) -> Action:
    word, aimed, move, weapon = value.split("|", 3)
    return Action(
        word,
        (menu.target or None) if aimed else None,
        weapon or None,
        square=parse_square(move),
        toward=int(move[1:]) if move.startswith(">") else None,
        away_from=int(move[1:]) if move.startswith("<") else None,
        then="let-go" if LET_GO in menu.flags else "hold",
    )


def cost_of(prepared: Prepared) -> str:
    due = prepared.price
    return "second weapon's counter" if due.second_counter else plural(due.actions, "action") if due.actions else "free"


def name_of(prepared: Prepared) -> str:
    deed = prepared.attempt.deed
    name = f"grapple: {deed.name}" if deed.family == "grapple" else deed.name
    return name[0].upper() + name[1:] + (f" · {prepared.attempt.weapon.name}" if deed.among else "")


def option_for(view: View, prepared: Prepared, *, with_chance: bool = True) -> Option:
    _, _, target, weapon, deed, action = prepared.attempt
    details = [cost_of(prepared)]
    if deed.contest and with_chance:
        details.append("chance unknown" if target.id in view.secret else f"{percent(chance_to_hit(prepared))} to hit")
    if deed.family == "attack":
        details.append(f"power {deed.strength(weapon)}")
    if prepared.route:
        details.append(f"from {square_name(prepared.route.path[-1])}")
    if deed.family != "attack" or deed.word not in ("quick", "powerful"):
        details.append(deed.summary.removeprefix("half power, ").removeprefix("full power, ").split(";")[0])
    return Option(name_of(prepared), value_of(action), " · ".join(details))


def action_menu(view: View, able: list[int], menu: Menu, paged: tuple[str, int] | None) -> Message:
    encounter = view.encounter
    called = [id for id in able if is_called_on(encounter, encounter[id])]
    fighter = encounter[menu.fighter if menu.fighter in able else (called or able)[0]]
    shows_attacks = ACTS_ONLY not in menu.flags and MOVES not in menu.flags
    targets = _targets(view, fighter) if shows_attacks else []
    target = next(
        (t for t in targets if t.id == menu.target and (t.awake or menu.fighter)), targets[0] if targets else None
    )
    menu = menu._replace(fighter=fighter.id, target=target.id if target else 0)
    lists: dict[str, tuple[str, list[Option]]] = {}
    if len(able) > 1:
        lists["fighter"] = (
            "Who acts",
            [
                Option(encounter[id].name, str(id), counters.standing(view, encounter[id]), id == fighter.id)
                for id in able
            ],
        )
    if len(targets) > 1:
        lists["target"] = (
            "Target",
            [
                Option(f"Target: {t.name}", str(t.id), f"{t.side} · {counters.standing(view, t)}", t is target)
                for t in targets
            ],
        )
    if target:
        lists["attack"] = (
            f"Attack {target.name}…",
            [option_for(view, prepared) for prepared in attacks(encounter, fighter, target)],
        )
    if MOVES in menu.flags or (encounter.grid and shows_attacks and not any(t.side != fighter.side for t in targets)):
        lists["move"] = "Move…", _moves(view, fighter)
    elif ATTACKS_ONLY not in menu.flags or not target:
        lists["act"] = "Do something else…" if target else "Choose an action…", _acts(view, fighter)
    rows: list[Row] = [
        Select(
            placeholder,
            _route(view, "pick", which, *menu),
            one_page(options, paged[1] if paged and paged[0] == which else None),
        )
        for which, (placeholder, options) in lists.items()
        if options
    ]
    doing = {"turn": "has the turn", "interference": "may interfere", "cover": "may give cover"}[encounter.phase]
    lines = [f"{bold(fighter.name)} {counters.pools(Tally.of(fighter))} {doing}."]
    if shows_attacks and not any(t.side != fighter.side for t in targets):
        lines.append("No enemy can be attacked from here with what is left.")
    if WHOLE_GROUP in menu.flags:
        lines.append(
            "The whole group does the same."
            if encounter.exchange
            else "Each of the group attacks in turn until it is spent."
        )
    return Message("\n".join(lines), rows=(*rows, _buttons(view, fighter, menu)))


def _route(view: View, verb: str, *args: str | int) -> Route:
    return Route(verb, args, view.id, view.fight.moment)


def _targets(view: View, fighter: Fighter) -> list[Fighter]:
    """Those that some attack reaches, the likeliest first."""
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


def _try_moving(view: View, fighter: Fighter, **where: int | None) -> Prepared | None:
    action = Action("move").but(**where)
    return allowed(Attempt(view.encounter, fighter, fighter, fighter.sheet.unarmed, DEEDS["move"], action))


def _acts(view: View, fighter: Fighter) -> list[Option]:
    options = [option_for(view, prepared) for prepared in other_actions(view.encounter, fighter)]
    if view.encounter.grid is None and (moving := _try_moving(view, fighter)):
        options.insert(0, option_for(view, moving))
    if fighter.unused:
        options.append(Option("Improvise…", IMPROVISE, DEEDS["improvise"].summary))
    return options


def _moves(view: View, fighter: Fighter) -> list[Option]:
    encounter, options = view.encounter, []
    if encounter.grid is None or fighter.square is None or not price(fighter, "quick"):
        return []
    x, y = fighter.square

    def remoteness(other: Fighter) -> tuple[bool, int]:
        there = other.square or (x, y)
        return other.side == fighter.side, (there[0] - x) ** 2 + (there[1] - y) ** 2

    for other in sorted((other for other in encounter if other.awake and other.id != fighter.id), key=remoteness)[
        :_NEAREST
    ]:
        for words, way in (("Toward", "toward"), ("Away from", "away_from"))[: 1 + (other.side != fighter.side)]:
            if (moving := _try_moving(view, fighter, **{way: other.id})) and moving.route:
                detail = f"1 action · to {square_name(moving.route.path[-1])}"
                options.append(Option(f"{words} {other.name}", value_of(moving.attempt.action), detail))
    for square, route in sorted(reachable(encounter, fighter, allowance(encounter, fighter)).items()):
        if route.length:
            options.append(
                Option(square_name(square), value_of(Action("move", square=square)), f"1 action · {route.length:.1f} m")
            )
    return options


def _buttons(view: View, fighter: Fighter, menu: Menu) -> tuple[Button, ...]:
    encounter, flags = view.encounter, menu.flags
    group = [member for member in view.fight.group_of(fighter.id) if member.awake]
    together = WHOLE_GROUP in flags

    def switch(label: str, to: Menu) -> Button:
        return Button(label, _route(view, "menu", *to))

    buttons = []
    if len(group) > 1:
        buttons.append(
            switch(f"Only {fighter.name}" if together else f"All {len(group)} together", menu.toggled(WHOLE_GROUP))
        )
    if MOVES in flags or ACTS_ONLY in flags or ATTACKS_ONLY in flags:
        everything = menu._replace(flags="".join(flag for flag in flags if flag in (WHOLE_GROUP, LET_GO)))
        buttons.append(switch("All actions", everything))
    if encounter.grid and MOVES not in flags and fighter.unused:
        buttons.append(switch("Move…", menu.toggled(MOVES)))
    if menu.target and fighter.unused and ATTACKS_ONLY not in flags:
        buttons.append(
            switch("Grapples: let go after" if LET_GO in flags else "Grapples: hold on", menu.toggled(LET_GO))
        )
    if encounter.exchange:
        return (*buttons, Button("Do nothing", _route(view, "decline", *menu)))
    ending = Route("end-turn", (-fighter.id if together else fighter.id,), view.id, view.fight.turn_mark)
    return (*buttons, Button("End their turns" if together else "End turn", ending, "success"))


def improvising_form(view: View, menu: Menu) -> Form:
    fighter = view.encounter[menu.fighter]
    costs = [word for word, cost in IMPROVISED_COSTS.items() if price(fighter, cost)]
    others = sorted(
        legal_targets(view.encounter, fighter), key=lambda other: (other.id != menu.target, other.side == fighter.side)
    )
    targets = (Option("Nobody", "0"), *(Option(other.name, str(other.id)) for other in others[:24]))
    return Form(
        "Improvise",
        _route(view, "improvised", *menu),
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
