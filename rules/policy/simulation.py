"""Plays a line-up to its end, with each side played by `rules.policy`."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from rules.combat.draft import Bout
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
    winner: str | None
    """None if nobody is left awake or the rounds run out."""
    rounds: int
    exchanges: int
    fallen: frozenset[int]
    """Incapacitated at the end."""


class Wave(NamedTuple):
    """Latecomers. They come as their round begins, or sooner if the fight would be decided against their side."""

    side: str
    round: int | None
    commands: tuple[Command, ...]


def play_out(
    encounter: Encounter, roll: Roll, pick: Pick, hard_ones: Container[int] = (), waves: Sequence[Wave] = ()
) -> Outcome:
    """The fighters in `hard_ones` play well, and the rest plainly."""
    bout = Bout(encounter, roll)
    if encounter.phase == "setup":
        start(bout, Start())
    first_round = bout.e.round
    skilled = [id for id in bout.e.order if id in hard_ones]
    _finish_exchange(bout, skilled)
    while bout.e.round < first_round + MAX_ROUNDS:
        if waves:
            waves = _after_arrivals(bout, waves)
            skilled = [id for id in bout.e.order if id in hard_ones]
        if len(bout.e.sides_in_fight) <= 1:
            break
        _take_turn(bout, pick, skilled)
        bout.events.clear()
    e, left = bout.e, bout.e.sides_in_fight
    fallen = frozenset(fighter.id for fighter in e if not fighter.awake)
    rounds = min(e.round - first_round + 1, MAX_ROUNDS)
    return Outcome(left.pop() if len(left) == 1 else None, rounds, e.exchanges - encounter.exchanges, fallen)


def _after_arrivals(bout: Bout, waves: Sequence[Wave]) -> list[Wave]:
    """Brings in the waves that are due, and returns the rest."""
    waiting = []
    for wave in waves:
        left = bout.e.sides_in_fight
        if (wave.round and wave.round <= bout.e.round) or (len(left) <= 1 and wave.side not in left):
            for command in wave.commands:
                handle(bout, command)
        else:
            waiting.append(wave)
    return waiting


def _take_turn(bout: Bout, pick: Pick, skilled: list[int]) -> None:
    target = None
    while (holder := bout.e.holder) and has_an_action(bout.e, holder):
        if skilled and _announce(bout, skilled):
            holder = bout.e[holder.id]
        e = bout.e
        if holder.id in skilled:
            choice = hard.act(e, holder)
        else:
            target = e.fighters[target.id] if target else None
            if not (target := target if target and target.in_fight else easy.target_for(e, holder, pick)):
                return
            choice = easy.act(e, holder, target)
        if choice is None:
            break
        act(bout, choice)
        _finish_exchange(bout, skilled)
    while bout.e.formation and bout.e.holder and bout.e.holder.in_fight and act(bout, None):
        _finish_exchange(bout, skilled)
    if len(bout.e.sides_in_fight) > 1:
        finish_turn(bout, "done")


def _announce(bout: Bout, skilled: list[int]) -> bool:
    before = bout.e
    for id in skilled:
        if bout.e.fighters[id].in_fight:
            for command in announcements(bout.e, bout.e.fighters[id]):
                handle(bout, command)
    return bout.e is not before


def _finish_exchange(bout: Bout, skilled: list[int]) -> None:
    while exchange := bout.e.exchange:
        covering = bout.e.phase == "cover"
        for fighter in may_answer(bout.e, None if covering else (*exchange.attacked, *skilled)):
            policy = hard if fighter.id in skilled else easy
            if prepared := policy.answer(bout.e, bout.e.fighters[fighter.id] if skilled else fighter):
                answer(bout, prepared, "cover" if covering else "interfere")
        close_window(bout)
