import io

from PIL import Image

from bot.render.chart import TIME_RAN_OUT, draw_chart, footnotes, sections
from bot.render.simulated import Run, Simulated, summary
from bot.simulating.totals import Totals
from rules.policy.simulation import Outcome
from tests.rules.game import Game


def simulated(foes, *, timed_out=False):
    totals = Totals()
    totals.add(Outcome("Party", 3, 9, frozenset({2})))
    return Simulated(Game(["Ash"], foes).e, [Run("Plain play", totals), Run("Good play", Totals())], timed_out)


def test_the_chart_drops_nobody_and_tells_everyone_apart():
    foes = [*(f"Skeleton of the northern barrow {n}" for n in range(1, 56)), "李", "里", "The very long first knight A",
            "The very long other knight A"]  # fmt: skip
    result = simulated(foes)
    _, falls = sections(result)
    labels = [bar.label for bar in falls.bars]
    assert len(set(labels)) == 60 and all(label.isascii() for label in labels) and labels[12].endswith("12")
    assert all(name in list(summary(result))[4] for name in foes)
    assert Image.open(io.BytesIO(draw_chart(result).data)).height > 62 * 44


def test_it_says_when_time_ran_out():
    assert footnotes(simulated(["Bo"], timed_out=True))[1:] == ["Good play: no fight", TIME_RAN_OUT]
    assert TIME_RAN_OUT not in footnotes(simulated(["Bo"]))
