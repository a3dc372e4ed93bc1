"""Looks for the build within a new character's points that does best against the ready-made heroes."""

from collections.abc import Container
from random import Random
from statistics import mean

from benchmarks.prices.duels import share_won
from bot.files import ready_sheets
from rules import Armor, Sheet, Weapon
from rules.model.abilities import Sharpness
from rules.model.sheet import Kind
from rules.points.prices import points

SEED = 3
BUDGET = 300
WAYS = "melee", "two weapons", "grappling", "bow", "gun"
GENERATIONS, CHILDREN, PARENTS = 8, 20, 4
FINAL_DUELS = 200
HEROES = [hero.sheet for hero in ready_sheets.HEROES.values()]
EDGES: tuple[Sharpness, ...] = ("blunt", "sharp")
KINDS: dict[str, Kind] = {"bow": "bow", "gun": "gun"}
CHOICES = {
    "speed": (1, 6),
    "combat": (3, 10),
    "power": (2, 16),
    "sharp": (0, 1),
    "half metres": (2, 7),
    "shots": (1, 6),
    "agility": (0, 7),
    "cover": (1, 6),
    "absorption": (0, 5),
}
"""What the search may vary, from least to most. The points that are left go on health."""

Build = dict[str, int]


def sheet_of(way: str, build: Build) -> Sheet | None:
    """None if no points are left for health. Everything on the sheet is of use in a duel, except a stride of 2."""
    kind, grapples = KINDS.get(way, "melee"), way == "grappling"
    main = Weapon("Main", build["combat"], build["power"], kind, EDGES[build["sharp"]], build["half metres"] / 2)
    if kind != "melee":
        main = main.but(reach=1, range=30, shots=build["shots"] if kind == "gun" else 0)
    weapons = (main, main.but(name="Second", slot="second")) if way == "two weapons" else (main,)

    def with_health(health: int) -> Sheet:
        return Sheet(
            way,
            health,
            build["speed"],
            power=build["power"] if grapples else 0,
            agility=build["agility"],
            grappling=build["combat"] if grapples else None,
            weapons=() if grapples else weapons,
            armor=(Armor("Armor", build["cover"], build["absorption"]),) if build["absorption"] else (),
        )

    health = 0
    while points(with_health(health + 1)) <= BUDGET:
        health += 1
    return with_health(health) if health else None


def against_heroes(sheet: Sheet, duels: int, chance: Random, hard_ones: Container[int] = ()) -> list[float]:
    return [share_won(sheet, hero, duels, chance, hard_ones) for hero in HEROES]


def varied(way: str, parents: list[Build], chance: Random) -> tuple[Sheet, Build]:
    """An affordable build near one of the parents, or anywhere if there are none."""
    while True:
        if parents:
            build = dict(chance.choice(parents))
            for name in chance.sample(list(CHOICES), 3):
                low, high = CHOICES[name]
                build[name] = min(max(build[name] + chance.choice((-2, -1, -1, 1, 1, 2)), low), high)
        else:
            build = {name: chance.randint(*bounds) for name, bounds in CHOICES.items()}
        if sheet := sheet_of(way, build):
            return sheet, build


def evolve(way: str, chance: Random) -> Sheet:
    """Parents are tried again in each generation, so a lucky score does not last."""
    scores: dict[Sheet, list[float]] = {}
    kept: dict[Sheet, Build] = {}
    for _ in range(GENERATIONS):
        tried = kept | dict(varied(way, list(kept.values()), chance) for _ in range(CHILDREN * (1 if kept else 3)))
        for sheet in tried:
            scores.setdefault(sheet, []).extend(against_heroes(sheet, 6, chance))
        kept = {sheet: tried[sheet] for sheet in sorted(tried, key=lambda sheet: -mean(scores[sheet]))[:PARENTS]}
    return max(kept, key=lambda sheet: mean(against_heroes(sheet, 30, chance)))


def described(sheet: Sheet) -> str:
    parts = [f"health {sheet.health}, speed {sheet.speed}, agility {sheet.agility}"]
    if weapon := sheet.main:
        extra = {"melee": f"reach {weapon.reach:g}", "gun": f"{weapon.shots} shots"}.get(weapon.kind, "a bow")
        parts.append(f"combat {weapon.combat}, power {weapon.power}, {weapon.sharpness}, {extra}")
    else:
        parts.append(f"grappling {sheet.grapple}, power {sheet.power}")
    return "; ".join(parts + [f"cover {piece.cover}, absorption {piece.absorption}" for piece in sheet.armor])


def best() -> bool:
    chance = Random(SEED)
    print("The heroes cost: " + ", ".join(f"{hero.name} {points(hero)}" for hero in HEROES))
    print(f"The best builds found within {BUDGET}, and the duels that they win against each hero (mean, worst, best):")
    for way in WAYS:
        sheet = evolve(way, chance)
        print(f"{way}, {points(sheet)} points: {described(sheet)}")
        for level, duels, hard_ones in (("easy", FINAL_DUELS, ()), ("hard", FINAL_DUELS // 5, (1, 2))):
            won = against_heroes(sheet, duels, chance, hard_ones)
            figures = (
                f"{mean(won):4.0%}{min(won):5.0%}{max(won):5.0%}, worst against {HEROES[won.index(min(won))].name}"
            )
            print(f"  both {level}, {duels:3} duels each: {figures}", flush=True)
    return True
