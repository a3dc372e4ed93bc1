"""Finds the campaign that a request's channel belongs to."""

from bot import names
from bot.core.request import Request
from bot.store import campaigns
from bot.store.campaigns import Campaign


async def find_campaign(request: Request) -> Campaign | None:
    """Returns the channel's campaign, or None if the server has none for this channel yet."""
    async with request.app.db.read() as conn:
        return await campaigns.in_channel(conn, request.server, request.channel, request.parent)


async def campaign_of(request: Request) -> Campaign:
    """Returns the channel's campaign. If there is none, creates the server's default campaign."""
    if campaign := await find_campaign(request):
        return campaign
    async with request.app.server_lock(request.server):
        return await campaign_while_locked(request)


async def campaign_while_locked(request: Request) -> Campaign:
    """Like `campaign_of`, for a caller that already holds the server's lock."""
    while (campaign := await find_campaign(request)) is None:
        async with request.app.db.write() as conn:
            taken = [other.name for other in await campaigns.on_server(conn, request.server)]
            name = names.unused(campaigns.DEFAULT_NAME, taken)
            await campaigns.create(conn, request.server, name, None, is_default=True)
    return campaign
