"""The menus for cover, formation and reactions. `who` is a fighter's id, negated for its whole group."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.fight.visible import View
from bot.render import counters
from bot.render.action_menu import option_for, value_of
from bot.render.message import CONTENT_LIMIT, Button, Message, Option, Route, Row, Select, one_page
from bot.render.sheets import plan_lines
from bot.render.text import bold, clip, escape
from rules import Action, Fighter, attacks, other_actions
from rules.counters import refill
from rules.tactics import Mode

FOLLOW = "Follow the leader"

Choices = list[tuple[str, int]]
Paged = tuple[str, int] | None


class Planning(NamedTuple):
    who: int
    leader: int = 0
    target: int = 0
    repeat: int = 0


def _select(
    view: View, verb: str, which: str, state: tuple[int, ...], label: str, options: list[Option], paged: Paged
) -> list[Row]:
    page = paged[1] if paged and paged[0] == which else None
    return [Select(label, Route(verb, (which, *state), view.id), one_page(options, page))] if options else []


def _whose(view: View, verb: str, choices: Choices, state: tuple[int, ...], paged: Paged) -> list[Row]:
    options = [Option(name, str(ref), chosen=ref == state[0]) for name, ref in choices]
    return _select(view, verb, "who", state, "Whose", options if len(options) > 1 else [], paged)


def _title(choices: Choices, who: int) -> str:
    return bold(next(name for name, ref in choices if ref == who))


def _allies(view: View, who: int) -> list[Fighter]:
    return [other for other in view.encounter if other.side == view.encounter[abs(who)].side and other.id != who]


def cover_menu(view: View, choices: Choices, who: int, paged: Paged) -> Message:
    covering = view.encounter[abs(who)].covering
    options = [Option(f.name, str(f.id), counters.standing(view, f), f.id == covering) for f in _allies(view, who)]
    options += [Option("Nobody", "0", "Stop covering")] if covering else []
    now = f"covers {escape(view.name(covering))}" if covering else "covers nobody"
    hint = (
        "Cover lets you hit back at anyone who interferes with that ally's actions."
        if options
        else "It has no ally to cover."
    )
    rows = [
        *_whose(view, "cover", choices, (who,), paged),
        *_select(view, "cover", "ally", (who,), "Cover…", options, paged),
    ]
    return Message(f"{_title(choices, who)} {now}. {hint}", rows=tuple(rows))


def plan_menu(view: View, choices: Choices, state: Planning, paged: Paged) -> Message:
    fighter, leaders = view.encounter[abs(state.who)], _allies(view, state.who)
    enemies = [other for other in view.encounter if other.side != fighter.side and other.awake]
    if leaders and all(leader.id != state.leader for leader in leaders):
        state = state._replace(leader=leaders[0].id)
    rows = _whose(view, "plan", choices, state, paged)
    if not leaders:
        return Message(f"{_title(choices, state.who)} has no ally to act with.", rows=tuple(rows))
    named = next((enemy for enemy in enemies if enemy.id == state.target), None)
    state = state._replace(target=named.id if named else 0)
    on_whose_turn = [Option(f"On {f.name}'s turn", str(f.id), chosen=f.id == state.leader) for f in leaders]
    targets = [Option("At the leader's target", "0", chosen=not named)]
    targets += [Option(f"At {enemy.name}", str(enemy.id), chosen=enemy is named) for enemy in enemies]
    plans = list(plan_lines(view, fighter))
    deeds = _plannable(view, fighter, named or next(iter(enemies), None), state)
    for which, label, options in (
        ("leader", "Leader", on_whose_turn),
        ("target", "Target", targets),
        (f"add{len(plans)}", "Add an action…", deeds),
    ):
        rows += _select(view, "plan", which, state, label, options, paged)
    toggle = Route("plan", ("repeat", *state, int(not state.repeat)), view.id)
    buttons = [Button("Repeats every round" if state.repeat else "Once only", toggle)]
    if plans:
        buttons.append(Button("Cancel the plan", Route("plan", ("cancel", *state, 0), view.id), "danger"))
    intro = f"{_title(choices, state.who)} acts on an ally's next turn, and pays from its own counters."
    return Message(clip("\n".join([intro, *plans]), CONTENT_LIMIT), rows=(*rows, tuple(buttons)))


def _plannable(view: View, fighter: Fighter, target: Fighter | None, state: Planning) -> list[Option]:
    """What a rested fighter could do, wherever everyone stands by then."""
    encounter, rested = view.encounter.but(grid=None), refill(fighter)
    blows = attacks(encounter, rested, target) if target else ()
    return [
        *(option_for(view, prepared, with_chance=bool(state.target)) for prepared in blows),
        Option(FOLLOW, value_of(Action("move", toward=state.leader)), "1 action"),
        *(option_for(view, prepared) for prepared in other_actions(encounter, rested)),
    ]


def reactions_menu(view: View, choices: Choices, who: int, modes: Mapping[Mode, str], paged: Paged) -> Message:
    seat, speed = view.fight.seats[abs(who)], view.encounter[abs(who)].sheet.speed
    ways = [Option(mode, mode, meaning, mode == seat.mode) for mode, meaning in modes.items()]
    keeps = [
        Option(f"Keep {n} back", str(n), "never spent unasked" if n else None, n == seat.keep) for n in range(speed + 1)
    ]
    rows = [
        *_whose(view, "mode", choices, (who,), paged),
        *_select(view, "mode", "mode", (who,), "Reactions", ways, None),
        *_select(view, "mode", "keep", (who,), "Keep", keeps, None),
    ]
    return Message(f"{_title(choices, who)}: **{seat.mode}**, {modes[seat.mode]}.", rows=tuple(rows))
