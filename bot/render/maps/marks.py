"""Draws the small signs on the map. Each is made for a square of `cell` pixels, and is used in the key too."""

from functools import lru_cache

from bot.render.maps import colours
from bot.render.maps.canvas import Sketch, Sprite
from bot.render.maps.colours import INK, PAPER
from bot.render.maps.plan import Role

_CLEAR = f"{INK}00"


@lru_cache(maxsize=16)
def turn(cell: int) -> Sprite:
    """Returns the gold plate under the fighter who has the turn. It is a little larger than the square."""
    sketch = Sketch(int(cell * 1.16))
    sketch.box((-1, -1), (1, 1), INK, 0.3)
    sketch.box((-0.95, -0.95), (0.95, 0.95), colours.TURN, 0.26)
    return sketch.sprite()


@lru_cache(maxsize=16)
def entrance(cell: int) -> Sprite:
    """Returns the frame on a square where the party enters."""
    sketch = Sketch(cell)
    for edge, colour in ((0.92, PAPER), (0.87, colours.SIDE_COLOURS[0]), (0.72, PAPER), (0.67, _CLEAR)):
        sketch.box((-edge, -edge), (edge, edge), colour, edge - 0.55)
    return sketch.sprite()


@lru_cache(maxsize=16)
def lurker(cell: int) -> Sprite:
    """Returns a dark disc with a dotted edge, which no fighter has."""
    sketch = Sketch(cell)
    sketch.disc((0, 0), 0.95, PAPER)
    sketch.disc((0, 0), 0.7, colours.LOST)
    for spot in (0.82 * 1j ** (n / 3) for n in range(12)):
        sketch.disc((spot.real, spot.imag), 0.13, colours.LOST)
    return sketch.sprite()


@lru_cache(maxsize=16)
def hold(size: int) -> Sprite:
    """Returns a badge with two links of a chain."""
    sketch = _badge(size)
    for middle in (-0.3, 0.3):
        sketch.disc((middle, 0), 0.46, INK)
    for middle in (-0.3, 0.3):
        sketch.disc((middle, 0), 0.27, PAPER)
    sketch.line([(-0.25, 0), (0.25, 0)], INK, 0.2)
    return sketch.sprite()


@lru_cache(maxsize=16)
def weapon(size: int) -> Sprite:
    """Returns a badge with a sword."""
    sketch = _badge(size)
    sketch.polygon([(-0.3, 0.08), (0.3, -0.5), (0.56, -0.56), (0.5, -0.3), (-0.08, 0.3)], INK)
    sketch.line([(-0.48, -0.04), (0.04, 0.48)], INK, 0.17)
    sketch.line([(-0.2, 0.2), (-0.48, 0.48)], INK, 0.19)
    return sketch.sprite()


@lru_cache(maxsize=16)
def on_the_ground(size: int) -> Sprite:
    """Returns a badge with an arrowhead that points down to a line."""
    sketch = _badge(size)
    sketch.polygon([(-0.48, -0.45), (0.48, -0.45), (0, 0.25)], INK)
    sketch.line([(-0.45, 0.4), (0.45, 0.4)], INK, 0.2)
    return sketch.sprite()


@lru_cache(maxsize=32)
def role(kind: Role, size: int) -> Sprite:
    """Returns the badge of a fighter that a goal names: a shield, a bullseye or a door."""
    sketch = _badge(size)
    if kind == "protect":
        half = [(0, -0.66), (0.54, -0.46), (0.52, 0.1), (0.33, 0.46), (0, 0.72)]
        sketch.polygon([*half, *((-x, y) for x, y in reversed(half))], colours.SIDE_COLOURS[0])
    elif kind == "target":
        for radius, colour in ((0.74, colours.SIDE_COLOURS[1]), (0.5, PAPER), (0.27, colours.SIDE_COLOURS[1])):
            sketch.disc((0, 0), radius, colour)
    else:
        sketch.disc((0, 0), 0.87, colours.EXIT)
        sketch.box((-0.42, -0.56), (0.42, 0.5), PAPER)
        sketch.box((-0.3, -0.42), (0.28, 0.5), colours.DOORWAY)
        sketch.polygon([(-0.42, -0.56), (0.04, -0.34), (0.04, 0.7), (-0.42, 0.5)], PAPER)
    return sketch.sprite()


@lru_cache(maxsize=32)
def way_out(size: int, direction: complex = 1) -> Sprite:
    """Returns an arrowhead that points off the map. `direction` is 1 for right, 1j for down, and so on."""
    sketch = Sketch(size)
    corners = [direction * corner for corner in (0.6, -0.45 + 0.85j, -0.45 - 0.85j, 0.6)]
    points = [(corner.real, corner.imag) for corner in corners]
    sketch.polygon(points, colours.EXIT)
    sketch.line(points, PAPER, 0.18)
    return sketch.sprite()


def _badge(size: int) -> Sketch:
    sketch = Sketch(size)
    sketch.disc((0, 0), 0.98, INK)
    sketch.disc((0, 0), 0.87, PAPER)
    return sketch
