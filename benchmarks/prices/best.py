"""Looks for the build within a new character's points that does best against the ready-made heroes.

Each style is searched once for each level of autoplay, starting from the strongest build known, in `strongest.json`.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.prices.builds import EMPTY, STYLES, Build, any_build, described, sheet_of, shortened, varied, within
from benchmarks.prices.duels import PROCESSES, margin, share_won
from bot.files import ready_sheets
from rules.points.budgets import NEW_CHARACTER
from rules.points.prices import points
from rules.policy import Level

SEED = 3
TARGET = 0.7
LEVELS: tuple[Level, ...] = ("hard", "easy")
HEROES = [hero.sheet for hero in ready_sheets.HEROES.values()]
STRONGEST: dict[Level, dict[str, Build]] = json.loads(Path(__file__).with_name("strongest.json").read_text("utf-8"))
NEAR, ANYWHERE = 40, 8
"""How many challengers in a generation are changes to the best build so far, and how many are drawn at random."""
HEATS = (2, 12), (6, 3)
"""The duels that each challenger fights against each hero, and how many challengers then go on."""
DECIDING_DUELS, STYLE_DUELS, FINAL_DUELS = 20, 50, 400
FINALISTS = 2


def against_heroes(build: Build, duels: int, level: Level, chance: Random) -> list[float]:
    sheet = sheet_of(build)
    return [share_won(sheet, hero, duels, chance, (1, 2) if level == "hard" else ()) for hero in HEROES]


def search(style: str, level: Level, generations: int) -> tuple[float, Build]:
    """Returns the best build found, after the share that it wins of new duels."""
    chance = Random(f"{SEED} {style} {level}")

    def ranked(builds: list[Build], duels: int) -> list[Build]:
        distinct = {sheet_of(build): build for build in builds}.values()
        return sorted(distinct, key=lambda build: -mean(against_heroes(build, duels, level, chance)))

    def affordable(builds: list[Build]) -> list[Build]:
        return [found for build in builds if (found := within(NEW_CHARACTER, build, style, points, chance))]

    leader = EMPTY | STRONGEST[level][style]
    for _ in range(generations):
        near = [varied(leader, chance) for _ in range(NEAR)]
        challengers = affordable(near + [any_build(chance) for _ in range(ANYWHERE)])
        for duels, going_on in HEATS:
            challengers = ranked(challengers, duels)[:going_on]
        leader = ranked(affordable([leader]) + challengers, DECIDING_DUELS)[0]
    return mean(against_heroes(leader, STYLE_DUELS, level, chance)), leader


def final(build: Build, level: Level) -> list[float]:
    return against_heroes(build, FINAL_DUELS, level, Random(f"{SEED} {described(build)} {level}"))


def best(generations: int = 1) -> bool:
    most = 0.0
    with ProcessPoolExecutor(PROCESSES) as pool:
        for level in LEVELS:
            print(f"Both on {level}. The best of each style, and its share of {STYLE_DUELS * len(HEROES)} duels:")
            found = list(pool.map(partial(search, level=level, generations=generations), STYLES))
            for style, (share, build) in zip(STYLES, found, strict=True):
                print(f"  {style:20}{share:4.0%}  {described(build)}", flush=True)
            distinct = {sheet_of(build): build for _, build in sorted(found, key=lambda pair: -pair[0])}
            finalists, duels = list(distinct.values())[:FINALISTS], FINAL_DUELS * len(HEROES)
            print(f"The best {FINALISTS}, in {duels:,} new duels (target: at most {TARGET:.0%}):")
            for build, won in zip(finalists, pool.map(partial(final, level=level), finalists), strict=True):
                print(f"  {mean(won):.1%} ± {margin(mean(won), duels):.1%}  {described(build)}")
                print("    " + ", ".join(f"{x.name} {share:.0%}" for x, share in zip(HEROES, won, strict=True)))
                print(f"    {json.dumps(shortened(build))}", flush=True)
                most = max(most, mean(won))
    return most <= TARGET
