import asyncio
import gc
import weakref

import pytest

from bot.background import Background, in_slices


async def test_long_work_lets_other_tasks_run():
    other = asyncio.create_task(asyncio.sleep(0))

    def work():
        for _ in range(10**7):
            if other.done():
                return
            yield

    await in_slices(work())
    assert other.done()


@pytest.mark.parametrize("is_cancelled", [False, True])
async def test_a_timer_that_is_over_is_freed_without_the_garbage_collector(is_cancelled):
    background, rung = Background(), []
    gc.disable()
    try:
        task = background.later(60 if is_cancelled else 0, lambda: rung.append(True))
        if is_cancelled:
            for _ in range(3):
                await asyncio.sleep(0)
            task.cancel()
        await asyncio.wait([task])
        left = weakref.ref(task)
        del task
        await asyncio.sleep(0)
        assert left() is None
    finally:
        gc.enable()
    assert rung == ([] if is_cancelled else [True])
