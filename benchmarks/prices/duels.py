"""Random sheets, and duels between two of them with no map."""

import math
from collections.abc import Container
from dataclasses import replace
from random import Random

from rules import Armor, Encounter, Sheet, Weapon, apply
from rules.commands import Join
from rules.model.abilities import Sharpness
from rules.model.sheet import Kind
from rules.policy.simulation import play_out

PROCESSES = 2


def margin(share: float, count: int) -> float:
    """The margin of error of a share of `count` trials, at 95% confidence."""
    return 1.96 * math.sqrt(share * (1 - share) / count)


def share_won(one: Sheet, other: Sheet, duels: int, chance: Random, hard_ones: Container[int] = ()) -> float:
    """The part of the duels that `one`, fighter 1, wins. A draw is half a win, and they take turns to join first."""
    joins = Join(1, one, "one", "One"), Join(2, other, "other", "Other")
    won = 0.0
    for order in (joins, joins[::-1]):
        e = Encounter()
        for join in order:
            e, _ = apply(e, join, int)
        for _ in range(duels // 2):
            winner = play_out(e, lambda: chance.randint(1, 6), chance.choice, hard_ones).winner
            won += 0.5 if winner is None else winner == "one"
    return won / (duels // 2 * 2)


def ordinary(chance: Random) -> Sheet:
    """Health 5 to 14, speed 1 to 4, combat 3 to 7 and power 2 to 8. Half have armor, and half a second weapon."""
    combat, power = chance.randint(3, 7), chance.randint(2, 8)
    edges: tuple[Sharpness, ...] = ("sharp", "sharp", "blunt")
    weapons = [Weapon("Main", combat, power, sharpness=chance.choice(edges), reach=chance.choice((1, 1.5, 2)))]
    if chance.random() < 0.5:
        lesser = max(3, combat - chance.randint(0, 1)), chance.randint(2, power)
        weapons.append(Weapon("Second", *lesser, sharpness=chance.choice(edges), reach=0.5, slot="second"))
    armor = (Armor("Armor", chance.randint(1, 6), chance.randint(1, 3)),) if chance.random() < 0.5 else ()
    return Sheet(
        "Ordinary",
        health=chance.randint(5, 14),
        speed=chance.randint(1, 4),
        power=chance.randint(2, min(4, power)),
        agility=chance.randint(2, min(5, combat)),
        weapons=tuple(weapons),
        armor=armor,
    )


def unusual(chance: Random) -> Sheet:
    """An ordinary sheet changed to shoot, grapple or pad its blows, or to be very slow, fast, tough or strong."""
    sheet = ordinary(chance)
    main = sheet.weapons[0]
    missiles: tuple[tuple[Kind, int], ...] = (("bow", 0), ("gun", 1), ("gun", 2), ("gun", 6))
    shooters = [main.but(kind=kind, shots=shots, range=50, hands=2) for kind, shots in missiles]
    parry = max(2, main.combat - chance.randint(0, 2))
    return chance.choice(
        [
            *(replace(sheet, agility=parry, power=1, weapons=(weapon,)) for weapon in shooters),
            replace(sheet, agility=min(parry, main.combat - 1), grappling=main.combat, power=main.power, weapons=()),
            replace(sheet, power=1, weapons=(main.but(sharpness="padded"),)),
            replace(sheet, speed=1, slow=2),
            replace(sheet, speed=chance.randint(5, 6)),
            replace(sheet, health=chance.choice((2, 3, 4, 17, 20, 25))),
            replace(sheet, weapons=(main.but(power=chance.choice((10, 12))),)),
        ]
    )
