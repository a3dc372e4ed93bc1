"""Reading the fight in a channel without changing it."""

from bot.usecases.core.context import FightContext, load_fight
from bot.usecases.core.request import Request
from bot.usecases.core.step import mark_back


async def read_fight(request: Request) -> FightContext:
    """The channel's fight, for reading. It takes a step only to bring back someone who was away."""
    context = FightContext(request, await load_fight(request))
    context.check_moment()
    absent = request.user in context.fight.away or request.user in context.fight.misses
    if absent and not request.missing_permissions:
        await mark_back(request)
        return FightContext(request, await load_fight(request))
    return context
