"""Draws the map's tokens: the side's shape inside a health ring, with a label and perhaps a portrait."""

import math
from functools import lru_cache

from PIL import Image, ImageOps

from bot.files.pictures import Picture
from bot.render.maps import colours
from bot.render.maps.canvas import Sketch, Sprite, label, width_of
from bot.render.maps.colours import INK, PAPER, faded_side_colour, side_colour
from bot.render.maps.frame import Frame
from bot.render.maps.plan import FULL_HEALTH, Token
from bot.render.maps.shapes import POINTS, outline

_EDGE, _RING, _GAP, _FACE = 1.0, 0.95, 0.73, 0.68
"""The radii of the dark edge, the health ring, the dark line inside it and the face. 1 is half a square."""
_FALLEN_EDGE = 0.8


def draw_token(picture: Image.Image, frame: Frame, token: Token, portrait: Picture | None) -> None:
    """Draws a fighter's token, without its label."""
    centre = frame.centre(token.square)
    shape = _faded(token.side, frame.cell) if token.surrendered else body(token.side, frame.cell, token.health)
    shape.paste(picture, centre)
    if portrait:
        _face(portrait, token.side, frame.cell, token.in_fight).paste(picture, centre)
    if not token.awake:
        _cross(frame.cell).paste(picture, centre)
    if token.surrendered:
        white_flag(int(frame.cell * 0.72)).paste(
            picture, (centre[0] + frame.cell * 0.04, centre[1] - frame.cell * 0.15)
        )


def draw_label(picture: Image.Image, frame: Frame, token: Token, has_portrait: bool) -> None:
    """Draws a token's label: in the middle, or smaller and lower if it would hide a portrait, a cross or a flag."""
    # The label stays inside the ring, unless that would make it too small to read.
    (x, y), size = frame.centre(token.square), frame.cell * max(0.33, min(0.46, 60 / max(1, width_of(token.tag, 100))))
    if has_portrait or not token.in_fight:
        y, size = y + frame.cell * 0.3, min(size, frame.cell * 0.36)
    label(token.tag, int(size)).paste(picture, (x, y))


@lru_cache(maxsize=256)
def body(side: int, cell: int, health: int | None) -> Sprite:
    """Returns a token with `health` as in `Token`. The ring is bright for what is left, clockwise from the top."""
    sketch = Sketch(cell)
    if health == 0:
        sketch.polygon(outline(side, _FALLEN_EDGE), colours.LOST)
        sketch.polygon(outline(side, _FALLEN_EDGE - 0.07), colours.FALLEN)
        return sketch.sprite()
    ring = outline(side, _RING)
    sketch.polygon(outline(side, _EDGE), INK)
    sketch.polygon(ring, colours.LOST)
    if health is None:
        # Even dashes all the way round cannot be mistaken for a fraction.
        for start in range(2, POINTS, POINTS // 8):
            sketch.polygon([(0, 0), *ring[start : start + POINTS // 8 - 3]], colours.HURT)
    else:
        share = health / FULL_HEALTH
        colour = colours.HEALTHY if share > 1 / 2 else colours.HURT if share > 1 / 4 else colours.FAILING
        sketch.polygon([(0, 0), *[*ring, ring[0]][: health * POINTS // FULL_HEALTH + 1]], colour)
    sketch.polygon(outline(side, _GAP), INK)
    sketch.polygon(outline(side, _FACE), side_colour(side))
    return sketch.sprite()


@lru_cache(maxsize=32)
def _faded(side: int, cell: int) -> Sprite:
    sketch = Sketch(cell)
    sketch.polygon(outline(side, _FALLEN_EDGE + 0.06), side_colour(side))
    sketch.polygon(outline(side, _FALLEN_EDGE - 0.04), faded_side_colour(side))
    return sketch.sprite()


@lru_cache(maxsize=16)
def white_flag(size: int, pole: str = INK) -> Sprite:
    """Returns the flag of a fighter that has surrendered."""
    sketch = Sketch(size)
    upper = [(-0.55 + n * 0.14, -0.76 - 0.1 * math.sin(n * math.pi / 5)) for n in range(11)]
    cloth = [*upper, *((x, y + 0.92) for x, y in reversed(upper)), upper[0]]
    sketch.polygon(cloth, PAPER)
    sketch.line(cloth, INK, 0.12)
    sketch.line([(-0.58, -0.88), (-0.58, 0.88)], pole, 0.17)
    return sketch.sprite()


@lru_cache(maxsize=16)
def _cross(cell: int) -> Sprite:
    sketch = Sketch(cell)
    for colour, width in ((colours.FALLEN, 0.3), (INK, 0.18)):
        for way in (-1, 1):
            sketch.line([(-0.36 * way, -0.46), (0.36 * way, 0.26)], colour, width)
    return sketch.sprite()


@lru_cache(maxsize=128)
def _face(portrait: Picture, side: int, cell: int, in_fight: bool) -> Sprite:
    """Returns the portrait cut to the side's shape, inside a rim of its colour. It is grey unless `in_fight`."""
    size = int(cell * 0.8)
    image = portrait.open().convert("RGBA").resize((size, size))
    face = Image.alpha_composite(Image.new("RGBA", image.size, PAPER), image)
    if not in_fight:
        face = ImageOps.grayscale(face).convert("RGBA")
    mask = Sketch(size)
    mask.polygon(outline(side, (_FACE - 0.06) * cell / size), PAPER)
    face.putalpha(mask.sprite().image.getchannel("A"))
    return Sprite(face)
