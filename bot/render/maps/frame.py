"""What the parts of the map's picture share: where a square is, the colours and the font."""

from functools import lru_cache
from typing import NamedTuple

from PIL import ImageFont

from rules.model.sheet import Square

SIDE_COLOURS = ("#1f5fbf", "#c22f2f", "#b85c00", "#7a3bb0", "#1b7a4b", "#4d4d4d")
INK, PAPER = "#1d1e22", "#ffffff"


class Frame(NamedTuple):
    """The squares that are drawn, and at what size."""

    columns: range
    rows: range
    cell: int
    edge: int
    """The width of the strips that name the columns and rows."""
    band: int = 0
    """The width of the band all round, which has the pointers to those who are out of the picture."""

    @property
    def inset(self) -> int:
        """The pixels above, and to the left of, the first square."""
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
        """The pixel at the square's top left."""
        x, y = square[0] - self.columns.start, square[1] - self.rows.start
        return self.inset + x * self.cell, self.inset + y * self.cell

    def centre(self, square: Square) -> tuple[float, float]:
        """The pixel at the square's middle."""
        x, y = self.corner(square)
        return x + self.cell / 2, y + self.cell / 2


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font at that size, so that a host needs none."""
    return ImageFont.load_default(size)
