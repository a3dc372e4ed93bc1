from itertools import cycle
from operator import itemgetter

import pytest

from rules import commands as c
from rules.policy.simulation import Outcome, play_out
from tests.rules.game import BLADE, BOW, GUN, HIT, Game, sheet


def played(g, dice=HIT):
    return play_out(g.e, cycle(dice).__next__, itemgetter(0))


def dummy(name="Post", **numbers):
    """It hurts nobody and goes nowhere."""
    return sheet(name, **{"weapons": (), "power": 0, "stride": 0, "speed": 1, "health": 12} | numbers)


def test_a_fight_is_started_and_played_until_one_side_is_left():
    g = Game([sheet("Ash", reach=2)], [dummy()], start=False)
    assert played(g) == Outcome("Party", rounds=2, exchanges=4, fallen=frozenset({2}))


def test_a_fight_that_nobody_can_win_is_given_up_after_fifty_rounds():
    assert played(Game([dummy("Stump")], [dummy()])) == Outcome(None, 50, 0, frozenset())


def test_whoever_is_attacked_strikes_back_first_and_a_bystander_does_not():
    ash = sheet("Ash", health=2)
    assert played(Game([ash], ["Bo"])) == Outcome("Foes", 1, 1, frozenset({1}))
    assert played(Game([ash], [dummy(health=1), "Bo"])).fallen == {1, 2}


def test_cover_strikes_at_whoever_strikes_back():
    g = Game([sheet("Ash", health=2), "Pip"], [sheet("Bo", health=2)])
    g.to("Pip", c.Cover, g.ids["Ash"])
    assert played(g) == Outcome("Party", 1, 1, frozenset({3}))


def test_a_fight_is_taken_up_where_it_stands_and_counted_from_there():
    g = Game(["Ash"], [dummy(health=2)])
    g.done("Ash", "Post")
    g.act("Ash", "quick", "Post")
    assert played(g) == Outcome("Party", 1, 0, frozenset({2}))


def test_a_fighter_turns_to_the_next_enemy_once_its_target_is_down():
    assert played(Game(["Ash"], [dummy(health=2), dummy("Stump", health=2)])) == Outcome(
        "Party", 1, 2, frozenset({2, 3})
    )


def test_plans_play_out_once_the_leader_has_nothing_to_do():
    g = Game(
        [dummy("Stump"), dummy("Log"), sheet("Pip", BLADE.but(slot="stowed"), power=0)], [dummy(health=2)], start=False
    )
    g.plan("Pip", "Stump", "wield")
    g.plan("Pip", "Stump", "quick", "Post")
    g.start()
    assert played(g) == Outcome("Party", 1, 2, frozenset({4}))


def test_a_fighter_on_the_ground_stands_up_first():
    g = Game(["Ash"], [dummy(health=2)])
    g.to("Ash", c.Adjust, on_ground=True)
    assert played(g).exchanges == 2


@pytest.mark.parametrize(
    ("weapon", "speed", "exchanges"), [(GUN, 3, 1), (GUN.but(fired=2), 3, 2), (BOW, 3, 1), (BOW, 1, 1)]
)
def test_a_missile_weapon_is_readied_if_it_must_be(weapon, speed, exchanges):
    assert played(Game([sheet("Ash", weapon, power=0, speed=speed)], [dummy(health=5)])).exchanges == exchanges


def test_a_bow_is_drawn_with_an_action_that_is_left_over():
    g = Game([sheet("Ash", BOW, power=0)], [dummy(health=15)])
    assert played(g) == Outcome("Party", 2, 4, frozenset({2}))


def test_on_a_map_a_fighter_closes_in_on_the_nearest_enemy():
    foes = [dummy("Far", health=2), dummy("Near", health=2)]
    g = Game([sheet("Ash", speed=12)], foes, rows=["." * 15] * 2, Ash="G1", Far="M1", Near="C1")
    assert played(g) == Outcome("Party", 1, 4, frozenset({2, 3}))


@pytest.mark.parametrize(
    ("ash", "exchanges"),
    [
        (sheet("Ash", BLADE.but(power=3), speed=12, power=0), 6),
        (sheet("Ash", BLADE, speed=12, power=0), 3),
        (sheet("Ash", BLADE.but(power=3), speed=1, power=0), 4),
        (sheet("Ash", BLADE, speed=12, power=2, grappling=9), 6),
    ],
    ids=["quick, as half power rounds up", "of equals the heavier", "powerful at speed one", "a wrestler"],
)
def test_the_attack_that_promises_most_for_each_action_is_chosen(ash, exchanges):
    assert played(Game([ash], [dummy()])).exchanges == exchanges


def test_a_target_is_picked_once_for_the_turn():
    picks = []

    def pick(enemies):
        picks.append([enemy.name for enemy in enemies])
        return enemies[-1]

    play_out(Game([sheet("Ash", speed=12)], [dummy(), dummy("Stump")]).e, cycle(HIT).__next__, pick)
    assert picks == [["Post", "Stump"], ["Post"]]
