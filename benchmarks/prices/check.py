"""Whether ordinary sheets of like price are a fair match, on sheets and dice that the fit did not see."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import mean, median

from benchmarks.prices.duels import PROCESSES, margin, ordinary, share_won
from rules import Sheet
from rules.points.prices import LIGHT_ARMOR, points

SEED = 2030
PAIRS, BASELINE_PAIRS, DUELS = 800, 200, 100
FAIR = 0.3, 0.7
TARGET, GOAL = 0.75, 0.8
"""For pairs within 10 points."""

Alike = Callable[[int, int], bool]
LIKE_PRICES: dict[str, Alike] = {
    "within 10 points": lambda one, other: abs(one - other) <= 10,
    "within 5%": lambda one, other: abs(one - other) <= 0.05 * min(one, other),
    "at any prices": lambda one, other: True,
}


def pair(alike: Alike, chance: Random) -> tuple[Sheet, Sheet]:
    while True:
        one, other = ordinary(chance), ordinary(chance)
        if alike(points(one), points(other)):
            return one, other


def heaviest_armor(sheets: tuple[Sheet, Sheet]) -> int:
    return max(sum(piece.cover * piece.absorption for piece in sheet.armor) for sheet in sheets)


def is_sharp(sheet: Sheet) -> bool:
    return sheet.weapons[0].sharpness == "sharp"


def line(label: str, fair: list[bool]) -> str:
    share = mean(fair) if fair else 0
    return f"  {label:28}{share:6.1%} ± {margin(share, len(fair) or 1):.0%} of {len(fair)} pairs"


def fair_share(label: str, count: int, chance: Random) -> tuple[float, str]:
    """The share of pairs that are fair, and a report of it by armor."""
    pairs = [pair(LIKE_PRICES[label], chance) for _ in range(count)]
    results = [(two, FAIR[0] <= share_won(*two, DUELS, chance) <= FAIR[1]) for two in pairs]
    light = [(two, fair) for two, fair in results if heaviest_armor(two) <= LIGHT_ARMOR]
    lines = (
        line(label, [fair for _, fair in results]),
        line("  with no armor", [fair for two, fair in results if not heaviest_armor(two)]),
        line("  with light armor at most", [fair for _, fair in light]),
        line("  the same, and both sharp", [fair for two, fair in light if all(map(is_sharp, two))]),
        line("  with heavier armor", [fair for two, fair in results if heaviest_armor(two) > LIGHT_ARMOR]),
    )
    return mean(fair for _, fair in results), "\n".join(lines)


def check() -> bool:
    chance = Random(SEED)
    prices = [points(ordinary(chance)) for _ in range(2000)]
    print(f"Ordinary sheets cost {min(prices)} to {max(prices)}, with a median of {median(prices):.0f}.")
    print(f"Pairs that win {FAIR[0]:.0%} to {FAIR[1]:.0%} of {DUELS} duels (target: {TARGET:.0%}, goal: {GOAL:.0%}):")
    counts, chances = (PAIRS, PAIRS, BASELINE_PAIRS), (chance, Random(SEED + 1), Random(SEED + 2))
    with ProcessPoolExecutor(PROCESSES) as pool:
        shares, reports = zip(*pool.map(fair_share, LIKE_PRICES, counts, chances), strict=True)
    print("\n".join(reports))
    return bool(shares[0] >= TARGET)
