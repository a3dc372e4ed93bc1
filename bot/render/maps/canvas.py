"""Blank images and text for the map. Maps without uploaded pictures are palette images, which encode faster."""

from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from bot.render.maps.frame import INK, PAPER, SIDE_COLOURS, font

_INKS = (INK, *SIDE_COLOURS)
_SHADES = 8
"""How many palette shades run from white to each text colour, for anti-aliasing."""


def _shades(ink: str) -> list[int]:
    ends = list(zip(ImageColor.getrgb(PAPER), ImageColor.getrgb(ink), strict=True))
    return [round(light + (dark - light) * n / (_SHADES - 1)) for n in range(_SHADES) for light, dark in ends]


_PALETTE = [part for ink in _INKS for part in _shades(ink)]


def blank(size: tuple[int, int], *colours: str) -> Image.Image:
    """Returns a white palette image, with `colours` appended to the base palette."""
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
    """Draws text in `ink` on white, or in white on `ink` if `inverse`. A higher `weight` makes it bolder."""
    if picture.mode == "P":
        letters, mask, (left, top) = _palette_text(text, ink, size, anchor, weight, inverse)
        picture.paste(letters, (round(at[0]) + left, round(at[1]) + top), mask)
    else:
        alpha, (left, top) = _alpha_mask(text, size, anchor, weight)
        picture.paste(PAPER if inverse else ink, (round(at[0]) + left, round(at[1]) + top), alpha)


@lru_cache(maxsize=1024)
def width_of(text: str, size: int) -> float:
    """Returns the text's width in pixels."""
    return font(size).getlength(text)


@lru_cache(maxsize=256)
def _alpha_mask(text: str, size: int, anchor: str, weight: float) -> tuple[Image.Image, tuple[int, int]]:
    layout = font(size), anchor, 0, "center"
    box = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, *layout, stroke_width=weight)
    left, top, right, bottom = map(int, box)
    left, top = left - 1, top - 1
    alpha = Image.new("L", (right + 2 - left, bottom + 2 - top))
    ImageDraw.Draw(alpha).text((-left, -top), text, 255, *layout, stroke_width=weight)
    return alpha, (left, top)


@lru_cache(maxsize=1024)
def _palette_text(
    text: str, ink: str, size: int, anchor: str, weight: float, inverse: bool
) -> tuple[Image.Image, Image.Image, tuple[int, int]]:
    """Returns the text as a palette image, a mask of the pixels to paste, and the offset from the anchor."""
    alpha, offset = _alpha_mask(text, size, anchor, weight)
    shades = [n * _SHADES // 256 for n in range(256)]
    first = _INKS.index(ink) * _SHADES
    indexes = alpha.point([first + (_SHADES - 1 - shade if inverse else shade) for shade in shades])
    mask = alpha.point([255 * bool(shade) for shade in shades], "1")
    return Image.frombytes("P", alpha.size, indexes.tobytes()), mask, offset
