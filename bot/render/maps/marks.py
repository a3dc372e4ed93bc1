"""Draws the small signs on the map. Each is made for a square of `cell` pixels, and is used in the key too."""

from functools import lru_cache

from bot.render.maps import colours
from bot.render.maps.canvas import Sketch, Sprite
from bot.render.maps.colours import INK, PAPER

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


def _badge(size: int) -> Sketch:
    sketch = Sketch(size)
    sketch.disc((0, 0), 0.98, INK)
    sketch.disc((0, 0), 0.87, PAPER)
    return sketch
