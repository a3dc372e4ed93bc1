"""Chooses foes that suit a party and, for a spar with no options, a goal to fight them for."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bot.files import ready_sheets
from bot.files.ready_sheets import ReadyMade
from rules import Sheet
from rules.model.goals import GoalKind
from rules.model.state import MAX_FIGHTERS
from rules.policy.builds import advantage, build_of, in_a_round

TRAVELLER = Sheet("Traveller", health=9, power=1, agility=3)
"""Whom the party protects, if that is its goal."""
ROUNDS_TO_SURVIVE, ROUNDS_TO_DEFEAT = 3, 4
_PARTYS_ADVANTAGE: dict[GoalKind | None, float] = {None: 1.7, "defeat": 1.3, "survive": 0.8, "protect": 2.0}
"""Foes are picked to need this many times as long to win as the party does, so that good play mostly wins."""
_GOALS: tuple[GoalKind | None, ...] = (None, None, "defeat", "survive", "protect")
_TOLERANCE = math.log(1.2)
_MOST_FOES_PER_FIGHTER = 4
_MOST_LOST_IN_A_ROUND = 0.6
"""The party must not be expected to destroy more of the foes than this in a round, or they might never get to act."""
_TRIES = 30


class LineUp(NamedTuple):
    """A spar's foes, as (sheet, count) pairs, and the party's goal. A "defeat" goal is about the first foe."""

    foes: tuple[tuple[Sheet, int], ...]
    goal: GoalKind | None = None

    @property
    def sheets(self) -> list[Sheet]:
        """One sheet for each foe."""
        return [sheet for sheet, count in self.foes for _ in range(count)]


def against(party: Sequence[Sheet], foe: Sheet, most: int = MAX_FIGHTERS) -> LineUp:
    """Returns as many of the foe as suit the party."""
    counts = range(1, _most_foes(party, most) + 1)
    return min((LineUp(((foe, count),)) for count in counts), key=lambda line_up: _error(party, line_up))


def of_a_size(party: Sequence[Sheet], count: int, variety: int) -> LineUp:
    """Returns `count` of a foe that suits the party. If several do, the number `variety` picks one."""
    ranked = sorted((LineUp(((foe.sheet, count),)) for foe in _foes()), key=lambda line_up: _error(party, line_up))
    fair = [line_up for line_up in ranked if _error(party, line_up) <= _TOLERANCE] or ranked[:1]
    return fair[variety % len(fair)]


def varied(party: Sequence[Sheet], variety: int, most: int = MAX_FIGHTERS) -> LineUp:
    """Draws a goal, and one or two kinds of foe that suit it. The same `variety` always gives the same.

    The first spar, with `variety` 0, is a plain fight to the last one standing.
    """
    chance, most = Random(variety), _most_foes(party, most - 1)
    goal = chance.choice(_GOALS) if variety and most > 1 else None
    # These keep their actions for their own turns, which is what gives the players something to answer.
    eager = [foe for foe in _foes() if foe.temper in ("bold", "pack")]
    tried = []
    for _ in range(_TRIES):
        first, second = chance.choice(_foes()).sheet, chance.choice(eager).sheet
        is_mixed = first != second and most > 1 and (goal == "defeat" or chance.random() < 0.5)
        if goal == "defeat" and not is_mixed:
            continue
        leaders = 1 if goal == "defeat" else min(math.ceil(len(party) / 2), most // 2)
        lead = ((first, leaders),) if is_mixed else ()
        counts = range(1, max(1, most - sum(count for _, count in lead)) + 1)
        best = min((LineUp((*lead, (second, count)), goal) for count in counts), key=lambda x: _error(party, x))
        tried.append((_falls_too_fast(party, best), _error(party, best), best))
        if not tried[-1][0] and tried[-1][1] <= _TOLERANCE:
            break
    return min(tried, key=lambda each: each[:2])[2]


def _foes() -> list[ReadyMade]:
    # `advantage` ignores effects and extra targets, so a foe with a manoeuvre is used only if asked for.
    return [foe for foe in ready_sheets.FOES.values() if not foe.sheet.manoeuvres]


def _most_foes(party: Sequence[Sheet], most: int) -> int:
    return max(1, min(_MOST_FOES_PER_FIGHTER * len(party), most - len(party)))


def _error(party: Sequence[Sheet], line_up: LineUp) -> float:
    return abs(math.log(advantage(party, line_up.sheets) / _PARTYS_ADVANTAGE[line_up.goal]))


def _falls_too_fast(party: Sequence[Sheet], line_up: LineUp) -> bool:
    """Returns whether one round might finish the foes who take turns, or the one whose fall ends the fight."""

    def lost_in_a_round(foe: Sheet, count: int) -> float:
        return sum(in_a_round(build_of(sheet), 0, build_of(foe), 0) for sheet in party) / count

    must_last = (line_up.foes[-1], *line_up.foes[: line_up.goal == "defeat"])
    return any(lost_in_a_round(*each) > _MOST_LOST_IN_A_ROUND for each in must_last)
