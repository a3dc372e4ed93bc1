from itertools import cycle
from operator import itemgetter

import pytest

from rules import Weapon
from rules import commands as c
from rules.policy import easy
from rules.policy.simulation import play_out
from tests.rules.game import BOW, HIT, Game, sheet


def post(name):
    return sheet(name, weapons=(), power=0, stride=0, reach=0, speed=1, health=4)


def fallen(g, *, hard=False):
    outcome = play_out(g.e, cycle(HIT).__next__, itemgetter(0), hard_ones=(1,) * hard)
    return {g.e[id].name for id in outcome.fallen}


@pytest.mark.parametrize(
    ("row", "numbers"),
    [
        ("..~~..........", {}),
        ("..##..........", {}),
        ("..^^..........", {"reach": 0}),
        ("....~~~~~~~~~~", {"stride": 0, "swimming": 2}),
    ],
)
def test_it_passes_over_a_nearer_enemy_that_it_cannot_get_at(row, numbers):
    g = Game([sheet("Ash", **numbers)], [post("Bo"), post("Cy")], rows=[row] * 2, Ash="E1", Bo="B1", Cy="N1")
    assert fallen(g) == {"Cy"}


def test_an_archer_still_shoots_the_nearest_across_water():
    g = Game([sheet("Ash", BOW)], ["Bo", "Cy"], rows=["..~~.........."] * 2, Ash="E1", Bo="B1", Cy="N1")
    assert easy.target_for(g.e, g["Ash"], itemgetter(0)).name == "Bo"


def test_it_walks_round_to_the_only_bank_from_which_its_weapon_reaches():
    rows = ["........", ".#####..", ".#.~~...", ".#####..", "........"]
    g = Game([sheet("Ash", Weapon("Pike", 3, 4, reach=2))], [post("Bo")], rows=rows, Ash="A3", Bo="C3")
    assert fallen(g) == {"Bo"}


def test_the_nearest_enemy_is_the_nearest_on_foot():
    g = Game(["Ash"], ["Bo", "Cy"], rows=["." * 9, "########.", "." * 9], Ash="A1", Bo="A3", Cy="H1")
    assert easy.target_for(g.e, g["Ash"], itemgetter(0)).name == "Cy"


def test_good_play_looks_past_a_crowd_that_it_cannot_get_at():
    crowd = {f"Bo {n}": f"{'AB'[n % 2]}{n // 2 + 1}" for n in range(8)}
    g = Game(["Ash"], [*map(post, crowd), post("Cy")], rows=["..#" + "." * 12] * 4, Ash="D2", Cy="O2", **crowd)
    assert fallen(g, hard=True) == {"Cy"}


def test_it_passes_over_an_enemy_in_an_alcove_that_the_fallen_have_closed():
    rows = ["###.........", "............", "###........."]
    foes = [post(name) for name in ("Bo", "Cy", "Di", "Ed")]
    g = Game(["Ash"], foes, rows=rows, Ash="D2", Bo="A2", Cy="L2", Di="B2", Ed="C2")
    for name in ("Di", "Ed"):
        g.to(name, c.Damage, 4)
    assert fallen(g) == {"Cy", "Di", "Ed"}
