"""The simulations behind a review, which run in a worker process. Everyone plays on at `easy`, which is fastest."""

import heapq
import math
import random
import time
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from bot.simulating import smoothing
from bot.simulating.totals import Chance
from rules import Action, Encounter, Refusal
from rules.model.dice import Roll
from rules.policy.alternatives import after_choosing, alternatives
from rules.policy.simulation import Wave, play_out

TURNING_POINTS = MOST_ADVICE = 3
_PRECISE_ENOUGH = 0.04
_FEWEST_FIGHTS = 4
"""A position with fewer simulated fights than this is left out."""
_LEAST_SWING, _LEAST_GAIN = 0.03, 0.05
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

    def after(self, action: Action | None, roll: Roll) -> Position:
        """Returns the position if the fighter takes this action."""
        return self.position._replace(encounter=after_choosing(self.position.encounter, self.fighter, action, roll))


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
    smallest_gain_seen: float | None = 1
    """How much better a choice had to be to stand out. None if there was nothing worth comparing."""
    fights: int = 0

    @property
    def known(self) -> list[int]:
        """The numbers of the positions that there was time for."""
        return [n for n, x in enumerate(self.chances) if x.fights >= (1 if x.is_certain else _FEWEST_FIGHTS)]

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
            yield work.so_far()
    yield work.so_far()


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
    """The work on one question. Its generators yield after every simulated fight."""

    def __init__(self, question: Question) -> None:
        self._question, self._dice = question, random.Random(question.seed)
        self._ends = time.monotonic() + question.seconds
        self._tallies = [_Tally(x, Chance(is_certain=x.encounter.decided)) for x in question.positions]
        self._drift = smoothing.drifts([x.encounter for x in question.positions])
        self._findings = Findings([])

    def so_far(self) -> Findings:
        self._findings.chances = smoothing.smoothed([x.chance for x in self._tallies], self._drift)
        return self._findings

    def all_of_it(self) -> Iterator[None]:
        yield from self._sample(self._tallies, self._after(0.35))
        comparisons = list(self._comparisons())
        if not comparisons:
            self._findings.smallest_gain_seen = None
            yield from self._sample(self._tallies, self._after(0.65))
        # Noise alone makes some swings look large, so look again at more of them than are shown.
        ends = sorted({n for pair in self.so_far().swings(TURNING_POINTS + 2) for n in pair})
        yield from self._sample([self._tallies[n] for n in ends], self._after(0.2 if comparisons else 1))
        if comparisons:
            yield from self._compare(comparisons)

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
            self._findings.fights += 1
            heapq.heapreplace(queue, (-chance.margin, queue[0][1]))
            yield

    def _compare(self, left: list[_Comparison]) -> Iterator[None]:
        """Drops the less promising half of the alternatives again and again, then tests the rest with fresh dice.

        The first figures are not reported, since the best of many noisy figures is too high.
        """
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
        yield from self._sample(_tallies(finalists), self._after(0.35))
        finalists = [x for x in finalists if x.advice.gain > _LEAST_GAIN] or finalists
        yield from self._sample(_tallies(finalists), self._ends)
        tested = [x.advice for x in finalists]
        self._findings.smallest_gain_seen = max(_LEAST_GAIN, *(x.margin for x in tested))
        self._findings.advice = [x for x in tested if x.gain > max(x.margin, _LEAST_GAIN)]

    def _comparisons(self) -> Iterator[_Comparison]:
        """Yields each alternative to each choice, but for those made when the side was all but sure to win anyway."""
        rolled = [x.encounter.exchanges for x in self._question.positions]
        shares = [chance.share for chance in self.so_far().chances]
        for n, decision in enumerate(self._question.decisions):
            (e, _), fighter, chosen = decision
            now = e.exchanges - bool(e.exchange)
            if min(shares[max(0, bisect_left(rolled, now) - 1) : bisect_right(rolled, now) + 1]) > 1 - _LEAST_GAIN:
                continue
            # An action can be refused here if it rested on something that the viewer may not know.
            with suppress(Refusal):
                as_chosen = _Tally(decision.after(chosen, self._roll), Chance())
                for action in alternatives(e, e[fighter], chosen):
                    other = _Tally(decision.after(action, self._roll), Chance())
                    yield _Comparison(Advice(n, action, as_chosen.chance, other.chance), as_chosen, other)


def _tallies(comparisons: Sequence[_Comparison]) -> list[_Tally]:
    """Returns each tally once. The comparisons of one decision share the tally of what was chosen."""
    return list({id(tally): tally for each in comparisons for tally in (each.chosen, each.other)}.values())
