from dataclasses import replace

import pytest

from rules import commands as c
from rules import may_answer
from tests.rules.game import FIELD, FOUR, HIT, JAVELIN, MISS, PISTOL, Game, refused, rest_of_round, sheet


def come_back(g, name, **changes):
    f = g.e.absent[g.ids[name]]
    g.do(replace(c.Return(f.id, f.own_sheet, f.side, f.name, f.damage), **changes))


@pytest.mark.parametrize(
    ("leaver", "expected"), [("Ash", ["Pip", "Bo", "Cy"]), ("Pip", ["Bo", "Cy"]), ("Bo", ["Pip", "Cy", "Bo"])]
)
def test_coming_back_brings_a_turn_only_to_one_that_has_not_had_it(leaver, expected):
    g = Game(FOUR[:2], FOUR[2:])
    g.done("Ash")
    g.to(leaver, c.Leave)
    come_back(g, leaver)
    assert rest_of_round(g) == expected


def test_a_fighter_comes_back_with_all_that_it_had_spent_and_suffered():
    g = Game([sheet("Ash", JAVELIN, PISTOL), "Pip"], ["Bo"], rows=["." * 9] * 3, Ash="A3", Pip="A1", Bo="E2")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Pistol")
    g.alone("Ash", "quick", "Bo", MISS, weapon="Javelin")
    g.to("Ash", c.Damage, 1, 3)
    g.to("Ash", c.SetEffect, "Cursed", -2)
    g.to("Ash", c.Adjust, on_ground=True)
    g.to("Ash", c.Cover, g.ids["Pip"])
    before = g["Ash"]
    g.to("Ash", c.Leave)
    come_back(g, "Ash")
    assert g["Ash"] == before and [(w.name, w.loaded) for w in before.sheet.weapons] == [("Pistol", 1)]


def test_coming_back_brings_no_second_answer_in_one_exchange():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "quick", "Ash")
    g.to("Cy", c.Leave)
    come_back(g, "Cy")
    assert "already acted" in g.refusal("Cy", "quick", "Ash")


def test_an_effect_runs_out_while_its_bearer_is_away():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.SetEffect, "Dazed", rounds=1)
    g.to("Pip", c.Leave)
    g.done("Ash", "Bo")
    come_back(g, "Pip")
    assert not g["Pip"].effects


@pytest.mark.parametrize(("rounds", "held"), [(0, True), (1, True), (2, False)])
def test_leaving_for_a_moment_is_no_way_out_of_a_hold(rounds, held):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.alone("Ash", "hold", "Bo", HIT)
    g.to("Bo", c.Leave)
    g.done(*("Ash", "Cy") * rounds)
    come_back(g, "Bo")
    assert [f.hold and f.hold.position for f in (g["Ash"], g["Bo"])] == (
        ["dominant", "inferior"] if held else [None] * 2
    )


def test_a_fighter_that_was_healed_while_away_is_not_felled_by_its_old_damage_on_a_new_sheet():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 8)
    g.to("Pip", c.Leave)
    come_back(g, "Pip", sheet=sheet("Pip", health=8), damage=0)
    assert g["Pip"].awake and not g["Pip"].on_ground


def test_damage_carried_in_costs_counters_at_once():
    g = Game(["Ash"], ["Bo"])
    g.join(sheet("Cy"), "Foes", damage=5)
    assert (g.pools("Cy"), g.e.order[-1]) == ((2, 0, 1), g.ids["Cy"])


def test_leaving_ends_cover_and_plans_and_hands_on_the_turn():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    g.plan("Pip", "Ash", "quick")
    g.to("Ash", c.Leave)
    assert (g.turn, g["Pip"].covering, g["Pip"].plans) == ("Pip", None, ())


def test_whoever_joins_incapacitated_is_on_the_ground():
    g = Game(["Ash"], ["Bo"])
    g.join(sheet("Cy"), "Foes", damage=12)
    assert g["Cy"].on_ground and g.told("joined", "Cy", text="Foes")


@pytest.mark.parametrize(("id", "name"), [(3, "ASH"), (1, "Cy")])
def test_nobody_is_in_a_fight_twice(id, name):
    with refused("name-taken", fighter=name):
        Game(["Ash"], ["Bo"]).do(c.Join(id, sheet(name), "Foes"))


def test_a_fight_holds_sixty():
    g = Game([f"Rat {n}" for n in range(60)], [], start=False)
    with refused("encounter-full", most=60):
        g.join(sheet("Cat"), "Foes")


def test_a_fighter_comes_back_under_the_name_and_on_the_side_that_are_given_and_only_once():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Leave)
    assert g.told("left", "Pip")
    g.to("Pip", c.Return, sheet("Pip"), "Foes", "Pippa", -1)
    assert (g["Pip"].name, g["Pip"].side, g["Pip"].damage) == ("Pippa", "Foes", 0)
    assert g.told("returned", "Pip", text="Foes")
    with refused("never-left"):
        g.to("Pip", c.Return, sheet("Pip"), "Party", "Pip", 0)


@pytest.mark.parametrize(
    ("start", "squares", "same"), [(True, {}, True), (False, {"Pip": "E5"}, True), (False, {}, False)]
)
def test_a_fighter_comes_back_to_its_square_unless_it_was_only_waiting_in_the_ranks(start, squares, same):
    g = Game(["Ash", "Pip"], ["Bo"], start=start, rows=FIELD, **squares)
    square, first_in_rank = g["Pip"].square, g["Ash"].square
    for name in ("Pip", "Ash"):
        g.to(name, c.Leave)
    come_back(g, "Pip")
    assert g["Pip"].square == (square if same else first_in_rank)


def test_turns_start_again_with_the_first_to_enter_a_fight_that_everyone_had_left():
    g = Game(["Ash"], ["Bo"])
    for name in ("Bo", "Ash"):
        g.to(name, c.Leave)
    assert g.e.holder is None
    g.join(sheet("Cy"), "Foes")
    assert g.turn == "Cy"


@pytest.mark.parametrize(("turns", "evading"), [((), "declared"), (("Bo", "Cy"), "no")])
def test_leaving_in_the_last_turn_of_an_evade_ends_it(turns, evading):
    g = Game(["Ash"], ["Bo", "Cy"])
    g.alone("Ash", "evade")
    g.done(*turns)
    g.to("Ash", c.Leave)
    assert g.e.absent[1].evading == evading


def test_when_the_holder_leaves_the_open_exchange_resolves_at_once_without_its_action():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "lie-down")
    g.to("Ash", c.Leave)
    assert (g.turn, g.e.exchange, g["Bo"].on_ground, g.wounds("Bo")) == ("Pip", None, True, (0, 0))


def test_whoever_left_before_answering_may_answer_on_coming_back():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "move")
    g.to("Cy", c.Leave)
    come_back(g, "Cy")
    assert g["Cy"] in may_answer(g.e)


def test_sixty_who_left_are_remembered_and_copies_are_forgotten_first():
    g = Game(["Ash"], [], start=False)
    g.to("Ash", c.Leave)
    for n in range(60):
        g.join(sheet(f"Rat {n}"), "Foes", batch=1)
        g.to(f"Rat {n}", c.Leave)
    assert set(g.ids.values()) - set(g.e.absent) == {g.ids["Rat 0"]}


def test_an_effect_timed_by_the_last_turn_of_the_round_ends_with_that_round_once_its_holder_has_left():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.done("Ash", "Pip", "Bo")
    for name in ("Ash", "Pip"):
        g.to(name, c.SetEffect, "Dazed", rounds=1)
    for name in ("Pip", "Cy"):
        g.to(name, c.Leave)
    come_back(g, "Pip")
    g.done("Ash", "Bo")
    assert g["Ash"].effects and g["Pip"].effects
    g.done("Pip")
    assert not g["Ash"].effects and not g["Pip"].effects


def test_an_effect_on_someone_away_is_handed_on_too_when_the_one_who_timed_it_leaves():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    g.to("Cy", c.SetEffect, "Dazed", rounds=1)
    for name in ("Cy", "Ash"):
        g.to(name, c.Leave)
    come_back(g, "Cy")
    g.done("Pip", "Bo")
    assert g["Cy"].effects
    g.done("Cy")
    assert (g.turn, g["Cy"].effects) == ("Pip", ())


def test_a_fighter_may_join_under_another_name_than_its_sheets_but_not_a_blank_one_or_on_a_blank_side():
    g = Game(["Ash"], ["Bo"])
    g.join(sheet("Wolf"), "Foes", name="Wolf 1")
    assert g["Wolf"].name == "Wolf 1"
    for name, side in ((" ", "Foes"), ("Wolf 2", " ")):
        with refused("name-empty"):
            g.do(c.Join(9, sheet("Wolf"), side, name))


def test_coming_back_to_a_fight_that_everyone_has_left_starts_its_turns_and_covers_nobody():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    for name in ("Pip", "Bo", "Ash"):
        g.to(name, c.Leave)
    come_back(g, "Pip")
    assert (g.turn, g["Pip"].covering) == ("Pip", None)


def test_a_fight_is_not_decided_against_a_side_that_has_someone_to_come():
    g = Game(["Ash"], ["Bo"])
    g.do(c.SetReserves(("Foes",)))
    g.to("Bo", c.Damage, 99)
    assert not g.e.decided and "called" not in [event.kind for event in g.events]
    g.do(c.SetReserves(("Party",)))
    assert g.e.decided and g.events[-1].what == "decided"


def test_a_lone_fighter_may_start_against_those_to_come():
    g = Game(["Ash"], [], start=False)
    g.do(c.SetReserves(("Foes",)))
    g.start()
    assert g.e.turn == 1 and not g.e.decided
