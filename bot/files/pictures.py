"""Turning a picture that someone has sent into one that is stored: upright, small, and with no metadata."""

import hashlib
import io
import struct
import warnings
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from bot import limits, workers
from rules import Invalid, Refusal

Use = Literal["map", "portrait"]

KEY = "[0-9a-f]{32}"
"""The pattern of a picture's key."""


class _Form(NamedTuple):
    format: str
    pixels: int
    """On the longer side."""
    most_bytes: int


_FORMS: dict[Use, _Form] = {"map": _Form("JPEG", 2048, limits.MIB), "portrait": _Form("WEBP", 256, 48 * 1024)}
_READ = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_NOT_READ = {b"ftyphei": "HEIC", b"ftypmif": "HEIC", b"%PDF": "PDF", b"<svg": "SVG"}
_METADATA = ("exif", "xmp", "icc_profile", "comment", "photoshop")
_PNG, _PNG_METADATA = b"\x89PNG\r\n\x1a\n", (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_PIXELS_IN_A_STRIP = 1_000_000
_UNDER_A_MAP = "#f3efe4"
_DAMAGE = (
    OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, RuntimeError, struct.error,
)  # fmt: skip
"""What Pillow's readers raise for a damaged file."""


@dataclass(frozen=True)
class Picture:
    """A stored picture. Its key comes from its bytes, so it is the same in every campaign and file."""

    key: str
    data: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, data: bytes) -> "Picture":
        """The picture with these bytes, which are in their stored form."""
        return cls(hashlib.sha256(data).hexdigest()[:32], data)

    def open(self) -> Image.Image:
        """The image, which is decoded only once its pixels are asked for."""
        return Image.open(io.BytesIO(self.data), formats=[form.format for form in _FORMS.values()])


def set_up_worker() -> None:
    """Makes this process ready for pictures that people have sent."""
    from PIL import AvifImagePlugin

    warnings.simplefilter("ignore")
    # One for each core would take that many stacks out of the memory that is allowed.
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    workers.cap_memory(limits.MEMORY_FOR_A_PICTURE)


def work_on(data: bytes, use: Use) -> Generator[Picture, None, None]:
    """`prepared`, as work for a worker."""
    set_up_worker()
    yield prepared(data, use)


def prepared(data: bytes, use: Use) -> Picture:
    """The picture as it is to be stored. Refuses a huge one by its stated size, before decoding it."""
    try:
        if not is_stored_form(data, use):
            data = _encoded(_fitted(_opened(data), use), _FORMS[use])
    except Refusal:
        raise
    except MemoryError:
        raise Invalid("That picture takes too much memory to read. Scale it down, or save it as a JPEG.") from None
    except _DAMAGE:
        raise _picture_is_broken() from None
    return Picture.of(data)


def is_stored_form(data: bytes, use: Use) -> bool:
    """Whether the bytes are a whole picture such as `prepared` makes, which would only lose by being encoded again."""
    form = _FORMS[use]
    if len(data) > form.most_bytes:
        return False
    try:
        image = Image.open(io.BytesIO(data), formats=[form.format])
        if max(image.size) > form.pixels or image.mode not in ("RGB", "RGBA") or any(map(image.info.get, _METADATA)):
            return False
        image.load()
    except (*_DAMAGE, Image.DecompressionBombError):
        return False
    if use == "portrait":
        return (
            image.width == image.height and not getattr(image, "is_animated", False) and len(data) == _riff_size(data)
        )
    return [name for name, _ in getattr(image, "applist", ())] == ["APP0"] and data.find(b"\xff\xd9") == len(data) - 2


def _riff_size(data: bytes) -> int:
    return int.from_bytes(data[4:8], "little") + 8


def _without_png_metadata(data: bytes) -> bytes:
    """None of it is kept, and Pillow refuses a PNG whose packed text or colour profile comes to over 1 MB."""
    if not data.startswith(_PNG):
        return data
    kept, at = bytearray(_PNG), len(_PNG)
    while at < len(data):
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] not in _PNG_METADATA:
            kept += data[at:end]
        at = end
    return bytes(kept)


def _opened(data: bytes) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(_without_png_metadata(data)), formats=_READ)
    except Image.DecompressionBombError:
        raise _too_many_pixels("far too many") from None
    except UnidentifiedImageError:
        if format := next((name for mark, name in _NOT_READ.items() if mark in data[:12]), None):
            raise Invalid(
                f"That picture is in the format {format}, and the bot reads PNG, JPEG, WebP, GIF and AVIF. "
                "Save it as one of those, or attach a screenshot of it."
            ) from None
        is_a_picture = data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8")) or data[4:11] == b"ftypavi"
        if is_a_picture:
            raise _picture_is_broken() from None
        raise Invalid("That file is not a PNG, JPEG, WebP, GIF or AVIF picture. Attach one that is.") from None
    megapixels = limits.MAX_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else limits.MAX_OTHER_MEGAPIXELS
    if image.width * image.height > megapixels * 10**6:
        raise _too_many_pixels(f"{image.width:,} by {image.height:,}")
    return image


def _too_many_pixels(size: str) -> Invalid:
    return Invalid(
        f"That picture has {size} pixels, and the limit is {limits.MAX_JPEG_MEGAPIXELS} million for a JPEG and "
        f"{limits.MAX_OTHER_MEGAPIXELS} million otherwise. "
        "Scale it down: 2,000 pixels across is all that the bot keeps."
    )


def _fitted(image: Image.Image, use: Use) -> Image.Image:
    """A new image, so that nothing but the pixels comes along. A portrait is cut square, keeping more of its top."""
    pixels = _FORMS[use].pixels
    image.draft("RGB", (pixels, pixels))
    image.load()
    small = _shrunk(image, max(1, (min if use == "portrait" else max)(image.size) // pixels))
    # A faulty tag is no reason to refuse the pixels.
    with suppress(*_DAMAGE):
        small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
    image.close()
    image = small
    if use == "portrait":
        side = min(pixels, *image.size)
        image = ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
        return Image.frombytes(image.mode, image.size, image.tobytes())
    image.thumbnail((pixels, pixels), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, _UNDER_A_MAP)
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return flat


def _shrunk(image: Image.Image, factor: int) -> Image.Image:
    """In RGB or RGBA, and smaller by that factor. It goes strip by strip, so that no second copy is as large."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, _PIXELS_IN_A_STRIP // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode.startswith("I"):
            # Converting would turn all but the darkest of 16-bit greys white.
            strip = strip.convert("I").point(lambda grey: grey / 257)
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    return small


def _encoded(image: Image.Image, form: _Form) -> bytes:
    """At the best of a few qualities that fits, and failing that at a smaller size."""
    for quality in (85, 70, 50):
        image.save(file := io.BytesIO(), form.format, quality=quality)
        if file.tell() <= form.most_bytes:
            return file.getvalue()
    return _encoded(image.reduce(2), form)


def _picture_is_broken() -> Invalid:
    return Invalid("That picture is cut short or damaged. Save it again, or attach a screenshot of it.")
