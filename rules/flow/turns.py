"""Turn order, and the beginning and end of turns."""

from collections import defaultdict
from typing import Literal

from rules.board.ground import feel_the_hazard
from rules.combat.counters import refill, refill_is_due
from rules.combat.draft import EncounterDraft
from rules.combat.effects import after_effects, remove_effect
from rules.combat.holds import withdraw_free_escapes
from rules.combat.wounds import store_wounded
from rules.commands import EndTurn, SkipTurn, Start
from rules.events import Called, Changed, Started, TurnBegan, TurnEnded
from rules.flow.exchange import act, close_window, resolve, window_can_close
from rules.flow.formation import about_to_act, form_up, report_unfinished_plans
from rules.flow.goals import check_way_out, judge
from rules.flow.options import has_an_action, may_answer
from rules.flow.triggers import fire_due
from rules.model.state import Effect, Encounter, Fighter
from rules.refusals import refuse


def start(draft: EncounterDraft, command: Start) -> None:
    if draft.e.phase != "setup":
        raise refuse("already-started")
    if len(draft.e.order) + bool(draft.e.reserves) < 2:
        raise refuse("too-few-fighters")
    for goal in draft.e.goals_in_play:
        check_way_out(draft.e, goal)
    order, dice = turn_order(draft)
    draft.set(phase="turn", order=order)
    draft.emit(Started(order, dice))
    begin_turn(draft, order[0], new_round=True)


def turn_order(draft: EncounterDraft) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...]]:
    """Returns the turn order, and a (fighter, die) pair for each fighter that needed a tie-break."""

    def rank(fighter: Fighter) -> tuple[bool, float]:
        return fighter.surprised, -fighter.sheet.longest_reach

    def unit(fighter: Fighter) -> tuple[object, ...]:
        return (*rank(fighter), fighter.batch, fighter.id if fighter.batch is None else None)

    tied = defaultdict(set)
    for fighter in draft.e:
        tied[rank(fighter)].add(unit(fighter))
    dice: dict[tuple[object, ...], int] = {}
    for fighter in draft.e:
        if len(tied[rank(fighter)]) > 1 and unit(fighter) not in dice:
            dice[unit(fighter)] = draft.roll()
    order = sorted(draft.e, key=lambda fighter: (rank(fighter), -dice.get(unit(fighter), 0)))
    return tuple(f.id for f in order), tuple((f.id, dice[unit(f)]) for f in order if unit(f) in dice)


def end_turn(draft: EncounterDraft, command: EndTurn) -> None:
    e, fighter = draft.e, draft.e[command.fighter]
    if e.holder is None:
        raise refuse("not-started")
    if e.turn != fighter.id:
        way_out = "pass-instead" if may_answer(e, [fighter.id]) else None
        raise refuse("not-your-turn", way_out, holder=e.holder.name, fighter=fighter.name)
    halting = command.halt and any(e.formation.values())
    if e.exchange and not halting:
        raise refuse("turn-has-open-exchange")
    if halting:
        draft.set(formation=dict.fromkeys(e.formation, ()))
        draft.emit(Changed("plans-halted", fighter.id))
    withdraw_free_escapes(draft, but_for_turn=e.turns)
    # Nobody is waiting for a bystander to strike, so its doing nothing makes no stand-off.
    draft.set(leader_done=True, waited_this_round=e.waited_this_round or fighter.temper != "bystander")
    if not fighter.in_fight and not e.exchange:
        finish_turn(draft, "incapacitated")


def skip_turn(draft: EncounterDraft, command: SkipTurn) -> None:
    if draft.e.holder is None:
        raise refuse("not-started")
    if draft.e.exchange:
        raise refuse("exchange-open")
    withdraw_free_escapes(draft, but_for_turn=draft.e.turns)
    draft.set(waited_this_round=True)
    finish_turn(draft, "skipped")


def advance(draft: EncounterDraft) -> None:
    """Closes windows, runs plans and ends turns automatically, until someone has a choice to make."""
    while holder := draft.e.holder:
        has_just_ended = take_stock(draft)
        e = draft.e
        if e.exchange and has_just_ended:
            resolve(draft)
        elif e.exchange:
            if not window_can_close(e):
                return
            close_window(draft)
        elif e.stops_when_decided and e.decided:
            return
        elif not holder.in_fight:
            if not e.sides_in_fight:
                return
            finish_turn(draft, "incapacitated")
        elif not e.leader_done and has_a_choice(e, holder):
            return
        # Once a goal has decided the fight, a formation acts only if someone plays on.
        elif not (e.formation and (e.leader_done or not e.verdict) and act(draft, None)):
            finish_turn(draft, "done" if e.leader_done else "spent")


def take_stock(draft: EncounterDraft) -> bool:
    """Judges the goals and lets prepared events happen. Returns whether a goal has just decided the fight."""
    has_just_ended = bool(draft.e.goals) and judge(draft)
    if draft.e.triggers:
        fire_due(draft)
    return has_just_ended


def has_a_choice(e: Encounter, holder: Fighter) -> bool:
    """Returns whether the turn must wait for its holder: it has an action left, or is about to surrender."""
    return has_an_action(e, holder) or (holder.id in e.may_surrender and holder.in_fight and e.is_beaten(holder))


def finish_turn(draft: EncounterDraft, why: Literal["done", "spent", "incapacitated", "skipped"]) -> None:
    """Applies the end of the holder's turn (stun recovery, effects, refill, a hazard), and begins the next."""
    holder = draft.e.holder
    assert holder is not None
    report_unfinished_plans(draft, holder)
    if holder.out:
        begin_next_turn(draft)
        return
    fighter = holder.but(turns=holder.turns + 1, evading="no" if holder.evading == "last-turn" else holder.evading)
    due = refill_is_due(fighter)
    recovered = 1 if due and fighter.stun else 0
    draft.emit(TurnEnded(fighter.id, why, recovered, due))
    if recovered or fighter.effects:
        fighter = after_effects(draft, fighter.but(stun=fighter.stun - recovered))
        store_wounded(draft, refill(fighter) if due else fighter)
    else:
        draft.put(refill(fighter) if due else fighter)
    feel_the_hazard(draft, holder.id)
    begin_next_turn(draft)


def begin_next_turn(draft: EncounterDraft) -> None:
    """Begins the next fighter's turn. Everyone gets one turn per round, even if the order changed during it."""
    following = draft.e.next_up
    begin_turn(draft, draft.e.order[0] if following is None else following, new_round=following is None)


def begin_turn(draft: EncounterDraft, holder: int, *, new_round: bool) -> None:
    if new_round:
        if draft.e.goals and draft.e.round:
            # What the end of the last turn did, such as poison, comes before the end of the round.
            judge(draft)
            judge(draft, round_is_over=True)
        if draft.e.waited_this_round and not draft.e.acted_this_round and not draft.e.decided:
            draft.emit(Called("stand-off"))
        draft.set(round=draft.e.round + 1, acted_this_round=False, waited_this_round=False, had_turn=None)
    elif draft.e.had_turn is not None:
        draft.set(had_turn=(*draft.e.had_turn, holder))
    draft.set(turn=holder, turns=draft.e.turns + 1, formation={}, leaders_target=None, leader_done=False)
    fighter = draft.e[holder]
    if fighter.surprised or fighter.cautious or fighter.outreaching or fighter.evading == "declared":
        evading = "no" if fighter.evading == "no" else "last-turn"
        draft.change(holder, surprised=False, cautious=False, outreaching=0, evading=evading)
    expire_effects(draft)
    # One who is out has no turn. It is passed over here, and not before, so that effects timed by it still end.
    if not fighter.out:
        form_up(draft, fighter)
        draft.emit(TurnBegan(holder, draft.e.round, about_to_act(draft.e) if draft.e.formation else ()))


def expire_effects(draft: EncounterDraft) -> None:
    for fighter in draft.e.fighters.values():
        for effect in fighter.effects:
            if _has_run_out(draft.e, effect):
                remove_effect(draft, fighter.id, effect)


def _has_run_out(e: Encounter, effect: Effect) -> bool:
    if effect.ends_round is None or e.round < effect.ends_round:
        return False
    if e.round > effect.ends_round or effect.ends_at is None:
        return True
    return effect.ends_at in e.turns_begun
