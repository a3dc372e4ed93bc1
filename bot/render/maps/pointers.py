"""The pointers on the edge of a cropped map, toward the fighters who are out of the picture."""

import math
from collections import defaultdict
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.render.maps.canvas import width_of, write
from bot.render.maps.frame import SIDE_COLOURS, Frame
from bot.render.maps.plan import Token
from rules.model.grid import square_name

_WIDE, _TALL = 4, 2
"""The room for one pointer along the top or bottom, and along a side, in widths of the band."""


class Place(NamedTuple):
    """Where a pointer is: the way that it points, and how many pixels along its edge."""

    across: int
    down: int
    along: float


def pointers(frame: Frame, outside: list[Token]) -> dict[Place, list[Token]]:
    """The tokens by the place of their pointer, which those in much the same direction share."""
    found = defaultdict(list)
    for token in outside:
        x, y = token.square
        near_x, near_y = min(max(x, frame.columns[0]), frame.columns[-1]), min(max(y, frame.rows[0]), frame.rows[-1])
        if abs(x - near_x) >= abs(y - near_y):
            place = Place(1 if x > near_x else -1, 0, _slot(frame, frame.rows, near_y, _TALL))
        else:
            place = Place(0, 1 if y > near_y else -1, _slot(frame, frame.columns, near_x, _WIDE))
        found[place].append(token)
    return found


def _slot(frame: Frame, edge: range, square: int, room: int) -> float:
    """The middle of the stretch of the edge that has this row or column."""
    pixels = len(edge) * frame.cell
    slots = max(1, pixels // (room * frame.band))
    return frame.inset + (edge.index(square) * slots // len(edge) + 0.5) * pixels / slots


def draw_pointers(picture: Image.Image, frame: Frame, outside: list[Token]) -> None:
    """An arrow in a side's colour for each place, with one fighter's label and square, and how many more there are."""
    band, size, pen = frame.band, frame.size, ImageDraw.Draw(picture)
    for (across, down, along), (token, *others) in pointers(frame, outside).items():
        colour = SIDE_COLOURS[token.side % len(SIDE_COLOURS)]
        words = [token.tag, square_name(token.square), *([f"+{len(others)}"] if others else [])]
        # Word by word, since each word is drawn once and kept, and the same few come up again and again.
        if across:
            x, y, height = band / 2 if across < 0 else size[0] - band / 2, along - band * 0.65, int(band * 0.36)
            for n, word in enumerate(words):
                write(picture, (x, y + band * 0.4 + n * height), word, colour, height, "ma", weight=0.6)
        else:
            x, y, height = along - band * 1.3, band / 2 if down < 0 else size[1] - band / 2, int(band * 0.45)
            left = x + band * 0.5
            for word in words:
                write(picture, (left, y), word, colour, height, "lm", weight=0.6)
                left += width_of(f"{word} ", height)
        angles = (math.atan2(down, across) + turn for turn in (0, 2.2, -2.2))
        pen.polygon([(x + band * 0.35 * math.cos(a), y + band * 0.35 * math.sin(a)) for a in angles], colour)
