"""Converts an uploaded picture to its stored form: rotated upright, scaled down and stripped of metadata."""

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
"""Matches a picture's key, which is a hash of its bytes."""


class _Spec(NamedTuple):
    format: str
    pixels: int
    """The most pixels on the longer side."""
    max_bytes: int


_SPECS: dict[Use, _Spec] = {"map": _Spec("JPEG", 2048, limits.MIB), "portrait": _Spec("WEBP", 256, 48 * 1024)}
_SUPPORTED = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_UNSUPPORTED = {b"ftyphei": "HEIC", b"ftypmif": "HEIC", b"%PDF": "PDF", b"<svg": "SVG"}
_METADATA = ("exif", "xmp", "icc_profile", "comment", "photoshop")
_PNG, _PNG_METADATA = b"\x89PNG\r\n\x1a\n", (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_PIXELS_IN_A_STRIP = 1_000_000
_MAP_BACKGROUND = "#f3efe4"
_DECODE_ERRORS = (
    OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, RuntimeError, struct.error,
)  # fmt: skip


@dataclass(frozen=True)
class Picture:
    """A stored picture. Its key is a hash of its bytes, so the key is the same in every campaign and file."""

    key: str
    data: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, data: bytes) -> "Picture":
        """Wraps bytes that are already resized and re-encoded, and computes their hash."""
        return cls(hashlib.sha256(data).hexdigest()[:32], data)

    def open(self) -> Image.Image:
        """Opens the image. Pillow decodes it only when its pixels are first used."""
        return Image.open(io.BytesIO(self.data), formats=[spec.format for spec in _SPECS.values()])


def set_up_worker() -> None:
    """Prepares this worker process to decode uploads: silences warnings, and limits threads and memory."""
    from PIL import AvifImagePlugin

    warnings.simplefilter("ignore")
    # The default is a thread per core, and each thread's stack would count against the memory limit.
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    workers.cap_memory(limits.MEMORY_FOR_A_PICTURE)


def worker_job(data: bytes, use: Use) -> Generator[Picture, None, None]:
    """Yields the upload, resized and re-encoded. It is a generator so that `in_a_worker` can run it."""
    set_up_worker()
    yield prepared(data, use)


def prepared(data: bytes, use: Use) -> Picture:
    """Resizes and re-encodes an upload for storage. Refuses a huge picture by its header, before decoding it."""
    try:
        if not is_stored_form(data, use):
            data = _encoded(_fitted(_opened(data), use), _SPECS[use])
    except Refusal:
        raise
    except MemoryError:
        raise Invalid("That picture takes too much memory to read. Scale it down, or save it as a JPEG.") from None
    except _DECODE_ERRORS:
        raise _picture_is_broken() from None
    return Picture.of(data)


def is_stored_form(data: bytes, use: Use) -> bool:
    """Returns whether the picture can be stored as it is: intact, in the right format and size, with no metadata."""
    spec = _SPECS[use]
    if len(data) > spec.max_bytes:
        return False
    try:
        image = Image.open(io.BytesIO(data), formats=[spec.format])
        if max(image.size) > spec.pixels or image.mode not in ("RGB", "RGBA") or any(map(image.info.get, _METADATA)):
            return False
        image.load()
    except (*_DECODE_ERRORS, Image.DecompressionBombError):
        return False
    if use == "portrait":
        riff_size = int.from_bytes(data[4:8], "little") + 8
        return image.width == image.height and not getattr(image, "is_animated", False) and len(data) == riff_size
    return [name for name, _ in getattr(image, "applist", ())] == ["APP0"] and data.find(b"\xff\xd9") == len(data) - 2


def _without_png_metadata(data: bytes) -> bytes:
    """Strips a PNG's text and colour profile. They are never stored, and Pillow refuses them if over 1 MB unpacked."""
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
        image = Image.open(io.BytesIO(_without_png_metadata(data)), formats=_SUPPORTED)
    except Image.DecompressionBombError:
        raise _too_many_pixels("far too many") from None
    except UnidentifiedImageError:
        if format := next((name for mark, name in _UNSUPPORTED.items() if mark in data[:12]), None):
            raise Invalid(
                f"That picture is in the format {format}, and the bot reads PNG, JPEG, WebP, GIF and AVIF. "
                "Save it as one of those, or attach a screenshot of it."
            ) from None
        if data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8")) or data[4:11] == b"ftypavi":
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
    """Returns an upright, scaled copy with no metadata. A portrait is cropped square, keeping more of its top."""
    pixels = _SPECS[use].pixels
    image.draft("RGB", (pixels, pixels))
    image.load()
    small = _shrunk(image, max(1, (min if use == "portrait" else max)(image.size) // pixels))
    # A broken EXIF tag is no reason to refuse the picture.
    with suppress(*_DECODE_ERRORS):
        small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
    image.close()
    image = small
    if use == "portrait":
        side = min(pixels, *image.size)
        image = ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
        return Image.frombytes(image.mode, image.size, image.tobytes())
    image.thumbnail((pixels, pixels), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, _MAP_BACKGROUND)
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return flat


def _shrunk(image: Image.Image, factor: int) -> Image.Image:
    """Returns an RGB or RGBA copy, `factor` times smaller. Works in strips to avoid a second full-size copy."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, _PIXELS_IN_A_STRIP // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode.startswith("I"):
            # Scale 16-bit grey to 8 bits first, or converting would turn all but the darkest pixels white.
            strip = strip.convert("I").point(lambda grey: grey / 257)
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    return small


def _encoded(image: Image.Image, spec: _Spec) -> bytes:
    """Encodes at the highest quality that fits the byte limit. If none fits, halves the image and tries again."""
    for quality in (85, 70, 50):
        image.save(file := io.BytesIO(), spec.format, quality=quality)
        if file.tell() <= spec.max_bytes:
            return file.getvalue()
    return _encoded(image.reduce(2), spec)


def _picture_is_broken() -> Invalid:
    return Invalid("That picture is cut short or damaged. Save it again, or attach a screenshot of it.")
