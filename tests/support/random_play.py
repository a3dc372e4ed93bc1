"""Random commands, legal and not, and what must hold after each. The tests' state machine uses these too."""

from dataclasses import replace
from random import Random
from typing import get_args

from bot.content import ready_gear
from bot.fight import codec
from bot.fight.state import Snapshot
from bot.files import ready_sheets
from rules import Action, Encounter, Manoeuvre, Refusal, apply, attacks, legal_targets, may_act, other_actions
from rules import commands as c
from rules.actions import BY_WORD
from rules.actions.stepping_in import STEP_IN, allies_attacked
from rules.combat.holds import are_together
from rules.events import Declared, Event, Judged, Stage, TurnBegan
from rules.flow.invariants import flaws
from rules.model.dice import Roll
from rules.model.goals import Goal, GoalKind, Trigger
from rules.model.grid import SYMBOLS, Grid
from rules.model.state import GivesUp, Temper

_MANOEUVRES = [Manoeuvre(**fields) for fields in ready_gear.MANOEUVRES.values()]
SHEETS = [ready.sheet for ready in ready_sheets.everyone()]
SHEETS += [replace(sheet, manoeuvres=tuple(_MANOEUVRES[n::3])) for n, sheet in enumerate(SHEETS[:6])]
SIDES = ("Party", "Foes", "Party", "Foes", "Wild")
_SIZE = 7
_YET_TO_JOIN = (-1, -2)
_LEAVING = ("flee", "surrender")
_REOPENING = (c.Heal, c.Adjust, c.SetGoal, c.ClearGoals, c.NameWinner)
"""The only commands that may change a verdict."""


def dice(chance: Random) -> Roll:
    return lambda: int(chance.random() * 6) + 1


def _anyone(e: Encounter, chance: Random) -> int:
    return chance.choice(e.order) if e.order and chance.random() < 0.98 else 999


def _few(chance: Random) -> int:
    return chance.randrange(3)


def _square(chance: Random) -> tuple[int, int]:
    return chance.randrange(_SIZE + 1), chance.randrange(_SIZE + 1)


def joining(e: Encounter, chance: Random) -> c.Command:
    id = chance.randrange(1, 900)
    while id in e.fighters:
        id += 1
    return c.Join(
        id,
        chance.choice(SHEETS),
        chance.choice(SIDES),
        f"Fighter {id}",
        chance.choice((0, 0, 3)),
        None,
        chance.random() < 0.1,
        ward=chance.choice((None, None, *_YET_TO_JOIN)),
        stands_for=chance.choice((None, None, *_YET_TO_JOIN)),
    )


def a_map(e: Encounter, chance: Random) -> c.Command:
    weights = (12, 1, 2, 1, chance.choice((0, 1)), chance.choice((0, 1, 5)))
    return c.SetMap(Grid(tuple("".join(chance.choices(".#~^>!", weights, k=_SIZE)) for _ in range(_SIZE))))


def _anyone_or_a_latecomer(e: Encounter, chance: Random) -> int:
    return chance.choice(_YET_TO_JOIN) if chance.random() < 0.15 else _anyone(e, chance)


def a_goal(e: Encounter, chance: Random) -> c.Command:
    """Most often one that is complete."""
    kind = chance.choice(get_args(GoalKind))
    is_named = chance.random() < {"survive": 0.05, "escape": 0.5}.get(kind, 0.95)
    is_timed = chance.random() < {"survive": 0.95, "protect": 0.05}.get(kind, 0.5)
    fighter, rounds = _anyone_or_a_latecomer(e, chance), e.round + chance.randint(-1, 5)
    return c.SetGoal(Goal(chance.choice(SIDES), kind, fighter if is_named else None, rounds if is_timed else None))


def _trap(chance: Random) -> Trigger:
    """A strip right across the map, so that somebody is likely to enter it."""
    column = chance.randrange(_SIZE)
    area = (((column, 0), (column, _SIZE - 1)),)
    return Trigger(area=area, side=chance.choice(SIDES), damage=chance.choice((0, 2, 9)), say="Click.")


def a_trigger(e: Encounter, chance: Random) -> c.Command:
    who, trap = _anyone_or_a_latecomer(e, chance), _trap(chance).but(area=((_square(chance), _square(chance)),))
    causes = Trigger(round=e.round + _few(chance)), Trigger(hurt=who), Trigger(down=who), trap, trap, trap.but(down=who)
    reveal = _YET_TO_JOIN[: _few(chance)]
    return c.AddTrigger(chance.choice(causes).but(say=chance.choice(("", "A horn.", "A scream.")), reveal=reveal))


def _directing(e: Encounter, chance: Random) -> c.Command:
    """One of a GM's commands about goals, events, tempers and who is out."""
    who, side = _anyone(e, chance), chance.choice(SIDES)
    ward = chance.choice((None, _anyone_or_a_latecomer(e, chance)))
    return chance.choice(
        (
            a_goal(e, chance),
            a_goal(e, chance),
            a_trigger(e, chance),
            a_trigger(e, chance),
            c.ClearGoals(side, chance.choice((None, who))),
            c.NameWinner(side) if chance.random() < 0.3 else c.SetTriggers(e.triggers[1:]),
            c.SetTemper(who, chance.choice(get_args(Temper)), ward, chance.choice(get_args(GivesUp))),
            c.Adjust(who, out="fled" if chance.random() < 0.5 else "surrendered"),
            c.Adjust(chance.choice([fighter.id for fighter in e if fighter.out] or [who]), out="no"),
            c.Adjust(chance.choice([fighter.id for fighter in e if fighter.out] or [who]), out="no"),
            a_map(e, chance) if e.grid and chance.random() < 0.5 else c.SetReserves((side,)[: chance.randrange(2)]),
        )
    )


def wild_action(e: Encounter, chance: Random) -> Action:
    action = Action(
        chance.choice(list(BY_WORD)), description="A stunt", cost=chance.choice(("quick", "powerful", "full-turn"))
    )
    extras = {
        "target": _anyone(e, chance),
        "weapon": chance.choice(
            [weapon.name for fighter in e for weapon in (*fighter.sheet.weapons, *fighter.sheet.manoeuvres_as_weapons)]
            or ["Spoon"]
        ),
        "square": _square(chance),
        "heading": _square(chance),
        "toward": _anyone(e, chance),
        "away_from": _anyone(e, chance),
        "modifier": chance.randint(-3, 3),
        "distance": chance.uniform(0, 40),
        "charge": chance.uniform(0, 9),
        "slot": chance.choice(("main", "second")),
        "then": "let-go",
        "difficulty": 5,
        "others": (_anyone(e, chance), _anyone(e, chance))[: chance.randrange(3)],
    }
    return action.but(**{k: v for k, v in extras.items() if chance.random() < (0.6 if k == "target" else 0.1)})


def legal_command(e: Encounter, chance: Random) -> c.Command | None:
    """Something that the engine itself offers, and so must accept. Few flee or surrender, so that fights last."""
    if not (able := may_act(e)):
        return None
    fighter = chance.choice(able)
    targets = legal_targets(e, fighter)
    offered = list(
        attacks(e, fighter, chance.choice(targets)) if targets and chance.random() < 0.8 else other_actions(e, fighter)
    )
    if chance.random() < 0.9:
        offered = [option for option in offered if option.attempt.action.word not in _LEAVING]
    if allies_attacked(e, fighter) and chance.random() < 0.3:
        offered = [option for option in other_actions(e, fighter) if option.attempt.action_type is STEP_IN]
    if offered and chance.random() < 0.85:
        return c.Declare(fighter.id, chance.choice(offered).attempt.action.but(then=chance.choice(("hold", "let-go"))))
    return c.Pass(fighter.id) if e.exchange else c.EndTurn(fighter.id, chance.random() < 0.2)


def _adjusting(who: int, other: int, chance: Random) -> c.Command:
    return chance.choice(
        (
            c.Adjust(who, side=chance.choice(SIDES)),
            c.Adjust(who, surprised=chance.random() < 0.5),
            c.Adjust(who, unused=chance.randint(0, 4)),
            c.Adjust(who, second_weapon=chance.choice(("used", "unused"))),
            c.Adjust(who, on_ground=chance.random() < 0.5),
            c.Adjust(who, clinch=other),
        )
    )


def wild_command(e: Encounter, chance: Random) -> c.Command:
    who, other = _anyone(e, chance), _anyone(e, chance)
    acting = chance.choice(able).id if (able := may_act(e)) else who
    choices: list[c.Command] = [
        c.Declare(acting, wild_action(e, chance)),
        c.Declare(acting, Action("move", toward=other)),
        c.Declare(acting, Action("improvise", other, description="A stunt")),
        c.Declare(who, wild_action(e, chance)),
        c.Pass(who),
        c.EndTurn(who, chance.random() < 0.5),
        c.Cover(who, other),
        c.PlanAction(who, other, wild_action(e, chance), chance.random() < 0.3),
        c.PlanAction(who, other, Action("quick")),
        c.RepeatPlan(who, other, chance.random() < 0.5),
        c.CancelPlans(who),
        c.CloseWindow(),
        c.SkipTurn(),
        c.Start(),
        c.SetStakes(who, chance.choice(("stop", "-2", "-1", "nothing"))),
        c.SetCircumstances(who, chance.randint(-2, 2)),
        c.Damage(who, chance.randint(-1, 3), chance.randint(0, 3)),
        c.Heal(who, chance.randint(0, 30), chance.randint(0, 30)),
        c.Reorder(who, chance.randint(0, len(e.order) + 1)),
        c.SetEffect(who, chance.choice("ABC"), 1, -1, chance.choice((None, 1, 2))),
        c.SetEffect(
            who, chance.choice("ABC"), 0, 0, None, _few(chance), _few(chance), _few(chance), chance.random() < 0.5
        ),
        c.EndEffect(who, "A"),
        c.PlanAction(who, other, Action("manoeuvre")),
        _adjusting(who, other, chance),
        c.SyncSheet(who, chance.choice(SHEETS)),
        c.Leave(who) if len(e.order) > 5 or chance.random() < 0.2 else joining(e, chance),
        c.Return(back.id, chance.choice((back.own_sheet, *SHEETS[:2])), back.side, back.name, chance.randint(0, 4))
        if e.absent and (back := chance.choice(list(e.absent.values())))
        else c.SetDamage(who, chance.randint(0, 4)),
        c.Paint(chance.choice(list(SYMBOLS)), corner := _square(chance), corner),
        c.Place(who, _square(chance)),
        c.PlanAction(who, other, Action("flee")) if chance.random() < 0.3 else c.Declare(acting, Action("step-in")),
        _directing(e, chance),
        _directing(e, chance),
    ]
    return chance.choice(choices)


def checked_step(e: Encounter, command: c.Command, chance: Random, *, must_be_legal: bool = False) -> Encounter:
    """Applies the command, and fails if anything that should always hold does not."""
    rolls, die = [], dice(chance)

    def roll() -> int:
        rolls.append(face := die())
        return face

    stored = codec.SNAPSHOT.dump_json(Snapshot(e), exclude_defaults=True)
    try:
        after, events = apply(e, command, roll)
    except Refusal as refusal:
        assert not must_be_legal, f"offered and then refused: {command}: {refusal}"
        assert not rolls, "a refusal rolled dice"
        assert codec.SNAPSHOT.validate_json(stored).encounter == e, "a refusal changed the encounter"
        return e
    assert not list(flaws(after)), (command, list(flaws(after)))
    assert codec.SNAPSHOT.validate_json(stored).encounter == e, "the encounter did not survive storing, or was changed"
    assert codec.load_entries(codec.dump_entries(events)) == events
    _check_nobody_acts_twice(e, events)
    _check_those_out_take_no_part(e, command, after, events)
    _check_goals_and_triggers(e, command, after, events)
    assert all(are_together(after, f, after[f.hold.partner]) for f in after if f.hold), "a hold spans a gap"
    if after.holder and after.sides_in_fight:
        assert after.exchange or may_act(after), "the fight cannot go on"
    return after


def _check_nobody_acts_twice(before: Encounter, events: tuple[Event, ...]) -> None:
    acted = {declaration.actor for declaration in before.exchange.declared} if before.exchange else set()
    for event in events:
        if isinstance(event, Stage) and event.stage == "opened":
            acted = set()
        elif isinstance(event, Declared):
            assert event.fighter not in acted, "somebody acted twice in one exchange"
            acted.add(event.fighter)


def _check_those_out_take_no_part(
    before: Encounter, command: c.Command, after: Encounter, events: tuple[Event, ...]
) -> None:
    was_out = {fighter.id for fighter in before if fighter.out and fighter.id in after.fighters}
    out = {fighter.id for fighter in after if fighter.out}
    assert was_out <= out or isinstance(command, c.Adjust), "somebody came back unasked"
    assert not any(isinstance(x, Declared | TurnBegan) and x.fighter in was_out & out for x in events)
    assert not any(fighter.id in out for fighter in may_act(after)), "somebody who is out may act"
    ties = {id for fighter in after for id in (fighter.covering, *(plan.leader for plan in fighter.plans))}
    assert not ties & out, "somebody who is out is covered or followed"


def _check_goals_and_triggers(
    before: Encounter, command: c.Command, after: Encounter, events: tuple[Event, ...]
) -> None:
    if before.verdict and not isinstance(command, _REOPENING):
        assert after.verdict == before.verdict, "the first result did not stand"
    is_news = after.verdict not in (None, before.verdict)
    assert [x.verdict for x in events if isinstance(x, Judged)] == [after.verdict] * is_news
    if after.holder and not after.decided:
        for goal in after.goals_in_play:
            if goal.fighter and goal.kind in ("defeat", "protect"):
                fighter = after[goal.fighter]
                assert fighter.in_fight if goal.kind == "defeat" else fighter.awake, f"{goal} was not judged"
        assert all(x.happened for x in after.triggers if x.round and x.round <= after.round), "an event is overdue"
    if not isinstance(command, c.SetTriggers | c.SetMap):
        assert all(new.happened for old, new in zip(before.triggers, after.triggers, strict=False) if old.happened)


def fresh_fight(chance: Random, *, with_map: bool) -> Encounter:
    e = Encounter(in_order=chance.random() < 0.3)
    for _ in range(chance.randint(2, 6)):
        e = checked_step(e, joining(e, chance), chance)
    if with_map:
        e = checked_step(e, a_map(e, chance), chance)
        for _ in range(_few(chance)):
            e = checked_step(e, c.AddTrigger(_trap(chance)), chance)
    for prepare in (a_goal, a_trigger):
        for _ in range(_few(chance)):
            e = checked_step(e, prepare(e, chance), chance)
    e = e.but(may_surrender=tuple(id for id in e.order if chance.random() < 0.3))
    return checked_step(e, c.Start(), chance)
