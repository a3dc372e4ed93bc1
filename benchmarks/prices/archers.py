"""The best archer within a new character's points, on maps too, where a bow can shoot and back away."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from random import Random
from statistics import mean

from benchmarks.prices.best import HEROES, TARGET
from benchmarks.prices.duels import PROCESSES, margin
from bot import content
from rules import Encounter, Sheet, Weapon, apply
from rules.commands import Join, SetMap
from rules.points.budgets import NEW_CHARACTER
from rules.points.prices import points
from rules.policy.simulation import play_out

GRIDS = None, *content.ARENAS.values()
DUELS_A_PASS = 2 * len(GRIDS) * len(HEROES)
FINALISTS, FINAL_PASSES = 4, 8


def candidates() -> list[Sheet]:
    """For each health, speed, stride and combat, the strongest bow that the points allow."""
    found = []
    for health, speed, stride, combat in product((5, 6, 8), (2, 3, 4), (2, 4), (3, 4, 5)):
        bows = (Weapon("Bow", combat, power, "bow", range=100, hands=2) for power in range(3, 14))
        sheets = (Sheet("Build", health, speed, 1, 2, combat, 5, stride, weapons=(bow,)) for bow in bows)
        found += [sheet for sheet in sheets if points(sheet) <= NEW_CHARACTER][-1:]
    return found


def share_won(sheet: Sheet, passes: int) -> float:
    """Against each hero on `hard`, in each setting, from both starting places. A draw is half a win."""
    chance, won = Random(f"{sheet} {passes}"), []
    for hero, grid, goes_first in product(HEROES, GRIDS, (True, False)):
        e = Encounter()
        for join in [Join(1, sheet, "build", "A"), Join(2, hero, "hero", "B")][:: 1 if goes_first else -1]:
            e, _ = apply(e, join, int)
        e = apply(e, SetMap(grid), int)[0] if grid else e
        winners = (play_out(e, lambda: chance.randint(1, 6), chance.choice, (1, 2)).winner for _ in range(passes))
        won += [0.5 if winner is None else winner == "build" for winner in winners]
    return mean(won)


def archers() -> bool:
    with ProcessPoolExecutor(PROCESSES) as pool:
        sheets = candidates()
        first = dict(zip(sheets, pool.map(partial(share_won, passes=1), sheets), strict=True))
        finalists = sorted(sheets, key=lambda sheet: -first[sheet])[:FINALISTS]
        shares = list(pool.map(partial(share_won, passes=FINAL_PASSES), finalists))
    duels = FINAL_PASSES * DUELS_A_PASS
    print(f"The best {FINALISTS} of {len(sheets)} archers, in {duels:,} new duels (target: at most {TARGET:.0%}):")
    for x, share in zip(finalists, shares, strict=True):
        bow = f"combat {x.weapons[0].combat}, power {x.weapons[0].power}"
        print(
            f"  {share:.1%} ± {margin(share, duels):.1%}  health {x.health}, speed {x.speed}, stride {x.stride}, {bow}"
        )
    return max(shares) <= TARGET
