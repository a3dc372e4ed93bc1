"""What the map is drawn on. Unless it shows a picture it has a palette, which is several times quicker to save."""

from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from bot.render.maps.frame import INK, PAPER, SIDE_COLOURS, font

_INKS = (INK, *SIDE_COLOURS)
_SHADES = 8
"""From paper to each ink, for the edges of letters. Other colours join the palette as they are used."""


def _shades(ink: str) -> list[int]:
    ends = list(zip(ImageColor.getrgb(PAPER), ImageColor.getrgb(ink), strict=True))
    return [round(light + (dark - light) * n / (_SHADES - 1)) for n in range(_SHADES) for light, dark in ends]


_PALETTE = [part for ink in _INKS for part in _shades(ink)]


def blank(size: tuple[int, int], *colours: str) -> Image.Image:
    """A sheet of paper, with these colours next in its palette."""
    picture = Image.new("P", size)
    picture.putpalette(_PALETTE + [part for colour in colours for part in ImageColor.getrgb(colour)])
    return picture


def write(
    picture: Image.Image,
    at: tuple[float, float],
    text: str,
    ink: str,
    size: int,
    anchor: str = "mm",
    *,
    weight: float = 0,
    inverse: bool = False,
) -> None:
    """Writes in ink on paper, or if `inverse` in the colour of paper on that ink. `weight` makes it bolder."""
    if picture.mode == "P":
        letters, mask, (left, top) = _lettering(text, ink, size, anchor, weight, inverse)
        picture.paste(letters, (round(at[0]) + left, round(at[1]) + top), mask)
    else:
        cover, (left, top) = _cover(text, size, anchor, weight)
        picture.paste(PAPER if inverse else ink, (round(at[0]) + left, round(at[1]) + top), cover)


@lru_cache(maxsize=1024)
def width_of(text: str, size: int) -> float:
    """In pixels."""
    return font(size).getlength(text)


@lru_cache(maxsize=256)
def _cover(text: str, size: int, anchor: str, weight: float) -> tuple[Image.Image, tuple[int, int]]:
    """How much of each pixel the text covers, and where it lies from its anchor."""
    layout = font(size), anchor, 0, "center"
    box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, *layout, stroke_width=weight)
    left, top, right, bottom = map(int, box)
    left, top = left - 1, top - 1
    cover = Image.new("L", (right + 2 - left, bottom + 2 - top))
    ImageDraw.Draw(cover).text((-left, -top), text, 255, *layout, stroke_width=weight)
    return cover, (left, top)


@lru_cache(maxsize=1024)
def _lettering(
    text: str, ink: str, size: int, anchor: str, weight: float, inverse: bool
) -> tuple[Image.Image, Image.Image, tuple[int, int]]:
    """The text in the palette's shades, which of its pixels are written on, and where it lies from its anchor."""
    cover, offset = _cover(text, size, anchor, weight)
    shades = [n * _SHADES // 256 for n in range(256)]
    first = _INKS.index(ink) * _SHADES
    indexes = cover.point([first + (_SHADES - 1 - shade if inverse else shade) for shade in shades])
    mask = cover.point([255 * bool(shade) for shade in shades], "1")
    return Image.frombytes("P", cover.size, indexes.tobytes()), mask, offset
