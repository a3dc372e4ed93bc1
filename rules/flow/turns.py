"""Turn order, and the beginning and end of turns."""

from collections import defaultdict
from typing import Literal

from rules.combat.counters import refill, refill_is_due
from rules.combat.draft import Bout
from rules.combat.effects import take_off, ticked
from rules.combat.holds import withdraw_free_escapes
from rules.combat.wounds import store_wounded
from rules.commands import EndTurn, SkipTurn, Start
from rules.events import Called, Changed, Started, TurnBegan, TurnEnded
from rules.flow.exchange import act, close_window, window_is_spent
from rules.flow.formation import about_to_act, drop_what_is_left, form_up
from rules.flow.options import has_an_action, may_answer
from rules.model.state import Effect, Encounter, Fighter
from rules.refusals import refuse


def start(bout: Bout, command: Start) -> None:
    if bout.e.phase != "setup":
        raise refuse("already-started")
    if len(bout.e.order) + bool(bout.e.reserves) < 2:
        raise refuse("too-few-fighters")
    order, dice = turn_order(bout)
    bout.set(phase="turn", order=order)
    bout.emit(Started(order, dice))
    begin_turn(bout, order[0], new_round=True)


def turn_order(bout: Bout) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...]]:
    """The order, and each die rolled to break a tie."""

    def rank(fighter: Fighter) -> tuple[bool, float]:
        return fighter.surprised, -fighter.sheet.longest_reach

    def unit(fighter: Fighter) -> tuple[object, ...]:
        return (*rank(fighter), fighter.batch, fighter.id if fighter.batch is None else None)

    tied = defaultdict(set)
    for fighter in bout.e:
        tied[rank(fighter)].add(unit(fighter))
    dice: dict[tuple[object, ...], int] = {}
    for fighter in bout.e:
        if len(tied[rank(fighter)]) > 1 and unit(fighter) not in dice:
            dice[unit(fighter)] = bout.roll()
    order = sorted(bout.e, key=lambda fighter: (rank(fighter), -dice.get(unit(fighter), 0)))
    return tuple(f.id for f in order), tuple((f.id, dice[unit(f)]) for f in order if unit(f) in dice)


def end_turn(bout: Bout, command: EndTurn) -> None:
    e, fighter = bout.e, bout.e[command.fighter]
    if e.holder is None:
        raise refuse("not-started")
    if e.turn != fighter.id:
        way_out = "pass-instead" if may_answer(e, [fighter.id]) else None
        raise refuse("not-your-turn", way_out, holder=e.holder.name, fighter=fighter.name)
    halting = command.halt and any(e.formation.values())
    if e.exchange and not halting:
        raise refuse("turn-has-open-exchange")
    if halting:
        bout.set(formation=dict.fromkeys(e.formation, ()))
        bout.emit(Changed("plans-halted", fighter.id))
    withdraw_free_escapes(bout, but_for_turn=e.turns)
    bout.set(leader_done=True, waited_this_round=True)
    if not fighter.in_fight and not e.exchange:
        finish_turn(bout, "incapacitated")


def skip_turn(bout: Bout, command: SkipTurn) -> None:
    if bout.e.holder is None:
        raise refuse("not-started")
    if bout.e.exchange:
        raise refuse("exchange-open")
    withdraw_free_escapes(bout, but_for_turn=bout.e.turns)
    bout.set(waited_this_round=True)
    finish_turn(bout, "skipped")


def play_on(bout: Bout) -> None:
    """Does all that happens by itself, until somebody has a choice to make."""
    while holder := bout.e.holder:
        e = bout.e
        if e.exchange:
            if not window_is_spent(e):
                return
            close_window(bout)
        elif not holder.in_fight:
            if not e.sides_in_fight:
                return
            finish_turn(bout, "incapacitated")
        elif not e.leader_done and has_an_action(e, holder):
            return
        elif not (e.formation and act(bout, None)):
            finish_turn(bout, "done" if e.leader_done else "spent")


def finish_turn(bout: Bout, why: Literal["done", "spent", "incapacitated", "skipped"]) -> None:
    holder = bout.e.holder
    assert holder is not None
    drop_what_is_left(bout, holder)
    fighter = holder.but(turns=holder.turns + 1, evading="no" if holder.evading == "last-turn" else holder.evading)
    due = refill_is_due(fighter)
    recovered = 1 if due and fighter.stun else 0
    bout.emit(TurnEnded(fighter.id, why, recovered, due))
    if recovered or fighter.effects:
        fighter = ticked(bout, fighter.but(stun=fighter.stun - recovered))
        store_wounded(bout, refill(fighter) if due else fighter)
    else:
        bout.put(refill(fighter) if due else fighter)
    begin_next_turn(bout)


def begin_next_turn(bout: Bout) -> None:
    """Everyone has one turn in a round, however the order has changed in it."""
    following = bout.e.next_up
    begin_turn(bout, bout.e.order[0] if following is None else following, new_round=following is None)


def begin_turn(bout: Bout, holder: int, *, new_round: bool) -> None:
    if new_round:
        if bout.e.waited_this_round and not bout.e.acted_this_round and not bout.e.decided:
            bout.emit(Called("stand-off"))
        bout.set(round=bout.e.round + 1, acted_this_round=False, waited_this_round=False, had_turn=None)
    elif bout.e.had_turn is not None:
        bout.set(had_turn=(*bout.e.had_turn, holder))
    bout.set(turn=holder, turns=bout.e.turns + 1, formation={}, leaders_target=None, leader_done=False)
    fighter = bout.e[holder]
    if fighter.surprised or fighter.cautious or fighter.outreaching or fighter.evading == "declared":
        evading = "no" if fighter.evading == "no" else "last-turn"
        bout.change(holder, surprised=False, cautious=False, outreaching=0, evading=evading)
    expire_effects(bout)
    form_up(bout, fighter)
    bout.emit(TurnBegan(holder, bout.e.round, about_to_act(bout.e) if bout.e.formation else ()))


def expire_effects(bout: Bout) -> None:
    for fighter in bout.e.fighters.values():
        for effect in fighter.effects:
            if _has_run_out(bout.e, effect):
                take_off(bout, fighter.id, effect)


def _has_run_out(e: Encounter, effect: Effect) -> bool:
    if effect.ends_round is None or e.round < effect.ends_round:
        return False
    if e.round > effect.ends_round or effect.ends_at is None:
        return True
    return effect.ends_at in e.turns_begun
