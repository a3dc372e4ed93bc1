import pytest

from bot.errors import HostError
from bot.hosting.sole_use import sole_use

pytestmark = pytest.mark.database


async def test_a_second_process_or_a_restore_is_refused_while_the_bot_runs(filled):
    async with sole_use(filled, [0]):
        for shards in ([0], None):
            with pytest.raises(HostError, match="Another process"):
                await sole_use(filled, shards).__aenter__()
