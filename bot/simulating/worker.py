"""Playing a simulation, which is what its worker does."""

import random
import time
from collections.abc import Generator
from typing import NamedTuple

from bot.simulating.totals import Totals
from rules import Encounter
from rules.policy.simulation import Wave, play_out

_REPORT_EVERY = 0.25
_TIME_FOR_THE_REST = 3
"""Good play is slower, so each later way of playing gets this many times the first's share of the time."""


class Simulation(NamedTuple):
    """An encounter to play so many times in each way, for at most so many seconds in all."""

    encounter: Encounter
    fights: int
    seconds: float
    seed: int | None = None
    ways: tuple[frozenset[int], ...] = (frozenset(),)
    """For each way of playing it, the fighters that play well."""
    waves: tuple[Wave, ...] = ()


def play(simulation: Simulation) -> Generator[list[Totals], None, None]:
    """Plays the fights, and yields the totals of each way so far a few times a second and at the end."""
    chance, totals = random.Random(simulation.seed), [Totals() for _ in simulation.ways]
    spent = dict.fromkeys(range(len(totals)), 0.0)
    began = reported = time.monotonic()

    def roll() -> int:
        return int(chance.random() * 6) + 1

    while spent and (now := time.monotonic()) < began + simulation.seconds:
        way = min(spent, key=spent.__getitem__)
        # One fight of a way that has not been tried may take all the time that is left.
        if now > reported + _REPORT_EVERY or not totals[way].fights:
            reported = now
            yield totals
        totals[way].add(play_out(simulation.encounter, roll, chance.choice, simulation.ways[way], simulation.waves))
        spent[way] += (time.monotonic() - now) / (_TIME_FOR_THE_REST if way else 1)
        if totals[way].fights >= simulation.fights:
            del spent[way]
    yield totals
