import pytest

from bot.fight.draft import Draft
from bot.fight.entries import Note
from rules import commands as c
from rules.events import Wounded
from tests.bot.fight.sitting import GM, START, Sitting
from tests.rules.game import refused, sheet


def test_a_step_that_is_refused_leaves_the_fight_as_it_was():
    s = Sitting()
    draft = Draft(s.fight, 9, START, lambda: 3)
    with refused("not-your-turn"):
        draft.apply(c.Damage(2, 1), c.EndTurn(2))
    assert (draft.fight, draft.entries) == (s.fight, [])


def test_a_moment_is_the_step_that_opened_a_window_or_a_chance_to_act():
    s = Sitting(["Ash", "Pip"], ["Bo", "Cy"])
    s.to("Pip", c.Cover, 1)
    moments = []
    for name, word in (("Ash", "move"), ("Bo", "move"), ("Cy", "move"), ("Pip", "move")):
        s.now += 1
        s.act(name, word)
        moments.append((s.e.phase, s.fight.moment == s.seq, s.fight.since - START))
    assert moments == [("interference", True, 1), ("interference", False, 1), ("cover", True, 3), ("turn", True, 4)]
    assert s.fight.window is None


def test_an_exchange_that_opens_and_closes_in_one_step_is_a_new_moment_of_the_same_turn():
    s = Sitting()
    turn_mark = s.fight.turn_mark
    s.set_seat("Bo", mode="pass")
    s.act("Ash", "move")
    assert (s.e.phase, s.fight.moment, s.fight.turn_mark) == ("turn", s.seq, turn_mark)


def test_a_ruling_in_the_middle_of_a_turn_is_no_new_moment():
    s = Sitting()
    moment, s.now = s.fight.moment, START + 5
    s.to("Bo", c.Damage, 1)
    assert (s.fight.moment, s.fight.since, s.entries) == (moment, START, (Wounded(2, 1, 0),))


def test_passes_last_until_the_turn_ends():
    s = Sitting()
    s.set(passing=(2,), passing_cover=(2,))
    s.act("Ash", "move")
    assert (s.fight.passing, s.fight.passing_cover) == ((2,), (2,))
    s.done("Ash")
    assert (s.fight.passing, s.fight.passing_cover, s.fight.turn_mark, s.fight.moment) == ((), (), s.seq, s.seq)


def test_a_seat_follows_its_fighters_name():
    s = Sitting()
    s.to("Ash", c.SyncSheet, sheet("Ashe"), "Ashe")
    assert [(seat.name, seat.formerly) for seat in s.fight.seats.values()] == [("Ashe", ("Ash",)), ("Bo", ())]


def test_a_note_is_logged_as_it_is_given():
    s = Sitting()
    with s.step(GM) as draft:
        draft.note("controller", 2, user=7, text="for tonight")
    assert s.entries == (Note("controller", 2, 7, "for tonight"),)


def test_whoever_does_anything_is_back_and_nobody_else_is():
    s = Sitting(["Ash", "Pip", "Zed"])
    pip, zed = s.user("Pip"), s.user("Zed")
    s.set(misses={pip: 2, zed: 2}, away={pip: "quiet", zed: "gone"})
    with s.step(pip):
        pass
    assert (s.fight.misses, s.fight.away, s.entries) == ({zed: 2}, {zed: "gone"}, (Note("back", user=pip),))


@pytest.mark.parametrize(
    ("field", "before", "after", "notes"),
    [("misses", {GM: 1}, {}, []), ("away", {GM: "gone"}, {}, [("back", None)]), ("idle", (2,), (), [])],
)
def test_doing_anything_clears_each_kind_of_silence_but_only_a_return_is_announced(field, before, after, notes):
    s = Sitting()
    s.set(**{field: before})
    with s.step(GM):
        pass
    assert (getattr(s.fight, field), s.notes) == (after, notes)


@pytest.mark.parametrize(("paused", "after", "since"), [("idle", None, START + 500), ("gm", "gm", START)])
def test_anyone_wakes_an_idle_table_with_a_fresh_clock_but_not_one_that_the_gm_paused(paused, after, since):
    s = Sitting()
    s.set(paused=paused)
    s.now += 500
    with s.step(s.user("Ash")):
        pass
    assert (s.fight.paused, s.fight.since) == (after, since)


def test_choosing_gives_each_user_twenty_seconds_from_then_once_in_a_window():
    s = Sitting(["Bo"], ["Ash", "Pip"])
    s.set_seat("Pip", user=7)
    s.act("Bo", "quick", "Ash")
    for user in (GM, 7, GM):
        s.now += 5
        with s.step(user) as draft:
            draft.grant_extra_time(user)
    assert s.waits == {"Ash": 10, "Pip": 15}


def test_with_no_window_there_is_nothing_to_top_up():
    s = Sitting()
    before = s.fight
    with s.step(GM) as draft:
        draft.grant_extra_time(GM)
    assert s.fight == before
