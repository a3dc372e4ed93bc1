"""Draws tags on the edge of a cropped map, pointing to the fighters and the way out that are outside it."""

from collections import defaultdict
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.render.maps import marks
from bot.render.maps.canvas import Sprite, lettering, paint
from bot.render.maps.colours import BORDER, EXIT, PAPER, side_colour
from bot.render.maps.frame import Frame, Point
from bot.render.maps.plan import MapPlan, Role, Token
from rules.model.grid import square_name
from rules.model.sheet import Square

Direction = tuple[int, int]
"""One step across or down, such as (-1, 0) for left."""

_TEXT, _HEIGHT, _ARROW, _MARK = 23, 30, 18, 26


class Pointer(NamedTuple):
    """One tag: which way it points and to what square, and what is on it."""

    direction: Direction
    square: Square
    words: tuple[str, ...]
    colour: str
    background: str = PAPER
    role: Role | None = None


def pointers(frame: Frame, plan: MapPlan) -> list[Pointer]:
    """Returns a pointer to the nearest way out if one is needed and none is shown, and those to fighters.

    Fighters of one side and role share a pointer in each direction. It names the nearest and counts the rest.
    """
    found = []
    if plan.ways_out and not any(map(frame.shows, plan.ways_out)):
        square = plan.ways_out[0]
        words = "edge" if plan.open_edge else "exit", square_name(square)
        found.append(Pointer(_direction(frame, square), square, words, PAPER, EXIT))
    groups: dict[tuple[Direction, int, Role | None], list[Token]] = defaultdict(list)
    outside = [token for token in plan.tokens if token.in_fight and not frame.shows(token.square)]
    for token in sorted(outside, key=lambda token: abs(complex(*_beyond(frame, token.square)))):
        groups[_direction(frame, token.square), token.side, token.role].append(token)
    for (direction, side, role), (token, *others) in groups.items():
        labels = (token.tag, f"+{len(others)}") if others else (token.tag,)
        found.append(Pointer(direction, token.square, labels, side_colour(side), role=role))
    return found


def _beyond(frame: Frame, square: Square) -> tuple[int, int]:
    (x, y), columns, rows = square, frame.columns, frame.rows
    return x - min(max(x, columns[0]), columns[-1]), y - min(max(y, rows[0]), rows[-1])


def _direction(frame: Frame, square: Square) -> Direction:
    x, y = _beyond(frame, square)
    return (x // abs(x), 0) if abs(x) >= abs(y) else (0, y // abs(y))


def draw_pointers(picture: Image.Image, frame: Frame, plan: MapPlan) -> None:
    """Draws each pointer: an arrowhead, its words, and the mark of any goal."""
    pen = ImageDraw.Draw(picture)
    keep_clear = (*(token.square for token in plan.tokens), *(() if plan.open_edge else plan.ways_out))
    taken = [(frame.centre(square), frame.cell, frame.cell) for square in keep_clear if frame.shows(square)]
    for pointer in pointers(frame, plan):
        (across, down), parts = pointer.direction, _parts(pointer)
        width = _ARROW + sum(part.image.width + 4 for part in parts) + 14
        x, y = _free_place(frame, pointer.direction, frame.centre(pointer.square), width, taken)
        taken.append(((x, y), width, _HEIGHT))
        box = x - width / 2, y - _HEIGHT / 2, x + width / 2, y + _HEIGHT / 2
        pen.rounded_rectangle(box, 8, paint(picture, pointer.background), paint(picture, BORDER), 2)
        left = box[0] + 7 + (0 if across > 0 else _ARROW + 2)
        for part in parts:
            part.paste(picture, (left + part.image.width / 2, y))
            left += part.image.width + 4
        middle = complex(box[2] - 7 - _ARROW / 2 if across > 0 else box[0] + 7 + _ARROW / 2, y)
        corners = (middle + complex(across, down) * corner for corner in (8, -7 + 8j, -7 - 8j))
        pen.polygon([(corner.real, corner.imag) for corner in corners], paint(picture, pointer.colour))


def _parts(pointer: Pointer) -> list[Sprite]:
    # Each word is a sprite of its own, because the same few words recur.
    words = [lettering(word, _TEXT, pointer.colour, pointer.background, 0.7) for word in pointer.words]
    return [marks.role(pointer.role, _MARK), *words] if pointer.role else words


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
