"""Simulates an encounter until it ends or reaches the round limit, with the bot playing every fighter."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from rules.combat.draft import EncounterDraft
from rules.commands import Command, Start
from rules.engine import handle
from rules.flow.exchange import act, answer, close_window
from rules.flow.options import has_an_action, may_answer
from rules.flow.turns import finish_turn, start
from rules.model.dice import Roll
from rules.model.state import Encounter
from rules.policy import easy, hard
from rules.policy.easy import Pick
from rules.policy.teamwork import announcements

MAX_ROUNDS = 50


class Outcome(NamedTuple):
    """The result of one simulated fight."""

    winner: str | None
    """None if nobody is left in the fight, or if the fight reaches `MAX_ROUNDS`."""
    rounds: int
    exchanges: int
    fallen: frozenset[int]


class Wave(NamedTuple):
    """Reinforcements. They arrive when `round` begins, or sooner if their side would otherwise lose."""

    side: str
    round: int | None
    commands: tuple[Command, ...]


def play_out(
    encounter: Encounter, roll: Roll, pick: Pick, hard_ones: Container[int] = (), waves: Sequence[Wave] = ()
) -> Outcome:
    """Plays the encounter to its end. The fighters in `hard_ones` use the `hard` level, and the rest use `easy`."""
    draft = EncounterDraft(encounter, roll)
    if encounter.phase == "setup":
        start(draft, Start())
    first_round = draft.e.round
    skilled = [id for id in draft.e.order if id in hard_ones]
    _finish_exchange(draft, skilled)
    while draft.e.round < first_round + MAX_ROUNDS:
        if waves:
            waves = _after_arrivals(draft, waves)
            skilled = [id for id in draft.e.order if id in hard_ones]
        if len(draft.e.sides_in_fight) <= 1:
            break
        _take_turn(draft, pick, skilled)
        draft.events.clear()
    e, left = draft.e, draft.e.sides_in_fight
    fallen = frozenset(fighter.id for fighter in e if not fighter.awake)
    rounds = min(e.round - first_round + 1, MAX_ROUNDS)
    return Outcome(left.pop() if len(left) == 1 else None, rounds, e.exchanges - encounter.exchanges, fallen)


def _after_arrivals(draft: EncounterDraft, waves: Sequence[Wave]) -> list[Wave]:
    """Brings in the waves that are due, and returns the rest."""
    waiting = []
    for wave in waves:
        left = draft.e.sides_in_fight
        if (wave.round and wave.round <= draft.e.round) or (len(left) <= 1 and wave.side not in left):
            for command in wave.commands:
                handle(draft, command)
        else:
            waiting.append(wave)
    return waiting


def _take_turn(draft: EncounterDraft, pick: Pick, skilled: list[int]) -> None:
    target = None
    while (holder := draft.e.holder) and has_an_action(draft.e, holder):
        if skilled and _announce(draft, skilled):
            holder = draft.e[holder.id]
        e = draft.e
        if holder.id in skilled:
            choice = hard.act(e, holder)
        else:
            target = e.fighters[target.id] if target else None
            if not (target := target if target and target.in_fight else easy.target_for(e, holder, pick)):
                return
            choice = easy.act(e, holder, target)
        if choice is None:
            break
        act(draft, choice)
        _finish_exchange(draft, skilled)
    while draft.e.formation and draft.e.holder and draft.e.holder.in_fight and act(draft, None):
        _finish_exchange(draft, skilled)
    if len(draft.e.sides_in_fight) > 1:
        finish_turn(draft, "done")


def _announce(draft: EncounterDraft, skilled: list[int]) -> bool:
    before = draft.e
    for id in skilled:
        if draft.e.fighters[id].in_fight:
            for command in announcements(draft.e, draft.e.fighters[id]):
                handle(draft, command)
    return draft.e is not before


def _finish_exchange(draft: EncounterDraft, skilled: list[int]) -> None:
    while exchange := draft.e.exchange:
        covering = draft.e.phase == "cover"
        for fighter in may_answer(draft.e, None if covering else (*exchange.attacked, *skilled)):
            policy = hard if fighter.id in skilled else easy
            if prepared := policy.answer(draft.e, draft.e.fighters[fighter.id] if skilled else fighter):
                answer(draft, prepared, "cover" if covering else "interfere")
        close_window(draft)
