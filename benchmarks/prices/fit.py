"""What each thing on a sheet is worth in a duel.

The model is that the log-odds of winning are the difference between two sums, as a price list needs. It is fitted first
to pairs drawn at random, and then again with pairs that the first fit finds close, since those are what a price is for.
"""

import math
from collections import defaultdict
from itertools import pairwise
from random import Random

from benchmarks.prices.duels import ordinary, share_won, unusual
from rules import Sheet
from rules.combat.wounds import armor_struck

SEED = 1
RANDOM_PAIRS, CLOSE_PAIRS, DUELS = 4000, 16000, 4
POINTS_FOR_COMBAT = 50
"""What +1 to both attack and defence costs, which sets the scale."""
HEALTHS = 2, 5, 8, 11, 14, 25
"""Health has one price a point between each of these and the next."""
ZEROS = "speed 1", "power  2, sharp", "way: melee"
"""The baselines: other speeds, weapons and ways of attacking are priced relative to these."""

Terms = dict[str, float]
Result = tuple[Terms, float]
"""How one sheet differs from another, and the part of their duels that it won."""


def terms(sheet: Sheet) -> Terms:
    """How much the sheet has of each thing."""
    weapon = sheet.main or sheet.unarmed.but(combat=sheet.grapple)
    way = "grappling" if sheet.main is None else f"gun of {weapon.shots}" if weapon.shots else weapon.kind
    found: Terms = {
        "attack, +1": weapon.combat,
        "defence, +1": sheet.parrying_weapon.combat,
        "agility, +1": sheet.agility,
        "reach, 1 m": sheet.longest_reach,
        "second weapon": sheet.second is not None,
        "speed 1/2" if sheet.slow > 1 else f"speed {sheet.speed}": 1,
        f"power {weapon.power:2}, {'sharp' if weapon.sharpness == 'sharp' else 'blunt'}": 1,
        "padded, not blunt": weapon.sharpness == "padded",
        f"way: {way}": 1,
    }
    for low, high in pairwise(HEALTHS):
        found[f"health, +1 from {low:2} to {high}"] = min(max(sheet.health, low), high) - low
    for die in range(1, 7):
        if piece := armor_struck(sheet, die):
            found[f"armor, 1 absorbed on a {die}"] = piece.absorption
    return {name: amount for name, amount in found.items() if name not in ZEROS}


def worth(found: Terms, weights: Terms) -> float:
    return sum(amount * weights.get(name, 0) for name, amount in found.items())


def result(one: Sheet, other: Sheet, chance: Random) -> Result:
    difference = defaultdict(float, terms(one))
    for name, amount in terms(other).items():
        difference[name] -= amount
    return {name: amount for name, amount in difference.items() if amount}, share_won(one, other, DUELS, chance)


def solve(rows: list[list[float]]) -> list[float]:
    """Solves a positive definite system, each row of which ends with its right-hand side."""
    for n in range(len(rows)):
        pivot = [x / rows[n][n] for x in rows[n]]
        rows = [[x - row[n] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[-1] for row in rows]


def regress(results: list[Result]) -> Terms:
    """Logistic regression by Newton's method, with a slight pull towards 0."""
    names = sorted({name for difference, _ in results for name in difference})
    place, weights, pull = {name: n for n, name in enumerate(names)}, dict.fromkeys(names, 0.0), 0.1
    for _ in range(8):
        rows = [[pull * (name == other) for other in names] + [-pull * weights[name]] for name in names]
        for difference, won in results:
            expected = 1 / (1 + math.exp(-worth(difference, weights)))
            for name, amount in difference.items():
                row = rows[place[name]]
                row[-1] += amount * (won - expected)
                for other, as_much in difference.items():
                    row[place[other]] += amount * as_much * expected * (1 - expected)
        weights = {name: weights[name] + step for name, step in zip(names, solve(rows), strict=True)}
    return weights


def fit() -> bool:
    chance = Random(SEED)

    def draw(pairs: int) -> list[Sheet]:
        return [(unusual if chance.random() < 0.3 else ordinary)(chance) for _ in range(2 * pairs)]

    def play(sheets: list[Sheet]) -> list[Result]:
        return [result(one, other, chance) for one, other in zip(sheets[::2], sheets[1::2], strict=True)]

    results = play(draw(RANDOM_PAIRS))
    rough = regress(results)
    results += play(sorted(draw(CLOSE_PAIRS), key=lambda sheet: worth(terms(sheet), rough) + chance.gauss(0, 0.5)))
    weights = regress(results)
    scale = POINTS_FOR_COMBAT / (weights["attack, +1"] + weights["defence, +1"])
    print(f"Fitted to {len(results) * DUELS:,} duels, with +1 combat at {POINTS_FOR_COMBAT} points (log-odds, points):")
    for name, weight in weights.items():
        print(f"  {name:28}{weight:6.2f}{weight * scale:7.1f}")
    print(f"A lead of {scale * math.log(7 / 3):.0f} points wins 70% of duels.")
    return True
