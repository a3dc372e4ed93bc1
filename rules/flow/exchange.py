"""Runs an exchange: act, interfere, cover, and then resolve."""

from rules.actions import BY_WORD
from rules.actions.manoeuvres import HELPING
from rules.combat.draft import EncounterDraft
from rules.combat.holds import withdraw_free_escapes
from rules.commands import CloseWindow, Declare, Pass
from rules.events import Closed, Passed, Stage, Tally
from rules.flow.declaring import Prepared, carry_out, declare, prepare
from rules.flow.formation import next_planned
from rules.flow.goals import judge
from rules.flow.options import check_action, may_answer, role_for
from rules.model.state import Declaration, Encounter, Exchange, Role
from rules.refusals import refuse

_OPENED, _COVER, _RESOLVING = Stage("opened"), Stage("cover"), Stage("resolving")
_RESOLUTION_RANK = {"cover": 0, "interfere": 1, "act": 2}


def declare_action(draft: EncounterDraft, command: Declare) -> None:
    fighter, action = draft.e[command.fighter], command.action
    if action.word in BY_WORD and BY_WORD[action.word][0].cost == "free":
        _do_at_once(draft, prepare(draft.e, fighter, action))
        return
    prepared, role = check_action(draft.e, fighter, action)
    if role == "act":
        act(draft, prepared)
    else:
        answer(draft, prepared, role)


def _do_at_once(draft: EncounterDraft, prepared: Prepared) -> None:
    """Carries out a free action, which needs no turn and opens no exchange."""
    attempt = prepared.attempt
    carry_out(draft, Declaration(attempt.actor.id, "act", attempt.action_type.key, attempt.action))


def act(draft: EncounterDraft, leaders: Prepared | None) -> bool:
    """Opens an exchange with the current fighter's action, if any, and allies' planned ones. False if nobody acts."""
    start = len(draft.events)
    declared = []
    if leaders:
        declared.append(declare(draft, leaders, "act"))
        if draft.e.formation and leaders.attempt.action.target is not None and not leaders.attempt.helps:
            draft.set(leaders_target=leaders.attempt.action.target)
    for member in draft.e.formation:
        while (planned := next_planned(draft, member)) and planned.cost == "free":
            _do_at_once(draft, planned)
        if planned:
            declared.append(declare(draft, planned, "act"))
    if not declared:
        return False
    draft.events.insert(start, _OPENED)
    e = draft.e
    attacked = tuple([target for d in declared if _is_hostile(e, d) for target in d.action.targets])
    wards = {
        fighter.id: fighter.covering
        for fighter in e.fighters.values()
        if fighter.covering is not None and (fighter.covering == e.turn or fighter.covering in e.formation)
    }
    exchange = Exchange(e.exchanges + 1, tuple(declared), attacked, wards)
    draft.set(phase="interference", exchange=exchange, exchanges=exchange.number, acted_this_round=True)
    return True


def _is_hostile(e: Encounter, declaration: Declaration) -> bool:
    """Returns whether the action is an attack. A helpful manoeuvre is not, nor is an action improvised on an ally."""
    target = declaration.action.target
    if declaration.deed == "improvise":
        return target is not None and e[target].side != e[declaration.actor].side
    return declaration.deed != HELPING.key


def answer(draft: EncounterDraft, prepared: Prepared, role: Role) -> None:
    """Adds one fighter's interference or cover to the open exchange."""
    declaration = declare(draft, prepared, role)
    draft.set(exchange=draft.exchange.but(declared=(*draft.exchange.declared, declaration)))


def pass_window(draft: EncounterDraft, command: Pass) -> None:
    fighter = draft.e[command.fighter]
    if draft.e.exchange is None:
        raise refuse("no-window", verb="pass")
    role_for(draft.e, fighter)
    draft.set(exchange=draft.exchange.but(passed=(*draft.exchange.passed, fighter.id)))
    draft.emit(Passed(fighter.id))


def awaiting_stakes(e: Encounter) -> list[Declaration]:
    return [declaration for declaration in e.exchange.declared if declaration.stakes is None] if e.exchange else []


def window_can_close(e: Encounter) -> bool:
    return not may_answer(e) and not awaiting_stakes(e)


def close_window(draft: EncounterDraft, command: CloseWindow | None = None) -> None:
    """Moves on to the cover window if anyone can give cover, and otherwise resolves the exchange."""
    if draft.e.exchange is None:
        raise refuse("no-window", verb="resolve")
    for declaration in awaiting_stakes(draft.e):
        draft.update_declaration(declaration.actor, stakes="nothing")
    exchange = draft.exchange
    if draft.e.phase == "interference" and exchange.wards and any(d.step == "interfere" for d in exchange.declared):
        draft.set(phase="cover", exchange=exchange.but(passed=()))
        if may_answer(draft.e):
            draft.emit(_COVER)
            return
    resolve(draft)


def resolution_order(e: Encounter) -> list[Declaration]:
    """Returns the actions in the order that they land: cover, interference, acts; or the reverse if `e.in_order`."""
    assert e.exchange is not None
    if len(e.exchange.declared) == 1:
        return list(e.exchange.declared)
    direction = -1 if e.in_order else 1
    return sorted(
        e.exchange.declared,
        key=lambda d: (direction * _RESOLUTION_RANK[d.step], d.actor != e.turn, e.order.index(d.actor)),
    )


def resolve(draft: EncounterDraft) -> None:
    """Carries out every declared action in order, and closes the exchange."""
    draft.emit(_RESOLVING)
    withdraw_free_escapes(draft)
    exchange = draft.exchange
    involved: dict[int | None, None] = {}
    for declaration in resolution_order(draft.e):
        # An improvised deed that resolved earlier may have stopped or penalised this action.
        current = declaration if draft.e.exchange is exchange else draft.e.declaration_of(declaration.actor)
        carry_out(draft, current or declaration)
        if draft.e.goals:
            judge(draft)
        involved[declaration.actor] = involved[declaration.action.target] = None
        if declaration.action.others:
            involved |= dict.fromkeys(declaration.action.others)
    draft.set(phase="turn", exchange=None)
    fighters = draft.e.fighters
    draft.emit(Closed(tuple([Tally.of(fighters[id]) for id in draft.e.order if id in involved])))
