import pytest

from rules import attacks, legal_targets, may_act, may_answer, other_actions
from rules import commands as c
from rules.flow.options import can_reach_anyone
from rules.model.state import Dropped
from tests.rules.game import BLADE, BOW, FIELD, HIT, JAVELIN, KNIFE, MISS, PISTOL, Game, lane, refused, sheet


def names(fighters):
    return [fighter.name for fighter in fighters]


def offered(options):
    return [(option.attempt.action.word, option.attempt.action.weapon) for option in options]


def test_each_step_has_its_own_actors_and_targets():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    assert (names(may_act(g.e)), names(legal_targets(g.e, g["Ash"]))) == (["Ash"], ["Pip", "Bo", "Cy"])
    g.act("Ash", "move")
    assert (names(may_act(g.e)), names(legal_targets(g.e, g["Bo"]))) == (["Bo", "Cy"], ["Ash"])
    assert names(may_answer(g.e, [g.ids["Cy"]])) == ["Cy"] and legal_targets(g.e, g["Ash"]) == []
    g.act("Cy", "move")
    g.close()
    assert (names(may_act(g.e)), names(legal_targets(g.e, g["Pip"]))) == (["Pip"], ["Cy"])
    with refused("not-covering-them", holder="Ash"):
        g.act("Bo", "move")


def test_nobody_acts_before_the_start_or_with_nobody_awake():
    g = Game(["Ash"], ["Bo"], start=False)
    assert may_act(g.e) == []
    with refused("not-started"):
        g.act("Ash", "move")
    g.start()
    for name in ("Bo", "Ash"):
        g.to(name, c.Damage, 12)
    assert may_act(g.e) == list(attacks(g.e, g["Ash"], g["Bo"])) == list(other_actions(g.e, g["Ash"])) == []


def test_an_ally_out_of_turn_is_told_to_cover_or_plan():
    with refused("not-your-turn", "cover-or-plan", holder="Ash", fighter="Pip"):
        Game(["Ash", "Pip"], ["Bo"]).act("Pip", "move")


@pytest.mark.parametrize(
    ("ruling", "code"), [(c.Damage(3, 12), "incapacitated"), (c.Adjust(3, surprised=True), "surprised")]
)
def test_neither_the_incapacitated_nor_the_surprised_answer_a_window(ruling, code):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.do(ruling)
    g.act("Ash", "move")
    with refused(code, fighter="Cy"):
        g.to("Cy", c.Pass)


@pytest.mark.parametrize(
    ("second", "pip", "bo", "turn"),
    [
        (KNIFE, "A3", "B1", "Ash"),
        (KNIFE, "A3", "C1", "Pip"),
        (KNIFE, "B1", "J5", "Pip"),
        (PISTOL.but(range=2, fired=1), "A3", "J5", "Ash"),
        (PISTOL.but(range=2), "A3", "J5", "Pip"),
    ],
)
def test_the_second_weapons_counter_keeps_the_turn_only_for_an_enemy_in_reach_or_a_gun_to_load(second, pip, bo, turn):
    g = Game([sheet("Ash", BLADE, second), "Pip"], ["Bo"], rows=FIELD, Ash="A1", Pip=pip, Bo=bo)
    g.to("Ash", c.Adjust, unused=0)
    assert g.turn == turn


def test_an_attacked_ally_may_answer_with_nothing_but_its_second_weapon():
    g = Game(["Ash", sheet("Pip", BLADE, KNIFE)], ["Bo"])
    g.to("Pip", c.Adjust, unused=0)
    g.act("Ash", "quick", "Pip")
    assert names(may_answer(g.e)) == ["Pip", "Bo"]


def test_with_one_action_left_only_quick_attacks_and_techniques_are_offered():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.to("Ash", c.Adjust, unused=1)
    assert offered(attacks(g.e, g["Ash"], g["Bo"])) == [
        ("quick", "Blade"), ("quick", "Knife"), ("quick", "Unarmed"), ("hold", None), ("push", None),
    ]  # fmt: skip
    assert offered(attacks(g.e, g["Ash"], g["Bo"], [BLADE])) == [("quick", "Blade")]


def test_other_actions_are_offered_with_each_weapon_that_they_can_be_done_to():
    g = Game([sheet("Ash", BLADE, PISTOL)], ["Bo"])
    g.e = g.e.but(dropped=(Dropped(JAVELIN, 2),))
    assert offered(other_actions(g.e, g["Ash"])) == [
        ("aim", None), ("unload", "Pistol"), ("evade", None), ("stow", "Blade"), ("stow", "Pistol"), ("lie-down", None),
        ("flee", None), ("surrender", None),
    ]  # fmt: skip


def test_of_several_dropped_weapons_with_one_name_only_the_nearest_is_offered():
    g = lane(".")
    g.e = g.e.but(dropped=(Dropped(JAVELIN.but(), 2, (3, 0)), Dropped(JAVELIN.but(), 2, (1, 0))))
    assert [option.route for option in other_actions(g.e, g["Ash"]) if option.attempt.action_type.key == "pick-up"] == [
        None
    ]


@pytest.mark.parametrize(
    ("row", "numbers", "bo", "reaches"),
    [
        (".", {}, "B1", True), (".", {}, "E1", True), (".", {}, "F1", False), (".#", {}, "C1", False),
        (".", {"stride": 0.1, "reach": 0}, "D1", True), (".", {"flying": 6}, "I1", True),
        ("~" * 9, {"swimming": 6}, "I1", True), (".^^^^^^", {"reach": 4}, "G1", True),
    ],
)  # fmt: skip
def test_on_a_map_one_reaches_whoever_a_move_and_a_weapon_reach_together(row, numbers, bo, reaches):
    g = lane(row, bo=bo, power=1, **numbers)
    assert (("quick", "Blade") in offered(attacks(g.e, g["Ash"], g["Bo"]))) == reaches
    assert can_reach_anyone(g.e, g["Ash"]) == reaches


def test_with_no_map_one_reaches_anyone_who_is_awake():
    g = Game(["Ash"], ["Bo"])
    assert can_reach_anyone(g.e, g["Ash"])
    g.to("Bo", c.Damage, 12)
    assert not can_reach_anyone(g.e, g["Ash"])


def test_at_speed_one_a_powerful_action_ends_the_turn_though_the_second_weapons_counter_is_unused():
    g = Game([sheet("Ash", BLADE, KNIFE, speed=1)], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS)
    assert g.turn == "Bo"


def test_one_enemy_in_reach_of_the_second_weapon_is_enough_to_keep_the_turn():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo", "Cy"], rows=FIELD, Ash="A1", Bo="J5", Cy="B1")
    g.to("Ash", c.Adjust, unused=0)
    assert g.turn == "Ash"


def test_being_free_to_let_go_does_not_keep_a_turn():
    g = Game([sheet("Ash", BLADE, BOW.but(hands=1, slot="second")), "Pip"], ["Bo"])
    g.alone("Ash", "hold", "Bo", HIT)
    g.to("Ash", c.Adjust, second_weapon="used", unused=0)
    assert g.turn == "Pip"


def test_the_incapacitated_do_not_answer_with_a_second_weapon():
    g = Game(["Ash"], [sheet("Bo", BLADE, KNIFE), "Cy"])
    g.to("Bo", c.Damage, 12)
    g.act("Ash", "move")
    assert names(may_answer(g.e)) == ["Cy"]
    assert list(attacks(g.e, g["Bo"], g["Ash"])) == list(other_actions(g.e, g["Bo"])) == []
