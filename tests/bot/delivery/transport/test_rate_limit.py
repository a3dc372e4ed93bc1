import asyncio

from bot.delivery.transport.rate_limit import PER_SECOND, RateLimiter, Urgency


async def test_when_the_budget_is_spent_windows_go_first_and_deletes_last():
    limiter, order = RateLimiter(share=0.05), []

    async def call(urgency):
        async with limiter.spend(urgency):
            order.append(urgency)

    for _ in range(2):
        await call(Urgency.TRACKER)
    assert not limiter.has_room
    await asyncio.gather(*map(call, reversed(Urgency)))
    assert set(order[2:4]) == {Urgency.WINDOW_OR_PING, Urgency.RESULT} and len(order) == 6


async def test_a_call_keeps_its_place_for_a_whole_second_after_it_ends(monkeypatch):
    limiter, now = RateLimiter(), 100.0
    with monkeypatch.context() as patch:
        patch.setattr(asyncio.get_running_loop(), "time", lambda: now)
        for _ in range(PER_SECOND - 1):
            async with limiter.spend(Urgency.RESULT):
                pass
        now = 100.5
        async with limiter.spend(Urgency.RESULT):
            pass
        now = 100.99
        assert not limiter.has_room
        now = 101.0
        assert limiter.has_room


async def test_a_server_whose_calls_hang_takes_only_a_few_places():
    limiter, answered, under_way = RateLimiter(), asyncio.Event(), []

    async def call(server):
        async with limiter.spend(Urgency.RESULT, server):
            under_way.append(server)
            await answered.wait()

    calls = asyncio.gather(*map(call, [1] * 100 + [2]))
    await asyncio.sleep(0)
    assert under_way == [1, 1, 1, 1, 2] and limiter.has_room
    calls.cancel()
    await asyncio.wait([calls])
    assert isinstance(calls.exception(), asyncio.CancelledError)
