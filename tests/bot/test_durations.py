import pytest

from bot import durations
from rules import Refusal


def test_every_length_of_time_is_read_as_it_is_told():
    assert all(durations.parse(durations.describe(n)) == n for n in range(durations.SHORTEST, durations.LONGEST + 1))


@pytest.mark.parametrize("text", ["1h30m", "1h30", "1 Hour and 30 minutes", "1,5 h", "90 min", "1 h, 30 min.", "5400"])
def test_a_time_is_read_as_people_write_it(text):
    assert durations.parse(text) == 5400


@pytest.mark.parametrize("text", ["", "h", "30 min 1 h", "20 30", "1 h 1 h", "1 h and", "-20", "1:30", "1 d 1 s"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(Refusal):
        durations.parse(text)


def test_a_turn_limit_goes_up_to_a_week_and_is_read_as_it_is_told():
    assert durations.describe(durations.parse_turn_limit("7d")) == "7 days"
    assert all(durations.parse_turn_limit(durations.describe(n)) == n for n in range(5, durations.LONGEST_TURN, 997))
    with pytest.raises(Refusal, match="7 days"):
        durations.parse_turn_limit("7d 1s")
