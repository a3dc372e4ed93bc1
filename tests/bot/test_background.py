import asyncio

from bot.background import in_slices


async def test_long_work_lets_other_tasks_run():
    other = asyncio.create_task(asyncio.sleep(0))

    def work():
        for _ in range(10**7):
            if other.done():
                return
            yield

    await in_slices(work())
    assert other.done()
