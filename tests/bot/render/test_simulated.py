import re
from collections import Counter

import pytest

from bot.render.simulated import Run, Simulated
from bot.simulating.totals import Totals
from tests.rules.game import Game


@pytest.mark.parametrize("fights", [1, 2, 70, 2000])
def test_an_interval_holds_its_share_and_stays_within_0_and_100_percent(fights):
    e = Game(["Ash"], ["Bo"]).e
    for won in {0, 1, fights // 2, fights - 1, fights}:
        totals = Totals(fights, wins=Counter(Party=won, Foes=fights - won), rounds=Counter({1: fights}))
        result = Simulated(e, [Run("", totals)], timed_out=False)
        for bar in result.wins(totals):
            share, low, high = map(int, re.fullmatch(r"(\d+)% \((\d+)-(\d+)\)", bar.figure).groups())
            assert 0 <= low <= share <= high <= 100 and low < high
        found = result.as_json()
        low, high = found["intervals"]["Party"]
        assert found["margins"]["Party"] == pytest.approx(max(won / fights - low, high - won / fights), abs=2e-4)
