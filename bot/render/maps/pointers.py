"""Draws tags on the edge of a cropped map, pointing to the fighters outside it."""

from collections import defaultdict

from PIL import Image, ImageDraw

from bot.render.maps.canvas import Sprite, lettering, paint
from bot.render.maps.colours import BORDER, PAPER, side_colour
from bot.render.maps.frame import Frame, Point
from bot.render.maps.plan import Token

Direction = tuple[int, int]
"""One step across or down, such as (-1, 0) for left."""

_TEXT, _HEIGHT, _ARROW = 23, 30, 18


def pointers(frame: Frame, tokens: tuple[Token, ...]) -> dict[tuple[Direction, int], list[Token]]:
    """Groups those who are awake and outside the frame by their direction and side. The nearest comes first."""
    columns, rows = frame.columns, frame.rows

    def beyond(token: Token) -> Direction:
        x, y = token.square
        return x - min(max(x, columns[0]), columns[-1]), y - min(max(y, rows[0]), rows[-1])

    found = defaultdict(list)
    outside = [(beyond(token), token) for token in tokens if token.awake and not frame.shows(token.square)]
    for (x, y), token in sorted(outside, key=lambda pair: abs(complex(*pair[0]))):
        found[(x // abs(x), 0) if abs(x) >= abs(y) else (0, y // abs(y)), token.side].append(token)
    return found


def draw_pointers(picture: Image.Image, frame: Frame, tokens: tuple[Token, ...]) -> None:
    """Draws each pointer: an arrowhead, the nearest fighter's label, and a count of the rest."""
    pen = ImageDraw.Draw(picture)
    taken = [(frame.centre(t.square), frame.cell, frame.cell) for t in tokens if frame.shows(t.square)]
    for ((across, down), side), (token, *others) in pointers(frame, tokens).items():
        # Each word is a sprite of its own, because the same few words recur.
        words = [_word(word, side) for word in (token.tag, *([f"+{len(others)}"] if others else []))]
        width = _ARROW + sum(word.image.width + 4 for word in words) + 14
        x, y = _free_place(frame, (across, down), frame.centre(token.square), width, taken)
        taken.append(((x, y), width, _HEIGHT))
        box = x - width / 2, y - _HEIGHT / 2, x + width / 2, y + _HEIGHT / 2
        pen.rounded_rectangle(box, 8, paint(picture, PAPER), paint(picture, BORDER), 2)
        left = box[0] + 7 + (0 if across > 0 else _ARROW + 2)
        for word in words:
            word.paste(picture, (left + word.image.width / 2, y))
            left += word.image.width + 4
        middle = complex(box[2] - 7 - _ARROW / 2 if across > 0 else box[0] + 7 + _ARROW / 2, y)
        corners = (middle + complex(across, down) * corner for corner in (8, -7 + 8j, -7 - 8j))
        pen.polygon([(corner.real, corner.imag) for corner in corners], paint(picture, side_colour(side)))


def _word(text: str, side: int) -> Sprite:
    return lettering(text, _TEXT, side_colour(side), PAPER, 0.7)


def _free_place(
    frame: Frame, direction: Direction, toward: Point, width: int, taken: list[tuple[Point, int, int]]
) -> Point:
    """Returns the middle of a pointer: on its edge of the board, as near to `toward` as it can be and cover nothing.

    `taken` has the middle, width and height of each thing that is drawn already.
    """
    left, top, right, bottom = frame.board
    if direction[0]:
        x = left + width / 2 if direction[0] < 0 else right - width / 2
        places = [(x, frame.centre((0, row))[1]) for row in frame.rows]
    else:
        y = top + _HEIGHT / 2 if direction[1] < 0 else bottom - _HEIGHT / 2
        middles = (frame.centre((column, 0))[0] for column in frame.columns)
        places = [(min(max(x, left + width / 2), right - width / 2), y) for x in middles]

    def covers(place: Point) -> int:
        return sum(abs(place[0] - x) * 2 < w + width and abs(place[1] - y) * 2 < h + _HEIGHT for (x, y), w, h in taken)

    places.sort(key=lambda place: abs(place[0] - toward[0]) + abs(place[1] - toward[1]))
    return next((place for place in places if not covers(place)), None) or min(places, key=covers)
