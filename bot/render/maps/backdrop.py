"""Draws the map over a GM's background picture. Terrain is a tint, with the same symbols as on a plain map."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.files.pictures import Picture
from bot.render.maps.frame import Frame
from bot.render.maps.ground import ground, peak, wave
from rules.model.grid import Grid, Terrain
from rules.model.sheet import Square

_TINTS: dict[Terrain, str] = {"open": "#00000000", "wall": "#1d1e22b8", "water": "#3f9be878", "cliff": "#b9853f80"}
_DARK, _LIGHT = "#000000", "#ffffff"


def ground_over(picture: Picture, grid: Grid, frame: Frame, within_a_move: frozenset[Square]) -> Image.Image:
    """Returns the map without tokens, drawn over `picture`, with the squares in `within_a_move` marked."""
    drawn, mark = _terrain(picture, grid, frame).copy(), _reached(frame.cell)
    for square in filter(frame.shows, within_a_move):
        drawn.paste(mark, frame.corner(square), mark)
    return drawn


@lru_cache(maxsize=4)
def _terrain(picture: Picture, grid: Grid, frame: Frame) -> Image.Image:
    image, drawn = picture.open(), ground(grid, frame, frozenset()).convert("RGB")
    image.draft("RGB", (grid.width * frame.cell, grid.height * frame.cell))
    columns, rows = frame.columns, frame.rows
    left, right = (image.width * column / grid.width for column in (columns.start, columns.stop))
    top, bottom = (image.height * row / grid.height for row in (rows.start, rows.stop))
    shown = image.resize((len(columns) * frame.cell, len(rows) * frame.cell), box=(left, top, right, bottom))
    drawn.paste(shown, (frame.inset, frame.inset))
    for square in ((x, y) for y in rows for x in columns):
        tile = _tile(grid.terrain(square), frame.cell)
        drawn.paste(tile, frame.corner(square), tile)
    return drawn


@lru_cache(maxsize=32)
def _tile(terrain: Terrain, c: int) -> Image.Image:
    """Draws one square's overlay. Lines are both dark and light, so that they show on any picture."""
    tile = Image.new("RGBA", (c, c), _TINTS[terrain])
    pen, width = ImageDraw.Draw(tile), max(1, c // 24)
    if terrain == "wall":
        for start in (-c / 2, 0, c / 2):
            pen.line((start, c, start + c, 0), "#ffffff90", width)
    elif terrain != "open":
        for colour, more in ((_DARK, 3), (_LIGHT, 0)):
            pen.line(wave(c) if terrain == "water" else peak(c), colour, width + more, "curve")
    pen.line([(0, c - 1), (0, 0), (c - 1, 0)], "#00000080")
    pen.line([(1, c - 1), (c - 1, c - 1), (c - 1, 1)], "#ffffff80")
    return tile


@lru_cache(maxsize=8)
def _reached(c: int) -> Image.Image:
    mark = Image.new("RGBA", (c, c), "#b6f08a48")
    ImageDraw.Draw(mark).circle((c / 2, c / 2), c / 11, "#3c7a22", _LIGHT, max(1, c // 36))
    return mark
