"""The largest scene with the largest pictures: prepared, shared and played."""

import base64
import io
import json
import random
from functools import partial

from PIL import Image

from benchmarks.asking import Burden, a_table, do, until
from benchmarks.long_campaign import bring_in, export, outcome
from benchmarks.measuring import Running
from tests.support.seeding import GM


def _noise(size: tuple[int, int], format: str, blur: int) -> bytes:
    """A picture that compresses as badly as it can while still being small enough to upload."""
    small = size[0] // blur, size[1] // blur
    image = Image.frombytes("RGB", small, random.randbytes(3 * small[0] * small[1]))
    image.resize(size, Image.Resampling.NEAREST).save(file := io.BytesIO(), format, quality=50, compress_level=1)
    return file.getvalue()


async def largest_scene(run: Running) -> Burden:
    channel, away = await a_table(run, None), await a_table(run, None)
    maps = [_noise((9240, 7000), "JPEG", 4), _noise((5000, 5000), "PNG", 4), _noise((5000, 5000), "WEBP", 2)]
    faces = {str(n): base64.b64encode(_noise((256, 256), "PNG", 2)).decode() for n in range(60)}
    gear = [{"name": f"Stick {n}", "combat": 3} for n in range(12)]
    document = {
        "format": "mano-a-mano/scene", "version": 1, "name": "Host", "pictures": faces,
        "sheets": [{"name": f"Foe {n}", "stride": 30, "weapons": gear} for n in range(60)],
        "npcs": [{"sheet": f"Foe {n}", "portrait": str(n), "side": f"Side {n % 2}"} for n in range(60)],
    }  # fmt: skip

    async def prepare_and_play() -> None:
        in_the_scene = partial(do, run, channel, scene="Host")
        await do(run, channel, "scene import", "Imported", file=("host.json", json.dumps(document).encode()))
        await in_the_scene("map create", "Map", width=52, height=52)
        for picture in maps:
            await in_the_scene("map create", "Map", image=("map", picture))
        await in_the_scene("map paint", "Map", terrain="water", area="A1:AZ20, A40:AZ52")
        await in_the_scene("map place", "Map", character="Side 0", square="A1:AZ52")
        await in_the_scene("gm set", "Lurking", character="Foe 59", lurking=True)
        await (await run.discord.autocomplete(channel, GM, "gm set", "character", character="f", scene="Host")).wait()
        await do(run, channel, "scene export", "any server", name="Host")
        await bring_in(run.discord, away, await export(run.discord, channel), "Copy")
        for command, options in (("encounter new", {"scene": "Host"}), ("encounter start", {})):
            await outcome(await run.discord.slash(channel, GM, command, **options))
        await do(run, channel, "gm reveal", character="all")
        for _ in range(5):
            await do(run, channel, "gm skip")
            await do(run, channel, "map show", "whole map")
        await until(run, channel, lambda record: len(record.fight.encounter.order) == 60 and record.shown == record.seq)

    return prepare_and_play
