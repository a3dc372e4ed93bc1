"""The part of a simulation that runs in the worker process."""

import random
import time
from collections.abc import Generator
from typing import NamedTuple

from bot.simulating.totals import Totals
from rules import Encounter
from rules.policy.simulation import Wave, play_out

_REPORT_EVERY = 0.25
_HARD_TIME_FACTOR = 3
"""`hard` autoplay is slower, so each variant after the first gets this many times as much running time."""


class Simulation(NamedTuple):
    """A request to play an encounter `fights` times for each variant in `ways`, within `seconds` in total."""

    encounter: Encounter
    fights: int
    seconds: float
    seed: int | None = None
    ways: tuple[frozenset[int], ...] = (frozenset(),)
    """The variants to compare. Each has the ids of the fighters on `hard` autoplay; the rest play at `easy`."""
    waves: tuple[Wave, ...] = ()


def play(simulation: Simulation) -> Generator[list[Totals], None, None]:
    """Plays the fights, yielding each variant's running totals a few times a second and at the end."""
    rng, totals = random.Random(simulation.seed), [Totals() for _ in simulation.ways]
    spent = dict.fromkeys(range(len(totals)), 0.0)
    began = reported = time.monotonic()

    def roll() -> int:
        return int(rng.random() * 6) + 1

    while spent and (now := time.monotonic()) < began + simulation.seconds:
        way = min(spent, key=spent.__getitem__)
        # Report before a variant's first fight, which might use up all the remaining time.
        if now > reported + _REPORT_EVERY or not totals[way].fights:
            reported = now
            yield totals
        totals[way].add(play_out(simulation.encounter, roll, rng.choice, simulation.ways[way], simulation.waves))
        spent[way] += (time.monotonic() - now) / (_HARD_TIME_FACTOR if way else 1)
        if totals[way].fights >= simulation.fights:
            del spent[way]
    yield totals
