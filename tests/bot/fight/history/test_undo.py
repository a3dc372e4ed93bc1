import pytest

from bot.fight.entries import Difference, Note, Rewound
from bot.fight.history import undo
from bot.fight.state import StandingOrder
from rules import Action, Armor, Illegal
from rules import commands as c
from rules.events import Declared, Passed, TurnBegan
from tests.bot.fight.sitting import GM, START, Sitting
from tests.rules.game import HIT, sheet


def test_undo_takes_back_an_exchange_with_its_answers_and_redo_puts_it_back_with_the_same_dice():
    s = Sitting()
    before = s.e
    s.act("Ash", "quick", "Bo")
    s.act("Bo", "powerful", "Ash", dice=HIT + HIT)
    after = s.e
    s.rewind("undo")
    assert s.e == before
    s.rewind("redo")
    assert s.e == after and (s["Ash"].damage, s["Bo"].damage) == (4, 2)
    s.rewind("undo")
    assert s.e == before


def test_undo_goes_twenty_deep():
    s = Sitting(foes=[sheet("Bo", health=99)])
    for _ in range(21):
        s.to("Bo", c.Damage, 1)
    for _ in range(20):
        s.rewind("undo")
    with pytest.raises(Illegal, match="nothing left to undo: it goes 20"):
        s.rewind("undo")
    assert s["Bo"].damage == 1


def test_several_undos_are_redone_in_order():
    s, seen = Sitting(), []
    for damage in (1, 2, 4):
        s.to("Bo", c.Damage, damage)
    for what in ("undo",) * 3 + ("redo",) * 3 + ("undo",) * 2:
        s.rewind(what)
        seen.append(s["Bo"].damage)
    assert seen == [3, 1, 0, 1, 3, 7, 3, 1]


def test_redo_lasts_until_something_new_happens():
    s = Sitting()
    s.to("Bo", c.Damage, 1)
    s.rewind("undo")
    s.wait(5)
    assert len(s.fight.redo) == 1
    s.to("Bo", c.Damage, 2)
    with pytest.raises(Illegal, match="nothing to redo"):
        s.rewind("redo")


def test_an_answer_in_a_window_that_undo_reopened_is_something_new_too():
    s = Sitting(foes=["Bo", "Cy"])
    s.act("Ash", "quick", "Bo")
    s.to("Cy", c.Damage, 1)
    s.rewind("undo")
    s.act("Bo", "move")
    assert s.fight.redo == ()


def test_the_end_of_a_fight_is_not_undone():
    s = Sitting()
    s.to("Bo", c.Damage, 1)
    s.rewind("undo")
    with s.step(GM) as draft:
        draft.set(ended=True)
    assert (s.fight.undo, s.fight.redo, s.fight.pruned) == ((), (), 0)


def test_snapshots_too_old_for_a_review_are_given_up_thirty_two_steps_at_a_time():
    s, pruned = Sitting(), {}
    while s.seq < 590:
        s.to("Bo", c.Heal, 1)
        pruned.setdefault(s.fight.pruned, s.seq)
    assert list(pruned.items())[1:] == [(32, 532), (64, 564)]


def test_undo_brings_back_a_standing_order():
    s = Sitting()
    s.order(["Ash"], "quick", "Bo", times=2)
    order = s.fight.order
    s.to("Bo", c.Damage, 12)
    assert s.fight.order is None
    s.rewind("undo")
    assert s.fight.order == order
    s.act("Bo", "move")
    assert s.e.exchanges == 2


def test_undo_drops_a_standing_order_that_was_given_since():
    s = Sitting()
    with s.step(s.user("Ash")) as draft:
        draft.apply_undoable(c.Declare(1, attack := Action("quick", 2)))
        draft.set(order=StandingOrder((1,), attack, s.e.turns, times=2))
    s.rewind("undo")
    assert (s.fight.order, s.e.exchanges) == (None, 0)


def test_undo_brings_back_the_passes_of_a_turn_and_redo_ends_them_again():
    s = Sitting(["Ash", "Pip"])
    s.set(passing=(3,), passing_cover=(2,))
    s.done("Ash")
    s.rewind("undo")
    assert (s.turn, s.fight.passing, s.fight.passing_cover) == ("Ash", (3,), (2,))
    s.rewind("redo")
    assert (s.turn, s.fight.passing, s.fight.passing_cover) == ("Pip", (), ())


def test_a_window_that_undo_reopens_is_a_new_moment_with_a_new_message_and_a_fresh_clock():
    s = Sitting()
    s.act("Ash", "quick", "Bo")
    open_exchange, s.now = s.fight.open_exchange, START + 15
    s.to("Bo", c.Damage, 12)
    s.rewind("undo")
    assert (s.fight.open_exchange, s.waits) == (open_exchange, {"Bo": 20})
    assert s.fight.moment == s.fight.turn_mark == s.fight.window_step == s.seq


def test_a_window_that_is_taken_back_was_not_missed():
    s = Sitting()
    s.done("Ash")
    s.act("Bo", "quick", "Ash")
    s.wait(20)
    assert s.fight.misses
    s.rewind("undo")
    assert s.fight.misses == {}


def test_hiding_reactions_and_pace_are_not_undone_but_a_new_name_is():
    s = Sitting()
    s.to("Bo", c.SyncSheet, sheet("Boris"), "Boris")
    s.set_seat("Bo", hidden=True, mode="pass")
    s.set(window_seconds=60)
    s.rewind("undo")
    assert (s.seat("Bo").name, s.seat("Bo").hidden, s.seat("Bo").mode, s.fight.window_seconds) == (
        "Bo",
        True,
        "pass",
        60,
    )


def test_undo_and_redo_each_tell_the_actions_concerned_and_every_difference():
    s = Sitting()
    s.set_seat("Bo", mode="pass")
    s.act("Ash", "quick", "Bo", dice=HIT)
    since, events, taken = s.seq, list(s.entries), tuple(s.all_of(Declared))
    assert s.rewind("undo") == events
    changes = (Difference("unused", 1, 2, 3), Difference("damage", 2, 2, 0))
    assert s.entries == (Rewound("undo", since, taken, differences=changes),)
    assert s.rewind("redo") == events
    changes = (Difference("unused", 1, 3, 2), Difference("damage", 2, 0, 2))
    assert s.entries == (Rewound("redo", since, taken, differences=changes),)


def test_undo_names_six_actions_and_counts_the_rest():
    s = Sitting([sheet("Ash", speed=9)])
    s.set_seat("Bo", mode="pass")
    with s.step(s.user("Ash")) as draft:
        draft.apply_undoable(c.Declare(1, attack := Action("quick", 2)))
        draft.set(order=StandingOrder((1,), attack, s.e.turns, times=7))
    s.rewind("undo")
    assert (len(s.entries[0].taken), s.entries[0].more) == (6, 2)


@pytest.mark.parametrize(("hidden", "told"), [(True, True), (False, False)])
def test_undoing_a_harmless_blow_says_that_a_hidden_fighters_numbers_changed_all_the_same(hidden, told):
    s = Sitting(foes=[sheet("Bo", armor=(Armor("Plate", 6, 9),))])
    s.set_seat("Bo", hidden=hidden, mode="pass")
    s.act("Ash", "quick", "Bo", dice=HIT)
    s.rewind("undo")
    assert (Difference("numbers", 2) in s.entries[0].differences) == told


def test_a_character_that_cannot_come_back_stays_out_and_the_rest_is_undone():
    s = Sitting(["Ash", "Pip"])
    s.rule(c.Leave(1), c.Damage(3, 5))
    s.rewind("undo", unavailable=["Ash"])
    assert ([fighter.name for fighter in s.e], s["Bo"].damage, s.turn) == (["Pip", "Bo"], 0, "Pip")
    assert [type(entry) for entry in s.entries] == [Rewound, Note, TurnBegan] and s.notes == [("stays-out", "Ash")]


def log_of(*steps):
    """A step is "undo" or "redo" with the first step concerned, or None for any other."""
    return [(seq, (Rewound(*step),) if step else (Note("moved"), Passed(seq))) for seq, step in enumerate(steps, 1)]


@pytest.mark.parametrize(
    ("steps", "in_force"),
    [
        ([None, None, None, ("undo", 2), None], [1, 5]),
        ([None, None, ("undo", 2), ("undo", 1)], []),
        ([None, None, ("undo", 2), ("redo", 2)], [1, 2]),
        ([None, None, ("undo", 2), None, ("redo", 2)], [1, 2]),
        ([None, None, ("undo", 2), ("undo", 1), ("redo", 1)], [1]),
        ([None, None, ("undo", 2), ("undo", 1), ("redo", 1), ("redo", 2)], [1, 2]),
        ([None, None, ("undo", 2), ("redo", 2), ("undo", 2)], [1]),
        ([None, None, ("undo", 2), None, ("undo", 4), ("redo", 4)], [1, 4]),
        ([None, ("redo", 1)], [1]),
    ],
)
def test_the_events_in_force_are_those_of_the_steps_that_no_undo_has_taken_back(steps, in_force):
    assert list(undo.events_in_force(log_of(*steps))) == [Passed(seq) for seq in in_force]


def test_any_step_that_can_be_undone_ends_a_redo_even_if_it_changes_nothing():
    s = Sitting()
    s.to("Bo", c.Damage, 1)
    s.rewind("undo")
    s.rule()
    assert s.fight.redo == ()


def test_undo_says_nothing_of_the_numbers_of_a_hidden_fighter_that_it_takes_out():
    s = Sitting()
    s.join("Cy")
    s.set_seat("Cy", hidden=True)
    with s.step(GM) as draft:
        draft.apply(c.Damage(3, 1))
    s.rewind("undo")
    assert s.entries[0].differences == (Difference("present", 3, 1, 0),)
