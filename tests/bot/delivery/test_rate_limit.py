import asyncio

from bot.delivery.rate_limit import RateLimiter, Urgency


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
