"""Makes pictures to upload, and measures the colours in those that the bot draws."""

import io
import random

from PIL import Image

from bot.store.schema import pictures

PINK, LIME = (200, 0, 200), (0, 220, 0)


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def plain(colour=PINK, size=(600, 400), format="JPEG"):
    """A picture of one colour, as an attachment's name and bytes."""
    return f"picture.{format.lower()}", saved(Image.new("RGB", size, colour), format)


def noise(size, seed=0):
    return Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))


def is_near(colour, other):
    return all(abs(a - b) < 40 for a, b in zip(colour, other, strict=False))


def share_of(colour, data):
    """How much of the picture is of about that colour."""
    small = Image.open(io.BytesIO(data)).convert("RGB").resize((160, 160), Image.Resampling.NEAREST)
    return sum(count for count, found in small.getcolors(160**2) if is_near(found, colour)) / 160**2


async def on_the_tracker(t, colour):
    (message,) = t.public_with("Add foes") or [t.tracker]
    (file,) = message.attachments
    assert message.embeds[0].image.url.endswith(file.filename)
    return share_of(colour, await file.read())


async def stored_pictures(t):
    async with t.env.bot.app.db.read() as conn:
        return (await conn.execute(pictures.select())).all()
