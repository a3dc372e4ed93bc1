import pytest

from bot.fight.automatic.advance import MAX_ENTRIES_PER_STEP
from rules import Weapon
from rules import commands as c
from rules.events import Declared
from tests.bot.fight.sitting import Sitting
from tests.rules.game import BOW, HIT, sheet


def pack(*, ash=None, wolves=("Wolf 1", "Wolf 2"), **settings):
    """The first wolf has the turn, and nobody answers anything."""
    s = Sitting([ash or sheet("Ash", health=99)], [*wolves, "Bo"], **settings)
    s.set_seat(*s.ids, mode="pass")
    s.done("Ash")
    return s


def declared(s):
    return [(s.e[told.fighter].name, told.deed) for told in s.all_of(Declared)]


def test_an_attack_is_repeated_as_often_as_was_ordered():
    s = pack()
    s.order(["Wolf 1"], "quick", "Ash", times=2)
    assert (declared(s), s.turn, s.fight.order, s.notes) == ([("Wolf 1", "quick")] * 2, "Wolf 1", None, [])


def test_a_repeated_attack_waits_for_each_window():
    s = Sitting()
    s.order(["Ash"], "quick", "Bo", times=2)
    assert (s.e.exchanges, s.fight.order.times) == (1, 1)
    s.act("Bo", "move")
    assert (s.e.exchanges, s.waits) == (2, {"Bo": 20})


def test_a_repeated_attack_that_cannot_be_paid_for_ends_with_a_note_and_leaves_the_turn():
    s = pack()
    s.order(["Wolf 1"], "powerful", "Ash", times=3)
    assert declared(s) == [("Wolf 1", "powerful")]
    assert (s.notes, s.turn, s.fight.order) == ([("order-ended", "Wolf 1")], "Wolf 1", None)


def test_a_repeated_attack_does_not_outlast_its_turn():
    s = pack()
    s.order(["Wolf 1"], "quick", "Ash", times=9)
    assert (len(declared(s)), s.turn, s.fight.order, s.notes) == (3, "Wolf 2", None, [])


def test_a_repeated_attack_does_not_go_on_into_the_same_fighters_next_turn():
    s = Sitting()
    s.rule(c.Adjust(2, unused=0), c.Damage(2, 0, 8))
    s.set_seat("Bo", mode="pass")
    s.order(["Ash"], "quick", "Bo", times=9)
    assert (len(declared(s)), s.turn, s.e.round, s.fight.order) == (3, "Ash", 2, None)


def test_each_of_a_group_attacks_until_it_is_spent_with_what_one_action_buys_at_the_last():
    s = pack(wolves=["Wolf 1", "Wolf 2", "Wolf 3"])
    s.order(["Wolf 1", "Wolf 2", "Wolf 3"], "powerful", "Ash")
    assert declared(s) == [(f"Wolf {n}", deed) for n in (1, 2, 3) for deed in ("powerful", "quick")]
    assert (s.turn, s.fight.order) == ("Bo", None)


def test_a_groups_order_ends_when_someone_else_has_the_turn():
    s = pack()
    s.to("Bo", c.Reorder, 3)
    s.order(["Wolf 1", "Wolf 2"], "quick", "Ash")
    s.done("Bo")
    assert (s.turn, declared(s), s.fight.order) == ("Wolf 2", [], None)


def test_a_groups_order_passes_over_one_that_is_down():
    s = pack(wolves=["Wolf 1", "Wolf 2", "Wolf 3"])
    s.to("Wolf 2", c.Damage, 12)
    s.order(["Wolf 1", "Wolf 2", "Wolf 3"], "quick", "Ash")
    assert declared(s) == [("Wolf 1", "quick")] * 3 + [("Wolf 3", "quick")] * 3


def test_an_order_ends_when_its_target_falls():
    s = pack(ash=sheet("Ash", health=2))
    s.order(["Wolf 1", "Wolf 2"], "quick", "Ash", dice=HIT)
    assert (declared(s), s.turn, s.fight.order) == ([("Wolf 1", "quick")], "Wolf 1", None)


def test_an_order_ends_when_its_target_has_left():
    s = pack()
    s.to("Ash", c.Leave)
    s.order(["Wolf 1", "Wolf 2"], "quick", "Ash")
    assert (s.entries, s.fight.order) == ((), None)


@pytest.mark.parametrize(("clinch", "first"), [(None, "stand"), (1, "quick")])
def test_one_of_a_group_gets_up_first_unless_it_is_in_a_hold(clinch, first):
    s = pack()
    s.to("Wolf 1", c.Adjust, on_ground=True, clinch=clinch)
    s.order(["Wolf 1"], "quick", "Ash")
    assert [deed for _, deed in declared(s)] == [first, "quick", "quick"]


def test_one_of_a_group_closes_in_first_and_one_that_cannot_ends_its_turn():
    squares = {"Ash": "A1", "Wolf 1": "J1", "Wolf 2": "G1", "Bo": "J2"}
    s = pack(rows=["........#."] * 2, squares=squares)
    s.order(["Wolf 1", "Wolf 2"], "quick", "Ash")
    assert (declared(s), s.turn) == ([("Wolf 2", "move"), ("Wolf 2", "quick"), ("Wolf 2", "quick")], "Bo")


def test_with_no_map_one_of_a_group_that_cannot_attack_does_not_wander_about():
    fist = Weapon("Unarmed", 3, 4, "gun", range=9, hands=0)
    s = pack(wolves=[sheet("Wolf 1", fist)])
    s.order(["Wolf 1"], "quick", "Ash")
    assert (declared(s), s.turn) == ([], "Bo")


def test_an_archer_under_orders_draws_and_shoots_instead_of_walking_in_to_punch():
    s = pack(wolves=[sheet("Wolf 1", BOW)], rows=["." * 8] * 2, squares={"Ash": "A1", "Wolf 1": "E1", "Bo": "H2"})
    s.order(["Wolf 1"], "quick", "Ash")
    assert [deed for _, deed in declared(s)] == ["draw-and-shoot", "draw-bow"] and s["Wolf 1"].square == (4, 0)


def a_long_order():
    wolves = [sheet(f"Wolf {n}", speed=12) for n in range(1, 21)]
    s = Sitting(wolves, [sheet("Bo", speed=1)])
    s.set_seat(*s.ids, mode="pass")
    s.order([wolf.name for wolf in wolves], "quick", "Bo")
    return s


def test_a_long_order_goes_on_in_further_steps_that_are_due_at_once():
    s = a_long_order()
    first = s.seq
    while s.fight.order:
        assert s.fight.deadline == s.now
        s.wait()
    steps = [entries for _, entries in s.log[first - 1 :]]
    assert len(steps) > 1 and max(map(len, steps)) < 1.1 * MAX_ENTRIES_PER_STEP
    assert sum(isinstance(entry, Declared) for entries in steps for entry in entries) == 20 * 12 and s.turn == "Bo"


def test_undo_stops_a_long_order_between_two_of_its_steps():
    s = a_long_order()
    s.wait()
    exchanges = s.e.exchanges
    s.rewind("undo")
    s.wait()
    assert s.fight.order is None and s.e.exchanges < exchanges and not s.entries
