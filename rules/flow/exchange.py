"""The three steps of an exchange: act, interfere, cover."""

from rules.actions import BY_WORD
from rules.actions.manoeuvres import HELPING
from rules.combat.draft import Bout
from rules.combat.holds import withdraw_free_escapes
from rules.commands import CloseWindow, Declare, Pass
from rules.events import Closed, Passed, Stage, Tally
from rules.flow.declaring import Prepared, carry_out, declare, prepare
from rules.flow.formation import next_planned
from rules.flow.options import check_action, may_answer, step_for
from rules.model.state import Declaration, Encounter, Exchange, Step
from rules.refusals import refuse

_OPENED, _COVER, _RESOLVING = Stage("opened"), Stage("cover"), Stage("resolving")
_INTERRUPTING = {"cover": 0, "interfere": 1, "act": 2}


def declare_action(bout: Bout, command: Declare) -> None:
    fighter, action = bout.e[command.fighter], command.action
    if action.word in BY_WORD and BY_WORD[action.word][0].cost == "free":
        _do_at_once(bout, prepare(bout.e, fighter, action))
        return
    prepared, step = check_action(bout.e, fighter, action)
    if step == "act":
        act(bout, prepared)
    else:
        answer(bout, prepared, step)


def _do_at_once(bout: Bout, prepared: Prepared) -> None:
    """A free action needs no turn and opens no exchange."""
    attempt = prepared.attempt
    carry_out(bout, Declaration(attempt.actor.id, "act", attempt.deed.key, attempt.action))


def act(bout: Bout, leaders: Prepared | None) -> bool:
    """Step 1: the turn holder, if it acts, and the next action of each plan. False if nobody had one."""
    start = len(bout.events)
    declared = []
    if leaders:
        declared.append(declare(bout, leaders, "act"))
        if bout.e.formation and leaders.attempt.action.target is not None and not leaders.attempt.helps:
            bout.set(leaders_target=leaders.attempt.action.target)
    for member in bout.e.formation:
        while (planned := next_planned(bout, member)) and planned.cost == "free":
            _do_at_once(bout, planned)
        if planned:
            declared.append(declare(bout, planned, "act"))
    if not declared:
        return False
    bout.events.insert(start, _OPENED)
    e = bout.e
    attacked = tuple([target for d in declared if _is_hostile(e, d) for target in d.action.targets])
    wards = {
        fighter.id: fighter.covering
        for fighter in e.fighters.values()
        if fighter.covering is not None and (fighter.covering == e.turn or fighter.covering in e.formation)
    }
    exchange = Exchange(e.exchanges + 1, tuple(declared), attacked, wards)
    bout.set(phase="interference", exchange=exchange, exchanges=exchange.number, acted_this_round=True)
    return True


def _is_hostile(e: Encounter, declaration: Declaration) -> bool:
    """Improvising on an ally is help, not an attack."""
    target = declaration.action.target
    if declaration.deed == "improvise":
        return target is not None and e[target].side != e[declaration.actor].side
    return declaration.deed != HELPING.key


def answer(bout: Bout, prepared: Prepared, step: Step) -> None:
    """Steps 2 and 3: one fighter interferes or covers."""
    declaration = declare(bout, prepared, step)
    bout.set(exchange=bout.exchange.but(declared=(*bout.exchange.declared, declaration)))


def pass_window(bout: Bout, command: Pass) -> None:
    fighter = bout.e[command.fighter]
    if bout.e.exchange is None:
        raise refuse("no-window", verb="pass")
    step_for(bout.e, fighter)
    bout.set(exchange=bout.exchange.but(passed=(*bout.exchange.passed, fighter.id)))
    bout.emit(Passed(fighter.id))


def awaiting_stakes(e: Encounter) -> list[Declaration]:
    return [declaration for declaration in e.exchange.declared if declaration.stakes is None] if e.exchange else []


def window_is_spent(e: Encounter) -> bool:
    return not may_answer(e) and not awaiting_stakes(e)


def close_window(bout: Bout, command: CloseWindow | None = None) -> None:
    if bout.e.exchange is None:
        raise refuse("no-window", verb="resolve")
    for declaration in awaiting_stakes(bout.e):
        bout.redeclare(declaration.actor, stakes="nothing")
    exchange = bout.exchange
    if bout.e.phase == "interference" and exchange.wards and any(d.step == "interfere" for d in exchange.declared):
        bout.set(phase="cover", exchange=exchange.but(passed=()))
        if may_answer(bout.e):
            bout.emit(_COVER)
            return
    resolve(bout)


def resolution_order(e: Encounter) -> list[Declaration]:
    assert e.exchange is not None
    if len(e.exchange.declared) == 1:
        return list(e.exchange.declared)
    direction = -1 if e.in_order else 1
    return sorted(
        e.exchange.declared,
        key=lambda d: (direction * _INTERRUPTING[d.step], d.actor != e.turn, e.order.index(d.actor)),
    )


def resolve(bout: Bout) -> None:
    bout.emit(_RESOLVING)
    withdraw_free_escapes(bout)
    exchange = bout.exchange
    involved: dict[int | None, None] = {}
    for declaration in resolution_order(bout.e):
        # An improvised deed may have stopped or spoiled this one meanwhile.
        current = declaration if bout.e.exchange is exchange else bout.declaration_of(declaration.actor)
        carry_out(bout, current or declaration)
        involved[declaration.actor] = involved[declaration.action.target] = None
        if declaration.action.others:
            involved |= dict.fromkeys(declaration.action.others)
    bout.set(phase="turn", exchange=None)
    fighters = bout.e.fighters
    bout.emit(Closed(tuple([Tally.of(fighters[id]) for id in bout.e.order if id in involved])))
