from fractions import Fraction

import pytest

from rules import Armor, Manoeuvre, attacks, may_answer, other_actions
from rules import commands as c
from rules.events import Declared, Lost, Rolled
from rules.flow.declaring import prepare
from rules.policy import easy, hard
from rules.policy.suggestions import against, suggest
from rules.tactics.odds import odds
from tests.rules.game import HIT, MISS, OPEN, Game, refused, sheet

BREATH = Manoeuvre("Breath", 3, 5, sharpness="sharp", reach=2, targets=3, uses=1)
STING = Manoeuvre("Sting", 3, 0, effect="Poison", damage=1, rounds=2)
RALLY = Manoeuvre("Rally", 0, 0, reach=2, targets=2, attack=1)


def lair(*manoeuvres, **more):
    return Game([sheet("Ash", manoeuvres=manoeuvres or (BREATH,)), "Pip"], ["Bo", "Cy", "Di", "Ed"], **more)


def ids(g, *names):
    return tuple(g.ids[name] for name in names)


def test_each_target_is_rolled_for_apart_and_takes_the_whole_power_less_its_armor():
    g = Game([sheet("Ash", manoeuvres=(BREATH,))], ["Bo", "Cy", sheet("Di", armor=(Armor("Mail", 6, 2),))])
    g.alone("Ash", "manoeuvre", "Bo", HIT + MISS + HIT, others=ids(g, "Cy", "Di"))
    assert [g.wounds(name) for name in ("Bo", "Cy", "Di")] == [(5, 0), (0, 0), (3, 0)]
    assert g.pools("Ash") == (2, 1, 0)


@pytest.mark.parametrize(("cost", "left"), [("quick", 2), ("powerful", 1), ("full-turn", 0)])
def test_it_costs_what_the_sheet_says(cost, left):
    g = lair(BREATH.but(cost=cost))
    g.act("Ash", "manoeuvre", "Bo")
    assert g["Ash"].unused == left and g.all_of(Declared)[0].cost == cost


def test_a_use_is_spent_on_declaring_and_neither_leaving_nor_a_new_sheet_gives_it_back():
    g = lair()
    g.alone("Ash", "manoeuvre", "Bo", MISS, others=())
    g.to("Ash", c.SyncSheet, sheet("Ash", health=20, manoeuvres=(BREATH,)))
    with refused("no-uses-left", manoeuvre="Breath"):
        g.act("Ash", "manoeuvre", "Bo")
    assert not any(x.attempt.manoeuvre for x in attacks(g.e, g["Ash"], g["Bo"]))
    g.to("Ash", c.Leave)
    g.to("Ash", c.Return, sheet("Ash", manoeuvres=(BREATH,)), "Party", "Ash", 0)
    assert g["Ash"].uses_left(BREATH) == 0


@pytest.mark.parametrize(
    ("others", "code"),
    [(("Cy", "Di", "Ed"), "too-many-targets"), (("Bo",), "target-twice"), (("Ash",), "own-target")],
)
def test_targets_that_will_not_do_are_refused(others, code):
    g = lair()
    with refused(code):
        g.act("Ash", "manoeuvre", "Bo", others=ids(g, *others))


def test_only_a_manoeuvre_takes_several_targets_and_it_is_no_charge():
    g = lair()
    with refused("one-target-only"):
        g.act("Ash", "quick", "Bo", others=ids(g, "Cy"))
    with refused("charge-without-melee"):
        g.act("Ash", "manoeuvre", "Bo", charge=1)


def test_left_open_it_takes_in_the_nearest_enemies_in_reach_and_no_ally():
    g = lair(rows=OPEN, Ash="C3", Pip="C2", Bo="D3", Cy="L1", Di="F3", Ed="E3")
    g.act("Ash", "manoeuvre", "Bo")
    assert g.all_of(Declared)[0].others == ids(g, "Ed", "Di")
    assert g.e.exchange.attacked == ids(g, "Bo", "Ed", "Di")


def test_an_ally_that_is_named_is_attacked_and_may_answer():
    g = lair()
    g.act("Ash", "manoeuvre", "Bo", others=ids(g, "Pip"))
    assert g["Pip"] in may_answer(g.e)


def test_it_walks_to_where_all_that_are_named_are_in_reach_or_is_refused():
    g = lair(rows=OPEN, Ash="A1", Pip="A5", Bo="C2", Cy="F1", Di="L1", Ed="L5")
    with refused("not-all-in-reach", target="Di"):
        g.act("Ash", "manoeuvre", "Bo", others=ids(g, "Di"))
    g.act("Ash", "manoeuvre", "Bo", others=ids(g, "Cy"))
    assert g.square("Ash") == "C1"


def test_it_is_lost_only_on_those_who_have_fallen_left_or_stepped_away():
    g = lair(BREATH.but(targets=4), rows=OPEN, Ash="C3", Pip="A1", Bo="D3", Cy="D2", Di="F3", Ed="D4")
    g.act("Ash", "manoeuvre", "Bo")
    g.act("Di", "move", square="H3")
    g.to("Bo", c.Damage, 99)
    g.to("Cy", c.Leave)
    g.close(HIT)
    assert {x.on for x in g.all_of(Lost)} == set(ids(g, "Bo", "Cy", "Di"))
    assert (g.wounds("Ed"), g.square("Ash")) == ((5, 0), "C3")


def test_one_whose_user_falls_first_is_lost_once():
    g = lair()
    g.to("Ash", c.Damage, 11)
    g.act("Ash", "manoeuvre", "Bo")
    g.act("Cy", "quick", "Ash")
    g.close(HIT)
    assert [x.on for x in g.all_of(Lost)] == [None]


def test_it_interferes_and_covers_and_then_aims_only_at_those_that_the_step_allows():
    g = Game(["Ash", sheet("Pip", manoeuvres=(BREATH,))], [sheet("Bo", manoeuvres=(BREATH,)), "Cy"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.act("Ash", "quick", "Bo")
    with refused("target-not-acting"):
        g.act("Bo", "manoeuvre", "Ash", others=ids(g, "Pip"))
    g.act("Bo", "manoeuvre", "Ash")
    g.act("Cy", "quick", "Ash")
    g.act("Pip", "manoeuvre", "Bo", HIT + HIT + MISS * 3)
    assert g.rollers == ["Pip", "Pip", "Bo", "Cy", "Ash"] and g.wounds("Bo") == g.wounds("Cy") == (5, 0)


def test_in_a_plan_it_takes_the_leaders_target_unless_it_helps():
    g = Game(["Ash", sheet("Pip", manoeuvres=(STING, RALLY))], ["Bo"], start=False)
    g.plan("Pip", "Ash", "manoeuvre", weapon="Sting")
    g.plan("Pip", "Ash", "manoeuvre", weapon="Rally")
    g.start()
    g.alone("Ash", "quick", "Bo", MISS + HIT)
    g.alone("Ash", "quick", "Bo", MISS)
    assert [[x.name for x in g[name].effects] for name in ("Ash", "Pip", "Bo")] == [["Rally"], ["Rally"], ["Poison"]]


def test_a_hit_knocks_down_and_leaves_its_effect_whatever_the_armor_and_a_miss_does_neither():
    armored = sheet("Bo", armor=(Armor("Plate", 6, 9),))
    g = Game([sheet("Ash", manoeuvres=(STING.but(power=2, knock_down=True),))], [armored])
    g.alone("Ash", "manoeuvre", "Bo", MISS)
    assert not g["Bo"].effects and not g["Bo"].on_ground
    g.alone("Ash", "manoeuvre", "Bo", HIT)
    assert (g.wounds("Bo"), g["Bo"].on_ground, g["Bo"].effects[0].ends_round) == ((0, 0), True, 3)


def test_one_that_helps_needs_no_roll_and_attacks_nobody():
    g = lair(RALLY)
    assert [x.attempt.weapon.name for x in other_actions(g.e, g["Ash"]) if x.attempt.helps] == ["Rally"]
    assert not any(x.attempt.helps for x in attacks(g.e, g["Ash"], g["Bo"]))
    g.act("Ash", "manoeuvre", "Pip", others=())
    assert g.e.exchange.attacked == ()
    g.close()
    assert not g.all_of(Rolled) and (len(g["Ash"].effects), g["Pip"].effects[0].attack) == (0, 1)


def test_the_odds_are_those_of_its_first_target():
    g = lair()
    chances = odds(prepare(g.e, g["Ash"], g.action("manoeuvre", "Bo")))
    assert (chances.hit, chances.damage) == (Fraction(15, 36), Fraction(75, 36))


def test_a_limited_one_is_offered_by_name_and_never_spent_unasked():
    g = lair(BREATH.but(uses=2))
    actions, by_target = suggest(g.e, g["Ash"], g.action("manoeuvre", "Bo", weapon="Breath"))
    assert [x.attempt.weapon.name for x in actions[:2]] == ["Blade", "Breath"]
    assert not any(x.attempt.manoeuvre for x in (*by_target, against(g.e, g["Ash"], g["Bo"])))


@pytest.mark.parametrize("play", [hard.act, lambda e, me: easy.act(e, me, e[3])])
def test_the_bot_breathes_on_a_crowd_and_does_not_poison_twice(play):
    g = lair()
    assert play(g.e, g["Ash"]).attempt.weapon.name == "Breath"
    g = Game([sheet("Ash", manoeuvres=(STING.but(damage=3),)), "Pip"], ["Bo"])
    assert play(g.e, g["Ash"]).attempt.weapon.name == "Sting"
    g.to("Bo", c.SetEffect, "Poison", damage=3)
    assert play(g.e, g["Ash"]).attempt.weapon.name != "Sting"


def test_good_play_heals_the_hurt_and_not_the_whole():
    g = lair(Manoeuvre("Mend", 0, 0, heal=4, uses=1))
    assert not hard.act(g.e, g["Ash"]).attempt.helps
    g.to("Pip", c.Damage, 8)
    chosen = hard.act(g.e, g["Ash"]).attempt
    assert chosen.helps and chosen.target.name == "Pip"


def test_a_bonus_with_a_drawback_is_for_oneself_and_cannot_be_forced_on_an_enemy():
    g = lair(Manoeuvre("Rage", 0, 0, attack=2, defence=-2))
    with refused("only-for-allies"):
        g.act("Ash", "manoeuvre", "Bo")
    g.alone("Ash", "manoeuvre")
    assert g["Ash"].effects[0].name == "Rage"
