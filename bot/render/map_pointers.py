"""The pointers on the edge of a cropped map, toward the fighters who are out of the picture."""

import math
from collections import defaultdict

from PIL import ImageDraw

from bot.render.map_frame import SIDE_COLOURS, Frame, font
from bot.render.map_plan import Token
from rules.grid import square_name

_WIDE, _TALL = 5, 2
"""The room for one pointer along the top or bottom and along a side, in widths of the band."""


def pointers(frame: Frame, outside: list[Token]) -> dict[tuple[int, int, int], list[Token]]:
    """The tokens by where their pointer is: the edge's direction across and down, and the place along it."""
    found = defaultdict(list)
    for token in outside:
        x, y = token.square
        near = min(max(x, frame.columns[0]), frame.columns[-1]), min(max(y, frame.rows[0]), frame.rows[-1])
        across, down = x - near[0], y - near[1]
        if abs(across) >= abs(down):
            place = 1 if across > 0 else -1, 0, int(frame.centre(near)[1] - frame.inset) // (_TALL * frame.band)
        else:
            place = 0, 1 if down > 0 else -1, int(frame.centre(near)[0] - frame.inset) // (_WIDE * frame.band)
        found[place].append(token)
    return found


def draw_pointers(pen: ImageDraw.ImageDraw, frame: Frame, size: tuple[int, int], outside: list[Token]) -> None:
    """An arrow in a side's colour for each group, with one's label and square, and how many more there are."""
    band = frame.band
    for (across, down, place), tokens in pointers(frame, outside).items():
        token = tokens[0]
        colour, more = SIDE_COLOURS[token.side % len(SIDE_COLOURS)], f"+{len(tokens) - 1}" * (len(tokens) > 1)
        if across:
            x = band / 2 if across < 0 else size[0] - band / 2
            y = min(frame.inset + (place + 0.5) * _TALL * band, size[1] - 2 * band)
            arrow, label, text = (x, y - band * 0.65), (x, y + band * 0.3), [token.tag, square_name(token.square), more]
        else:
            x = min(frame.inset + (place + 0.5) * _WIDE * band, size[0] - 3 * band)
            y = band / 2 if down < 0 else size[1] - band / 2
            arrow, label = (x - band * 1.6, y), (x + band * 0.3, y)
            text = [f"{token.tag} {square_name(token.square)} {more}"]
        tip = math.atan2(down, across)
        corners = [tip, tip + 2.2, tip - 2.2]
        pen.polygon(
            [(arrow[0] + band * 0.4 * math.cos(a), arrow[1] + band * 0.4 * math.sin(a)) for a in corners], colour
        )
        face = font(int(band * (0.4 if across else 0.55)))
        pen.text(
            label, "\n".join(filter(None, text)), colour, face, "mm", 0, "center", stroke_width=0.6, stroke_fill=colour
        )
