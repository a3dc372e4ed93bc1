import pytest

from bot.fight.history import undo
from bot.fight.history.differences import differences
from bot.fight.state import FOES, PARTY, Snapshot, StandingOrder
from rules import Action, Encounter
from rules import commands as c
from rules.model.grid import Grid
from rules.model.state import Dropped, Hold, Plan
from tests.bot.fight.sitting import Sitting
from tests.rules.game import BLADE, BOW, FIELD, KNIFE, PISTOL, sheet


def table(**settings):
    return Sitting([sheet("Ash", BLADE, PISTOL), "Pip"], ["Bo", "Cy"], **settings)


def between(old, new):
    return [(x.aspect, x.fighter, x.old, x.new) for x in differences(old, new)]


def made_by(s, *commands):
    old = undo.snapshot_of(s.fight)
    s.rule(*commands)
    return between(old, undo.snapshot_of(s.fight))


def test_a_state_does_not_differ_from_itself():
    s = table(rows=FIELD)
    assert between(undo.snapshot_of(s.fight), undo.snapshot_of(s.fight)) == []


@pytest.mark.parametrize(
    ("change", "aspect", "old", "new"),
    [
        ({"name": "Ashe"}, "name", "Ash", "Ashe"),
        ({"side": FOES}, "side", PARTY, FOES),
        ({"damage": 2}, "damage", 0, 2),
        ({"stun": 3}, "stun", 0, 3),
        ({"unused": 1, "used": 2}, "unused", 3, 1),
        ({"second_counter_used": True}, "second-weapon", "unused", "used"),
        ({"square": (2, 3)}, "square", None, "C4"),
        ({"on_ground": True}, "on-ground", 0, 1),
        ({"surprised": True}, "surprised", 0, 1),
        ({"evading": "last-turn"}, "evading", 0, 1),
        ({"cautious": True}, "cautious", 0, 1),
        ({"outreaching": 2.5}, "outreaching", 0, 1),
        ({"aiming": True}, "aiming", 0, 1),
        ({"drawn": "Bow"}, "drawn", 0, 1),
        ({"hold": Hold(3, "inferior")}, "hold", None, ("inferior", 3)),
        ({"covering": 2}, "covering", None, 2),
        ({"plans": (Plan(2, (Action("aim"),)),)}, "plans", None, None),
        ({"sheet": sheet("Ash", BLADE, PISTOL, agility=9)}, "sheet", None, None),
    ],
)
def test_each_change_to_a_fighter_is_one_difference(change, aspect, old, new):
    e = table().e
    changed = e.but(fighters={**e.fighters, 1: e[1].but(**change)})
    assert between(Snapshot(e), Snapshot(changed)) == [(aspect, 1, old, new)]


def test_being_incapacitated_is_a_difference_beside_the_damage():
    assert made_by(table(), c.Damage(3, 12)) == [
        ("damage", 3, 0, 12), ("awake", 3, 1, 0), ("unused", 3, 3, 0), ("on-ground", 3, 0, 1),
    ]  # fmt: skip


def test_weapons_are_told_with_their_slots_and_shots_and_do_not_change_the_sheet():
    s = table()
    s.set_seat("Bo", "Cy", mode="pass")
    assert made_by(s, c.Declare(1, Action("unload"))) == [
        ("second-weapon", 1, "unused", "used"),
        ("weapons", 1, ("Blade (main)", "Pistol (second, 2/2)"), ("Blade (main)", "Pistol (second, 1/2)")),
    ]


def test_a_chance_to_let_go_is_a_difference():
    s = table()
    s.set_seat("Bo", "Cy", mode="pass")
    s.to("Ash", c.Adjust, clinch=3)
    assert ("may-let-go", 3, 0, 1) in made_by(s, c.Declare(1, Action("hold", 3)))


def test_an_effect_is_named_and_its_terms_are_only_said_to_differ():
    s = table()
    assert ("effects", 3, (), ("Dazed",)) in made_by(s, c.SetEffect(3, "Dazed", -1, rounds=2))
    assert made_by(s, c.SetEffect(3, "Dazed", -2, rounds=2)) == [("effect-terms", 3, None, None)]


def test_an_effect_does_not_differ_for_being_timed_by_another_turn():
    s = table()
    s.to("Bo", c.SetEffect, "Dazed", rounds=2)
    assert made_by(s, c.Leave(1)) == [("present", 1, 1, 0), ("turn", None, (1, 1), (1, 2))]


def test_what_is_left_of_a_plan_in_play_is_a_difference():
    s = table(start=False)
    s.rule(c.PlanAction(2, 1, Action("aim")), c.Start())
    assert made_by(s, c.CancelPlans(2)) == [("plans", 2, None, None)]


def test_a_newcomer_differs_only_by_being_there_and_by_its_wounds():
    s = table()
    s.rule(c.Damage(3, 2, 1), c.Leave(3))
    assert made_by(s, c.Return(3, sheet("Bo"), FOES, "Bo", 2)) == [
        ("present", 3, 0, 1),
        ("damage", 3, 0, 2),
        ("stun", 3, 0, 1),
    ]


def test_all_that_waits_in_a_window_is_told():
    s = table()
    assert made_by(s, c.Declare(1, Action("quick", 3, modifier=2))) == [
        ("unused", 1, 3, 2), ("declared", 1, None, ("quick", 3)), ("circumstances", 1, 0, 2),
        ("phase", None, None, "interference"),
    ]  # fmt: skip
    assert ("declared", 3, None, ("improvise", 0)) in made_by(
        s, c.Declare(3, Action("improvise", description="Shouts"))
    )
    old = undo.snapshot_of(s.fight)
    s.to("Bo", c.SetStakes, "stop")
    assert between(old, undo.snapshot_of(s.fight)) == [("stakes", 3, None, "stop")]


def test_a_pass_of_any_kind_is_a_difference():
    s = table()
    assert between(Snapshot(s.e), Snapshot(s.e, passing=(3,), passing_cover=(2,))) == [
        ("passed", 2, 0, 1),
        ("passed", 3, 0, 1),
    ]
    s.act("Ash", "move")
    assert made_by(s, c.Pass(3)) == [("passed", 3, 0, 1)]


def test_there_is_no_turn_or_order_before_the_start():
    s = table(start=False)
    assert made_by(s, c.Start()) == [("turn", None, None, (1, 1)), ("order", None, None, (1, 2, 3, 4))]
    assert made_by(s, c.Reorder(4, 2)) == [("order", None, (1, 2, 3, 4), (1, 4, 2, 3))]


def test_a_standing_order_is_a_difference():
    e, order = table().e, StandingOrder((1,), Action("quick", 3), 1)
    assert between(Snapshot(e), Snapshot(e, order=order)) == [("standing-order", None, 0, 1)]


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        (None, ("...", "..."), ("map", None, None, "3 by 2")),
        (("...", "..."), None, ("map", None, "3 by 2", None)),
        (("...", "..."), ("##", "##", "##"), ("map", None, "3 by 2", "2 by 3")),
        (("...", "..."), ("~.#", "..^"), ("terrain", None, 0, 3)),
    ],
)
def test_a_map_differs_in_its_size_or_else_in_so_many_squares(old, new, difference):
    assert between(*(Snapshot(Encounter(grid=rows and Grid(rows))) for rows in (old, new))) == [difference]


def test_weapons_on_the_ground_are_told_with_their_squares():
    littered = Encounter(dropped=(Dropped(KNIFE, 1), Dropped(BOW, 2, (2, 3))))
    assert between(Snapshot(Encounter()), Snapshot(littered)) == [("lying", None, (), ("Knife", "Bow at C4"))]
