"""The plants patch the bot by name, so a rename can break them. `make planted` is too slow to run on every change."""

from functools import partial

import pytest

from benchmarks.crash.plants import PLANTS, run_with
from tests.support.seeding import GM, a_fight, name, seed
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.server import stand_in


@pytest.mark.parametrize("plant", PLANTS)
async def test_the_bot_starts_and_answers_with_the_plant_patched_in(tmp_path, plant):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, partial(run_with, plant))
        (channel,) = await seed(discord, bot.url, [a_fight(2)])
        try:
            await bot.start()
            asked = await (await discord.slash(channel, GM, "gm damage", character=name(2), damage=1)).wait()
        finally:
            await bot.kill()
    assert asked.succeeded == (plant != "nothing-acknowledged") and "Traceback" not in bot.log, bot.log
