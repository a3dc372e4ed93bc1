"""Draws the map's terrain and its column and row names. The images are cached and copied."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.render.maps.canvas import blank, write
from bot.render.maps.frame import INK, Frame
from rules.model.grid import Grid, Terrain, column_name
from rules.model.sheet import Square

_GROUND: dict[Terrain, str] = {"open": "#f3efe4", "wall": "#33343b", "water": "#a9d3ee", "cliff": "#c9ae86"}
_REACHED: dict[Terrain, str] = {"open": "#cfe9b8", "wall": "#33343b", "water": "#94d6cc", "cliff": "#b7bf7d"}
_FAINT, _WAVE, _PEAK, _DOT = "#c3beb0", "#2f74a8", "#5f4726", "#3c7a22"


def ground(grid: Grid, frame: Frame, within_a_move: frozenset[Square]) -> Image.Image:
    """Returns a new image of the map without tokens, with the squares in `within_a_move` marked."""
    picture = _terrain(grid, frame).copy()
    for square in filter(frame.shows, within_a_move):
        picture.paste(_tile(grid.terrain(square), frame.cell, True), frame.corner(square))
    return picture


@lru_cache(maxsize=4)
def _terrain(grid: Grid, frame: Frame) -> Image.Image:
    at_a1 = Frame(range(len(frame.columns)), range(len(frame.rows)), frame.cell, frame.edge, frame.band)
    picture = _open_ground(at_a1).copy()
    for square in ((x, y) for y in frame.rows for x in frame.columns):
        if (terrain := grid.terrain(square)) != "open":
            picture.paste(_tile(terrain, frame.cell, False), frame.corner(square))
    # Tiny labels are unreadable on a phone, so with small squares only every other one is labelled.
    every = 1 if frame.cell >= 44 else 2
    size, middle = max(28, min(36, frame.cell // 2)), frame.band + frame.edge / 2
    for column in frame.columns[::every]:
        write(picture, (frame.centre((column, 0))[0], middle), column_name(column), INK, size)
    for row in frame.rows[::every]:
        write(picture, (middle, frame.centre((0, row))[1]), str(row + 1), INK, size)
    return picture


@lru_cache(maxsize=2)
def _open_ground(frame: Frame) -> Image.Image:
    """Draws the empty squares. Cached separately, since they stay the same when a large map scrolls."""
    picture = _blank_image(frame.size)
    for square in ((x, y) for y in frame.rows for x in frame.columns):
        picture.paste(_tile("open", frame.cell, False), frame.corner(square))
    return picture


@lru_cache(maxsize=128)
def _tile(terrain: Terrain, c: int, is_reached: bool) -> Image.Image:
    tile = _blank_image((c + 1, c + 1))
    pen = ImageDraw.Draw(tile)
    pen.rectangle((0, 0, c, c), (_REACHED if is_reached else _GROUND)[terrain], _FAINT)
    if terrain == "water":
        pen.line(wave(c), _WAVE, max(1, c // 24))
    elif terrain == "cliff":
        pen.line(peak(c), _PEAK, 2)
    if is_reached:
        pen.circle((c / 2, c / 2), c / 14, _DOT)
    return tile


def wave(c: int) -> list[tuple[float, float]]:
    """Returns the points of the water symbol, for a square of `c` pixels."""
    return [(c * n / 6, c * (0.8 - n % 2 * 0.12)) for n in range(1, 6)]


def peak(c: int) -> list[tuple[float, float]]:
    """Returns the points of the cliff symbol, for a square of `c` pixels."""
    return [(c * 0.25, c * 0.85), (c / 2, c * 0.6), (c * 0.75, c * 0.85)]


def _blank_image(size: tuple[int, int]) -> Image.Image:
    """Returns a blank image with the terrain palette. Tiles and maps must share a palette for pasting to work."""
    return blank(size, *_GROUND.values(), *_REACHED.values(), _FAINT, _WAVE, _PEAK, _DOT)
