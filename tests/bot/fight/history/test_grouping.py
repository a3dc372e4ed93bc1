import pytest

from bot.fight.entries import Note
from bot.fight.history.grouping import group_entries
from rules import commands as c
from rules.events import Changed, Closed, Declared, Lost, Passed, Stage, StakesSet, TurnBegan, Wounded
from tests.bot.fight.sitting import Sitting

OPENED, COVER, RESOLVING, CLOSED = Stage("opened"), Stage("cover"), Stage("resolving"), Closed(())
ACT, ANSWER = Declared(1, "act", "quick", "quick", 1, 2), Declared(2, "interfere", "move", "quick", 1)
WOUND, NEXT_TURN, PAUSE = Wounded(2, 2, 0), TurnBegan(2, 1), Note("paused")
SCENE = [OPENED, ACT]
WHOLE = [OPENED, ACT, RESOLVING, WOUND, CLOSED]


def test_with_no_exchange_everything_is_an_announcement():
    assert group_entries([], [WOUND, Passed(2), NEXT_TURN]) == ([WOUND, Passed(2), NEXT_TURN], [], [], [], False)


def test_an_exchange_that_opens_is_parted_from_what_came_before():
    assert group_entries([], [NEXT_TURN, *SCENE]) == ([NEXT_TURN], [], [], SCENE, True)


@pytest.mark.parametrize(
    "entry", [ANSWER, Passed(2), COVER, StakesSet(2, "stop"), Lost(3, "aim", "down", True), Changed("dragged", 2, 1)]
)
def test_what_happens_in_a_window_goes_on_the_open_exchange(entry):
    assert group_entries(SCENE, [entry]) == ([], [], [], [*SCENE, entry], False)


@pytest.mark.parametrize("entry", [WOUND, PAUSE, Changed("covers", 3, 1)])
def test_what_happens_beside_a_window_is_announced_apart(entry):
    assert group_entries(SCENE, [COVER, entry]) == ([entry], [], [], [*SCENE, COVER], False)


def test_an_exchange_that_closes_is_finished_whole_with_what_came_straight_after():
    rest = [ANSWER, RESOLVING, WOUND, Changed("fell", 2), CLOSED, NEXT_TURN]
    assert group_entries(SCENE, [PAUSE, *rest]) == ([PAUSE], [*SCENE, *rest], [], [], False)


def test_an_exchange_that_opens_and_closes_in_one_step_replaces_no_message():
    assert group_entries([], [*WHOLE, NEXT_TURN]) == ([], [], [*WHOLE, NEXT_TURN], [], False)


def test_one_step_may_finish_an_exchange_play_others_and_open_the_next():
    entries = [RESOLVING, CLOSED, *WHOLE, *WHOLE, NEXT_TURN, *SCENE, PAUSE]
    assert group_entries(SCENE, entries) == (
        [],
        [*SCENE, RESOLVING, CLOSED],
        [*WHOLE, *WHOLE, NEXT_TURN, PAUSE],
        SCENE,
        True,
    )


def test_an_exchange_that_never_closed_is_not_lost_when_another_opens():
    assert group_entries([*SCENE, ANSWER], [PAUSE, *SCENE]) == ([PAUSE, *SCENE, ANSWER], [], [], SCENE, True)


@pytest.mark.parametrize(("window", "new_message"), [(20, False), (300, True)])
def test_an_exchange_keeps_its_message_except_that_by_post_the_cover_step_gets_its_own(window, new_message):
    s = Sitting(["Ash", "Pip"], ["Bo", "Cy"], window_seconds=window)
    s.to("Pip", c.Cover, s.ids["Ash"])
    s.set_seat("Cy", mode="wait-for-me")
    s.act("Ash", "quick", "Bo")
    opened, open_exchange = s.seq, s.entries
    s.act("Bo", "move")
    assert (s.fight.window_step, s.fight.open_exchange) == (opened, open_exchange + s.entries)
    s.act("Cy", "move")
    assert s.fight.window_step == (s.seq if new_message else opened)
    s.act("Pip", "move")
    assert (s.fight.window_step, s.fight.open_exchange, s.grouped.finished[:2]) == (0, (), list(open_exchange))


def test_a_fight_that_ends_in_a_window_keeps_no_open_exchange():
    s = Sitting()
    s.act("Ash", "quick", "Bo")
    s.set(ended=True)
    s.wait()
    assert (s.fight.window_step, s.fight.open_exchange) == (0, ())
