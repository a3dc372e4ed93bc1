"""The worker: reads one pickled simulation, and writes the totals so far, pickled, a few times a second."""

import pickle
import random
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from bot.simulating.totals import Totals
from rules import Encounter
from rules.simulation import play_out

HEADER = 4
_REPORT_EVERY = 0.25


class Simulation(NamedTuple):
    """An encounter to play so many times, for at most so many seconds."""

    encounter: Encounter
    fights: int
    seconds: float
    seed: int | None = None


def play(simulation: Simulation) -> Iterator[Totals]:
    """Plays the fights, and yields the totals so far a few times a second and at the end."""
    chance, totals = random.Random(simulation.seed), Totals()
    began = reported = time.monotonic()

    def roll() -> int:
        return int(chance.random() * 6) + 1

    while totals.fights < simulation.fights and (now := time.monotonic()) < began + simulation.seconds:
        if now > reported + _REPORT_EVERY:
            reported = now
            yield totals
        totals.add(play_out(simulation.encounter, roll, chance.choice))
    yield totals


def main() -> None:
    """Runs the simulation that comes on standard input."""
    for totals in play(pickle.load(sys.stdin.buffer)):
        report = pickle.dumps(totals)
        sys.stdout.buffer.write(len(report).to_bytes(HEADER) + report)
        sys.stdout.buffer.flush()
