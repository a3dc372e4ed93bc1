import pytest

from bot.simulating import smoothing
from bot.simulating.line_up import line_up
from bot.simulating.reviewing import Decision, Position, Question, answer
from bot.simulating.totals import Chance
from rules import Action, apply
from rules.commands import Damage, Start


def started(*sides):
    return apply(line_up(list(sides), [], None), Start(), lambda: 3)[0]


def findings(positions, decisions=()):
    """With time to spare, so that it stops only when every figure is precise."""
    *_, found = answer(Question("Side 1", [Position(x) for x in positions], decisions, 60, seed=1))
    return found


def test_a_fall_shows_as_the_largest_turning_point():
    even = started("Goblin", "Goblin")
    won = apply(even, Damage(2, 99), int)[0]
    found = findings([even, even, won])
    assert [x.share for x in found.chances[:2]] == [pytest.approx(0.5, abs=0.15)] * 2
    assert found.chances[2].interval == (1, 1) and found.swings(1) == [(1, 2)]


def test_a_good_choice_gets_no_advice_and_a_bad_one_does():
    e = started("Goblin", "Goblin")
    good, bad = (Decision(Position(e), 1, x) for x in (Action("quick", 2), Action("surrender")))
    (advice,) = findings([e, e], [good, bad]).advice
    assert advice.decision == 1 and advice.better.target == 2 and advice.gain > advice.margin


def test_a_position_borrows_much_across_a_quiet_exchange_and_little_across_a_decisive_one():
    e = started("Goblin*2", "Goblin*2")
    fallen = apply(e, Damage(3, 99), int)[0]
    drift = smoothing.drifts([e, e, fallen])
    first, second, third = smoothing.smoothed([Chance(3, 10), Chance(7, 10), Chance(10, 10)], drift)
    assert 0.4 < first.share < second.share < 0.62 and third.share > 0.97 and first.fights > 14
