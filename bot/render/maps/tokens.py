"""Draws the map's tokens: the side's shape with a label, and the fighter's portrait if it has one."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw, ImageOps

from bot.files.pictures import Picture
from bot.render.maps.canvas import write
from bot.render.maps.frame import INK, PAPER, SIDE_COLOURS, Frame
from bot.render.maps.plan import Token
from rules.model.sheet import Square

_TURN = "#ffd21f"


def draw_token(picture: Image.Image, frame: Frame, token: Token, portrait: Picture | None) -> None:
    """Draws a fighter's token. On a map with uploaded pictures it gets a white edge, to stand out from any colour."""
    c, (x, y), colour = frame.cell, frame.centre(token.square), SIDE_COLOURS[token.side % len(SIDE_COLOURS)]
    pen = ImageDraw.Draw(picture)
    if token.has_turn:
        pen.rectangle((x - c * 0.56, y - c * 0.56, x + c * 0.56, y + c * 0.56), _TURN, INK, max(2, c // 16))
    elif picture.mode != "P":
        pen.polygon(_outline(token.side, x, y, c * 0.48), PAPER)
    # Avoid a polygon with a thick outline: Pillow would allocate two masks the size of the whole image.
    pen.polygon(_outline(token.side, x, y, c * 0.44), colour)
    if not token.awake:
        pen.polygon(_outline(token.side, x, y, c * 0.44 - max(2, c // 24)), PAPER)
    if portrait:
        face = _face(portrait, token.side, c, token.awake)
        picture.paste(face, frame.corner(token.square), face)
        half = c * min(0.5, 0.12 * len(token.tag) + 0.04)
        pen.rounded_rectangle((x - half, y + c * 0.16, x + half, y + c * 0.52), c / 10, colour)
        write(picture, (x, y + c * 0.34), token.tag, colour, int(c * 0.36), weight=c / 90, inverse=True)
    else:
        # A triangle is widest near its base, so its label is smaller and lower.
        pointed = token.side % len(SIDE_COLOURS) == 3
        size = int(c * min(0.5, 1.14 / len(token.tag)) * (0.8 if pointed else 1))
        write(picture, (x, y + c * 0.12 * pointed), token.tag, colour, size, weight=c / 80, inverse=token.awake)
    if not token.awake:
        pen.line((x - c * 0.4, y + c * 0.4, x + c * 0.4, y - c * 0.4), INK, max(2, c // 20))
    elif token.on_ground:
        top = y + c * (0.48 if portrait else 0.34)
        pen.rectangle((x - c * 0.46, top, x + c * 0.46, top + c * 0.12), INK, PAPER)


def draw_lurker(picture: Image.Image, frame: Frame, square: Square, tag: str) -> None:
    """Draws a lurker as a dashed ring, a shape that no fighter has."""
    c, (x, y), pen = frame.cell, frame.centre(square), ImageDraw.Draw(picture)
    pen.circle((x, y), c * 0.44, PAPER)
    for start in range(0, 360, 45):
        pen.arc((x - c * 0.44, y - c * 0.44, x + c * 0.44, y + c * 0.44), start, start + 28, INK, max(2, c // 14))
    write(picture, (x, y), tag, INK, int(c * min(0.45, 1.1 / len(tag))), weight=c / 80)


@lru_cache(maxsize=128)
def _face(portrait: Picture, side: int, c: int, is_awake: bool) -> Image.Image:
    """Returns the portrait scaled to one square and cut to the side's shape, in grey if the fighter is down."""
    image = portrait.open().convert("RGBA").resize((c, c))
    face = Image.alpha_composite(Image.new("RGBA", (c, c), PAPER), image)
    if not is_awake:
        face = ImageOps.grayscale(face).convert("RGBA")
    mask = Image.new("L", (4 * c, 4 * c))
    ImageDraw.Draw(mask).polygon(_outline(side, 2 * c, 2 * c, 4 * c * 0.38), 255)
    face.putalpha(mask.reduce(4))
    return face


def _outline(side: int, x: float, y: float, r: float) -> list[tuple[float, float]]:
    return [(x + r * across, y + r * down) for across, down in _SHAPES[side % len(SIDE_COLOURS)]]


def _ring(radii: list[float], turn: float = 0) -> list[tuple[float, float]]:
    angles = (turn + 2 * math.pi * n / len(radii) for n in range(len(radii)))
    return [(far * math.sin(a), -far * math.cos(a)) for far, a in zip(radii, angles, strict=True)]


_ARMS = (0.55, -1), (0.55, -0.55), (1, -0.55), (1, 0.55), (0.55, 0.55), (0.55, 1)
_SHAPES = (
    _ring([1.0] * 32),
    _ring([1.28] * 4, math.pi / 4),
    _ring([1.2] * 4),
    [(0, -1.15), (1.15, 0.8), (-1.15, 0.8)],
    _ring([1.2, 0.75] * 5),
    [(sign * across, sign * down) for sign in (1, -1) for across, down in _ARMS],
)
"""Circle, square, diamond, triangle, star and cross, centred on the origin. They match the tracker's emoji."""
