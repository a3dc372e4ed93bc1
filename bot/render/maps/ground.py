"""Draws the map's terrain and its column and row names. The images are cached and copied."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from bot.render.maps import colours
from bot.render.maps.canvas import blank, lettering, paint
from bot.render.maps.frame import LEFT, Frame
from bot.render.maps.tiles import move_mark, tile
from rules.model.grid import TERRAINS, Grid, Terrain, column_name
from rules.model.sheet import Square

_OUTLINES: dict[Terrain, str] = {
    "wall": colours.INK, "water": colours.FOAM, "cliff": colours.CRAG, "exit": colours.DOORWAY, "hazard": colours.INK,
}  # fmt: skip


def ground(grid: Grid, frame: Frame, height: int, moves: frozenset[Square]) -> Image.Image:
    """Returns a new image of the map without tokens, with the squares in `moves` marked."""
    picture = _terrain(grid, frame, height).copy()
    for square in filter(frame.shows, moves):
        terrain = grid.terrain(square)
        background = colours.REACHED[sum(square) % 2] if terrain == "open" else f"{colours.PAPER}00"
        move_mark(terrain, frame.cell, background).paste(picture, frame.centre(square))
    return picture


@lru_cache(maxsize=4)
def _terrain(grid: Grid, frame: Frame, height: int) -> Image.Image:
    picture = with_borders(frame, height)
    (left, top, right, bottom), cell, pen = frame.board, frame.cell, ImageDraw.Draw(picture)
    pen.rectangle((left, top, right - 1, bottom - 1), paint(picture, colours.FLOORS[0]))
    # The ground is chequered, so that its squares can be counted.
    darker = paint(picture, colours.FLOORS[1])
    for row, y in zip(frame.rows, range(top, bottom, cell), strict=True):
        for x in range(left + (row + frame.columns.start + 1) % 2 * cell, right, 2 * cell):
            pen.rectangle((x, y, x + cell - 1, y + cell - 1), darker)
    draw_terrain(picture, grid, frame)
    return picture


def with_borders(frame: Frame, height: int) -> Image.Image:
    """Returns a picture with only the column and row names. They are thin and grey, unlike the tokens' labels."""
    picture, (left, top, _, _) = blank((frame.width, height)), frame.board
    size = int(21 * frame.scale)
    # Where the names would run together, only every second or third one is written.
    every = math.ceil(size * 1.7 / frame.cell)
    for column in frame.columns[(every - 1) // 2 :: every]:
        name = lettering(column_name(column), size, colours.LETTERING, colours.BORDER, size / 60)
        name.paste(picture, (frame.centre((column, 0))[0], top / 2))
    for row in frame.rows[(every - 1) // 2 :: every]:
        name = lettering(str(row + 1), size, colours.LETTERING, colours.BORDER, size / 60)
        name.paste(picture, (left - LEFT * frame.scale / 2, frame.centre((0, row))[1]))
    return picture


def draw_terrain(picture: Image.Image, grid: Grid, frame: Frame, opacity: str = "ff") -> None:
    """Draws all but the open ground, with an outline around each patch."""
    pen, cell, thick = ImageDraw.Draw(picture), frame.cell, max(1, frame.cell // 24)
    for x, y in ((x, y) for y in frame.rows for x in frame.columns if grid.rows[y][x] != "."):
        terrain, centre = TERRAINS[grid.rows[y][x]], frame.centre((x, y))
        tile(terrain, cell, terrain == "cliff" and (x + y) % 2 == 1, opacity).paste(picture, centre)
        left, top = centre[0] - cell / 2, centre[1] - cell / 2
        right, bottom, colour = left + cell - 1, top + cell - 1, paint(picture, _OUTLINES[terrain])
        for beside, edge in (
            ((x - 1, y), (left, top, left + thick, bottom)),
            ((x + 1, y), (right - thick, top, right, bottom)),
            ((x, y - 1), (left, top, right, top + thick)),
            ((x, y + 1), (left, bottom - thick, right, bottom)),
        ):
            if beside in grid and grid.terrain(beside) != terrain:
                pen.rectangle(edge, colour)
