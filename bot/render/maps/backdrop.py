"""Draws the map over a GM's background picture, which shows through the terrain."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bot.files.pictures import Picture
from bot.render.maps.colours import REACHED
from bot.render.maps.frame import Frame
from bot.render.maps.ground import draw_terrain, with_borders
from bot.render.maps.tiles import move_mark
from rules.model.grid import Grid
from rules.model.sheet import Square


def ground_over(picture: Picture, grid: Grid, frame: Frame, height: int, moves: frozenset[Square]) -> Image.Image:
    """Returns the map without tokens, drawn over `picture`, with the squares in `moves` marked."""
    drawn, tint = _terrain(picture, grid, frame, height).copy(), f"{REACHED[0]}48"
    for square in filter(frame.shows, moves):
        move_mark(grid.terrain(square), frame.cell, tint).paste(drawn, frame.centre(square))
    return drawn


@lru_cache(maxsize=4)
def _terrain(picture: Picture, grid: Grid, frame: Frame, height: int) -> Image.Image:
    image, drawn = picture.open(), with_borders(frame, height).convert("RGB")
    image.draft("RGB", (grid.width * frame.cell, grid.height * frame.cell))
    columns, rows = frame.columns, frame.rows
    left, right = (image.width * column / grid.width for column in (columns.start, columns.stop))
    top, bottom = (image.height * row / grid.height for row in (rows.start, rows.stop))
    shown = image.resize((len(columns) * frame.cell, len(rows) * frame.cell), box=(left, top, right, bottom))
    drawn.paste(shown, frame.board[:2])
    _draw_grid_lines(drawn, frame)
    draw_terrain(drawn, grid, frame, opacity="90")
    return drawn


def _draw_grid_lines(picture: Image.Image, frame: Frame) -> None:
    """Draws each line both dark and light, so that it shows on any picture."""
    (left, top, right, bottom), pen = frame.board, ImageDraw.Draw(picture, "RGBA")
    for colour, back in (("#00000080", 0), ("#ffffff80", 1)):
        for x in range(left + frame.cell - back, right - 1, frame.cell):
            pen.line((x, top, x, bottom - 1), colour)
        for y in range(top + frame.cell - back, bottom - 1, frame.cell):
            pen.line((left, y, right - 1, y), colour)
