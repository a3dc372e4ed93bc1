"""Draws the complete map. That takes milliseconds, so callers run it off the event loop."""

import io
import math
from collections.abc import Mapping
from functools import lru_cache

from PIL import ImageDraw

from bot.files.pictures import Picture
from bot.render.maps.backdrop import ground_over
from bot.render.maps.frame import INK, PAPER, SIDE_COLOURS, Frame
from bot.render.maps.ground import ground
from bot.render.maps.plan import MapPlan, Token
from bot.render.maps.pointers import draw_pointers
from bot.render.maps.tokens import draw_lurker, draw_token
from bot.render.message import Upload
from rules.model.sheet import Square

_WIDTH = 960
_MAX_SQUARES_ACROSS = 20
"""The most squares across that a phone shows legibly."""
_MARGIN = 4
_BAND = 70


@lru_cache(maxsize=32)
def draw_map(plan: MapPlan, whole: bool = False) -> Upload:
    """Draws a map that needs no stored pictures. Unless `whole`, a large map is cropped around the fighters."""
    return draw_map_with({}, plan, whole)


def draw_map_with(pictures: Mapping[str, Picture], plan: MapPlan, whole: bool = False) -> Upload:
    """Draws the map using `pictures`, the stored pictures by key. Missing pictures are left out."""
    columns = range(plan.grid.width) if whole else _span(plan.grid.width, plan, 0)
    rows = range(plan.grid.height) if whole else _span(plan.grid.height, plan, 1)
    outside = [t for t in plan.tokens if t.awake and not (t.square[0] in columns and t.square[1] in rows)]
    # A shared pointer shows its first token's label, so put the current fighter's enemies first.
    acting = {token.side for token in plan.tokens if token.has_turn}
    outside.sort(key=lambda token: token.side in acting)
    band = _BAND if outside else 0
    cell = max(30, min(96, (_WIDTH - band) // max(len(columns), len(rows))))
    frame = Frame(columns, rows, cell, max(44, int(cell * 0.6)), band)
    if backdrop := pictures.get(plan.picture or ""):
        picture = ground_over(backdrop, plan.grid, frame, plan.within_a_move)
    else:
        picture = ground(plan.grid, frame, plan.within_a_move)
        picture = picture.convert("RGB") if plan.pictures else picture
    pen = ImageDraw.Draw(picture)
    for square in filter(frame.shows, plan.entrance):
        _draw_entrance(pen, frame, square)
    for square, tag in plan.lurkers:
        if frame.shows(square):
            draw_lurker(picture, frame, square, tag)
    in_sight = [token for token in plan.tokens if frame.shows(token.square)]
    for token in in_sight:
        _draw_trail(pen, frame, token)
    for token in sorted(in_sight, key=lambda token: token.has_turn):
        draw_token(picture, frame, token, pictures.get(token.portrait or ""))
    for pair in plan.holds:
        if all(map(frame.shows, pair)):
            _draw_hold(pen, frame, *pair)
    for square in filter(frame.shows, plan.dropped):
        _draw_weapon(pen, frame, square)
    draw_pointers(picture, frame, outside)
    file = io.BytesIO()
    if plan.pictures:
        picture.save(file, "JPEG", quality=85, subsampling=0)
    else:
        picture.save(file, "PNG", compress_level=1)
    return Upload(plan.file_name, file.getvalue(), plan.alt)


def _span(size: int, plan: MapPlan, axis: int) -> range:
    """Returns which columns (`axis` 0) or rows to draw: those around all fighters, or else around the one acting."""
    occupied = [token.square[axis] for token in plan.tokens]
    if size <= _MAX_SQUARES_ACROSS or not occupied:
        return range(size)
    low, high = min(occupied), max(occupied)
    wanted = min(size, _MAX_SQUARES_ACROSS, max(high - low + 1 + 2 * _MARGIN, 14))
    start = (low + high + 1 - wanted) // 2
    if high - low >= wanted:
        focus = next((token for token in plan.tokens if token.has_turn), plan.tokens[0])
        start = max(low - 1, min(focus.square[axis] - wanted // 2, high + 2 - wanted))
    start = max(0, min(start, size - wanted))
    return range(start, start + wanted)


def _draw_trail(pen: ImageDraw.ImageDraw, frame: Frame, token: Token) -> None:
    way = list(filter(frame.shows, (*token.came_from, token.square)))
    if len(way) > 1:
        colour, points = SIDE_COLOURS[token.side % len(SIDE_COLOURS)], list(map(frame.centre, way))
        pen.line(points, colour, max(2, frame.cell // 16), "curve")
        pen.circle(points[0], frame.cell / 8, PAPER, colour, max(2, frame.cell // 24))


def _draw_entrance(pen: ImageDraw.ImageDraw, frame: Frame, square: Square) -> None:
    (x, y), c = frame.corner(square), frame.cell
    box = x + c * 0.06, y + c * 0.06, x + c * 0.94, y + c * 0.94
    for colour, width in ((PAPER, max(3, c // 12)), (SIDE_COLOURS[0], max(2, c // 20))):
        pen.rounded_rectangle(box, c / 6, None, colour, width)


def _draw_hold(pen: ImageDraw.ImageDraw, frame: Frame, one: Square, other: Square) -> None:
    """Draws two chain links between the squares of two fighters who are grappling."""
    (x, y), (to_x, to_y), c = frame.centre(one), frame.centre(other), frame.cell
    apart, aside = math.dist((x, y), (to_x, to_y)), c * 0.32
    shift_x, shift_y = aside * (x == to_x), aside * (y == to_y)
    x, y, to_x, to_y = x + shift_x, y + shift_y, to_x + shift_x, to_y + shift_y
    for colour, width in ((PAPER, c // 7), (INK, c // 13)):
        for share in (0.5 - c * 0.1 / apart, 0.5 + c * 0.1 / apart):
            middle = x + (to_x - x) * share, y + (to_y - y) * share
            pen.circle(middle, c * 0.12 + width / 2, None, colour, width)


def _draw_weapon(pen: ImageDraw.ImageDraw, frame: Frame, square: Square) -> None:
    """Draws a sword in the square's corner, over any token, since a thrown weapon lands on its target's square."""
    c = frame.cell
    x, y = (n - c * 0.1 for n in frame.corner(square))
    pen.circle((x + c * 0.2, y + c * 0.2), c * 0.24, PAPER, INK, max(1, c // 32))
    pen.line((x + c * 0.06, y + c * 0.34, x + c * 0.34, y + c * 0.06), INK, max(2, c // 14))
    pen.line((x + c * 0.06, y + c * 0.2, x + c * 0.2, y + c * 0.34), INK, max(2, c // 14))
