"""Turning a picture that someone has sent into one that is stored: upright, small, and with no metadata."""

import hashlib
import io
import struct
import warnings
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PIL import Image, ImageOps, UnidentifiedImageError

from bot import limits
from bot.refusals import refuse
from rules import Refusal

Use = Literal["map", "portrait"]

KEY = "[0-9a-f]{32}"
"""The pattern of a picture's key."""


class _Form(NamedTuple):
    format: str
    pixels: int
    """On the longer side."""
    most_bytes: int


_FORMS: dict[Use, _Form] = {"map": _Form("JPEG", 2048, limits.MIB), "portrait": _Form("WEBP", 256, 48 * 1024)}
_READ = ("PNG", "JPEG", "WEBP")
_NOT_READ = {b"ftyphei": "HEIC", b"ftypmif": "HEIC", b"ftypavi": "AVIF", b"GIF8": "GIF", b"%PDF": "PDF", b"<svg": "SVG"}
_METADATA = ("exif", "xmp", "icc_profile", "comment", "photoshop")
_UNDER_A_MAP = "#f3efe4"
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, struct.error)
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
        return Image.open(io.BytesIO(self.data), formats=_READ)


def work_on(data: bytes, use: Use) -> Generator[Picture, None, None]:
    """`prepared`, as work for a worker."""
    warnings.simplefilter("ignore")
    yield prepared(data, use)


def prepared(data: bytes, use: Use) -> Picture:
    """The picture as it is to be stored. Refuses a huge one by its stated size, before decoding it."""
    try:
        if not is_stored_form(data, use):
            data = _encoded(_fitted(_opened(data), use), _FORMS[use])
    except Refusal:
        raise
    except _DAMAGE:
        raise refuse("picture-is-broken") from None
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


def _opened(data: bytes) -> Image.Image:
    most = {"jpeg": limits.MAX_JPEG_MEGAPIXELS, "other": limits.MAX_OTHER_MEGAPIXELS}
    try:
        image = Image.open(io.BytesIO(data), formats=_READ)
    except Image.DecompressionBombError:
        raise refuse("picture-is-huge", size="far too many", **most) from None
    except UnidentifiedImageError:
        if format := next((name for mark, name in _NOT_READ.items() if mark in data[:12]), None):
            raise refuse("picture-in-another-format", format=format) from None
        raise refuse("picture-is-broken" if data.startswith((b"\x89PNG", b"\xff\xd8")) else "not-a-picture") from None
    if image.width * image.height > most["jpeg" if image.format in ("JPEG", "MPO") else "other"] * 10**6:
        raise refuse("picture-is-huge", size=f"{image.width:,} by {image.height:,}", **most)
    return image


def _fitted(image: Image.Image, use: Use) -> Image.Image:
    """A new image, so that nothing but the pixels comes along. A portrait is cut square, keeping more of its top."""
    pixels = _FORMS[use].pixels
    image.draft("RGB", (pixels, pixels))
    image.load()
    # Pillow turns it, and only then writes its tags again, of which a faulty one is no reason to refuse the pixels.
    with suppress(*_DAMAGE):
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        # Converting would turn all but the darkest of 16-bit greys white.
        image = image.convert("I").point(lambda grey: grey / 257)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if use == "portrait":
        side = min(pixels, *image.size)
        image = ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
        return Image.frombytes(image.mode, image.size, image.tobytes())
    image.thumbnail((pixels, pixels), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, _UNDER_A_MAP)
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return flat


def _encoded(image: Image.Image, form: _Form) -> bytes:
    """At the best of a few qualities that fits, and failing that at a smaller size."""
    for quality in (85, 70, 50):
        image.save(file := io.BytesIO(), form.format, quality=quality)
        if file.tell() <= form.most_bytes:
            return file.getvalue()
    return _encoded(image.reduce(2), form)
