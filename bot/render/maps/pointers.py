"""Draws arrows on the edge of a cropped map, pointing to the fighters outside it."""

import math
from collections import defaultdict
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.render.maps.canvas import width_of, write
from bot.render.maps.frame import SIDE_COLOURS, Frame
from bot.render.maps.plan import Token
from rules.model.grid import square_name

_WIDE, _TALL = 4, 2
"""The space that one arrow takes, in multiples of `Frame.band`: along a horizontal edge, and a vertical one."""


class Place(NamedTuple):
    """Where an arrow goes: its direction (`across` and `down` are -1, 0 or 1), and its pixel `along` that edge."""

    across: int
    down: int
    along: float


def pointers(frame: Frame, outside: list[Token]) -> dict[Place, list[Token]]:
    """Groups the tokens outside the picture by the arrow that points to them. Those in one direction share an arrow."""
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
    """Returns the pixel along the edge for an arrow at row or column `square`, snapped to evenly spaced positions."""
    pixels = len(edge) * frame.cell
    slots = max(1, pixels // (room * frame.band))
    return frame.inset + (edge.index(square) * slots // len(edge) + 0.5) * pixels / slots


def draw_pointers(picture: Image.Image, frame: Frame, outside: list[Token]) -> None:
    """Draws each pointer: an arrow in the side's colour, one fighter's label and square, and a count of the rest."""
    band, size, pen = frame.band, frame.size, ImageDraw.Draw(picture)
    for (across, down, along), (token, *others) in pointers(frame, outside).items():
        colour = SIDE_COLOURS[token.side % len(SIDE_COLOURS)]
        words = [token.tag, square_name(token.square), *([f"+{len(others)}"] if others else [])]
        # Draw word by word, because each word's image is cached and the same few words recur.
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
