from itertools import chain
from random import Random

import pytest

from rules import Armor, Encounter, Sheet, apply
from rules import commands as c
from rules.model.grid import Grid
from rules.policy.suggestions import against, suggest
from tests.rules.game import BLADE, BOW, FIELD, GUN, HIT, KNIFE, MISS, Game, sheet
from tests.support.random_play import joining, legal_command


def told(prepared):
    attempt = prepared.attempt
    other = attempt.action.target or attempt.action.toward
    return " ".join(filter(None, (attempt.action_type.key, attempt.action.weapon, other and attempt.e[other].name)))


def offered(g, last=None, **more):
    return list(map(told, suggest(g.e, g["Ash"], last, **more).actions))


def test_the_best_attack_comes_first_then_another_way_to_pay_then_another_target():
    assert offered(Game(["Ash"], ["Bo", "Cy"])) == ["quick Blade Bo", "powerful Blade Bo", "quick Blade Cy"]
    assert offered(Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])) == ["quick Blade Bo", "quick Knife Bo"]


def test_armor_calls_for_the_heavier_blow_and_a_long_weapon_for_outreaching():
    plate = sheet("Bo", armor=(Armor("Plate", 6, 2),))
    assert offered(Game(["Ash"], [plate]))[0] == "powerful Blade Bo"
    assert offered(Game([sheet("Ash", BLADE.but(reach=2))], [plate]))[0] == "outreaching Blade Bo"


def test_the_enemy_who_is_nearest_to_falling_is_first_unless_its_health_is_unknown():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Cy", c.Damage, 11)
    assert offered(g)[0] == "quick Blade Cy"
    assert offered(g, unknown={2, 3})[0] == "quick Blade Bo"


def test_the_last_attack_comes_after_the_best_and_its_target_wins_a_tie_while_it_is_awake():
    g = Game([sheet("Ash", speed=5)], ["Bo", "Cy"])
    last = g.action("cautious", "Cy", weapon="Blade")
    assert offered(g, last)[:2] == ["quick Blade Cy", "cautious Blade Cy"]
    g.to("Ash", c.Adjust, unused=1)
    assert offered(g, last) == ["quick Blade Cy", "quick Blade Bo"]
    g.to("Cy", c.Damage, 12)
    assert offered(g, last.but(word="quick")) == ["quick Blade Bo"]


@pytest.mark.parametrize(("word", "target"), [("quick", "Pip"), ("heave", "Bo"), ("throw", "Bo"), ("trip", "Bo")])
def test_a_last_attack_that_would_be_a_trap_is_not_offered_again(word, target):
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Bo", c.Adjust, on_ground=True)
    assert offered(g, g.action(word, target)) == ["quick Blade Bo", "powerful Blade Bo"]


def test_with_nobody_in_reach_it_is_a_move_and_never_a_heave_or_a_blow_at_a_body():
    g = Game([sheet("Ash", power=9), "Pip"], ["Bo", "Cy"], rows=FIELD, Ash="A1", Pip="A2", Bo="J1", Cy="B1")
    g.to("Cy", c.Damage, 12)
    assert offered(g) == ["move Bo"] and not suggest(g.e, g["Ash"]).by_target
    g.to("Bo", c.Damage, 12)
    assert offered(g) == []


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ({}, ["draw-bow Bow"]),
        ({"rows": FIELD, "Ash": "A1", "Bo": "E1"}, ["draw-bow Bow"]),
        ({"rows": FIELD, "Ash": "A1", "Bo": "B1"}, ["quick Unarmed Bo", "draw-bow Bow"]),
    ],
)
def test_an_archer_with_one_action_draws_and_punches_only_someone_beside_it(place, expected):
    g = Game([sheet("Ash", BOW)], ["Bo"], **place)
    assert offered(g)[0] == "draw-and-shoot Bow Bo"
    g.to("Ash", c.Adjust, unused=1)
    assert offered(g) == expected


def test_an_empty_gun_is_loaded_a_lost_weapon_picked_up_and_the_fallen_get_up():
    g = Game([sheet("Ash", GUN.but(shots=1))], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    assert offered(g) == ["load Gun"]
    g = Game([sheet("Ash", speed=6)], ["Bo"])
    g.alone("Ash", "heave", "Bo", MISS)
    g.to("Ash", c.Adjust, on_ground=True)
    assert offered(g)[1:] == ["stand", "pick-up Blade"]


def test_grappling_is_offered_to_the_unarmed_and_in_a_hold():
    assert offered(Game([Sheet("Ash", speed=2, power=4, grappling=6)], ["Bo"]))[0] == "hold Bo"
    g = Game([sheet("Ash", grappling=6)], ["Bo"])
    assert offered(g)[0] == "quick Blade Bo"
    g.alone("Ash", "hold", "Bo", HIT)
    assert offered(g)[0] == "hold Bo"


def test_against_one_enemy_it_repeats_or_chooses_or_closes_in():
    g = Game(["Ash"], ["Bo", "Cy", "Di"], rows=FIELD, Ash="A1", Bo="B1", Cy="B2", Di="J5")
    last = g.action("strategic", "Bo", weapon="Blade")
    chosen = [told(against(g.e, g["Ash"], g[name], last)) for name in ("Bo", "Cy", "Di")]
    assert chosen == ["strategic Blade Bo", "quick Blade Cy", "move Di"]


@pytest.mark.parametrize("seed", range(6))
def test_whatever_has_happened_every_suggestion_is_legal_and_no_trap(seed):
    chance, e, seen = Random(seed), Encounter(), 0

    def roll():
        return chance.randint(1, 6)

    for _ in range(6):
        e, _ = apply(e, joining(e, chance), roll)
    for command in (*[c.SetMap(Grid(("........", "..#..~~.") * 4))] * (seed % 2), c.Start()):
        e, _ = apply(e, command, roll)
    for _ in range(120):
        if e.phase == "turn" and e.holder.in_fight:
            for prepared in chain(*suggest(e, e.holder)):
                _, actor, target, _, deed, action = prepared.attempt
                apply(e, c.Declare(actor.id, action), roll)
                assert deed.key != "heave" and (target is actor or (target.awake and target.side != actor.side))
                seen += 1
        if command := legal_command(e, chance):
            e, _ = apply(e, command, roll)
    assert seen


def test_the_enemies_in_reach_are_offered_though_the_last_target_is_far_away():
    g = Game(["Ash"], ["Bo", "Cy", "Di", "Ed"], rows=("." * 40,) * 2, Ash="A1", Bo="AN1", Cy="B1", Di="C2", Ed="AA1")
    by_target = suggest(g.e, g["Ash"], g.action("quick", "Bo")).by_target
    assert [prepared.attempt.target.name for prepared in by_target] == ["Cy", "Di"]


def test_an_archers_punch_is_not_offered_again_once_it_would_take_a_walk():
    g = Game([sheet("Ash", BOW)], ["Bo"], rows=FIELD, Ash="A1", Bo="D1")
    assert offered(g, g.action("quick", "Bo", weapon="Unarmed")) == ["draw-and-shoot Bow Bo"]


def test_a_blow_that_cannot_get_through_gives_way_to_loading_and_to_one_that_can():
    plate = sheet("Bo", armor=(Armor("Plate", 6, 4),))
    g = Game([sheet("Ash", GUN.but(shots=1), speed=6)], [plate], rows=FIELD, Ash="A1", Bo="B1")
    punch = g.action("quick", "Bo", weapon="Unarmed")
    assert offered(g, punch)[0] == "fire Gun Bo"
    g.alone("Ash", "quick", "Bo", MISS)
    assert offered(g, punch) == ["load Gun", "quick Unarmed Bo"]


def test_a_better_target_comes_before_the_last_one():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Bo", c.Damage, 11)
    assert offered(g, g.action("quick", "Cy", weapon="Blade"))[:2] == ["quick Blade Bo", "quick Blade Cy"]


def test_the_second_weapon_is_not_offered_again_once_it_costs_as_much_as_the_better_main_one():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo", "Cy"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    assert offered(g, g.action("quick", "Bo", weapon="Knife")) == [
        "quick Blade Bo",
        "powerful Blade Bo",
        "quick Blade Cy",
    ]
