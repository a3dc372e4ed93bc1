"""The geometry, colours and font shared by the code that draws the map."""

from functools import lru_cache
from typing import NamedTuple

from PIL import ImageFont

from rules.model.sheet import Square

SIDE_COLOURS = ("#1f5fbf", "#c22f2f", "#b85c00", "#7a3bb0", "#1b7a4b", "#4d4d4d")
INK, PAPER = "#1d1e22", "#ffffff"


class Frame(NamedTuple):
    """Which squares are drawn, and their size in pixels (`cell`)."""

    columns: range
    rows: range
    cell: int
    edge: int
    """The width of the strips with the column and row names."""
    band: int = 0
    """The width of the outer border, which holds the arrows that point to fighters outside a cropped map."""

    @property
    def inset(self) -> int:
        """The distance in pixels from the top or left edge to the first square."""
        return self.band + self.edge

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height in pixels."""
        around = self.inset + self.band + 2
        return len(self.columns) * self.cell + around, len(self.rows) * self.cell + around

    def shows(self, square: Square) -> bool:
        """Whether the square is drawn."""
        return square[0] in self.columns and square[1] in self.rows

    def corner(self, square: Square) -> tuple[int, int]:
        """Returns the pixel at the square's top left."""
        x, y = square[0] - self.columns.start, square[1] - self.rows.start
        return self.inset + x * self.cell, self.inset + y * self.cell

    def centre(self, square: Square) -> tuple[float, float]:
        """Returns the pixel at the square's centre."""
        x, y = self.corner(square)
        return x + self.cell / 2, y + self.cell / 2


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Returns Pillow's built-in font, so that the host needs no fonts installed."""
    return ImageFont.load_default(size)
