"""The geometry and the font shared by the code that draws the map."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from PIL import ImageFont

from rules.model.sheet import Square

Point = tuple[float, float]

WIDTH = 655
"""The least width of a picture. A phone shows it 262 points wide. Most of the time to draw goes with the area."""
TOP, LEFT, RIM = 27, 32, 3
"""The borders of a picture that is `WIDTH` wide: for the column letters, for the row numbers, and elsewhere."""


@dataclass(frozen=True)
class Frame:
    """Which squares are drawn, their size in pixels (`cell`), and the picture's width."""

    columns: range
    rows: range
    cell: int
    width: int = WIDTH

    @property
    def scale(self) -> float:
        """How much larger the borders and the key must be, to look the same size on a screen."""
        return self.width / WIDTH

    @cached_property
    def board(self) -> tuple[int, int, int, int]:
        """The left, top, right and bottom edges of the squares. A narrow map is centred."""
        across, top = len(self.columns) * self.cell, int(TOP * self.scale)
        left = (self.width - across + int((LEFT - RIM) * self.scale)) // 2
        return left, top, left + across, top + len(self.rows) * self.cell

    @property
    def height(self) -> int:
        """The picture's height without the key."""
        return self.board[3] + RIM

    def shows(self, square: Square) -> bool:
        """Whether the square is drawn."""
        return square[0] in self.columns and square[1] in self.rows

    def centre(self, square: Square) -> Point:
        """Returns the pixel at the square's centre."""
        left, top = self.board[:2]
        x, y = square[0] - self.columns.start, square[1] - self.rows.start
        return left + (x + 0.5) * self.cell, top + (y + 0.5) * self.cell


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Returns Pillow's built-in font, so that the host needs no fonts installed."""
    return ImageFont.load_default(size)
