import asyncio
import threading

import pytest

from bot.fair_share import FairShare


async def test_a_server_with_much_to_do_takes_turns_with_the_others():
    share, order = FairShare(1), []

    async def work(server):
        async with share.place(server):
            order.append(server)
            await asyncio.sleep(0)

    await asyncio.gather(*map(work, [1, 1, 1, 1, 2, 2, 3]))
    assert order == [1, 2, 3, 1, 2, 1, 1]


async def test_work_that_fails_gives_its_place_back():
    share = FairShare(1)
    with pytest.raises(ZeroDivisionError):
        await share.run(1, divmod, 1, 0)
    assert await share.run(1, threading.current_thread) is not threading.current_thread()
