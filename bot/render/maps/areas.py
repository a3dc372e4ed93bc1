"""Draws what lies on the ground without being terrain: the areas of a GM's events, and an edge to escape over."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.render.maps import marks
from bot.render.maps.canvas import Sketch, Sprite, paint
from bot.render.maps.colours import EVENT, INK
from bot.render.maps.frame import Frame
from bot.render.maps.plan import MapPlan
from rules.model.grid import Area


def shows_outline(frame: Frame, area: Area) -> bool:
    """Whether any of the area's outline is in the frame. The area's top left corner comes first."""
    (left, top), (right, bottom), columns, rows = *area, frame.columns, frame.rows
    overlaps = left <= columns[-1] and right >= columns[0] and top <= rows[-1] and bottom >= rows[0]
    return overlaps and (left in columns or right in columns or top in rows or bottom in rows)


def draw_event(picture: Image.Image, frame: Frame, area: Area) -> None:
    """Draws a dashed line just inside the area. A side that is outside the frame is left open."""
    (left, top), (right, bottom), pen = *area, ImageDraw.Draw(picture)
    across = range(max(left, frame.columns.start), min(right + 1, frame.columns.stop))
    down = range(max(top, frame.rows.start), min(bottom + 1, frame.rows.stop))
    thick, rim = max(2, frame.cell // 20), max(1, frame.cell // 30)
    inside, long = frame.cell / 2 - thick - rim, frame.cell * 0.15
    for squares, outward in (
        ([(x, top) for x in across], -1j), ([(x, bottom) for x in across], 1j),
        ([(left, y) for y in down], -1 + 0j), ([(right, y) for y in down], 1 + 0j),
    ):  # fmt: skip
        wide, high = (thick, long) if outward.real else (long, thick)
        for square in filter(frame.shows, squares):
            for along in (-0.25j, 0.25j):
                dash = complex(*frame.centre(square)) + outward * (inside + along * frame.cell)
                box = dash.real - wide, dash.imag - high, dash.real + wide - 1, dash.imag + high - 1
                pen.rectangle((box[0] - rim, box[1] - rim, box[2] + rim, box[3] + rim), paint(picture, INK))
                pen.rectangle(box, paint(picture, EVENT))


@lru_cache(maxsize=16)
def event_sign(size: int) -> Sprite:
    """Returns a dashed square, for the key."""
    sketch = Sketch(size)
    for turn in (1, 1j, -1, -1j):
        corner = (turn * spot for spot in (0.3 + 0.8j, 0.8 + 0.8j, 0.8 + 0.3j))
        sketch.line([(spot.real, spot.imag) for spot in corner], EVENT, 0.26)
    return sketch.sprite()


def draw_open_edge(picture: Image.Image, frame: Frame, plan: MapPlan) -> None:
    """Marks the squares to escape from on a map without exits, since a cropped picture's edge looks like the map's."""
    (right, bottom), size = plan.grid.last, int(frame.cell * 0.46)
    for x, y in filter(frame.shows, plan.open_edge):
        outward = -1 if x == 0 else 1 if x == right else 1j if y == bottom else -1j
        spot = complex(*frame.centre((x, y))) + outward * frame.cell * 0.33
        marks.way_out(size, outward).paste(picture, (spot.real, spot.imag))
