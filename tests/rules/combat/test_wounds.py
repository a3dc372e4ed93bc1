import pytest

from rules import Armor, Weapon
from rules import commands as c
from rules.combat.wounds import armor_struck, rest, rest_difficulty, split
from rules.events import Wounded
from tests.rules.game import BOW, HIT, Game, sheet


@pytest.mark.parametrize(("die", "struck"), [(1, "Plate"), (2, "Coat"), (3, "Coat"), (4, None)])
def test_the_defenders_bare_die_picks_the_armor_from_the_strongest_down(die, struck):
    piece = armor_struck(sheet("Bo", armor=(Armor("Coat", 2, 1), Armor("Plate", 1, 3))), die)
    assert (piece and piece.name) == struck


def test_armor_never_takes_power_below_nothing():
    g = Game(["Ash"], [sheet("Bo", armor=(Armor("Plate", 6, 9),))])
    g.alone("Ash", "quick", "Bo", HIT)
    assert g.wounds("Bo") == (0, 0)


@pytest.mark.parametrize(("sharpness", "wounds"), [("sharp", (5, 0)), ("blunt", (2, 3)), ("padded", (0, 5))])
def test_sharpness_splits_damage_from_stun(sharpness, wounds):
    assert split(5, sharpness) == wounds


@pytest.mark.parametrize(("wound", "healed", "pools"), [(12, 12, (3, 0, 0)), (12, 8, (2, 0, 1)), (5, 2, (3, 0, 0))])
def test_healing_in_the_lobby_leaves_a_fighter_standing_with_nothing_used(wound, healed, pools):
    g = Game(["Ash"], ["Bo"], start=False)
    g.to("Bo", c.Damage, wound)
    g.to("Bo", c.Heal, healed)
    g.start()
    assert (g.pools("Bo"), g["Bo"].on_ground) == (pools, False)


def test_the_incapacitated_fall_stop_covering_and_wake_on_the_ground_as_stun_wears_off():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Bo", c.Cover, g.ids["Cy"])
    g.to("Bo", c.Damage, 0, 12)
    assert (g["Bo"].awake, g["Bo"].covering) == (False, None)
    g.done("Ash")
    assert (g.turn, g["Bo"].awake, g["Bo"].on_ground) == ("Cy", True, True)


def test_a_week_heals_one_plus_regeneration_and_a_good_roll_doubles_it():
    troll = sheet("Troll", regeneration=2)
    weeks = rest(troll, 10, 5, 3, 5, iter([6, 3, 5, 3, 6, 1]).__next__)
    assert [week.healed for week in weeks] == [6, 3, 1]
    assert [week.healed for week in rest(troll, 10, 2, 0, None, int)] == [3, 3]


def test_a_blow_tells_its_power_charge_and_what_the_armor_took():
    g = Game([sheet("Ash", Weapon("Club", 3, 4), stride=9)], [sheet("Bo", armor=(Armor("Mail", 6, 3),))])
    g.alone("Ash", "quick", "Bo", HIT, charge=9)
    assert g.all_of(Wounded) == [Wounded(2, 1, 2, by=1, power=2, charge=4, sharpness="blunt", armor="Mail", absorbed=3)]


def test_the_incapacitated_fall_and_lose_every_stance():
    g = Game(["Ash"], [sheet("Bo", BOW), "Cy"])
    calm = g["Bo"]
    ready = calm.but(evading="declared", cautious=True, outreaching=3, aiming=True, drawn="Bow")
    g.e = g.e.but(fighters={**g.e.fighters, 2: ready})
    g.to("Bo", c.Damage, 12)
    assert g["Bo"] == calm.but(damage=12, unused=0, on_ground=True) and g.told("incapacitated", "Bo")


@pytest.mark.parametrize(("start", "what"), [(True, "woke"), (False, "recovered")])
def test_coming_round_is_told(start, what):
    g = Game(["Ash"], ["Bo"], start=start)
    g.to("Bo", c.Damage, 12)
    g.to("Bo", c.Heal, 1)
    assert g.told(what, "Bo")


def test_healing_before_the_start_gives_back_no_action_that_the_gm_took():
    g = Game(["Ash"], ["Bo"], start=False)
    g.to("Bo", c.Damage, 4)
    g.to("Bo", c.Adjust, unused=1)
    g.to("Bo", c.Heal, 4)
    assert g.pools("Bo") == (2, 1, 0)


def test_a_week_of_rest_keeps_its_roll_if_there_was_one():
    [week] = rest(sheet("Ash"), 5, 1, 3, 5, iter([4, 2]).__next__)
    assert (week.rolled[0].total, week.rolled[1].total, week.rolled[2]) == (7, 7, False)
    assert rest(sheet("Ash"), 5, 1, 0, None, int) == [(1, None)]


def test_falling_or_waking_is_told_only_when_it_happens():
    g = Game(["Ash"], ["Bo", "Cy"])
    for _ in range(2):
        g.to("Bo", c.Damage, 12)
    assert g.events == (Wounded(2, 12, 0),)


@pytest.mark.parametrize(("days", "stated", "difficulty"), [(None, None, None), (0, None, 5), (3, 0, 0), (None, 8, 8)])
def test_days_of_rest_alone_are_rolled_against_difficulty_five(days, stated, difficulty):
    assert rest_difficulty(days, stated) == difficulty
