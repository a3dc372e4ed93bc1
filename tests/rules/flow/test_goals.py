import pytest

from rules import Manoeuvre, may_answer
from rules import commands as c
from rules.engine import apply_together
from rules.events import Called, GoalChanged, Judged
from rules.model.goals import MAX_GOALS, Goal, Verdict
from rules.model.grid import Grid
from tests.rules.game import HIT, MISS, Game, refused, rest_of_round, sheet

WALLED = ["#####", "#...#", "#...#", "#####"]


def four(**more):
    return Game(["Ash", "Pip"], ["Bo", "Cy"], **more)


def three_sides():
    g = four(start=False)
    g.join(sheet("Wolf"), "Wild")
    g.start()
    return g


def aim(g, side, kind, name=None, rounds=None):
    goal = Goal(side, kind, g.ids.get(name, name), rounds)
    g.do(c.SetGoal(goal))
    return goal


def result(g):
    return g.e.verdict and (g.e.verdict.why, g.e.verdict.winner)


def test_a_side_survives_when_the_round_ends_and_not_before():
    g = four()
    goal = aim(g, "Party", "survive", rounds=2)
    assert g.events == (GoalChanged(goal),)
    g.drop("Pip")
    rest_of_round(g)
    g.done("Ash", "Bo")
    assert not g.e.decided
    g.done("Cy")
    assert g.all_of(Judged) == [Judged(Verdict("met", "Party", 2, goal))]
    assert g.e.decided and g.e.winner == "Party" and not g.all_of(Called)


@pytest.mark.parametrize("fate", [c.Damage(5, 12), c.Adjust(5, out="fled"), c.Adjust(5, out="surrendered")])
def test_a_side_with_nobody_in_the_fight_has_not_survived_nor_does_it_later(fate):
    g = three_sides()
    aim(g, "Wild", "survive", rounds=1)
    g.do(fate)
    rest_of_round(g)
    g.do(c.Heal(5, 12) if isinstance(fate, c.Damage) else c.Adjust(5, out="no"))
    rest_of_round(g)
    assert not g.e.decided


def test_a_fighter_is_defeated_when_it_is_down():
    g = Game(["Ash"], [sheet("Bo", health=4), "Cy"])
    aim(g, "Party", "defeat", "Bo")
    g.alone("Ash", "quick", "Bo", HIT)
    assert not g.e.decided
    g.alone("Ash", "quick", "Bo", HIT)
    assert result(g) == ("met", "Party")


def test_a_fighter_is_defeated_when_it_surrenders():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    g.act("Bo", "surrender")
    assert result(g) == ("met", "Party")


@pytest.mark.parametrize("foes", [["Bo"], ["Bo", "Cy"]])
def test_a_side_loses_when_the_one_to_defeat_flees_even_if_no_other_foe_is_left(foes):
    g = Game(["Ash"], foes)
    aim(g, "Party", "defeat", "Bo")
    g.done("Ash")
    g.alone("Bo", "flee")
    assert (result(g), g.e.winner) == (("fled", "Foes"), "Foes") and not g.all_of(Called)


@pytest.mark.parametrize(("kind", "name"), [("defeat", "Bo"), ("escape", "Pip"), ("escape", None)])
def test_a_goal_is_lost_when_its_last_round_ends(kind, name):
    g = four()
    aim(g, "Party", kind, name, rounds=2)
    rest_of_round(g)
    assert not g.e.decided
    rest_of_round(g)
    assert (result(g), g.e.verdict.round) == (("late", "Foes"), 2)


def test_an_escape_is_won_when_the_named_fighter_has_fled():
    g = four()
    aim(g, "Party", "escape", "Pip")
    g.alone("Ash", "flee")
    assert not g.e.decided
    g.alone("Pip", "flee")
    assert result(g) == ("met", "Party")


@pytest.mark.parametrize("fate", [c.Damage(2, 12), c.Adjust(2, out="fled"), c.Adjust(2, out="surrendered")])
def test_a_side_escapes_when_one_has_fled_and_none_is_left_in_the_fight(fate):
    g = four()
    aim(g, "Party", "escape")
    g.alone("Ash", "flee")
    assert not g.e.decided
    g.do(fate)
    assert (result(g), g.e.winner) == (("met", "Party"), "Party")


def test_a_side_of_which_nobody_fled_has_not_escaped():
    g = four()
    aim(g, "Party", "escape")
    g.drop("Pip")
    g.act("Ash", "surrender")
    assert (g.e.verdict, g.e.winner) == (None, "Foes")


def test_a_side_loses_when_one_that_it_protects_is_down_but_not_when_one_leaves_the_fight():
    g = Game(["Ash", "Pip", "Quin", "Rue"], ["Bo"])
    for name in ("Pip", "Quin", "Rue"):
        aim(g, "Party", "protect", name)
    g.to("Pip", c.Adjust, out="fled")
    g.act("Quin", "surrender")
    assert not g.e.decided
    g.drop("Rue")
    assert result(g) == ("down", "Foes")


def test_an_escape_is_not_won_by_the_fall_of_one_who_had_to_be_protected():
    g = four()
    aim(g, "Party", "escape")
    aim(g, "Party", "protect", "Pip")
    g.alone("Ash", "flee")
    g.drop("Pip")
    assert result(g) == ("down", "Foes")


def test_a_goal_that_was_lost_in_the_lobby_decides_the_fight_in_its_first_round():
    g = four(start=False)
    goal = aim(g, "Party", "protect", "Pip")
    g.drop("Pip")
    assert not g.e.decided
    g.start()
    assert g.e.verdict == Verdict("down", "Foes", 1, goal)


def test_the_first_result_stands_when_play_goes_on():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    aim(g, "Party", "protect", "Pip")
    g.to("Bo", c.Damage, 0, 12)
    g.drop("Pip")
    rest_of_round(g)
    g.drop("Ash")
    assert g["Bo"].awake and (result(g), g.e.winner) == (("met", "Party"), "Party")
    assert not g.all_of(Judged) and not g.all_of(Called)


@pytest.mark.parametrize(("in_order", "winner"), [(False, "Foes"), (True, "Party")])
def test_within_one_exchange_the_blow_that_lands_first_decides(in_order, winner):
    g = Game(["Ash", sheet("Pip", health=2)], [sheet("Bo", health=2), "Cy"], start=False)
    aim(g, "Party", "defeat", "Bo")
    aim(g, "Party", "protect", "Pip")
    g.plan("Pip", "Ash", "aim")
    g.start()
    g.e = g.e.but(in_order=in_order)
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "quick", "Pip")
    g.close(HIT + HIT)
    assert not g["Bo"].awake and not g["Pip"].awake and g.e.winner == winner


def test_a_blow_that_both_wins_and_loses_the_fight_loses_it():
    g = Game([sheet("Ash", manoeuvres=(Manoeuvre("Blast", 3, 12, targets=2),)), "Pip"], ["Bo", "Cy"])
    aim(g, "Party", "defeat", "Bo")
    aim(g, "Party", "protect", "Pip")
    g.alone("Ash", "manoeuvre", "Bo", HIT + HIT, others=(g.ids["Pip"],))
    assert result(g) == ("down", "Foes")


def test_the_last_side_in_the_fight_wins_whatever_its_goals_come_to_afterwards():
    g = Game(["Ash", "Pip"], ["Bo"])
    aim(g, "Party", "escape", rounds=1)
    aim(g, "Party", "protect", "Pip")
    g.drop("Bo")
    assert g.all_of(Called) == [Called("decided", "Party")]
    g.drop("Pip")
    rest_of_round(g)
    assert (g.e.verdict, g.e.winner) == (None, "Party")


def test_being_the_last_side_stands_against_a_goal_lost_later_in_the_same_exchange():
    g = Game(["Ash", "Pip", sheet("Quin", health=2)], [sheet("Bo", health=2)], start=False)
    aim(g, "Party", "protect", "Quin")
    g.plan("Pip", "Ash", "quick", "Quin")
    g.start()
    g.alone("Ash", "quick", "Bo", HIT + HIT)
    assert not g["Quin"].awake and (g.e.verdict, g.e.winner) == (None, "Party")


def test_a_side_that_has_lost_does_not_win_by_being_the_last():
    g = Game(["Ash", "Pip"], ["Bo"])
    aim(g, "Party", "protect", "Pip")
    g.drop("Pip")
    g.drop("Bo")
    assert g.e.winner == "Foes" and not g.all_of(Called)


@pytest.mark.parametrize("name", [None, "Ash"])
def test_a_side_that_defeats_every_foe_and_then_escapes_has_still_won(name):
    g = Game(["Ash"], ["Bo"])
    aim(g, "Party", "escape", name)
    g.drop("Bo")
    g.alone("Ash", "flee")
    assert g.e.winner == "Party" and not g.all_of(Called)


def test_poison_at_the_end_of_the_last_turn_comes_before_the_end_of_the_round():
    g = four()
    aim(g, "Foes", "survive", rounds=1)
    aim(g, "Party", "defeat", "Cy")
    g.to("Cy", c.SetEffect, "Poison", damage=12)
    rest_of_round(g)
    assert result(g) == ("met", "Party")


def test_a_side_whose_last_foe_falls_as_its_time_runs_out_has_won():
    g = Game(["Ash"], ["Bo"])
    aim(g, "Party", "escape", rounds=1)
    g.to("Bo", c.SetEffect, "Poison", damage=12)
    rest_of_round(g)
    assert (g.e.verdict, g.e.winner) == (None, "Party")


def test_when_one_of_three_sides_loses_the_fight_is_decided_with_no_winner():
    g = three_sides()
    aim(g, "Party", "protect", "Pip")
    g.drop("Pip")
    assert g.e.decided and result(g) == ("down", None)


def test_of_three_sides_one_that_meets_its_goal_wins_though_another_loses_at_that_moment():
    g = three_sides()
    aim(g, "Party", "protect", "Pip")
    aim(g, "Wild", "defeat", "Pip")
    g.drop("Pip")
    assert result(g) == ("met", "Wild")


def test_a_side_that_has_yet_to_arrive_wins_if_the_only_other_loses():
    g = Game(["Ash", "Pip"], [], start=False)
    g.do(c.SetReserves(("Foes",)))
    aim(g, "Party", "protect", "Pip")
    g.start()
    assert not g.e.decided
    g.drop("Pip")
    assert result(g) == ("down", "Foes")


def test_reserves_do_not_put_off_a_verdict():
    g = Game(["Ash"], ["Bo"])
    g.do(c.SetReserves(("Foes",)))
    aim(g, "Party", "defeat", "Bo")
    g.drop("Bo")
    assert result(g) == ("met", "Party")


def test_a_verdict_closes_an_open_window_and_what_was_declared_still_lands():
    g = Game(["Ash"], ["Bo", "Cy", "Di"])
    aim(g, "Party", "defeat", "Di")
    g.act("Ash", "quick", "Bo")
    g.drop("Di", dice=HIT)
    assert g.e.exchange is None and g.wounds("Bo") == (2, 0) and g.e.winner == "Party"


def test_windows_open_as_usual_when_play_goes_on():
    g = four()
    aim(g, "Party", "defeat", "Cy")
    g.drop("Cy")
    g.act("Ash", "quick", "Bo")
    assert may_answer(g.e) == [g["Bo"]]


def test_a_formation_does_not_play_on_by_itself_once_a_goal_is_met():
    g = Game([sheet("Ash", speed=1), "Pip"], [sheet("Bo", health=2), "Cy"], start=False)
    aim(g, "Party", "defeat", "Bo")
    for _ in range(3):
        g.plan("Pip", "Ash", "quick", "Cy")
    g.start()
    g.alone("Ash", "quick", "Bo", HIT + MISS)
    assert (g.e.exchange, g.turn, g["Pip"].unused) == (None, "Pip", 2)


@pytest.mark.parametrize(("kind", "name"), [("defeat", "Bo"), ("protect", "Pip")])
def test_healing_the_fighter_that_a_verdict_rested_on_withdraws_it_once_it_is_awake(kind, name):
    g = four()
    aim(g, "Party", kind, name)
    g.to(name, c.Damage, 14)
    g.to(name, c.Heal, 2)
    g.to("Cy", c.Heal, 2)
    assert g.e.decided
    g.to(name, c.Heal, 1)
    assert not g.e.decided


def test_healing_a_protected_fighter_withdraws_the_verdict_though_it_has_surrendered():
    g = four()
    aim(g, "Party", "protect", "Pip")
    g.act("Pip", "surrender")
    g.drop("Pip")
    assert result(g) == ("down", "Foes")
    g.to("Pip", c.Heal, 1)
    assert not g.e.decided


def test_healing_one_of_two_protected_fighters_leaves_the_fight_lost():
    g = Game(["Ash", "Pip", "Quin"], ["Bo"])
    aim(g, "Party", "protect", "Pip")
    other = aim(g, "Party", "protect", "Quin")
    for name in ("Pip", "Quin", "Bo"):
        g.drop(name)
    g.to("Pip", c.Heal, 1)
    assert (g.e.winner, g.e.verdict.goal) == ("Foes", other)


def test_when_a_verdict_is_withdrawn_the_last_side_in_the_fight_is_called():
    g = Game(["Ash", "Pip"], ["Bo"])
    aim(g, "Party", "protect", "Pip")
    g.drop("Pip")
    g.drop("Bo")
    g.to("Pip", c.Heal, 1)
    assert g.all_of(Called) == [Called("decided", "Party")]


@pytest.mark.parametrize(
    ("side", "kind", "name", "out"),
    [
        ("Party", "defeat", "Bo", "fled"),
        ("Party", "defeat", "Bo", "surrendered"),
        ("Foes", "escape", "Bo", "fled"),
        ("Foes", "escape", None, "fled"),
    ],
)
def test_bringing_back_the_fighter_that_a_verdict_rested_on_withdraws_it(side, kind, name, out):
    g = Game(["Ash"], ["Bo"])
    aim(g, side, kind, name)
    g.to("Bo", c.Adjust, out=out)
    assert g.e.verdict
    g.to("Bo", c.Adjust, out="no")
    assert not g.e.decided


def test_the_verdict_follows_when_the_gm_rules_that_the_last_foe_fled_rather_than_surrendered():
    g = Game(["Ash"], ["Bo"])
    aim(g, "Party", "defeat", "Bo")
    g.act("Bo", "surrender")
    g.to("Bo", c.Adjust, out="fled")
    assert result(g) == ("fled", "Foes")


def test_healing_does_not_give_back_time():
    g = four()
    aim(g, "Party", "defeat", "Bo", rounds=1)
    rest_of_round(g)
    g.to("Bo", c.Heal, 1)
    assert result(g) == ("late", "Foes")
    aim(g, "Party", "defeat", "Bo", rounds=2)
    assert not g.e.decided


def test_a_goal_about_a_fighter_who_has_left_counts_again_when_it_returns():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    g.to("Bo", c.Leave)
    assert not g.e.decided and not g.e.goals_in_play
    g.to("Bo", c.Return, sheet("Bo"), "Foes", "Bo", 12)
    assert result(g) == ("met", "Party")


def test_a_goal_whose_time_ran_out_while_its_fighter_was_away_is_lost_with_the_round_in_which_it_returns():
    g = four()
    aim(g, "Party", "defeat", "Bo", rounds=1)
    g.to("Bo", c.Leave)
    rest_of_round(g)
    g.to("Bo", c.Return, sheet("Bo"), "Foes", "Bo", 0)
    assert not g.e.decided
    rest_of_round(g)
    assert result(g) == ("late", "Foes")


def test_a_verdict_stands_when_its_fighter_leaves():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    g.drop("Bo")
    g.to("Bo", c.Leave)
    assert result(g) == ("met", "Party")


def test_a_goal_may_name_a_fighter_who_has_yet_to_join():
    g = four()
    aim(g, "Party", "defeat", -1)
    assert not g.e.goals_in_play
    g.join(sheet("Boss"), "Foes", stands_for=-1)
    g.drop("Boss")
    assert result(g) == ("met", "Party")


def test_an_escape_by_a_fighter_who_has_yet_to_join_does_not_hold_up_the_start():
    g = four(start=False, rows=WALLED)
    aim(g, "Foes", "escape", -1)
    g.start()
    assert g.e.round == 1


def test_a_side_has_one_goal_to_win_by_and_protects_as_many_as_it_likes():
    g = four()
    aim(g, "Party", "survive", rounds=3)
    kept = [aim(g, "Party", "protect", "Ash"), aim(g, "Foes", "escape"), aim(g, "Party", "defeat", "Bo")]
    aim(g, "Party", "protect", "Pip")
    again = aim(g, "Party", "protect", "Pip")
    assert g.e.goals == (*kept, again)


def test_removing_goals_withdraws_only_a_verdict_that_came_from_one_of_them():
    g = four()
    protect, defeat = aim(g, "Party", "protect", "Pip"), aim(g, "Party", "defeat", "Bo")
    g.drop("Bo")
    g.do(c.ClearGoals("Party", g.ids["Pip"]))
    assert g.events == (GoalChanged(protect, removed=True),) and g.e.goals == (defeat,) and g.e.decided
    g.do(c.ClearGoals("Party"))
    assert not g.e.goals and not g.e.decided


def test_a_further_goal_does_not_undo_the_flight_of_the_last_foe():
    g = Game(["Ash"], ["Bo"])
    aim(g, "Party", "defeat", "Bo")
    g.to("Bo", c.Adjust, out="fled")
    aim(g, "Party", "protect", "Ash")
    assert result(g) == ("fled", "Foes")


def test_the_gm_names_a_winner_however_the_fight_stands():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    g.drop("Bo")
    g.do(c.NameWinner("Party"))
    assert not g.events
    g.do(c.NameWinner("Foes"))
    assert g.events == (Judged(Verdict("named", "Foes", 1)),)
    g.to("Bo", c.Heal, 12)
    assert g.e.winner == "Foes"


def test_a_winner_needs_a_fight_and_a_name():
    with refused("not-started"):
        four(start=False).do(c.NameWinner("Party"))
    with refused("name-empty"):
        four().do(c.NameWinner(""))


def test_wounds_dealt_at_once_are_judged_together():
    g = four()
    aim(g, "Party", "defeat", "Bo")
    aim(g, "Party", "protect", "Pip")
    after, _ = apply_together(g.e, (c.Damage(3, 12), c.Damage(2, 12)), lambda: 3)
    assert after.winner == "Foes"


@pytest.mark.parametrize(
    ("goal", "code"),
    [
        (Goal("", "escape"), "name-empty"),
        (Goal("Party", "survive"), "goal-needs-rounds"),
        (Goal("Party", "survive", 1, 3), "goal-takes-no-fighter"),
        (Goal("Party", "survive", -1, 3), "goal-takes-no-fighter"),
        (Goal("Party", "survive", rounds=1), "no-such-round"),
        (Goal("Party", "escape", rounds=100), "no-such-round"),
        (Goal("Party", "protect", 2, 3), "goal-takes-no-rounds"),
        (Goal("Party", "protect"), "goal-needs-a-fighter"),
        (Goal("Party", "defeat"), "goal-needs-a-fighter"),
        (Goal("Party", "defeat", 9), "no-such-fighter"),
        (Goal("Party", "defeat", 2), "defeating-an-ally"),
        (Goal("Party", "defeat", 4), "goal-is-over"),
        (Goal("Party", "defeat", 3), "goals-clash"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(goal, code):
    g = four()
    aim(g, "Party", "protect", "Bo")
    g.act("Cy", "surrender")
    rest_of_round(g)
    with refused(code):
        g.do(c.SetGoal(goal))


def test_a_goal_that_is_not_there_cannot_be_removed():
    g = four()
    aim(g, "Party", "escape")
    with refused("no-such-goal", about=""):
        g.do(c.ClearGoals("Foes"))
    with refused("no-such-goal", about=" about Bo"):
        g.do(c.ClearGoals("Party", g.ids["Bo"]))


def test_a_fight_has_only_so_many_goals():
    g = four()
    for n in range(MAX_GOALS):
        aim(g, f"Side {n}", "escape")
    aim(g, "Side 0", "survive", rounds=3)
    with refused("too-many-goals", most=MAX_GOALS):
        aim(g, "Party", "escape")


@pytest.mark.parametrize(
    ("side", "name", "who"), [("Party", None, "Party"), ("Party", "Pip", "Pip"), ("Wild", None, "Wild")]
)
def test_an_escape_needs_a_way_off_the_map(side, name, who):
    g = four(rows=WALLED)
    with refused("no-way-to-escape", who=who):
        aim(g, side, "escape", name)
    g.do(c.Paint("exit", (1, 1), (1, 1)))
    aim(g, side, "escape", name)


def test_a_side_that_has_yet_to_arrive_needs_a_way_out_from_its_entrance():
    g = four(rows=["...#.>"] * 3)
    g.do(c.MarkEntrance("Wild", (((0, 0), (1, 1)),)))
    with refused("no-way-to-escape"):
        aim(g, "Wild", "escape")


def test_a_fight_does_not_start_if_a_later_map_has_closed_the_way_of_an_escape():
    g = four(start=False)
    aim(g, "Party", "escape")
    g.do(c.SetMap(Grid(tuple(WALLED))))
    with refused("no-way-to-escape"):
        g.start()


def test_one_more_to_protect_leaves_a_result_alone_and_a_new_goal_to_win_by_drops_those_that_have_run_out():
    g = Game(["Ash"], ["Bo"])
    survive = aim(g, "Party", "survive", rounds=1)
    g.done("Ash", "Bo")
    aim(g, "Party", "protect", "Ash")
    assert result(g) == ("met", "Party")
    aim(g, "Foes", "escape")
    assert not g.e.decided and GoalChanged(survive, removed=True) in g.events and survive not in g.e.goals
