"""Draws one square of each terrain: bricks, waves, crags, a door for an exit and a warning sign for a hazard."""

import math
from functools import lru_cache

from bot.render.maps import colours
from bot.render.maps.canvas import Sketch, Sprite
from rules.model.grid import Terrain


@lru_cache(maxsize=128)
def tile(terrain: Terrain, cell: int, is_odd: bool = False, opacity: str = "ff") -> Sprite:
    """Returns the terrain's square. Crags face the other way if `is_odd`, so that a patch of them looks natural.

    `opacity` is two hex digits. It lets a GM's picture show through the ground, but not through the pattern.
    """
    if terrain == "cliff":
        return _cliff(cell, is_odd, opacity).sprite()
    return {"wall": _wall, "water": _water, "exit": _exit, "hazard": _hazard}[terrain](cell, opacity).sprite()


def _wall(cell: int, opacity: str) -> Sketch:
    sketch = Sketch(cell, colours.MORTAR)
    for course in range(4):
        top = course / 2 - 1
        for left in (-1.5, -0.5, 0.5) if course % 2 else (-1, 0):
            sketch.box((left + 0.04, top + 0.04), (left + 0.96, top + 0.46), colours.BRICK + opacity)
            sketch.box((left + 0.04, top + 0.04), (left + 0.96, top + 0.11), colours.BRICK_TOP)
    return sketch


def _water(cell: int, opacity: str) -> Sketch:
    sketch = Sketch(cell, colours.WATER + opacity)
    for x, y in ((-0.2, -0.42), (0.2, 0.42)):
        for colour, lower in ((colours.DEEP, 0.1), (colours.FOAM, 0)):
            wave = ((x + n / 12 - 0.5, y + lower + 0.09 * math.cos(n * math.pi / 3)) for n in range(13))
            sketch.line(wave, colour, 0.09)
    return sketch


def _cliff(cell: int, is_odd: bool, opacity: str) -> Sketch:
    sketch, way = Sketch(cell, colours.SCREE + opacity), -1 if is_odd else 1
    for x, top, foot, half in ((0.25 * way, -0.82, 0.45, 0.68), (-0.38 * way, -0.15, 0.82, 0.55)):
        peak, left, right = (x, top), (x - half, foot), (x + half, foot)
        sketch.polygon([left, peak, right], colours.ROCK)
        ridge = [(x - half * 0.12, top * 0.55 + foot * 0.45), (x + half * 0.2, top * 0.35 + foot * 0.65), (x, foot)]
        sketch.polygon([peak, *ridge, right], colours.ROCK_SHADE)
        sketch.line([left, peak, right], colours.CRAG, 0.07)
    return sketch


def _exit(cell: int, opacity: str) -> Sketch:
    sketch = Sketch(cell, colours.EXIT + opacity)
    sketch.box((-0.6, -0.76), (0.42, 0.66), colours.PAPER)
    sketch.box((-0.47, -0.63), (0.29, 0.66), colours.DOORWAY)
    sketch.polygon([(-0.6, -0.76), (0.02, -0.46), (0.02, 0.9), (-0.6, 0.66)], colours.PAPER)
    sketch.disc((-0.14, 0.2), 0.08, colours.DOORWAY)
    return sketch


def _hazard(cell: int, opacity: str) -> Sketch:
    sketch = Sketch(cell, colours.HAZARD + opacity)
    for x in (-3, -2, -1, 0):
        sketch.polygon([(x, 1), (x + 2, -1), (x + 2.5, -1), (x + 0.5, 1)], colours.HAZARD_STRIPE + opacity)
    corners = [(0, -0.62), (0.68, 0.6), (-0.68, 0.6)]
    sketch.polygon(corners, colours.WARNING)
    sketch.line([*corners, corners[0]], colours.INK, 0.09)
    sketch.line([(0, -0.16), (0, 0.13)], colours.INK, 0.17)
    sketch.disc((0, 0.39), 0.095, colours.INK)
    return sketch


def move_mark(terrain: Terrain, cell: int, background: str) -> Sprite:
    """Returns the mark for a square of this terrain that the acting fighter can move to."""
    return _beside_a_sign(cell) if terrain in ("exit", "hazard") else within_a_move(cell, background)


@lru_cache(maxsize=16)
def _beside_a_sign(cell: int) -> Sprite:
    """Returns the mark in a corner, on a patch of pale ground, so that neither it nor the tile's sign is lost."""
    sketch, centre = Sketch(cell), (0.6, -0.6)
    for radius, colour in ((0.37, colours.INK), (0.32, colours.REACHED[0]), (0.17, colours.REACHED_DOT)):
        sketch.disc(centre, radius, colour)
    return sketch.sprite()


@lru_cache(maxsize=32)
def within_a_move(cell: int, background: str) -> Sprite:
    """Returns the mark for a square that the acting fighter can move to."""
    sketch = Sketch(cell, background)
    sketch.disc((0, 0), 0.19, colours.PAPER)
    sketch.disc((0, 0), 0.15, colours.REACHED_DOT)
    return sketch.sprite()
