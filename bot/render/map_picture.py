"""Drawing the map. It takes milliseconds, so it is done off the event loop."""

import io
import math
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.render.map_canvas import write
from bot.render.map_frame import INK, PAPER, SIDE_COLOURS, Frame
from bot.render.map_ground import ground
from bot.render.map_plan import PICTURE, MapPlan, Token
from bot.render.map_pointers import draw_pointers
from bot.render.message import Upload
from rules.sheet import Square

_TURN = "#ffd21f"
_WIDTH = 960
_ON_A_PHONE = 20
"""The most squares across that a phone shows legibly."""
_MARGIN = 4
_BAND = 76


@lru_cache(maxsize=32)
def draw_map(plan: MapPlan, whole: bool = False) -> Upload:
    """The map's picture. Unless `whole`, a large map is cut down to where the fighters are."""
    columns = range(plan.grid.width) if whole else _span(plan.grid.width, plan, 0)
    rows = range(plan.grid.height) if whole else _span(plan.grid.height, plan, 1)
    cell = max(30, min(96, _WIDTH // max(len(columns), len(rows))))
    outside = [t for t in plan.tokens if t.awake and not (t.square[0] in columns and t.square[1] in rows)]
    # A pointer that several share is named after the first, which is to be an enemy of whoever has the turn.
    outside.sort(key=lambda token: any(other.has_turn and other.side == token.side for other in plan.tokens))
    band = _BAND if outside else 0
    frame = Frame(columns, rows, cell, max(44, int(cell * 0.6)), band)
    picture = ground(plan.grid, frame, plan.within_a_move)
    pen = ImageDraw.Draw(picture)
    in_sight = [token for token in plan.tokens if frame.shows(token.square)]
    for token in in_sight:
        _trail(pen, frame, token)
    for token in sorted(in_sight, key=lambda token: token.has_turn):
        _token(picture, pen, frame, token)
    for pair in plan.holds:
        if all(map(frame.shows, pair)):
            _hold(pen, frame, *pair)
    for square in filter(frame.shows, plan.dropped):
        _weapon(pen, frame, square)
    draw_pointers(picture, frame, outside)
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return Upload(PICTURE, file.getvalue(), plan.alt)


def _span(size: int, plan: MapPlan, axis: int) -> range:
    """The columns or rows to draw: around everyone, or if they are too far apart, around whoever has the turn."""
    occupied = [token.square[axis] for token in plan.tokens]
    if size <= _ON_A_PHONE or not occupied:
        return range(size)
    low, high = min(occupied), max(occupied)
    wanted = min(size, _ON_A_PHONE, max(high - low + 1 + 2 * _MARGIN, 14))
    start = (low + high + 1 - wanted) // 2
    if high - low >= wanted:
        focus = next((token for token in plan.tokens if token.has_turn), plan.tokens[0])
        start = max(low - 1, min(focus.square[axis] - wanted // 2, high + 2 - wanted))
    start = max(0, min(start, size - wanted))
    return range(start, start + wanted)


def _trail(pen: ImageDraw.ImageDraw, frame: Frame, token: Token) -> None:
    way = list(filter(frame.shows, (*token.came_from, token.square)))
    if len(way) > 1:
        colour, points = SIDE_COLOURS[token.side % len(SIDE_COLOURS)], list(map(frame.centre, way))
        pen.line(points, colour, max(2, frame.cell // 16), "curve")
        pen.circle(points[0], frame.cell / 8, PAPER, colour, max(2, frame.cell // 24))


def _outline(side: int, x: float, y: float, r: float) -> list[tuple[float, float]]:
    """Circle, square, diamond, triangle, star and cross: the tracker's shapes."""

    def ring(radii: list[float], turn: float = 0) -> list[tuple[float, float]]:
        angles = (turn + 2 * math.pi * n / len(radii) for n in range(len(radii)))
        return [(x + r * far * math.sin(a), y - r * far * math.cos(a)) for far, a in zip(radii, angles, strict=True)]

    arms = [(0.55, -1), (0.55, -0.55), (1, -0.55), (1, 0.55), (0.55, 0.55), (0.55, 1)]
    return (
        ring([1.0] * 32),
        ring([1.28] * 4, math.pi / 4),
        ring([1.2] * 4),
        [(x, y - 1.15 * r), (x + 1.15 * r, y + 0.8 * r), (x - 1.15 * r, y + 0.8 * r)],
        ring([1.2, 0.75] * 5),
        [(x + sign * r * dx, y + sign * r * dy) for sign in (1, -1) for dx, dy in arms],
    )[side % len(SIDE_COLOURS)]


def _token(picture: Image.Image, pen: ImageDraw.ImageDraw, frame: Frame, token: Token) -> None:
    c, (x, y), colour = frame.cell, frame.centre(token.square), SIDE_COLOURS[token.side % len(SIDE_COLOURS)]
    if token.has_turn:
        pen.rectangle((x - c * 0.56, y - c * 0.56, x + c * 0.56, y + c * 0.56), _TURN, INK, max(2, c // 16))
    pen.polygon(_outline(token.side, x, y, c * 0.44), colour if token.awake else PAPER, colour, max(2, c // 24))
    # A triangle's room is near its base.
    pointed = token.side % len(SIDE_COLOURS) == 3
    size = int(c * min(0.5, 1.14 / len(token.tag)) * (0.8 if pointed else 1))
    write(picture, (x, y + c * 0.12 * pointed), token.tag, colour, size, weight=c / 80, inverse=token.awake)
    if not token.awake:
        pen.line((x - c * 0.4, y + c * 0.4, x + c * 0.4, y - c * 0.4), INK, max(2, c // 20))
    elif token.on_ground:
        pen.rectangle((x - c * 0.46, y + c * 0.34, x + c * 0.46, y + c * 0.46), INK, PAPER)


def _hold(pen: ImageDraw.ImageDraw, frame: Frame, one: Square, other: Square) -> None:
    """Two links of a chain, where the two squares meet and clear of their labels."""
    (x, y), (to_x, to_y), c = frame.centre(one), frame.centre(other), frame.cell
    apart, aside = math.dist((x, y), (to_x, to_y)), c * 0.32
    x, y, to_x, to_y = (
        n + aside * moves for n, moves in zip((x, y, to_x, to_y), (x == to_x, y == to_y) * 2, strict=True)
    )
    for colour, width in ((PAPER, c // 7), (INK, c // 13)):
        for share in (0.5 - c * 0.1 / apart, 0.5 + c * 0.1 / apart):
            middle = x + (to_x - x) * share, y + (to_y - y) * share
            pen.circle(middle, c * 0.12 + width / 2, None, colour, width)


def _weapon(pen: ImageDraw.ImageDraw, frame: Frame, square: Square) -> None:
    """A sword in the square's corner, over any token: a thrown weapon lands where its target stands."""
    c = frame.cell
    x, y = (n - c * 0.1 for n in frame.corner(square))
    pen.circle((x + c * 0.2, y + c * 0.2), c * 0.24, PAPER, INK, max(1, c // 32))
    pen.line((x + c * 0.06, y + c * 0.34, x + c * 0.34, y + c * 0.06), INK, max(2, c // 14))
    pen.line((x + c * 0.06, y + c * 0.2, x + c * 0.2, y + c * 0.34), INK, max(2, c // 14))
