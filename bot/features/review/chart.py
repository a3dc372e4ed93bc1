"""Draws the chance of winning over a fight. A phone shows the picture at about half its size."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.render.maps.frame import font
from bot.simulating.totals import Chance

WIDTH, HEIGHT, TEXT = 640, 440, 28
_SMOOTHING = 2
"""Lines are drawn this many times too large and then scaled down, since Pillow does not smooth their edges."""
_LEFT, _RIGHT, _TOP, _BOTTOM = 88, WIDTH - 28, 84, HEIGHT - 52
_LINE, _MARGIN_OF_ERROR, _GAIN, _LOSS, _GRID = "#1f5fbf", "#cfdff7", "#1a7f37", "#c22f2f", "#c8c8c8"
_BADGE = 20
_ROOM_FOR_A_ROUND = 44


class Point(NamedTuple):
    """The chance of winning after this many exchanges, in this round."""

    exchanges: float
    round: int
    chance: Chance


def draw_chances(points: Sequence[Point], turning_points: Sequence[int]) -> bytes:
    """Returns the chart as a PNG. `turning_points` are the indexes of the points that those lead to, in order."""
    first, span = points[0].exchanges, points[-1].exchanges - points[0].exchanges or 1

    def at(point: Point, share: float) -> tuple[float, float]:
        return _LEFT + (_RIGHT - _LEFT) * (point.exchanges - first) / span, _BOTTOM - (_BOTTOM - _TOP) * share

    canvas, line = _Canvas(), [at(x, x.chance.share) for x in points]
    canvas.text((16, 26), "Chance of winning", "lm", size=TEXT + 4)
    canvas.area([at(x, x.chance.interval[1]) for x in points] + [at(x, x.chance.interval[0]) for x in points[::-1]])
    for share in (0, 0.5, 1):
        _, y = at(points[0], share)
        canvas.line([(_LEFT, y), (_RIGHT, y)], _GRID, 2)
        canvas.text((_LEFT - 10, y), f"{share:.0%}", "rm")
    canvas.text((_LEFT - 4, _BOTTOM + 30), "round", "rm")
    starts = {point.round: x for point, (x, _) in zip(points[::-1], line[::-1], strict=True)}
    free_from = 0.0
    for number, x in reversed(starts.items()):
        if x >= free_from:
            canvas.line([(x, _TOP), (x, _BOTTOM + 12)], _GRID, 2)
            canvas.text((x + 4, _BOTTOM + 30), str(number), "lm" if x < _RIGHT - _BADGE else "mm")
            free_from = x + _ROOM_FOR_A_ROUND
    canvas.line(line, _LINE, 5)
    badge_x = 0.0
    for number, n in enumerate(turning_points, 1):
        (x0, y0), (x1, y1) = line[n - 1 : n + 1]
        colour = _GAIN if y1 < y0 else _LOSS
        canvas.line([(x0, y0), (x1, y1)], colour, 9)
        room_for_the_rest = (len(turning_points) - number) * (2 * _BADGE + 2)
        badge_x = min(max((x0 + x1) / 2, badge_x + 2 * _BADGE + 2), WIDTH - _BADGE - 4 - room_for_the_rest)
        canvas.line([(badge_x, _TOP - 8), ((x0 + x1) / 2, (y0 + y1) / 2)], colour, 2)
        canvas.badge((badge_x, _TOP - _BADGE + 2), str(number), colour)
    return canvas.png()


class _Canvas:
    def __init__(self) -> None:
        self._picture = Image.new("RGB", (WIDTH * _SMOOTHING, HEIGHT * _SMOOTHING), "white")
        self._pen = ImageDraw.Draw(self._picture)

    def line(self, points: Sequence[tuple[float, float]], colour: str, width: int) -> None:
        self._pen.line(list(map(_large, points)), colour, width * _SMOOTHING, "curve")

    def area(self, corners: Sequence[tuple[float, float]]) -> None:
        self._pen.polygon(list(map(_large, corners)), _MARGIN_OF_ERROR)

    def text(self, at: tuple[float, float], text: str, anchor: str, colour: str = "black", size: int = TEXT) -> None:
        self._pen.text(_large(at), text, colour, font(size * _SMOOTHING), anchor)

    def badge(self, at: tuple[float, float], text: str, colour: str) -> None:
        self._pen.circle(_large(at), _BADGE * _SMOOTHING, colour)
        self.text(at, text, "mm", "white")

    def png(self) -> bytes:
        file = io.BytesIO()
        self._picture.reduce(_SMOOTHING).save(file, "PNG")
        return file.getvalue()


def _large(point: tuple[float, float]) -> tuple[float, float]:
    return point[0] * _SMOOTHING, point[1] * _SMOOTHING
