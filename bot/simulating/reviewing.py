"""The simulations behind a review, which run in a worker process. Everyone plays on at `easy`, which is fastest."""

import heapq
import math
import random
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bot.simulating.totals import Chance
from rules import Action, Encounter, Refusal
from rules.policy.alternatives import after_choosing, alternatives
from rules.policy.simulation import Wave, play_out

TURNING_POINTS = MOST_ADVICE = 3
_PRECISE_ENOUGH = 0.04
_FEWEST_FIGHTS = 4
"""A position with fewer simulated fights than this is left out."""
_LEAST_SWING = _LEAST_GAIN = 0.05
_REPORT_EVERY = 0.25


class Position(NamedTuple):
    """A moment of the fight, with any reinforcements that the viewer may know of."""

    encounter: Encounter
    waves: tuple[Wave, ...] = ()


class Decision(NamedTuple):
    """A position in which the viewer chose an action for a fighter. None is a pass, or ending the turn."""

    position: Position
    fighter: int
    chosen: Action | None


class Question(NamedTuple):
    """What to find out within `seconds`: the side's chance in each position, and any better choices."""

    side: str
    positions: Sequence[Position]
    decisions: Sequence[Decision]
    seconds: float
    seed: int | None = None


class Advice(NamedTuple):
    """A choice that beat the one made in decision number `decision`."""

    decision: int
    better: Action | None
    as_chosen: Chance
    otherwise: Chance

    @property
    def gain(self) -> float:
        """How much higher the chance of winning would have been."""
        return self.otherwise.share - self.as_chosen.share

    @property
    def margin(self) -> float:
        """The margin of error of `gain`, at 95% confidence."""
        return math.hypot(self.as_chosen.margin, self.otherwise.margin)


@dataclass
class Findings:
    """The answer to a `Question`, as far as it has got."""

    chances: list[Chance]
    advice: list[Advice] = field(default_factory=list)
    smallest_gain_seen: float | None = None
    """How much better a choice had to be to stand out. None if no choices were compared."""
    fights: int = 0

    @property
    def known(self) -> list[int]:
        """The numbers of the positions that there was time for."""
        return [n for n, chance in enumerate(self.chances) if chance.is_certain or chance.fights >= _FEWEST_FIGHTS]

    def swings(self, most: int) -> list[tuple[int, int]]:
        """Returns the pairs of neighbouring positions between which the chance changed most, the largest first."""
        known, chances = self.known, self.chances
        sizes = {(a, b): abs(chances[b].share - chances[a].share) for a, b in pairwise(known)}
        return [pair for pair in sorted(sizes, key=lambda pair: -sizes[pair]) if sizes[pair] >= _LEAST_SWING][:most]


def answer(question: Question) -> Generator[Findings, None, None]:
    """Simulates until the time is up or the figures are precise. Yields the findings a few times a second."""
    work, reported = _Work(question), 0.0
    for _ in work.all_of_it():
        if (now := time.monotonic()) > reported + _REPORT_EVERY:
            reported = now
            yield work.findings
    yield work.findings


class _Tally(NamedTuple):
    """A position to play on from, and the wins from there so far."""

    position: Position
    chance: Chance


class _Comparison(NamedTuple):
    advice: Advice
    chosen: _Tally
    other: _Tally

    def afresh(self) -> "_Comparison":
        chosen, other = (_Tally(tally.position, Chance()) for tally in (self.chosen, self.other))
        return _Comparison(self.advice._replace(as_chosen=chosen.chance, otherwise=other.chance), chosen, other)


class _Work:
    """Each method is a generator that yields after every simulated fight."""

    def __init__(self, question: Question) -> None:
        self._question, self._dice = question, random.Random(question.seed)
        self._ends = time.monotonic() + question.seconds
        self.findings = Findings([Chance(is_certain=x.encounter.decided) for x in question.positions])

    def all_of_it(self) -> Iterator[None]:
        question, findings = self._question, self.findings
        tallies = list(map(_Tally, question.positions, findings.chances))
        yield from self._sample(tallies, self._after(0.4 if question.decisions else 0.7))
        # Noise alone makes some swings look large, so look again at more of them than are shown.
        until = self._after(0.25 if question.decisions else 1)
        for looks_left in (3, 2, 1):
            ends = {n for pair in findings.swings(TURNING_POINTS + looks_left) for n in pair}
            yield from self._sample([tallies[n] for n in ends], self._after(1 / looks_left, until))
        yield from self._compare_choices()

    def _after(self, share: float, until: float | None = None) -> float:
        """Returns the time at which this share of the remaining time will have passed."""
        now = time.monotonic()
        return now + share * ((until or self._ends) - now)

    def _roll(self) -> int:
        return int(self._dice.random() * 6) + 1

    def _sample(self, tallies: Sequence[_Tally], until: float) -> Iterator[None]:
        """Plays on from whichever position is least certain. Late positions go first, since they end soonest."""
        queue = sorted((-tally.chance.margin, -n) for n, tally in enumerate(tallies))
        while queue and -queue[0][0] > _PRECISE_ENOUGH and time.monotonic() < until:
            (encounter, waves), chance = tallies[-queue[0][1]]
            outcome = play_out(encounter, self._roll, self._dice.choice, waves=waves)
            chance.add(outcome.winner == self._question.side)
            self.findings.fights += 1
            heapq.heapreplace(queue, (-chance.margin, queue[0][1]))
            yield

    def _compare_choices(self) -> Iterator[None]:
        """Drops the less promising half of the alternatives again and again, then tests the rest with fresh dice.

        The first figures are not reported, since the best of many noisy figures is too high.
        """
        left = list(self._comparisons())
        if not left:
            return
        until = self._after(0.55)
        for rounds_left in range(max(1, math.ceil(math.log2(len(left) / MOST_ADVICE))), 0, -1):
            yield from self._sample(_tallies(left), self._after(1 / rounds_left, until))
            left.sort(key=lambda x: -x.advice.gain)
            if rounds_left > 1:
                del left[math.ceil(len(left) / 2) :]
        best: dict[int, _Comparison] = {}
        for each in left:
            best.setdefault(each.advice.decision, each)
        finalists = [each.afresh() for each in best.values()][:MOST_ADVICE]
        yield from self._sample(_tallies(finalists), self._ends)
        tested = [x.advice for x in finalists]
        self.findings.smallest_gain_seen = max(_LEAST_GAIN, *(x.margin for x in tested))
        self.findings.advice = sorted((x for x in tested if x.gain > max(x.margin, _LEAST_GAIN)), key=lambda x: x[0])

    def _comparisons(self) -> Iterator[_Comparison]:
        def tally(decision: Decision, action: Action | None) -> _Tally:
            after = after_choosing(decision.position.encounter, decision.fighter, action, self._roll)
            return _Tally(decision.position._replace(encounter=after), Chance())

        for n, decision in enumerate(self._question.decisions):
            (e, _), fighter, chosen = decision
            # An action can be refused here if it rested on something that the viewer may not know.
            with suppress(Refusal):
                as_chosen = tally(decision, chosen)
                for action in alternatives(e, e[fighter], chosen):
                    other = tally(decision, action)
                    yield _Comparison(Advice(n, action, as_chosen.chance, other.chance), as_chosen, other)


def _tallies(comparisons: Sequence[_Comparison]) -> list[_Tally]:
    """Returns each tally once. The comparisons of one decision share the tally of what was chosen."""
    return list({id(tally): tally for each in comparisons for tally in (each.chosen, each.other)}.values())
