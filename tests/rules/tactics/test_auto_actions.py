import pytest

from rules import Action
from rules import commands as c
from rules.tactics.auto_actions import reaction, strike, strike_at
from tests.rules.game import BLADE, BOW, GUN, JAVELIN, KNIFE, PISTOL, Game, sheet


@pytest.mark.parametrize(("weapon", "distance", "deed"), [(GUN, 20, "fire"), (BOW, None, "quick"), (BOW, 20, None)])
def test_a_one_click_strike_shoots_if_it_can_punches_if_it_must_and_passes_if_it_is_too_far(weapon, distance, deed):
    g = Game([sheet("Bo", GUN)], [sheet("Ash", weapon)])
    g.act("Bo", "quick", "Ash", distance=distance)
    chosen = strike(g.e, g["Ash"])
    assert (chosen and chosen.attempt.action_type.key) == deed


def chosen(prepared):
    return prepared and (prepared.attempt.action_type.word, prepared.attempt.weapon.name, prepared.attempt.target.name)


@pytest.mark.parametrize(
    ("weapons", "speed", "word", "weapon"),
    [
        ((BLADE, KNIFE), 3, "quick", "Blade"),
        ((BLADE, KNIFE.but(power=4)), 3, "quick", "Blade"),
        ((BLADE, KNIFE.but(power=6)), 3, "quick", "Knife"),
        ((BLADE,), 1, "powerful", "Blade"),
        ((JAVELIN,), 1, "quick", "Javelin"),
        ((BLADE, PISTOL), 1, "quick", "Pistol"),
    ],
)
def test_a_strike_is_the_strongest_attack_that_one_action_buys_and_of_equals_a_quick_one(weapons, speed, word, weapon):
    g = Game([sheet("Ash", *weapons, speed=speed)], ["Bo"])
    assert chosen(strike_at(g.e, g["Ash"], g["Bo"])) == (word, weapon, "Bo")


@pytest.mark.parametrize(("keep", "weapon"), [(2, "Blade"), (3, "Knife")])
def test_actions_that_are_kept_back_leave_only_the_second_weapons_counter(keep, weapon):
    g = Game(["Bo"], [sheet("Ash", BLADE, KNIFE)])
    g.act("Bo", "quick", "Ash")
    assert chosen(reaction(g.e, g["Ash"], "strike-back", keep, ally_defended=False)) == ("quick", weapon, "Bo")


@pytest.mark.parametrize(
    ("unused", "distance", "weapon"), [(1, 4, "Blade"), (1, 4.5, None), (0, 1.5, "Knife"), (0, 2, None)]
)
def test_a_shot_is_answered_in_melee_only_from_within_a_move_and_a_reach(unused, distance, weapon):
    g = Game([sheet("Bo", GUN)], [sheet("Ash", BLADE, KNIFE)])
    g.to("Ash", c.Adjust, unused=unused)
    g.act("Bo", "quick", "Ash", distance=distance)
    assert chosen(strike(g.e, g["Ash"])) == (weapon and ("quick", weapon, "Bo"))


def test_a_shot_is_returned_over_the_same_distance_which_says_nothing_about_anyone_else():
    g = Game([sheet("Bo", GUN)], [sheet("Ash", BLADE.but(power=20), PISTOL), "Pip"])
    g.act("Bo", "quick", "Ash", distance=15)
    assert strike(g.e, g["Ash"]).attempt.action == Action("quick", 1, "Pistol", distance=15)
    assert chosen(strike(g.e, g["Pip"])) == ("quick", "Blade", "Bo")


def in_formation(leaders_action, members_target):
    g = Game(["Ash", "Pip", "Zed"], ["Bo", "Cy"], start=False)
    g.plan("Pip", "Ash", "quick", members_target)
    g.to("Zed", c.Cover, g.ids["Pip"])
    g.start()
    g.act("Ash", *leaders_action)
    return g


def test_a_strike_goes_at_ones_own_attacker_before_an_allys():
    g = in_formation(("quick", "Bo"), "Cy")
    assert [strike(g.e, g[name]).attempt.target.name for name in ("Bo", "Cy")] == ["Ash", "Pip"]


@pytest.mark.parametrize(("victim", "target"), [("Cy", "Pip"), ("Zed", "Ash")])
def test_a_bystander_strikes_at_an_allys_attacker_or_else_at_the_holder(victim, target):
    g = in_formation(("move",), victim)
    assert strike(g.e, g["Bo"]).attempt.target.name == target


def test_cover_strikes_at_whoever_attacks_the_ward():
    g = in_formation(("move",), "Bo")
    g.act("Bo", "quick", "Ash")
    g.act("Cy", "quick", "Pip")
    assert chosen(reaction(g.e, g["Zed"], "strike-back", 0, ally_defended=False)) == ("quick", "Blade", "Cy")


@pytest.mark.parametrize(
    ("mode", "action", "ally_defended", "strikes"),
    [
        ("ask", ("quick", "Bo"), False, False),
        ("strike-back", ("quick", "Bo"), False, True),
        ("strike-back", ("quick", "Cy"), False, False),
        ("defend-allies", ("quick", "Bo"), True, True),
        ("defend-allies", ("quick", "Cy"), False, True),
        ("defend-allies", ("quick", "Cy"), True, False),
        ("defend-allies", ("quick", "Pip"), False, False),
        ("defend-allies", ("move",), False, False),
    ],
)
def test_a_reaction_answers_an_attack_on_oneself_or_if_so_set_on_an_ally_whom_nobody_has_defended(
    mode, action, ally_defended, strikes
):
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.act("Ash", *action)
    assert bool(reaction(g.e, g["Bo"], mode, 0, ally_defended=ally_defended)) == strikes


def test_a_strike_passes_over_an_attacker_who_is_down_or_out_of_reach():
    g = in_formation(("move",), "Bo")
    g.to("Pip", c.Damage, 12)
    assert strike(g.e, g["Bo"]).attempt.target.name == "Ash"
    g = Game(["Ash", sheet("Pip", GUN)], ["Bo"], start=False)
    g.plan("Pip", "Ash", "quick", "Bo", distance=30)
    g.start()
    g.act("Ash", "move")
    assert strike(g.e, g["Bo"]).attempt.target.name == "Ash"


def test_the_second_weapons_counter_is_spent_even_with_fewer_actions_left_than_are_kept():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    assert chosen(strike_at(g.e, g["Ash"], g["Bo"], keep=5)) == ("quick", "Knife", "Bo")


def test_a_defender_of_allies_does_not_step_in_for_one_who_has_left():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Cy")
    g.to("Cy", c.Leave)
    assert reaction(g.e, g["Bo"], "defend-allies", 0, ally_defended=False) is None


@pytest.mark.parametrize(
    ("victim", "square", "punches"),
    [("Bo", "E1", False), ("Cy", "E1", False), ("Bo", "B2", True), ("Bo", None, False), ("Cy", None, True)],
)
def test_no_reaction_walks_an_archer_in_to_punch(victim, square, punches):
    place = {"rows": ["." * 8] * 2, "Ash": "A1", "Bo": "B1", "Cy": square} if square else {}
    g = Game([sheet("Ash", BLADE.but(reach=3))], ["Bo", sheet("Cy", BOW)], **place)
    g.act("Ash", "quick", victim)
    assert bool(reaction(g.e, g["Cy"], "defend-allies", 0, ally_defended=False)) == punches
