import pytest

from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Fight
from rules import Fighter
from rules import commands as c
from tests.bot.fight.sitting import GM, Sitting
from tests.rules.game import sheet


@pytest.mark.parametrize(("seconds", "by_post"), [(20, False), (299, False), (300, True)])
def test_a_window_of_five_minutes_or_more_is_play_by_post(seconds, by_post):
    assert Fight("Brawl", GM, window_seconds=seconds).by_post == by_post


def test_the_gm_plays_whoever_has_no_player():
    s = Sitting()
    assert [s.fight.user_of(id) for id in (1, 2)] == [s.seat("Ash").user, GM]


def test_the_characters_of_a_fight_are_the_player_characters_that_are_in_it_now():
    s = Sitting(["Ash", "Pip"])
    s.to("Pip", c.Leave)
    assert s.fight.characters == {s.seat("Ash").character: s["Ash"]}


def test_a_group_is_its_copies_in_turn_order_and_anyone_else_is_alone():
    s = Sitting(["Ash", "Pip"], ["Wolf 1", "Rat 1", "Wolf 2"])
    s.set_seat("Wolf 1", "Wolf 2", group="Wolf")
    s.set_seat("Rat 1", group="Rat")
    s.to("Wolf 2", c.Reorder, 1)
    assert s.fight.group_of(s.ids["Wolf 1"]) == [s["Wolf 2"], s["Wolf 1"]]
    assert s.fight.group_of(s.ids["Ash"]) == [s["Ash"]]


def test_a_seat_remembers_its_last_three_names():
    seat = Seat("Ash")
    for name in ("Bea", "Cal", "Cal", "Dee", "Eve"):
        seat = seat.named_as(Fighter(1, name, PARTY, sheet(name), 3))
    assert seat == Seat("Eve", formerly=("Bea", "Cal", "Dee"))


def test_a_renamed_copy_is_in_the_group_of_its_sheets_new_name():
    assert Seat("Wolf 1", group="Wolf").named_as(Fighter(1, "Warg 1", FOES, sheet("Warg"), 3)).group == "Warg"
