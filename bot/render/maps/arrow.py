"""Draws the last blow as an arrow: solid and orange for a hit, dashed and pale blue for a miss."""

import math

from PIL import Image, ImageDraw

from bot.render.maps.canvas import paint
from bot.render.maps.colours import HIT, INK, MISS
from bot.render.maps.frame import Frame, Point
from bot.render.maps.plan import Arrow


def draw_last_blow(picture: Image.Image, frame: Frame, arrow: Arrow) -> None:
    """Draws the arrow over the edges of both tokens, so that it shows even if they touch."""
    start, end = (complex(*frame.centre(square)) for square in (arrow.start, arrow.end))
    way = (end - start) / abs(end - start)
    start, end = start + way * frame.cell * 0.2, end - way * frame.cell * 0.24
    start, end = _on_the_board(frame, start, end), _on_the_board(frame, end, start)
    draw_arrow(picture, (start.real, start.imag), (end.real, end.imag), frame.cell, arrow.hit)


def _on_the_board(frame: Frame, point: complex, toward: complex) -> complex:
    """Returns the point, moved along the arrow to the edge of the board if it is outside."""
    left, top, right, bottom = frame.board
    share = 0.0
    for here, there, low, high in ((point.real, toward.real, left, right), (point.imag, toward.imag, top, bottom)):
        if not low <= here <= high:
            share = max(share, (min(max(here, low), high) - here) / (there - here))
    return point + (toward - point) * share


def draw_arrow(picture: Image.Image, start: Point, end: Point, cell: int, hit: bool) -> None:
    """Draws an arrow of a thickness that suits squares of `cell` pixels."""
    pen, length = ImageDraw.Draw(picture), math.dist(start, end) / cell
    unit, tip = (complex(*end) - complex(*start)) / length, complex(*end)

    def shape(*half: Point) -> None:
        """Draws a symmetric shape from one half of it. Its points are in squares: back from the tip, and aside."""
        spots = [tip + unit * complex(-back, aside) for back, aside in (*half, *((b, -a) for b, a in reversed(half)))]
        points = [(spot.real, spot.imag) for spot in spots]
        pen.polygon(points, paint(picture, HIT if hit else MISS))
        pen.line([*points, *points[:2]], paint(picture, INK), max(2, cell // 20), "curve")

    if hit:
        shape((0, 0), (0.35, 0.31), (0.33, 0.12), (max(length, 0.35), 0.09))
        return
    shape((0, 0), (0.3, 0.3))
    for n in range(int((length - 0.15) / 0.36)):
        back = 0.38 + n * 0.36
        shape((back, 0.09), (min(back + 0.22, length), 0.09))
