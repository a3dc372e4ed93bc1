"""Windows, reactions and turns, as time passes."""

import pytest

from bot.fight.state import WAITING_FOR_STAKES
from rules import commands as c
from rules.events import Declared
from tests.bot.fight.sitting import GM, START, Sitting
from tests.rules.game import FIELD, GUN, HIT, MISS, sheet


def ambush(**settings):
    """Bo has the turn, and the two players' characters are its opposition."""
    s = Sitting(["Ash", "Pip"], [sheet("Bo", speed=9, health=90)], window_seconds=30, **settings)
    s.done("Ash", "Pip")
    return s


def answers(s):
    return [(s.e[told.fighter].name, told.step) for told in s.all_of(Declared) if told.step != "act"]


def covered(**settings):
    s = Sitting(["Ash", "Pip"], **settings)
    s.to("Pip", c.Cover, s.ids["Ash"])
    return s


def test_a_window_waits_in_full_for_the_attacked_and_a_third_of_that_for_bystanders():
    s = ambush()
    s.act("Bo", "quick", "Ash")
    assert (s.waits, s.fight.deadline) == ({"Ash": 30, "Pip": 10}, START + 30)
    s.wait(10)
    assert s.waits == {"Ash": 20}
    s.wait(20, dice=HIT)
    assert (s.e.exchange, s["Ash"].damage, s.fight.deadline) == (None, 2, None)


def test_a_window_closes_as_soon_as_nobody_is_left_to_wait_for():
    s = ambush()
    s.act("Bo", "quick", "Ash")
    s.act("Ash", "move")
    assert s.fight.deadline == START + 10
    s.wait(10)
    assert s.e.exchange is None


@pytest.mark.parametrize(("seconds", "closed"), [(29.99, False), (29.999, True)])
def test_a_timer_may_be_a_hair_early(seconds, closed):
    s = ambush()
    s.act("Bo", "quick", "Ash")
    s.wait(seconds)
    assert (s.e.exchange is None) == closed


@pytest.mark.parametrize(
    ("mode", "waits"),
    [("ask-if-attacked", {"Ash": 30}), ("wait-for-me", {"Ash": 30, "Pip": 30}), ("pass", {}), ("strike-back", {})],
)
def test_each_mode_is_waited_for_as_it_asks(mode, waits):
    s = ambush()
    s.set_seat("Ash", "Pip", mode=mode)
    s.act("Bo", "quick", "Ash")
    assert s.waits == waits and bool(s.e.exchange) == bool(waits)


def test_of_those_who_can_reach_nobody_only_the_attacked_are_waited_for():
    s = Sitting([sheet("Ash", GUN)], ["Bo", "Cy"], rows=FIELD, squares={"Ash": "A1", "Bo": "J1", "Cy": "J5"})
    s.act("Ash", "quick", "Bo")
    assert s.waits == {"Bo": 20}


@pytest.mark.parametrize(("square", "waits"), [("A2", {"Pip": 20}), ("J5", {})])
def test_cover_is_waited_for_in_full_but_only_if_it_can_reach(square, waits):
    s = covered(rows=FIELD, squares={"Ash": "A1", "Bo": "B1", "Pip": square})
    s.act("Ash", "quick", "Bo")
    s.act("Bo", "quick", "Ash")
    assert s.waits == waits


@pytest.mark.parametrize("mode", ["wait-for-me", "strike-back"])
@pytest.mark.parametrize("how", ["passing", "benched"])
def test_whoever_passes_the_turn_or_is_benched_is_not_waited_for_and_does_not_react(how, mode):
    s = Sitting()
    s.set_seat("Bo", mode=mode)
    s.set(passing=(2,) if how == "passing" else ())
    s.benched = frozenset([GM] if how == "benched" else [])
    s.act("Ash", "quick", "Bo")
    assert (s.e.exchange, answers(s), s.fight.misses) == (None, [], {})


@pytest.mark.parametrize(("passes", "waits"), [("passing", {"Pip": 20}), ("passing_cover", {})])
def test_passing_the_turn_gives_up_cover_only_if_that_was_passed_too(passes, waits):
    s = covered()
    s.set(**{passes: (2,)})
    s.act("Ash", "quick", "Bo")
    s.act("Bo", "move")
    assert s.waits == waits


def test_two_windows_missed_in_a_row_make_a_player_away_and_no_longer_waited_for():
    s, seen = ambush(), []
    for _ in range(2):
        s.act("Bo", "quick", "Ash")
        s.wait(30)
        seen.append((s.fight.misses, s.fight.away, s.notes))
    ash = s.user("Ash")
    assert seen == [({ash: 1}, {}, []), ({ash: 2}, {ash: "quiet"}, [("away", "Ash")])]
    s.act("Bo", "quick", "Ash")
    assert s.waits == {"Pip": 10}


@pytest.mark.parametrize("mode", ["ask", "wait-for-me"])
def test_a_bystander_who_lets_a_window_run_out_has_missed_nothing(mode):
    s = ambush()
    s.set_seat("Pip", mode=mode)
    s.act("Bo", "quick", "Ash")
    s.act("Ash", "move")
    assert "Pip" in s.waits
    s.wait(30)
    assert (s.e.exchange, s.fight.misses) == (None, {})


def test_whoever_asked_not_to_be_waited_for_has_missed_nothing():
    s = ambush()
    s.set_seat("Ash", mode="pass")
    s.act("Bo", "quick", "Ash")
    s.wait(10)
    assert (s.e.exchange, s.fight.misses) == (None, {})


def test_a_strike_back_answers_at_once_unless_it_would_spend_what_is_kept():
    s = ambush()
    s.set_seat("Ash", "Pip", mode="strike-back", keep=2)
    s.act("Bo", "quick", "Ash", dice=HIT + MISS)
    assert (answers(s), s["Bo"].damage, s.e.exchange) == ([("Ash", "interfere")], 2, None)
    s.act("Bo", "quick", "Ash")
    assert (answers(s), s["Ash"].unused) == ([], 2)


def test_cover_is_given_automatically_too():
    s = covered()
    s.set_seat("Pip", "Bo", mode="strike-back")
    s.act("Ash", "quick", "Bo")
    assert answers(s) == [("Bo", "interfere"), ("Pip", "cover")]


@pytest.mark.parametrize(("target", "answering"), [("Bo", ["Bo", "Cy"]), ("Di", ["Bo", "Di"])])
def test_one_defender_of_allies_steps_in_beside_the_one_who_is_attacked(target, answering):
    s = Sitting(foes=["Bo", "Cy", "Di"])
    s.set_seat("Bo", "Cy", "Di", mode="defend-allies")
    s.act("Ash", "quick", target)
    assert [name for name, _ in answers(s)] == answering


def test_a_bystander_who_interferes_by_choice_does_not_stand_in_for_a_defender_of_allies():
    s = Sitting(foes=["Bo", "Cy", "Di"])
    s.act("Ash", "quick", "Bo")
    s.act("Cy", "quick", "Ash")
    s.set_seat("Di", mode="defend-allies")
    s.wait()
    assert answers(s) == [("Di", "interfere")]


@pytest.mark.parametrize(("asked", "until"), [(None, START + 20), (START + 15, START + 35)])
def test_the_gm_has_a_whole_window_to_set_stakes_and_silence_is_no_miss(asked, until):
    s = Sitting()
    s.act("Ash", "quick", "Bo")
    s.set(window=s.fight.window.but(stakes_asked=asked))
    s.act("Bo", "improvise", description="Shouts")
    assert s.fight.window.waits == {WAITING_FOR_STAKES: until}
    s.wait(until - START)
    assert (s.e.exchange, s.fight.misses) == (None, {})


@pytest.mark.parametrize(("window", "offline", "left"), [(20, 500, 20), (90, 500, 60), (90, 10, 80), (20, 0, 20)])
def test_a_wait_that_began_before_the_bot_was_back_goes_on_for_its_length_or_a_minute(window, offline, left):
    s = Sitting(window_seconds=window)
    s.act("Ash", "quick", "Bo")
    s.online_since = START + offline
    s.wait(offline)
    assert s.waits == {"Bo": left}


def test_a_wait_that_begins_as_the_bot_comes_back_is_not_made_longer():
    s = ambush()
    s.online_since = START
    s.act("Bo", "quick", "Ash")
    assert s.waits == {"Ash": 30, "Pip": 10}


@pytest.mark.parametrize("stop", [{"paused": "gm"}, {"ended": True}])
def test_no_clock_runs_in_a_fight_that_is_paused_or_over(stop):
    s = Sitting()
    s.act("Ash", "quick", "Bo")
    s.set(**stop)
    s.wait(500)
    assert (s.e.phase, s.entries, s.fight.deadline) == ("interference", (), None)


def test_with_no_turn_limit_a_turn_waits_for_ever_even_for_a_quiet_player():
    s = Sitting()
    s.set(away={s.user("Ash"): "quiet"})
    s.wait(10**6)
    assert (s.turn, s.fight.deadline, s.entries) == ("Ash", None, ())


def test_a_turn_limit_ends_a_turn_after_that_much_silence():
    s = Sitting(turn_limit=120)
    s.wait(119.99)
    assert (s.turn, s.fight.deadline) == ("Ash", START + 120)
    s.wait(0.009)
    assert (s.turn, s.notes, s.fight.deadline) == ("Bo", [("out-of-time", "Ash")], s.now + 120)


@pytest.mark.parametrize(("limit", "left"), [(45, 45), (120, 60)])
def test_no_turn_runs_out_while_the_bot_is_offline(limit, left):
    s = Sitting(turn_limit=limit)
    s.online_since = START + 500
    s.wait(500)
    assert (s.turn, s.fight.deadline) == ("Ash", s.now + left)


@pytest.mark.parametrize("how", ["gone", "benched"])
def test_the_turn_of_a_player_who_is_gone_or_benched_passes_at_once(how):
    s = Sitting(["Ash", "Pip"])
    s.set(away={s.user("Pip"): "gone"} if how == "gone" else {})
    s.benched = frozenset([s.user("Pip")] if how == "benched" else [])
    s.done("Ash")
    assert (s.turn, s.notes) == ("Bo", [("skipped", "Pip")])


def test_after_a_whole_round_with_no_input_play_pauses():
    s = Sitting(turn_limit=60)
    s.wait(60)
    s.wait(60)
    assert (s.turn, s.fight.paused, s.fight.deadline) == ("Ash", "idle", None)
    assert s.notes == [("out-of-time", "Bo"), ("round", None), ("idle", None)]


def test_with_nobody_awake_no_turn_runs_out():
    s = Sitting(turn_limit=60)
    s.rule(c.Damage(1, 12), c.Damage(2, 12))
    s.wait(500)
    assert (s.entries, s.fight.deadline) == ((), None)


def test_a_player_is_called_up_unless_it_was_their_own_step_that_began_the_turn():
    s, called = Sitting(foes=["Bo", "Cy"]), []
    for name in ("Ash", "Bo", "Cy"):
        s.done(name)
        s.wait(1)
        called.append(s.fight.call_up)
    assert called == [True, False, True]


def test_only_if_attacked_spares_a_bystander_until_its_own_turn_begins_and_undo_takes_it_back():
    s = ambush()
    s.set_seat("Pip", mode="wait-for-me")
    s.act("Bo", "quick", "Ash")
    s.set(only_if_attacked=(s.ids["Pip"],))
    s.wait()
    assert s.waits == {"Ash": 30}
    s.wait(30)
    s.act("Bo", "quick", "Pip")
    assert s.waits == {"Pip": 30, "Ash": 10}
    s.wait(30)
    s.done("Bo")
    assert s.fight.only_if_attacked == (s.ids["Pip"],)
    s.done("Ash")
    assert s.fight.only_if_attacked == ()
    s.rewind("undo")
    assert s.fight.only_if_attacked == (s.ids["Pip"],)


def by_post(**settings):
    s = Sitting(["Ash", "Pip"], [sheet("Bo", speed=9, health=90)], window_seconds=4000, **settings)
    s.done("Ash", "Pip")
    return s


@pytest.mark.parametrize(("mode", "phase"), [("ask", "turn"), ("wait-for-me", "interference")])
def test_by_post_a_window_closes_once_those_called_on_have_answered(mode, phase):
    s = by_post()
    s.set_seat("Pip", mode=mode)
    s.act("Bo", "quick", "Ash")
    assert s.waits == {"Ash": 4000, "Pip": 4000} and (s.user("Pip") in s.fight.awaited()) == (mode != "ask")
    s.act("Ash", "quick", "Bo")
    assert s.e.phase == phase


def test_by_post_a_bystander_who_is_choosing_gets_to_finish():
    s = by_post()
    s.act("Bo", "quick", "Ash")
    with s.step(s.user("Pip")) as draft:
        draft.grant_extra_time(s.user("Pip"))
    s.act("Ash", "quick", "Bo")
    assert s.waits == {"Pip": 20}


@pytest.mark.parametrize(
    ("settings", "attack", "due"), [({}, True, 3000), ({"turn_limit": 8000}, False, 6000), ({}, False, 24 * 3600)]
)
def test_by_post_there_is_one_reminder_for_each_wait(settings, attack, due):
    s = by_post(**settings)
    if attack:
        s.act("Bo", "quick", "Ash")
    assert s.fight.wake_at == s.now + due
    s.wait(due - 1)
    assert not s.fight.reminded
    s.wait(1)
    reminded = s.fight.reminded
    s.wait(1)
    assert s.fight.reminded == reminded == s.seq - 1 and s.fight.wake_at == s.fight.deadline
    s.rule(c.CloseWindow() if attack else c.SkipTurn())
    assert not s.fight.reminded and s.fight.remind_at


def test_nobody_is_reminded_in_a_live_a_paused_or_a_decided_fight():
    assert ambush(turn_limit=600).fight.remind_at is None
    paused, decided = by_post(), by_post()
    paused.set(paused="gm")
    paused.wait()
    decided.rule(c.Damage(1, 99), c.Damage(2, 99))
    assert paused.fight.wake_at is None and decided.fight.wake_at is None


def test_undoing_the_window_that_marked_someone_as_away_brings_them_back():
    s = ambush()
    for _ in range(2):
        s.act("Bo", "quick", "Ash")
        s.wait(30)
    assert s.user("Ash") in s.fight.away
    s.rewind("undo")
    assert not s.fight.away
