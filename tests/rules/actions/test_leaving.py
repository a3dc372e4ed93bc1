import pytest

from rules import Manoeuvre, legal_targets, may_answer, other_actions
from rules import commands as c
from rules.events import Called, Did, Ticked, TurnBegan, TurnEnded
from rules.model.grid import Grid
from tests.rules.game import FIELD, HIT, MISS, Game, changes, refused, rest_of_round, sheet

OUT = ["fled", "surrendered"]


def four(**more):
    return Game(["Ash", "Pip"], ["Bo", "Cy"], **more)


def test_fleeing_is_a_quick_action_that_ends_the_turn_when_it_lands():
    g = four()
    g.act("Ash", "flee")
    assert g["Ash"].in_fight and g.pools("Ash") == (2, 1, 0)
    g.close()
    assert (g["Ash"].out, g.turn) == ("fled", "Pip") and Did(1, "flee") in g.events


def test_a_wound_does_not_stop_a_flight_and_is_kept():
    g = four()
    g.act("Ash", "flee")
    g.act("Bo", "powerful", "Ash")
    g.close(HIT)
    assert (g["Ash"].out, g.wounds("Ash")) == ("fled", (4, 0))


@pytest.mark.parametrize(
    ("word", "then", "dice", "why"),
    [
        ("powerful", "hold", HIT, "Ash is down"),
        ("trip", "let-go", HIT + MISS, "Ash is on the ground, and this needs standing"),
        ("hold", "hold", HIT, "Ash is in a hold"),
    ],
)
def test_a_flight_is_lost_to_being_knocked_out_tripped_or_held(word, then, dice, why):
    g = Game([sheet("Ash", health=4), "Pip"], ["Bo", "Cy"])
    g.act("Ash", "flee")
    g.act("Bo", word, "Ash", then=then)
    g.close(dice)
    assert g["Ash"].out is None and g.lost == {"Ash": why}


def test_an_improvised_deed_can_stop_a_flight():
    g = four()
    g.act("Ash", "flee")
    g.act("Bo", "improvise", description="Slams the door")
    g.to("Bo", c.SetStakes, "stop")
    g.close()
    assert g.lost == {"Ash": "it was stopped"}


def test_cover_can_drop_the_one_who_would_stop_a_flight():
    g = Game(["Ash", "Pip"], [sheet("Bo", health=2), "Cy"])
    g.to("Pip", c.Cover, 1)
    g.act("Ash", "flee")
    g.act("Bo", "hold", "Ash")
    g.close()
    g.act("Pip", "quick", "Bo", HIT)
    assert (g["Ash"].out, g["Pip"].covering) == ("fled", None)


@pytest.mark.parametrize("rows", [None, FIELD])
def test_when_actions_resolve_in_order_one_who_flees_is_gone_before_the_blow(rows):
    g = four(rows=rows, **{"Ash": "A1", "Bo": "B1"} if rows else {}).in_order()
    g.act("Ash", "flee")
    g.act("Bo", "hold", "Ash")
    g.close()
    assert g["Ash"].out == "fled" and g.lost == {"Bo": "Ash has fled"}


def test_nobody_flees_out_of_turn_from_the_ground_or_from_a_hold():
    g = four()
    with refused("not-your-turn", "wait-to-interfere"):
        g.act("Bo", "flee")
    g.to("Ash", c.Adjust, clinch=3)
    with refused("in-a-hold", "escape"):
        g.act("Ash", "flee")
    g.to("Ash", c.Adjust, on_ground=True)
    with refused("on-the-ground"):
        g.act("Ash", "flee")


@pytest.mark.parametrize(("word", "code"), [("flee", "flee-in-a-window"), ("surrender", "surrender-in-a-window")])
def test_nobody_leaves_in_a_window_or_before_the_fight(word, code):
    g = four(start=False)
    with refused("not-started"):
        g.act("Bo", word)
    g.start()
    g.act("Ash", "quick", "Bo")
    assert word not in [option.attempt.action.word for option in other_actions(g.e, g["Bo"])]
    with refused(code):
        g.act("Bo", word)


def test_a_formation_flees_together_and_each_can_be_stopped_alone():
    g = Game(["Ash", "Pip", "Quin"], ["Bo", "Cy"], start=False)
    g.plan("Pip", "Ash", "flee")
    g.plan("Quin", "Ash", "flee")
    g.start()
    g.act("Ash", "flee")
    g.act("Bo", "hold", "Pip")
    g.close(HIT)
    assert [fighter.out for fighter in g.e][:3] == ["fled", None, "fled"] and g.turn == "Pip"


def test_one_who_flees_in_formation_takes_no_more_of_its_plan():
    g = four(start=False)
    g.plan("Pip", "Ash", "flee")
    g.plan("Pip", "Ash", "aim", repeat=True)
    g.start()
    g.alone("Ash", "aim")
    g.act("Ash", "quick", "Bo")
    assert not g.e.has_plans(g["Pip"]) and not g.lost and legal_targets(g.e, g["Bo"]) == [g["Ash"]]


@pytest.mark.parametrize(("word", "out"), [("flee", "fled"), ("surrender", "surrendered")])
def test_what_is_left_of_a_plan_is_dropped_when_its_leader_leaves(word, out):
    g = four(start=False)
    g.plan("Pip", "Ash", "aim")
    g.plan("Pip", "Ash", "quick", "Bo")
    g.start()
    g.alone("Ash", word)
    assert g.told("plan-dropped", "Pip", "Ash", f"Ash has {out}") and g.turn == "Pip" and not g.e.exchange


@pytest.mark.parametrize("by_autoplay", [False, True])
def test_a_player_is_told_when_a_plan_for_a_later_turn_ends_with_its_leaders_surrender(by_autoplay):
    g = four()
    g.plan("Cy", "Bo", "aim", optional=by_autoplay)
    g.act("Bo", "surrender")
    assert not g["Cy"].plans and g.told("plan-dropped", "Cy", "Bo", "Bo has surrendered") != by_autoplay


def test_a_repeating_plan_is_reported_once_when_its_leader_leaves_in_the_middle_of_it():
    g = four(start=False)
    g.plan("Pip", "Ash", "aim", repeat=True)
    g.start()
    g.act("Ash", "surrender")
    assert [getattr(event, "what", None) for event in g.events].count("plan-dropped") == 1


def test_a_member_of_a_formation_who_surrenders_leaves_the_leader_to_act_alone():
    g = four(start=False)
    g.plan("Pip", "Ash", "quick", repeat=True)
    g.start()
    g.act("Pip", "surrender")
    g.alone("Ash", "quick", "Bo", HIT)
    assert g.rollers == ["Ash"] and not g["Pip"].plans


def test_surrender_is_free_and_needs_no_turn():
    g = four()
    g.to("Bo", c.Adjust, unused=0, surprised=True, on_ground=True)
    g.act("Bo", "surrender")
    assert g.events == (Did(3, "surrender"),) and (g["Bo"].out, g.turn) == ("surrendered", "Ash")


def test_surrender_on_ones_own_turn_ends_it():
    g = four()
    g.act("Ash", "surrender")
    assert g.events == (Did(1, "surrender"), TurnBegan(2, 1))


def test_surrender_ends_a_hold():
    g = four()
    g.alone("Ash", "hold", "Bo", HIT)
    g.act("Bo", "surrender")
    assert g["Ash"].hold is g["Bo"].hold is None


def test_surrender_ends_cover_given_and_received():
    g = four()
    g.to("Bo", c.Cover, 4)
    g.to("Cy", c.Cover, 3)
    g.act("Bo", "surrender")
    assert g["Bo"].covering is g["Cy"].covering is None


def test_surrender_cannot_be_planned_or_made_by_one_who_is_down():
    g = four()
    with refused("cannot-be-planned", action="surrender"):
        g.plan("Pip", "Ash", "surrender")
    g.drop("Pip")
    with refused("incapacitated"):
        g.act("Pip", "surrender")


def test_one_who_surrendered_keeps_its_square_and_blocks_nobodys_way():
    g = four(rows=["." * 6, "#" * 6], Ash="A1", Bo="B1", Pip="E1", Cy="F1")
    g.act("Bo", "surrender")
    assert "taken by Bo" in g.refusal("Ash", "move", square="B1")
    g.alone("Ash", "move", square="C1")
    assert g.square("Bo") == "B1"


def test_one_who_surrendered_can_be_struck_but_not_held():
    g = four()
    g.act("Bo", "surrender")
    g.alone("Ash", "hold", "Bo", HIT)
    assert g["Bo"].total_damage == 2 and g["Ash"].hold is None


def test_a_manoeuvre_picks_no_target_that_is_out():
    g = Game([sheet("Ash", manoeuvres=(Manoeuvre("Sweep", 3, 2, targets=4),))], ["Bo", "Cy", "Di", "Ed"])
    g.act("Cy", "surrender")
    g.to("Di", c.Adjust, out="fled")
    g.act("Ash", "manoeuvre", "Bo")
    assert g.e.declaration_of(1).action.others == (g.ids["Ed"],)
    g.close(MISS + MISS)
    with refused("has-fled"):
        g.act("Ash", "manoeuvre", "Bo", others=(g.ids["Di"],))


def test_nothing_can_be_done_to_one_who_has_fled():
    g = four(rows=FIELD)
    g.to("Bo", c.Adjust, out="fled")
    for command in (
        c.Declare(1, g.action("quick", "Bo")),
        c.Declare(1, g.action("move", toward="Bo")),
        c.Place(3, (0, 0)),
        c.PlaceGroup((3,), (((0, 0), (1, 1)),)),
    ):
        with refused("has-fled", fighter="Bo"):
            g.do(command)


@pytest.mark.parametrize("out", OUT)
def test_one_who_is_out_does_nothing_and_is_neither_covered_nor_followed(out):
    g = four()
    g.to("Bo", c.Adjust, out=out)
    for command in (
        c.Declare(3, g.action("surrender")),
        c.Cover(3, 4),
        c.Cover(4, 3),
        c.PlanAction(3, 4, g.action("aim")),
    ):
        with refused("is-out", fighter="Bo", state=f"has {out}"):
            g.do(command)
    with refused("leader-is-down", state=f"has {out}"):
        g.plan("Cy", "Bo", "aim")
    with refused("clinch-needs-two"):
        g.to("Ash", c.Adjust, clinch=3)
    g.act("Ash", "aim")
    assert may_answer(g.e) == [g["Cy"]]


@pytest.mark.parametrize("out", OUT)
def test_one_who_is_out_has_no_turns(out):
    g = four()
    g.to("Pip", c.SetEffect, "Poison", damage=1)
    g.to("Pip", c.Adjust, out=out)
    g.done("Ash")
    assert [x.fighter for x in g.all_of(TurnEnded | TurnBegan)] == [1, 3] and not g.all_of(Ticked)


def test_rounds_go_on_when_the_first_and_the_last_in_the_order_are_out():
    g = four()
    g.act("Cy", "surrender")
    g.alone("Ash", "flee")
    assert [rest_of_round(g), rest_of_round(g), g.e.round] == [["Pip", "Bo"], ["Pip", "Bo"], 3]


def test_an_effect_still_ends_when_the_turn_of_one_who_is_out_would_have_begun():
    g = four()
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Dazed", rounds=1)
    g.alone("Pip", "flee")
    rest_of_round(g)
    assert g["Bo"].effects
    g.done("Ash")
    assert not g["Bo"].effects


def test_those_who_are_out_count_for_no_side():
    g = Game(["Ash"], ["Bo"])
    g.act("Bo", "surrender")
    assert g.all_of(Called) == [Called("decided", "Party")]
    g.alone("Ash", "flee")
    assert g.all_of(Called) == [Called("nobody-awake")]
    g.to("Bo", c.Adjust, out="no")
    assert g.turn == "Bo"


@pytest.mark.parametrize("out", OUT)
def test_an_attack_is_lost_when_the_gm_puts_its_target_out(out):
    g = four()
    g.act("Ash", "quick", "Bo")
    g.to("Bo", c.Adjust, out=out)
    assert g.told(out, "Bo") and may_answer(g.e) == [g["Cy"]]
    g.close()
    assert g.lost == {"Ash": f"Bo has {out}"}


@pytest.mark.parametrize("out", OUT)
def test_an_attack_and_its_answer_are_lost_when_the_gm_puts_the_attacker_out(out):
    g = four(rows=FIELD, Ash="A1", Bo="B1")
    g.to("Pip", c.Cover, 1)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash")
    g.to("Ash", c.Adjust, out=out)
    g.close()
    assert g.lost == dict.fromkeys(("Ash", "Bo"), f"Ash has {out}") and g.turn == "Pip"


def test_interfering_with_one_whom_the_gm_has_just_sent_away_says_that_it_has_fled():
    g = four()
    g.act("Ash", "quick", "Bo")
    g.to("Ash", c.Adjust, out="fled")
    with refused("has-fled", fighter="Ash"):
        g.act("Bo", "quick", "Ash")


def test_the_gm_puts_nobody_out_of_a_lobby_and_brings_back_only_those_who_are_out():
    with refused("not-started"):
        four(start=False).to("Bo", c.Adjust, out="fled")
    with refused("not-out"):
        four().to("Bo", c.Adjust, out="no")


@pytest.mark.parametrize("out", ["no", "surrendered"])
def test_one_who_fled_comes_back_where_it_left_or_beside_it(out):
    g = four(rows=FIELD, Ash="A1")
    g.alone("Ash", "flee")
    assert g["Ash"].square is None
    g.to("Ash", c.Adjust, out=out)
    assert g.square("Ash") == "A1"
    g.to("Ash", c.Adjust, out="fled")
    g.to("Pip", c.Place, (0, 0))
    g.to("Ash", c.Adjust, out=out)
    assert g.square("Ash") in ("B1", "A2")


def test_one_who_fled_is_not_put_on_a_new_map_until_it_is_brought_back():
    g = four(rows=FIELD, Ash="J5")
    g.alone("Ash", "flee")
    g.do(c.SetMap(Grid.blank(3, 2)))
    g.do(c.PlaceGroup((1, 2), (((0, 0), (2, 1)),)))
    assert g["Ash"].square is None and "placed" in changes(g)
    g.to("Ash", c.Adjust, out="no")
    assert g["Ash"].square in g.e.grid and g.told("rejoined", "Ash")


def test_one_who_fled_is_still_away_after_leaving_the_encounter_and_returning():
    g = four(rows=FIELD, Ash="A1")
    g.alone("Ash", "flee")
    g.to("Ash", c.Leave)
    g.to("Ash", c.Return, sheet("Ash"), "Party", "Ash", 0)
    assert (g["Ash"].out, g["Ash"].square) == ("fled", None)
