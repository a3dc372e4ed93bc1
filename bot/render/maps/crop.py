"""Chooses which squares to draw, and how large."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from bot.render.maps.frame import LEFT, RIM, TOP, WIDTH, Frame
from bot.render.maps.key import LINE, key_for
from bot.render.maps.plan import MapPlan
from rules.model.grid import Grid
from rules.model.sheet import Square

_ACROSS = WIDTH - LEFT - RIM
_USUAL_HEIGHT, _GREATEST_HEIGHT = int(WIDTH * 0.62), int(WIDTH * 0.75)
"""The tracker's picture shares a phone's screen with the story, the fighters and the buttons."""
_CELLS = tuple(_ACROSS // columns for columns in (10, 12, 14))
"""The sizes of a square on a cropped map. With more than 14 across, a phone cannot show the labels."""
_CELLS_OF_A_SMALL_MAP = tuple(_ACROSS // columns for columns in (6, 8))
_NEAR = 3
"""A fighter is near the action within this many squares of the acting fighter or of either end of the last blow."""


class _Interest(NamedTuple):
    """The squares worth showing, most wanted first within each list."""

    action: list[Square]
    near: list[Square]
    nearest_enemy: list[Square]
    goals: list[Square]
    """The nearest way out for someone who has to escape, and the fighters that goals name."""
    others: list[Square]
    surroundings: list[Square]


def frame_for(plan: MapPlan, whole: bool) -> Frame:
    """Returns the frame to draw. A lobby shows the whole map too, but keeps a huge one small: it is drawn often."""
    if whole or plan.in_lobby:
        return _whole_map(plan.grid, least_cell=28 if whole else 18)
    return _around_the_action(plan)


def _whole_map(grid: Grid, least_cell: int) -> Frame:
    cell = max(least_cell, min(96, 720 // grid.width, 720 // grid.height))
    width = max(WIDTH, math.ceil(grid.width * cell * WIDTH / _ACROSS))
    return Frame(range(grid.width), range(grid.height), cell, width)


def _around_the_action(plan: MapPlan) -> Frame:
    """Returns the frame for the tracker: the largest squares that show the action, in a picture of little height.

    The picture grows taller than usual only if that shows more of the fighters who are near the action.
    """
    grid, interest = plan.grid, _interest(plan)
    for cell in _CELLS_OF_A_SMALL_MAP:
        frame = Frame(range(grid.width), range(grid.height), cell)
        if grid.width * cell <= _ACROSS and _height(plan, frame) <= _USUAL_HEIGHT:
            return frame

    def merit(frame: Frame) -> tuple[int, ...]:
        action, near, enemy, goals, others = (sum(map(frame.shows, squares)) for squares in interest[:5])
        return action, near, enemy, goals, others == len(interest.others), frame.cell

    best = max((_crop(plan, interest, cell, _USUAL_HEIGHT) for cell in _CELLS), key=merit)
    if all(map(best.shows, (*interest.action, *interest.near))):
        return best
    taller = max((_crop(plan, interest, cell, _GREATEST_HEIGHT) for cell in _CELLS), key=merit)
    return taller if merit(taller)[:2] > merit(best)[:2] else best


def _height(plan: MapPlan, frame: Frame) -> int:
    return frame.height + len(key_for(plan, frame)) * LINE


def _interest(plan: MapPlan) -> _Interest:
    if not plan.tokens:
        return _Interest([(0, 0)], [], [], [], [], [])
    active = [token for token in plan.tokens if token.in_fight]
    actor = next((token for token in plan.tokens if token.has_turn), (active or plan.tokens)[0])
    action = [actor.square, *((plan.last_blow.end, plan.last_blow.start) if plan.last_blow else ())]
    nearest_first = sorted(active, key=lambda token: math.dist(token.square, actor.square))
    enemies_first = [token.square for token in sorted(nearest_first, key=lambda token: token.side == actor.side)]
    near = [(x, y) for x, y in enemies_first if any(max(abs(x - a), abs(y - b)) <= _NEAR for a, b in action)]
    enemy = [token.square for token in nearest_first if token.side != actor.side][:1]
    goals = [*plan.ways_out[:1], *(token.square for token in nearest_first if token.role)]
    x, y = actor.square
    around = [(x + dx * far, y + dy * far) for far in (1, 2) for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0))]
    return _Interest(action, near, enemy, goals, enemies_first, [square for square in around if square in plan.grid])


def _crop(plan: MapPlan, interest: _Interest, cell: int, height: int) -> Frame:
    """Returns the frame with as many rows as fit in `height`. The key takes room too, and depends on what is shown."""
    columns = min(plan.grid.width, _ACROSS // cell)
    rows = min(plan.grid.height, (height - TOP - RIM - LINE) // cell)
    while True:
        left, top, right, bottom = _bounds((square for squares in interest for square in squares), columns, rows)
        frame = Frame(_span(left, right, columns, plan.grid.width), _span(top, bottom, rows, plan.grid.height), cell)
        if _height(plan, frame) <= height:
            return frame
        rows -= 1


def _bounds(squares: Iterable[Square], columns: int, rows: int) -> tuple[int, int, int, int]:
    """Returns the left, top, right and bottom of the squares, skipping each that does not fit with those before it."""
    (left, top), *others = dict.fromkeys(squares)
    right, bottom = left, top
    for x, y in others:
        is_inside = left <= x <= right and top <= y <= bottom
        if not is_inside and right - columns < x < left + columns and bottom - rows < y < top + rows:
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    return left, top, right, bottom


def _span(low: int, high: int, length: int, size: int) -> range:
    """Returns `length` columns or rows centred on `low` to `high`, on a map that has `size` of them."""
    start = max(0, min((low + high + 1 - length) // 2, size - length))
    return range(start, start + length)
