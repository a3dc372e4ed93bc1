"""The builds that the search for the best one may try: each is a dictionary of numbers, which makes a sheet."""

from collections.abc import Callable
from random import Random
from typing import get_args

from rules import Armor, Manoeuvre, Sheet, Weapon
from rules.model.abilities import PaidCost, Sharpness
from rules.model.sheet import Kind, Slot

Build = dict[str, int]

KINDS: tuple[Kind, ...] = get_args(Kind)
EDGES: tuple[Sharpness, ...] = get_args(Sharpness)
COSTS: tuple[PaidCost, ...] = get_args(PaidCost)
SLOTS: dict[str, Slot] = {"main": "main", "second": "second", "spare": "stowed"}
_WEAPON = {
    "kind": (0, 3),
    "combat": (0, 10),
    "power": (0, 20),
    "edge": (0, 2),
    "half metres": (2, 10),
    "natural": (0, 1),
    "shots": (1, 8),
}
_EFFECT = {"cost": (0, 2), "uses": (0, 4), "rounds": (0, 3), "attack": (0, 6), "defence": (0, 6)}
PARTS: dict[str, dict[str, tuple[int, int]]] = {
    "body": {
        "health": (1, 40),
        "speed": (0, 7),
        "power": (0, 20),
        "agility": (0, 9),
        "grappling": (0, 10),
    },
    **dict.fromkeys(SLOTS, _WEAPON),
    "armor": {"cover": (1, 6), "absorption": (1, 8)},
    "more armor": {"cover": (1, 5), "absorption": (1, 3)},
    "trick": _EFFECT
    | {"combat": (0, 12), "power": (0, 16), "edge": (0, 2), "knock down": (0, 1), "damage": (0, 8), "stun": (0, 8)},
    "boost": _EFFECT | {"heal": (0, 6)},
}
"""What may vary, from least to most. A trick is an attacking manoeuvre, and a boost a helping one. Speed 0 is 1/2."""
EMPTY: Build = dict.fromkeys(PARTS, 0) | {f"{part} {name}": 0 for part in PARTS for name in PARTS[part]}
_CHOSEN = ("kind", "edge", "natural", "cost", "uses", "rounds", "knock down")
"""Numbers that stand for a choice, so that a higher one is no better."""
_OFTEN_NONE = ("attack", "defence", "damage", "stun", "heal", "kind", "edge", "natural", "knock down")

STYLES: dict[str, Build] = {
    "one weapon": {"main": 1, "main kind": 0, "second": 0},
    "two weapons": {"main": 1, "main kind": 0, "second": 1, "second kind": 0},
    "natural weapon": {"main": 1, "main natural": 1},
    "grappler": {"main": 0, "second": 0, "spare": 0, "trick": 0},
    "armed grappler": {"main": 1, "body grappling": 5, "body power": 5},
    "bow": {"main": 1, "main kind": 2},
    "gun": {"main": 1, "main kind": 3},
    "gun and blade": {"main": 1, "main kind": 0, "second": 1, "second kind": 3},
    "thrown weapon": {"main": 1, "main kind": 1},
    "armor": {"armor": 1, "armor absorption": 3},
    "attacking manoeuvre": {"trick": 1},
    "helping manoeuvre": {"boost": 1},
}
"""What each style holds fixed. A part's own name is 1 if the build has that part, and 0 if not."""


def sheet_of(build: Build) -> Sheet:
    """Everything on the sheet is of use in a duel with no map, except a stride of 1."""

    def weapon(part: str) -> Weapon:
        kind = KINDS[build[f"{part} kind"]]
        return Weapon(
            part.title(),
            build[f"{part} combat"],
            build[f"{part} power"],
            kind,
            EDGES[build[f"{part} edge"]],
            reach=build[f"{part} half metres"] / 2 if kind == "melee" else 1,
            range=0 if kind == "melee" else 20,
            hands=1 - build[f"{part} natural"],
            shots=build[f"{part} shots"] if kind == "gun" else 0,
            slot=SLOTS[part],
        )

    def manoeuvre(part: str, sign: int) -> Manoeuvre:
        def of(name: str) -> int:
            return build.get(f"{part} {name}", 0)

        return Manoeuvre(
            part.title(),
            of("combat"),
            of("power"),
            COSTS[of("cost")],
            EDGES[of("edge")],
            uses=of("uses"),
            knock_down=bool(of("knock down")),
            attack=sign * of("attack"),
            defence=sign * of("defence"),
            damage=of("damage"),
            stun=of("stun"),
            heal=of("heal"),
            rounds=of("rounds"),
        )

    return Sheet(
        "Build",
        build["body health"],
        speed=max(1, build["body speed"]),
        slow=1 if build["body speed"] else 2,
        power=build["body power"],
        agility=build["body agility"],
        grappling=build["body grappling"],
        stride=1,
        weapons=tuple(weapon(part) for part in SLOTS if build[part]),
        armor=tuple(
            Armor(x.title(), build[f"{x} cover"], build[f"{x} absorption"]) for x in ("armor", "more armor") if build[x]
        ),
        manoeuvres=tuple(manoeuvre(part, sign) for part, sign in (("trick", -1), ("boost", 1)) if build[part]),
    )


def _drawn(part: str, chance: Random) -> Build:
    """Random numbers for one part, mostly in the lower half of their ranges."""

    def number(name: str, low: int, high: int) -> int:
        if name in _OFTEN_NONE and chance.random() < 0.6:
            return low
        return chance.randint(low, high) if name in _CHOSEN else int(chance.triangular(low, high + 1, high / 3))

    return {f"{part} {name}": number(name, *bounds) for name, bounds in PARTS[part].items()}


def any_build(chance: Random) -> Build:
    build = {part: int(part == "body" or chance.random() < 0.25) for part in PARTS}
    return build | {name: n for part in PARTS for name, n in _drawn(part, chance).items()}


def _numbers(build: Build) -> list[tuple[str, str]]:
    return [(part, name) for part in PARTS if build[part] for name in PARTS[part]]


def _stepped(build: Build, part: str, name: str, by: int) -> Build:
    low, high = PARTS[part][name]
    return build | {f"{part} {name}": min(max(build[f"{part} {name}"] + by, low), high)}


def varied(build: Build, chance: Random) -> Build:
    """The build with one to three changes: to a number, to whether it has a part, or to the slots of its weapons."""
    for _ in range(chance.randint(1, 3)):
        roll = chance.random()
        if roll < 0.15:
            part = chance.choice(list(PARTS)[1:])
            build = build | _drawn(part, chance) | {part: 1 - build[part]}
        elif roll < 0.2:
            build = build | {f"second {name}": build[f"main {name}"] for name in _WEAPON} | {"second": 1}
            build |= chance.choice(({}, {"main combat": 0, "main power": 0}))
        else:
            part, name = chance.choice(_numbers(build))
            by = chance.choice((-3, -2, -1, -1, -1, 1, 1, 1, 2, 3))
            build = _stepped(build, part, name, by)
            if name == "combat" and chance.random() < 0.5:
                # Only the best combat is paid for, so these are often worth changing together.
                build = _stepped(_stepped(build, "body", "agility", by), "body", "grappling", by)
                for other in SLOTS.keys() - {part}:
                    build = _stepped(build, other, "combat", by)
    return build


def within(budget: int, build: Build, style: str, price: Callable[[Sheet], int], chance: Random) -> Build | None:
    """Lowers random numbers until the build is affordable, and then raises some to spend the rest. None if it fails."""
    fixed = STYLES[style]
    for part in PARTS:
        # A stored build has 0 for the numbers of the parts that it lacks.
        build = build | {f"{part} {name}": max(build[f"{part} {name}"], low) for name, (low, _) in PARTS[part].items()}
    build = build | fixed
    free = [(part, name) for part, name in _numbers(build) if name not in _CHOSEN and f"{part} {name}" not in fixed]
    cost = price(sheet_of(build))
    for _ in range(150):
        if cost <= budget:
            break
        lower = _stepped(build, *chance.choice(free), -1)
        if lower != build and ((less := price(sheet_of(lower))) < cost or cost > budget + 40):
            build, cost = lower, less
    if cost > budget:
        return None
    for part, name in chance.sample(free, min(len(free), 8)):
        while (higher := _stepped(build, part, name, 1)) != build and price(sheet_of(higher)) <= budget:
            build = higher
    return build


def described(build: Build) -> str:
    """The build's numbers in one line, leaving out those that are 0."""
    sheet = sheet_of(build)

    def listed(thing: object, *fields: str) -> str:
        return " ".join(f"{field} {value}" for field in fields if (value := getattr(thing, field)))

    parts = [listed(sheet, "health", "speed", "power", "agility", "grappling") + " (slow)" * (sheet.slow > 1)]
    for x in sheet.weapons:
        numbers = listed(x, "combat", "power", "reach" if x.kind == "melee" else "shots")
        parts.append(f"{x.slot}: {'natural ' * x.natural}{x.sharpness} {x.kind} {numbers}".strip())
    parts += [listed(x, "cover", "absorption") for x in sheet.armor]
    terms = "combat", "power", "uses", "knock_down", "attack", "defence", "damage", "stun", "heal", "rounds"
    parts += [f"{x.cost} manoeuvre: {x.sharpness} {listed(x, *terms)}" for x in sheet.manoeuvres]
    return "; ".join(parts)


def shortened(build: Build) -> Build:
    """The build as `strongest.json` has it: without the parts that it lacks, or any 0."""
    names = [*PARTS, *(f"{part} {name}" for part, name in _numbers(build))]
    return {name: build[name] for name in names if build[name]}
