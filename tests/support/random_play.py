"""Random commands, legal and not, and what must hold after each. The tests' state machine uses these too."""

from dataclasses import replace
from random import Random

from bot.content import ready_gear
from bot.fight import codec
from bot.fight.state import Snapshot
from bot.files import ready_sheets
from rules import Action, Encounter, Manoeuvre, Refusal, apply, attacks, legal_targets, may_act, other_actions
from rules import commands as c
from rules.actions import BY_WORD
from rules.combat.holds import are_together
from rules.events import Declared, Event, Stage
from rules.flow.invariants import flaws
from rules.model.dice import Roll
from rules.model.grid import SYMBOLS, Grid

_MANOEUVRES = [Manoeuvre(**fields) for fields in ready_gear.MANOEUVRES.values()]
SHEETS = [ready.sheet for ready in ready_sheets.everyone()]
SHEETS += [replace(sheet, manoeuvres=tuple(_MANOEUVRES[n::3])) for n, sheet in enumerate(SHEETS[:6])]
SIDES = ("Party", "Foes", "Party", "Foes", "Wild")
_SIZE = 7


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
    )


def a_map(e: Encounter, chance: Random) -> c.Command:
    return c.SetMap(Grid(tuple("".join(chance.choices(".#~^", (12, 1, 2, 1), k=_SIZE)) for _ in range(_SIZE))))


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
    """Something that the engine itself offers, and so must accept."""
    if not (able := may_act(e)):
        return None
    fighter = chance.choice(able)
    targets = legal_targets(e, fighter)
    offered = list(
        attacks(e, fighter, chance.choice(targets)) if targets and chance.random() < 0.8 else other_actions(e, fighter)
    )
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


def fresh_fight(chance: Random, *, with_map: bool) -> Encounter:
    e = Encounter(in_order=chance.random() < 0.3)
    for _ in range(chance.randint(2, 6)):
        e = checked_step(e, joining(e, chance), chance)
    if with_map:
        e = checked_step(e, a_map(e, chance), chance)
    return checked_step(e, c.Start(), chance)
