"""Simulates an encounter until it ends or reaches the round limit, with the bot playing every fighter."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from rules.combat.draft import EncounterDraft
from rules.commands import Command, Declare, Start
from rules.engine import handle
from rules.flow.exchange import act, answer, close_window
from rules.flow.options import has_an_action, may_answer
from rules.flow.turns import finish_turn, start, take_stock
from rules.model.dice import Roll
from rules.model.state import Encounter, Fighter
from rules.policy import Level, player
from rules.policy.easy import Pick

MAX_ROUNDS = 50


class Outcome(NamedTuple):
    """The result of one simulated fight."""

    winner: str | None
    """None if no side has won, or if the fight reaches `MAX_ROUNDS`."""
    rounds: int
    exchanges: int
    fallen: frozenset[int]


class Wave(NamedTuple):
    """Reinforcements. They come when `round` begins or an event calls them, or sooner if their side would lose."""

    side: str
    round: int | None
    commands: tuple[Command, ...]
    known_as: int | None = None
    """The id by which triggers name one of them."""


def play_out(
    encounter: Encounter, roll: Roll, pick: Pick, hard_ones: Container[int] = (), waves: Sequence[Wave] = ()
) -> Outcome:
    """Plays the encounter to its end. The fighters in `hard_ones` use the `hard` level, and the rest use `easy`."""
    draft = EncounterDraft(encounter, roll)
    if encounter.phase == "setup":
        start(draft, Start())
    first_round, game = draft.e.round, _Game(draft, pick, hard_ones, waves)
    game.finish_exchange()
    while draft.e.round < first_round + MAX_ROUNDS and game.goes_on():
        game.take_turn()
        draft.events.clear()
    e, left = draft.e, draft.e.sides_in_fight
    winner = e.verdict.winner if e.verdict else left.pop() if len(left) == 1 else None
    rounds = max(1, min((e.verdict or e).round - first_round + 1, MAX_ROUNDS))
    return Outcome(winner, rounds, e.exchanges - encounter.exchanges, frozenset(f.id for f in e if not f.awake))


class _Game:
    """One simulated fight. It skips the engine's `advance`, whose search for possible answers would be too slow."""

    def __init__(self, draft: EncounterDraft, pick: Pick, hard_ones: Container[int], waves: Sequence[Wave]) -> None:
        self._draft, self._pick, self._hard_ones, self._waves = draft, pick, hard_ones, list(waves)
        self._picked: int | None = None
        self._count_fighters()

    def _count_fighters(self) -> None:
        e = self._draft.e
        self._levels: dict[int, Level] = {id: "hard" if id in self._hard_ones else "easy" for id in e.order}
        self._announcing = [f.id for f in e if player.ever_announces(f, self._levels[f.id])]
        """Those who may cover or plan, and who may answer a window in which they are not attacked."""

    def goes_on(self) -> bool:
        """Lets events happen and reinforcements come. Returns False if the fight is over."""
        draft = self._draft
        take_stock(draft)
        for wave in list(self._waves):
            left, is_called = draft.e.sides_in_fight, wave.known_as in draft.e.called_in
            is_due = is_called or (wave.round and wave.round <= draft.e.round)
            if not draft.e.verdict and (is_due or (len(left) <= 1 and wave.side not in left)):
                for command in wave.commands:
                    handle(draft, command)
                self._waves.remove(wave)
                self._count_fighters()
                sides = {other.side for other in self._waves}
                draft.set(reserves=tuple(side for side in draft.e.reserves if side in sides))
        return not draft.e.verdict and len(draft.e.sides_in_fight) > 1

    def take_turn(self) -> None:
        draft, self._picked = self._draft, None
        while (holder := draft.e.holder) and _has_a_choice(draft.e, holder):
            self._announce()
            choice = player.act(draft.e, draft.e[holder.id], self._levels[holder.id], self._same_pick)
            if choice is None:
                break
            if choice.cost == "free":
                handle(draft, Declare(holder.id, choice.attempt.action))
            else:
                act(draft, choice)
                self.finish_exchange()
            if (draft.e.goals or draft.e.triggers) and not self.goes_on():
                return
        while draft.e.formation and draft.e.holder and draft.e.holder.in_fight and act(draft, None):
            self.finish_exchange()
        if len(draft.e.sides_in_fight) > 1 and not draft.e.verdict:
            finish_turn(draft, "done")

    def _same_pick(self, enemies: Sequence[Fighter]) -> Fighter:
        """Picks an enemy at random, and keeps to it for the rest of the turn."""
        picked = next((enemy for enemy in enemies if enemy.id == self._picked), None) or self._pick(enemies)
        self._picked = picked.id
        return picked

    def _announce(self) -> None:
        draft = self._draft
        for id in self._announcing:
            if draft.e.fighters[id].in_fight:
                for command in player.announcements(draft.e, draft.e.fighters[id], self._levels[id]):
                    handle(draft, command)

    def finish_exchange(self) -> None:
        draft = self._draft
        while exchange := draft.e.exchange:
            covering = draft.e.phase == "cover"
            asked = None if covering or draft.e.goals else (*exchange.attacked, *self._announcing)
            for fighter in may_answer(draft.e, asked):
                if prepared := player.answer(draft.e, draft.e.fighters[fighter.id], self._levels[fighter.id]):
                    answer(draft, prepared, "cover" if covering else "interfere")
            close_window(draft)


def _has_a_choice(e: Encounter, holder: Fighter) -> bool:
    return has_an_action(e, holder) or (holder.gives_up == "surrenders" and holder.in_fight and e.is_beaten(holder))
