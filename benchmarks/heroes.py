"""Whether the ready-made heroes are a fair match for each other, and the simulator's speed.

python -m benchmarks.heroes
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import permutations
from statistics import mean

from benchmarks.prices.duels import PROCESSES, margin
from bot import content
from bot.files import ready_sheets
from bot.simulating.line_up import hard_fighters, line_up
from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation, play
from rules.points.budgets import NEW_CHARACTER
from rules.points.prices import points
from rules.policy import Level

SEED = 2
DUELS = 25
"""For each pair of heroes, in each setting, from each of the two starting places."""
BANDIT_FIGHTS = 300
FAIR = 0.4, 0.6
EXCHANGES_A_SECOND = 5000
SETTINGS = None, *content.ARENAS
PAIRS = list(permutations(ready_sheets.HEROES, 2))


def fight(sides: list[str], fights: int, arena: str | None = None, level: Level = "easy", seed: int = SEED) -> Totals:
    encounter = line_up(sides, [], arena)
    *_, (totals,) = play(Simulation(encounter, fights, 600, seed, (hard_fighters(encounter, level),)))
    return totals


def shares(arena: str | None, level: Level) -> dict[str, float]:
    """The share of its duels with the others that each hero wins. A draw is half a win."""
    won: dict[str, list[float]] = {hero: [] for hero in ready_sheets.HEROES}
    for number, (one, other) in enumerate(PAIRS):
        seed = (SEED * len(SETTINGS) + SETTINGS.index(arena)) * len(PAIRS) + number
        totals = fight([one, other], DUELS, arena, level, seed)
        lead = (totals.wins["Side 1"] - totals.wins["Side 2"]) / totals.fights
        won[one].append((1 + lead) / 2)
        won[other].append((1 - lead) / 2)
    return {hero: mean(each) for hero, each in won.items()}


def main() -> int:
    with ProcessPoolExecutor(PROCESSES) as pool:
        hard = list(pool.map(shares, SETTINGS, ["hard"] * len(SETTINGS)))
    easy, duels = shares(None, "easy"), 2 * DUELS * (len(ready_sheets.HEROES) - 1) * len(SETTINGS)
    print(f"Duels won against the other heroes on hard (target: {FAIR[0]:.0%} to {FAIR[1]:.0%} in all settings).")
    print(f"Each hero fights {duels:,}, for a margin of {margin(0.5, duels):.1%}. The last two are easy with no map.")
    columns = "points", "all", *(arena or "no map" for arena in SETTINGS), "easy", "2 bandits"
    print(" " * 14 + "".join(f"{column:>10}" for column in columns))
    fair = True
    for name, hero in ready_sheets.HEROES.items():
        won, price = [setting[name] for setting in hard], points(hero.sheet)
        bandits = fight([name, "Bandit*2"], BANDIT_FIGHTS).wins["Side 1"] / BANDIT_FIGHTS
        print(f"{name:14}{price:10}{mean(won):10.1%}" + "".join(f"{x:10.0%}" for x in (*won, easy[name], bandits)))
        fair &= price <= NEW_CHARACTER and FAIR[0] <= mean(won) <= FAIR[1]
    began = time.process_time()
    totals = fight(["Quickblade, Ironclad, Duelist, Pikeman", "Bandit*4, Wolf*3"], 1000)
    speed = totals.exchanges / (time.process_time() - began)
    print(f"4 against 7: {speed:,.0f} exchanges a CPU-second (target: {EXCHANGES_A_SECOND:,})")
    return 0 if fair and speed >= EXCHANGES_A_SECOND else 1


if __name__ == "__main__":
    sys.exit(main())
