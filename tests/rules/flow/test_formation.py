import pytest

from rules import Action, Refusal
from rules import commands as c
from rules.events import Declared, Lost, TurnBegan
from rules.model.state import Plan
from tests.rules.game import HIT, MISS, OPEN, Game, refused, sheet


def formation(*plan, repeat=None):
    g = Game(["Ash", "Pip"], [sheet("Bo", health=99)], start=False)
    for word, target in plan:
        g.plan("Pip", "Ash", word, target, repeat)
    g.start()
    return g


def test_only_an_ally_can_be_covered():
    g = Game(["Ash"], ["Bo"])
    for ward in g.ids.values():
        with pytest.raises(Refusal, match="own side"):
            g.to("Ash", c.Cover, ward)


def test_a_formation_acts_with_its_leader_at_the_leaders_target_and_pays_for_itself():
    g = formation(("powerful", None))
    g.alone("Ash", "quick", "Bo", MISS + HIT)
    assert (g.rollers, g.wounds("Bo"), g.pools("Pip")) == (["Ash", "Pip"], (4, 0), (1, 2, 0))


def test_a_member_of_the_formation_can_be_interfered_with():
    g = formation(("quick", None))
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Pip", HIT + MISS + MISS)
    assert g.wounds("Pip") == (2, 0)


def test_a_planned_action_that_cannot_be_paid_is_skipped_for_the_next():
    g = formation(("powerful", "Bo"), ("powerful", "Bo"), ("quick", "Bo"))
    g.alone("Ash", "move", dice=MISS)
    g.alone("Ash", "move", dice=HIT)
    assert (g.wounds("Bo"), g.pools("Pip")) == ((2, 0), (0, 3, 0))


def test_plans_play_out_when_the_leader_is_done_unless_it_halts_them():
    g = formation(("quick", "Bo"), ("quick", "Bo"), ("quick", "Bo"))
    g.done("Ash")
    g.close(HIT)
    g.to("Ash", c.EndTurn, halt=True)
    g.close(HIT)
    assert (g.turn, g.wounds("Bo"), g.pools("Pip")) == ("Pip", (4, 0), (1, 2, 0))


def test_a_plan_made_during_the_turn_waits_and_one_that_repeats_comes_back():
    g = formation()
    g.plan("Pip", "Ash", "quick", "Bo", repeat=True)
    g.done("Ash", "Pip", "Bo")
    g.alone("Ash", "move", dice=HIT)
    g.done("Ash", "Pip", "Bo")
    g.alone("Ash", "move", dice=HIT)
    assert g.wounds("Bo") == (4, 0)


def test_a_plan_can_be_cancelled_during_the_turn_and_holds_twelve_actions():
    g = formation(*[("quick", "Bo")] * 12)
    g.to("Pip", c.CancelPlans)
    g.alone("Ash", "move")
    with pytest.raises(Refusal, match="at most 12"):
        formation(*[("quick", "Bo")] * 13)


def test_a_formation_follows_its_leader():
    g = Game(["Ash", "Pip"], ["Bo"], start=False, rows=OPEN, Ash="B1", Pip="A1", Bo="L5")
    g.plan("Pip", "Ash", "move", toward="Ash")
    g.start()
    g.alone("Ash", "move", square="D1")
    assert g.square("Pip") == "C1"


def test_cover_lasts_until_it_is_called_off():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Cover, g.ids["Ash"])
    assert g.told("covers", "Pip", "Ash")
    g.to("Pip", c.Cover, None)
    assert g.told("stops-covering", "Pip") and g["Pip"].covering is None
    with refused("not-covering", fighter="Pip"):
        g.to("Pip", c.Cover, None)


def test_the_incapacitated_announce_no_cover():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 12)
    with refused("incapacitated", fighter="Pip"):
        g.to("Pip", c.Cover, g.ids["Ash"])


@pytest.mark.parametrize(
    ("leader", "word", "target", "code"),
    [
        ("Bo", "quick", None, "not-an-ally-to-follow"),
        ("Ash", "dance", None, "no-such-action"),
        ("Ash", "improvise", None, "not-described"),
        ("Ash", "evade", "Bo", "takes-no-target"),
        ("Ash", "quick", "Pip", "own-target"),
    ],
)
def test_a_plan_that_could_never_work_is_refused_at_once(leader, word, target, code):
    with refused(code):
        formation().plan("Pip", leader, word, target)


def test_a_plan_grows_by_one_action_and_stays_repeating_until_told_otherwise():
    g = formation()
    g.plan("Pip", "Ash", "quick", repeat=True)
    g.plan("Pip", "Ash", "improvise", "Bo", description="Jeers")
    assert g["Pip"].plans == (Plan(1, (Action("quick"), Action("improvise", 3, description="Jeers")), repeat=True),)
    assert g.told("planned", "Pip", "Ash")


def test_a_cancelled_plan_is_gone():
    g = formation()
    g.plan("Pip", "Ash", "quick")
    g.to("Pip", c.CancelPlans)
    assert g["Pip"].plans == () and g.told("plans-cancelled", "Pip")
    with refused("no-plan", fighter="Pip"):
        g.to("Pip", c.CancelPlans)


def test_a_turn_uses_up_only_the_plan_for_its_own_leader_and_the_formation_ends_with_it():
    g = Game(["Ash", "Zed", "Pip"], ["Bo"], start=False)
    g.plan("Pip", "Ash", "move")
    g.plan("Pip", "Zed", "evade")
    g.start()
    assert [plan.leader for plan in g["Pip"].plans] == [g.ids["Zed"]] and TurnBegan(1, 1, (3,)) in g.events
    g.do(c.SkipTurn())
    g.do(c.SkipTurn())
    assert (g.turn, g.e.formation) == ("Pip", {})


def test_the_plan_of_someone_still_surprised_is_dropped():
    g = Game(["Ash", "Pip"], ["Bo"], start=False)
    g.plan("Pip", "Ash", "move")
    g.to("Pip", c.Adjust, surprised=True)
    g.start()
    assert (g.e.formation, g["Pip"].plans) == ({}, ())


def test_a_planned_action_that_is_skipped_is_told_with_its_reason():
    g = formation(("quick", None), ("stand", None), ("move", None))
    g.act("Ash", "move")
    assert g.all_of(Lost) == [
        Lost(2, "quick", "the leader has no target", planned=True),
        Lost(2, "stand", "Pip is already standing", planned=True),
    ]
    assert [(told.fighter, told.in_formation) for told in g.all_of(Declared)] == [(1, False), (2, True)]


def test_the_leaders_target_stands_through_an_action_with_none_but_not_into_its_next_turn():
    g = formation(("quick", None), ("quick", None), repeat=True)
    g.alone("Ash", "quick", "Bo", MISS + HIT)
    g.alone("Ash", "move", dice=HIT)
    g.done("Ash", "Pip", "Bo")
    g.alone("Ash", "move")
    assert g.wounds("Bo") == (4, 0)


def test_a_free_action_in_a_plan_is_done_at_once_and_the_next_joins_the_exchange():
    g = formation(("hold", "Bo"), ("let-go", None), ("quick", "Bo"))
    g.alone("Ash", "move", dice=HIT)
    g.act("Ash", "move")
    assert (g["Pip"].hold, g.e.declaration_of(2).deed) == (None, "quick")


@pytest.mark.parametrize(("command", "options"), [(c.Leave, {}), (c.Adjust, {"side": "Foes"})])
def test_leaving_or_changing_sides_ends_ones_own_ties_and_nobody_elses(command, options):
    g = Game(["Ash", "Pip", "Zed", "Kit", "Lou"], ["Bo"], start=False)
    for name in ("Pip", "Zed"):
        g.plan(name, "Ash", "move", repeat=True)
    g.plan("Kit", "Pip", "move")
    for name in ("Kit", "Lou"):
        g.to(name, c.Cover, g.ids["Ash"])
    g.start()
    g.act("Ash", "move")
    for name in ("Pip", "Lou"):
        g.to(name, command, **options)
    assert (list(g.e.formation), g.e.exchange.wards) == ([g.ids["Zed"]], {g.ids["Kit"]: g.ids["Ash"]})
    assert (len(g["Zed"].plans), g["Kit"].plans, g["Kit"].covering) == (1, (), g.ids["Ash"])


def test_nobody_is_in_formation_with_a_leader_who_is_down():
    g = Game(["Zed", "Ash", "Pip"], ["Bo"])
    g.plan("Pip", "Ash", "move")
    g.to("Ash", c.Damage, 12)
    g.done("Zed")
    assert g.all_of(TurnBegan) == [TurnBegan(2, 1), TurnBegan(3, 1)] and g["Pip"].plans == ()


def test_cancelling_a_plan_for_a_later_turn_puts_nobody_in_formation():
    g = formation()
    g.plan("Pip", "Ash", "move")
    g.to("Pip", c.CancelPlans)
    assert g.e.formation == {}


def test_a_plan_is_made_to_repeat_and_to_stop_repeating_after_it_is_made():
    g = Game(["Ash", "Pip", "Di"], ["Bo"])
    with refused("no-plan"):
        g.to("Pip", c.RepeatPlan, 1, True)
    g.plan("Pip", "Ash", "quick")
    g.plan("Pip", "Di", "evade")
    g.to("Pip", c.RepeatPlan, 1, True)
    assert [(plan.leader, plan.repeat) for plan in g["Pip"].plans] == [(1, True), (3, False)]
    g.to("Pip", c.RepeatPlan, 1, False)
    assert not g["Pip"].plan_for(1).repeat


def before_pips_turn(**plan):
    g = Game(["Ash", "Pip", "Zed"], ["Bo", "Cy"])
    g.plan("Zed", "Pip", "quick", "Bo", **plan)
    return g


def test_no_plan_is_taken_for_an_ally_who_is_down():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.to("Pip", c.Damage, 12)
    with refused("leader-is-down", leader="Pip"):
        g.plan("Ash", "Pip", "quick", "Bo")


@pytest.mark.parametrize("down", ["Pip", "Zed"])
@pytest.mark.parametrize("repeat", [False, True])
def test_no_formation_is_announced_with_someone_who_is_down_and_a_dropped_plan_is_told(down, repeat):
    g = before_pips_turn(repeat=repeat)
    g.to(down, c.Damage, 12)
    g.done("Ash")
    assert not g.e.formation and not any(began.formation for began in g.all_of(TurnBegan))
    assert g.told("plan-dropped", "Zed", "Pip", f"{down} is down") != repeat == bool(g["Zed"].plans)


def test_nobody_is_announced_who_cannot_pay_for_any_of_the_plan():
    g = before_pips_turn()
    g.to("Zed", c.Adjust, unused=0)
    g.done("Ash")
    assert g.all_of(TurnBegan)[-1].formation == ()


def test_a_plan_of_the_bots_that_can_no_longer_be_carried_out_is_not_announced():
    g = before_pips_turn(optional=True)
    g.to("Bo", c.Damage, 12)
    g.done("Ash")
    assert not g.e.formation and g.all_of(TurnBegan)[-1].formation == ()


def test_once_announced_a_plan_of_the_bots_is_carried_out_or_said_to_be_skipped():
    g = Game(["Ash", "Pip", "Zed"], ["Bo", "Cy"], rows=OPEN, Pip="B2", Zed="B3", Bo="E3", Ash="A5", Cy="L5")
    g.plan("Zed", "Pip", "quick", "Bo", square="C3", optional=True)
    g.done("Ash")
    announced = g.e
    g.act("Pip", "move", square="C3")
    assert g.e.declaration_of(g.ids["Zed"]).action.target == g.ids["Bo"]
    g.e = announced
    g.to("Bo", c.Damage, 12)
    g.done("Pip")
    assert g.lost == {"Zed": "Bo is already down"}


@pytest.mark.parametrize(("command", "why"), [(c.Damage(2, 12), "Pip is down"), (c.SkipTurn(), "the turn is over")])
def test_a_plan_that_is_cut_short_is_told(command, why):
    g = before_pips_turn()
    g.done("Ash")
    g.do(command)
    assert g.told("plan-dropped", "Zed", "Pip", why)


@pytest.mark.parametrize("turns_ended", [[], ["Ash"]])
def test_a_plan_whose_leader_leaves_is_told(turns_ended):
    g = before_pips_turn()
    g.done(*turns_ended)
    g.to("Pip", c.Leave)
    assert g.told("plan-dropped", "Zed", "Pip", "the two no longer fight together")
