"""Blank pictures, and the small drawings and words that are pasted on them.

A map without uploaded pictures is a palette image, which encodes several times faster than one in full colour.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from PIL import Image, ImageDraw

from bot.render.maps.colours import INDEXES, INK, PALETTE, PAPER
from bot.render.maps.frame import Point, font

_OVERSAMPLING = 3


def blank(size: tuple[int, int]) -> Image.Image:
    """Returns a palette image in the colour of the border."""
    picture = Image.new("P", size)
    picture.putpalette(PALETTE)
    return picture


def paint(picture: Image.Image, colour: str) -> int | str:
    """Returns the colour in the form that is quickest to draw on this picture."""
    return INDEXES[colour] if picture.mode == "P" else colour


class Sprite:
    """A small RGBA drawing that is made once and pasted often."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image

    @cached_property
    def _in_the_palette(self) -> tuple[Image.Image, Image.Image | None]:
        indexes = self.image.convert("RGB").quantize(palette=blank((1, 1)), dither=Image.Dither.NONE)
        mask = self.image.getchannel("A").convert("1", dither=Image.Dither.NONE)
        # The copy leaves behind the palette, and the large lookup table that Pillow may keep with it.
        return Image.frombytes("P", indexes.size, indexes.tobytes()), None if mask.getextrema()[0] else mask

    def paste(self, picture: Image.Image, centre: Point) -> None:
        """Pastes the drawing with its middle at `centre`."""
        image, mask = self._in_the_palette if picture.mode == "P" else (self.image, self.image)
        picture.paste(image, (round(centre[0] - image.width / 2), round(centre[1] - image.height / 2)), mask)


class Sketch:
    """Draws a square sprite with smooth edges. Coordinates run from -1 to 1, with 0 in the middle."""

    def __init__(self, size: int, background: str = f"{INK}00") -> None:
        self._half = size * _OVERSAMPLING / 2
        self._image = Image.new("RGBA", (size * _OVERSAMPLING,) * 2, background)
        self._pen = ImageDraw.Draw(self._image)

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        """Fills a polygon."""
        self._pen.polygon(self._pixels(points), colour)

    def line(self, points: Iterable[Point], colour: str, width: float) -> None:
        """Draws a line with round ends and corners."""
        points = list(points)
        self._pen.line(self._pixels(points), colour, round(width * self._half))
        for point in points:
            self.disc(point, width / 2, colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        """Fills a circle."""
        self._pen.circle(self._pixels([centre])[0], radius * self._half, colour)

    def box(self, one: Point, other: Point, colour: str, rounding: float = 0) -> None:
        """Fills the rectangle between two corners."""
        self._pen.rounded_rectangle(self._pixels([one, other]), int(rounding * self._half), colour)

    def sprite(self) -> Sprite:
        """Returns the finished drawing."""
        return Sprite(self._image.reduce(_OVERSAMPLING))

    def _pixels(self, points: Iterable[Point]) -> list[Point]:
        return [((x + 1) * self._half, (y + 1) * self._half) for x, y in points]


@lru_cache(maxsize=1024)
def width_of(text: str, size: int) -> float:
    """Returns the text's width in pixels."""
    return font(size).getlength(text)


@lru_cache(maxsize=512)
def lettering(text: str, size: int, colour: str, background: str, weight: float = 0) -> Sprite:
    """Returns text on a plain background. A higher `weight` makes it bolder."""
    image = Image.new("RGBA", (int(width_of(text, size) + 2 * weight) + 2, int(size * 1.1)), background)
    ImageDraw.Draw(image).text(_middle(image), text, colour, font(size), "mm", stroke_width=weight)
    return Sprite(image)


@lru_cache(maxsize=512)
def label(text: str, size: int) -> Sprite:
    """Returns bold white text with a dark outline, which can be read on anything."""
    image = Image.new("RGBA", (int(width_of(text, size) + size / 3), int(size * 1.3)), f"{INK}00")
    for colour, weight in ((INK, size / 9), (PAPER, size / 36)):
        ImageDraw.Draw(image).text(_middle(image), text, colour, font(size), "mm", stroke_width=weight)
    # The letters look centred only without the uneven space that the font leaves beside them.
    left, _, right, _ = image.getbbox() or (0, 0, image.width, 0)
    return Sprite(image.crop((left, 0, right, image.height)))


def _middle(image: Image.Image) -> Point:
    return image.width / 2, image.height / 2
