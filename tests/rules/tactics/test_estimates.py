from random import Random

import pytest

from rules import Armor, attacks
from rules import commands as c
from rules.tactics.estimates import expected_harm
from rules.tactics.odds import odds
from tests.rules.game import BLADE, BOW, FIELD, GUN, HIT, JAVELIN, KNIFE, Game, sheet


@pytest.mark.parametrize("seed", range(12))
def test_the_estimate_of_a_blow_struck_on_the_spot_is_what_the_engine_gives(seed):
    chance = Random(seed)
    weapons = [(BLADE.but(reach=2), KNIFE), (BOW,), (GUN.but(range=8),), (JAVELIN,)][seed % 4]
    armor = [Armor(f"Piece {n}", chance.randint(1, 3), chance.randint(1, 5)) for n in range(seed % 3)]
    ash = sheet("Ash", *weapons, speed=12, agility=chance.randint(0, 9), grappling=chance.randint(0, 9))
    bo = sheet("Bo", health=99, agility=chance.randint(0, 6), armor=tuple(armor))
    g = Game([ash], [bo], **{"rows": FIELD, "Ash": "A1", "Bo": "B1"} if seed < 8 else {})
    g.to("Ash", c.SetEffect, "Blessed", attack=chance.randint(-1, 2))
    g.to("Bo", c.SetEffect, "Dazed", defence=chance.randint(-2, 1))
    g.alone("Ash", "aim")
    if seed % 5 == 1:
        g.alone("Ash", "hold", "Bo", HIT)
    g.to(chance.choice(("Ash", "Bo")), c.Adjust, on_ground=chance.random() < 0.5)
    g.e = g.e.but(fighters={**g.e.fighters, 2: g["Bo"].but(cautious=seed % 2 == 0)})
    blows = [x for x in attacks(g.e, g["Ash"], g["Bo"]) if x.attempt.action_type.power != "none"]
    assert len(blows) > 3
    for blow in blows:
        exact = odds(blow)
        assert expected_harm(blow.attempt) == pytest.approx(float(exact.damage + exact.stun)), (
            blow.attempt.action_type.key
        )


def test_no_hit_counts_for_more_than_is_left_to_take():
    g = Game(["Ash"], ["Bo"])
    powerful = next(x for x in attacks(g.e, g["Ash"], g["Bo"]) if x.attempt.action_type.key == "powerful")
    assert expected_harm(powerful.attempt, 1) == pytest.approx(15 / 36)
