from bot.fight.history.replay import entries_since, grouped_step
from rules import commands as c
from rules.events import Declared, Rolled
from tests.bot.fight.sitting import Sitting


def blows(entries):
    return [(type(entry).__name__, entry.deed) for entry in entries if isinstance(entry, Declared | Rolled)]


def test_an_exchange_is_retold_whole_though_it_began_earlier_and_has_since_been_undone():
    s = Sitting()
    s.act("Ash", "powerful", "Bo")
    s.wait(20)
    closed = s.seq
    s.rewind("undo")
    whole = [("Declared", "powerful"), ("Rolled", "powerful")]
    assert blows(entries_since(s.log, closed)) == blows(grouped_step(s.log, closed).finished) == whole


def test_a_window_that_an_undo_opens_again_is_retold_with_its_action_both_times():
    s = Sitting()
    s.act("Ash", "quick", "Bo")
    first = s.seq
    s.to("Bo", c.Damage, 1)
    s.wait(20)
    s.rewind("undo")
    s.wait(20)
    s.act("Ash", "powerful", "Bo")
    assert blows(entries_since(s.log, first)) == [("Declared", "quick"), ("Rolled", "quick")] * 2
