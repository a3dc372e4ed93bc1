import struct
import zlib

import pytest
from PIL import Image, ImageFile, PngImagePlugin

from bot import workers
from bot.files.pictures import is_stored_form, prepared, worker_job
from bot.limits import MIB
from rules import Refusal
from tests.support.pictures import LIME, PINK, is_near, noise, plain, saved

ORIENTATION, GPS, MAKE = 0x0112, 0x8825, 0x010F


def pink_above_lime(size=(300, 400)):
    image = Image.new("RGB", size, LIME)
    image.paste(PINK, (0, 0, size[0], size[1] // 2))
    return image


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("use", ["map", "portrait"])
def test_a_phones_picture_is_turned_upright_and_loses_its_metadata(format, use):
    exif = Image.Exif()
    exif[ORIENTATION], exif[MAKE], exif[GPS] = 6, "Tell-tale", {1: "N"}
    sideways = pink_above_lime().transpose(Image.Transpose.ROTATE_90)
    picture = prepared(saved(sideways, format, exif=exif, xmp=b"Tell-tale", comment="Tell-tale"), use)
    image = picture.open().convert("RGB")
    assert image.size == {"map": (300, 400), "portrait": (256, 256)}[use]
    assert is_near(image.getpixel((100, 20)), PINK) and is_near(image.getpixel((100, image.height - 20)), LIME)
    assert b"Tell-tale" not in picture.data and not picture.open().getexif()


@pytest.mark.parametrize("format", ["JPEG", "WEBP"])
def test_nothing_rides_along_behind_a_picture(format):
    data = plain(size=(64, 64), format=format)[1] + b"Tell-tale\xff\xd9"
    assert b"Tell-tale" not in prepared(data, "map" if format == "JPEG" else "portrait").data


@pytest.mark.parametrize(
    ("mode", "format"),
    [("1", "PNG"), ("L", "JPEG"), ("LA", "PNG"), ("P", "PNG"), ("RGBA", "WEBP"), ("CMYK", "JPEG"), ("RGB", "MPO")],
)
def test_every_kind_of_colour_is_read(mode, format):
    image = Image.new("RGB", (40, 30), "white").convert(mode)
    more = {"save_all": True, "append_images": [image]} if format == "MPO" else {}
    for use in ("map", "portrait"):
        assert is_near(prepared(saved(image, format, **more), use).open().convert("RGB").getpixel((5, 5)), (255,) * 3)


def test_16_bit_greys_stay_grey():
    assert is_near(prepared(saved(Image.new("I;16", (9, 9), 30_000)), "map").open().getpixel((4, 4)), (117,) * 3)


def test_what_is_transparent_is_open_ground_on_a_map_and_stays_so_in_a_portrait():
    clear = saved(Image.new("RGBA", (50, 50), (0, 0, 0, 0)))
    assert is_near(prepared(clear, "map").open().getpixel((9, 9)), (243, 239, 228))
    assert prepared(clear, "portrait").open().getpixel((9, 9))[3] == 0


def test_a_large_or_noisy_picture_is_stored_small_and_is_then_left_as_it_is():
    wide = prepared(plain(size=(8000, 2000))[1], "map")
    noisy = prepared(saved(noise((2048, 2048)), "JPEG", quality=95), "map")
    assert wide.open().size == (2048, 512) and len(noisy.data) <= MIB
    assert prepared(noisy.data, "map").data == noisy.data and not is_stored_form(noisy.data, "portrait")
    assert is_stored_form(prepared(saved(noise((300, 500))), "portrait").data, "portrait")


@pytest.mark.parametrize("format", ["GIF", "AVIF", "WEBP", "PNG"])
@pytest.mark.parametrize("use", ["map", "portrait"])
def test_of_a_moving_picture_the_first_frame_is_kept(format, use):
    first, second = (Image.new("RGB", (60, 40), colour) for colour in (PINK, LIME))
    picture = prepared(saved(first, format, save_all=True, append_images=[second]), use)
    assert is_near(picture.open().convert("RGB").getpixel((5, 5)), PINK)


def test_a_png_is_read_however_much_metadata_it_has():
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("workflow", "x" * 70 * MIB, zip=True)
    metadata.add_itxt("XML:com.adobe.xmp", "x" * 2 * MIB, zip=True)
    data = saved(pink_above_lime(), pnginfo=metadata, icc_profile=bytes(2 * MIB))
    assert is_near(prepared(data, "map").open().getpixel((5, 5)), PINK)


@pytest.mark.parametrize(
    ("format", "quickly"),
    [("PNG", {"compress_level": 1}), ("JPEG", {}), ("WEBP", {"method": 0}), ("GIF", {}), ("AVIF", {"speed": 10})],
)
async def test_a_battle_map_of_40_squares_at_140_pixels_is_read_within_a_workers_memory(format, quickly):
    small = pink_above_lime((2, 2))
    large = (small.quantize() if format == "GIF" else small).resize((5600, 5600), Image.Resampling.NEAREST)
    async with workers.in_a_worker(worker_job, saved(large, format, **quickly), "map") as resume:
        image = (await resume(None)).open()
    assert image.size == (2048, 2048)
    assert is_near(image.getpixel((2047, 1000)), PINK) and is_near(image.getpixel((2047, 2047)), LIME)


def claiming(width, height):
    """A tiny PNG that says it is so large."""
    data, head = plain(format="PNG")[1], b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return data[:12] + head + struct.pack(">I", zlib.crc32(head)) + data[33:]


@pytest.mark.parametrize(("size", "told"), [((8000, 7000), "8,000 by 7,000"), ((60_000, 60_000), "far too many")])
def test_a_huge_picture_is_refused_without_being_decoded(size, told, monkeypatch):
    data = claiming(*size)
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    with pytest.raises(Refusal, match=told):
        prepared(data, "map")


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "not a PNG, JPEG, WebP, GIF or AVIF"),
        (b"name,health", "not a PNG, JPEG, WebP, GIF or AVIF"),
        (saved(noise((9, 9)), "BMP"), "not a PNG, JPEG, WebP, GIF or AVIF"),
        (b"\x00\x00\x00\x18ftypheic" + bytes(40), "format HEIC"),
        *((saved(noise((99, 99)), format)[:900], "cut short") for format in ("PNG", "JPEG", "WEBP", "GIF", "AVIF")),
        (saved(noise((9, 9)))[:20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, told):
    with pytest.raises(Refusal, match=told):
        prepared(data, "map")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_faulty_tag_is_no_reason_to_refuse_whole_pixels():
    exif = Image.Exif()
    exif[ORIENTATION], exif[MAKE], exif[0x011A], exif[GPS] = 6, "Tell-tale", 72.0, {1: "N"}
    tags = exif.tobytes()
    for place in range(len(b"Exif\0\0"), len(tags)):
        for byte in (0, 3, 5, 11, 255):
            faulty = tags[:place] + bytes([byte]) + tags[place + 1 :]
            assert prepared(saved(pink_above_lime((6, 8)), "JPEG", exif=faulty), "portrait").open().size == (6, 6)
