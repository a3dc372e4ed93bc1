"""The simulator's speed, and whether any ready-made hero is useless or unbeatable.

python -m benchmarks.heroes
"""

import sys
import time
from itertools import combinations
from statistics import mean

from bot.files import ready_sheets
from bot.simulating.line_up import line_up
from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation, play

DUELS = 300
WORTH_PLAYING = 0.25, 0.75
EXCHANGES_A_SECOND = 5000


def fight(*sides: str, fights: int = DUELS) -> Totals:
    *_, (totals,) = play(Simulation(line_up(list(sides), [], None), fights, 60, seed=1))
    return totals


def main() -> int:
    shares: dict[str, list[float]] = {hero: [] for hero in ready_sheets.HEROES}
    for pair in combinations(ready_sheets.HEROES, 2):
        totals = fight(*pair)
        for number, hero in enumerate(pair, 1):
            shares[hero].append(totals.wins[f"Side {number}"] / totals.fights)
    print(f"Duels won against each other hero, {DUELS} a pair (mean, worst, best), and against two bandits:")
    for hero, won in shares.items():
        bandits = fight(hero, "Bandit*2").wins["Side 1"] / DUELS
        print(f"  {hero:14}{mean(won):5.0%}{min(won):5.0%}{max(won):5.0%}{bandits:7.0%}")
    began = time.process_time()
    totals = fight("Quickblade, Ironclad, Duelist, Pikeman", "Bandit*4, Wolf*3", fights=1000)
    speed = totals.exchanges / (time.process_time() - began)
    print(f"4 against 7: {speed:,.0f} exchanges a CPU-second (target: {EXCHANGES_A_SECOND:,})")
    fair = all(WORTH_PLAYING[0] <= mean(won) <= WORTH_PLAYING[1] for won in shares.values())
    return 0 if fair and speed >= EXCHANGES_A_SECOND else 1


if __name__ == "__main__":
    sys.exit(main())
