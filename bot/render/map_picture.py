"""Drawing the map. It takes milliseconds, so it is done off the event loop."""

import io
import math
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.render.map_plan import PICTURE, MapPlan, Token
from bot.render.message import Upload
from rules.grid import Terrain, column_name
from rules.sheet import Square

_GROUND: dict[Terrain, str] = {"open": "#f3efe4", "wall": "#33343b", "water": "#a9d3ee", "cliff": "#c9ae86"}
_REACHED: dict[Terrain, str] = {"open": "#cfe9b8", "wall": "#33343b", "water": "#94d6cc", "cliff": "#b7bf7d"}
_SIDES = ("#1f5fbf", "#c22f2f", "#b85c00", "#7a3bb0", "#1b7a4b", "#4d4d4d")
_INK, _FAINT, _PAPER, _TURN = "#1d1e22", "#c3beb0", "#ffffff", "#ffd21f"
_WIDTH = 960
_ON_A_PHONE = 20
"""The most squares across that a phone shows legibly."""
_MARGIN = 4


class Frame(NamedTuple):
    """The squares that are drawn, and at what size."""

    columns: range
    rows: range
    cell: int
    edge: int

    def corner(self, square: Square) -> tuple[int, int]:
        """The pixel at the square's top left."""
        x, y = square[0] - self.columns.start, square[1] - self.rows.start
        return self.edge + x * self.cell, self.edge + y * self.cell

    def centre(self, square: Square) -> tuple[float, float]:
        """The pixel at the square's middle."""
        x, y = self.corner(square)
        return x + self.cell / 2, y + self.cell / 2


@lru_cache(maxsize=32)
def draw_map(plan: MapPlan, whole: bool = False) -> Upload:
    """The map's picture. Unless `whole`, a large map is cut down to where the fighters are."""
    columns = range(plan.grid.width) if whole else _span(plan.grid.width, plan, 0)
    rows = range(plan.grid.height) if whole else _span(plan.grid.height, plan, 1)
    cell = max(30, min(96, _WIDTH // max(len(columns), len(rows))))
    frame = Frame(columns, rows, cell, max(44, int(cell * 0.6)))
    size = frame.edge + len(columns) * cell + 2, frame.edge + len(rows) * cell + 2
    picture = Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(picture)
    _ground(pen, frame, plan)
    _labels(pen, frame)
    in_sight = [token for token in plan.tokens if token.square[0] in columns and token.square[1] in rows]
    for token in in_sight:
        _trail(pen, frame, token)
    for token in sorted(in_sight, key=lambda token: token.has_turn):
        _token(pen, frame, token)
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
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


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font at that size, so that a host needs none."""
    return ImageFont.load_default(size)


def _ground(pen: ImageDraw.ImageDraw, frame: Frame, plan: MapPlan) -> None:
    c = frame.cell
    for square in ((x, y) for y in frame.rows for x in frame.columns):
        (x, y), terrain, reached = frame.corner(square), plan.grid.terrain(square), square in plan.within_a_move
        pen.rectangle((x, y, x + c, y + c), (_REACHED if reached else _GROUND)[terrain], _FAINT)
        if terrain == "water":
            pen.line([(x + c * n / 6, y + c * (0.8 - n % 2 * 0.12)) for n in range(1, 6)], "#2f74a8", max(1, c // 24))
        elif terrain == "cliff":
            pen.line(
                [(x + c * 0.25, y + c * 0.85), (x + c / 2, y + c * 0.6), (x + c * 0.75, y + c * 0.85)], "#5f4726", 2
            )
        if reached:
            pen.circle(frame.centre(square), c / 14, "#3c7a22")
        if square in plan.dropped:
            pen.line((x + c * 0.08, y + c * 0.42, x + c * 0.42, y + c * 0.08), _INK, max(2, c // 14))
            pen.line((x + c * 0.08, y + c * 0.24, x + c * 0.26, y + c * 0.42), _INK, max(2, c // 14))


def _labels(pen: ImageDraw.ImageDraw, frame: Frame) -> None:
    # Too small a label is no use on a phone, so a crowded edge names every other square instead.
    every = 1 if frame.cell >= 44 else 2
    face = font(max(28, min(36, frame.cell // 2)))
    for column in frame.columns[::every]:
        pen.text((frame.centre((column, 0))[0], frame.edge / 2), column_name(column), _INK, face, "mm")
    for row in frame.rows[::every]:
        pen.text((frame.edge / 2, frame.centre((0, row))[1]), str(row + 1), _INK, face, "mm")


def _trail(pen: ImageDraw.ImageDraw, frame: Frame, token: Token) -> None:
    way = [
        square for square in (*token.came_from, token.square) if square[0] in frame.columns and square[1] in frame.rows
    ]
    if len(way) > 1:
        colour, points = _SIDES[token.side % len(_SIDES)], list(map(frame.centre, way))
        pen.line(points, colour, max(2, frame.cell // 16), "curve")
        pen.circle(points[0], frame.cell / 8, _PAPER, colour, max(2, frame.cell // 24))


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
    )[side % len(_SIDES)]


def _token(pen: ImageDraw.ImageDraw, frame: Frame, token: Token) -> None:
    c, (x, y), colour = frame.cell, frame.centre(token.square), _SIDES[token.side % len(_SIDES)]
    if token.has_turn:
        pen.rectangle((x - c * 0.56, y - c * 0.56, x + c * 0.56, y + c * 0.56), _TURN, _INK, max(2, c // 16))
    pen.polygon(_outline(token.side, x, y, c * 0.44), colour if token.awake else _PAPER, colour, max(2, c // 24))
    ink = _PAPER if token.awake else colour
    # A triangle's room is near its base.
    pointed = token.side % len(_SIDES) == 3
    face = font(int(c * min(0.5, 1.14 / len(token.tag)) * (0.8 if pointed else 1)))
    pen.text((x, y + c * 0.12 * pointed), token.tag, ink, face, "mm", stroke_width=c / 80, stroke_fill=ink)
    if not token.awake:
        pen.line((x - c * 0.4, y + c * 0.4, x + c * 0.4, y - c * 0.4), _INK, max(2, c // 20))
    elif token.on_ground:
        pen.rectangle((x - c * 0.46, y + c * 0.34, x + c * 0.46, y + c * 0.46), _INK, _PAPER)
