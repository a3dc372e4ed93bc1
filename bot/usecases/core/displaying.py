"""What any reply owes to the channel that it is in: the campaign's display, and the fight's next decision last."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError

from bot.render.plain import is_plain, plain, plain_pages
from bot.runtime.app import App
from bot.usecases.core.current_campaign import find_campaign
from bot.usecases.core.request import Reply, Request


async def in_display(request: Request, reply: Reply) -> Reply:
    """The reply, with no embeds or symbols if the channel's campaign has the plain display."""
    if request.server_or_none is None or all(map(is_plain, filter(None, (reply.private, reply.public)))):
        return reply
    with suppress(SQLAlchemyError, OSError):
        campaign = await find_campaign(request)
        if campaign and campaign.settings.display == "plain":
            pages = plain_pages(reply.private) if reply.private else []
            first, more = next(iter(pages), None), tuple(pages[1:])
            return replace(reply, private=first, more=more + reply.more, public=reply.public and plain(reply.public))
    return reply


async def show_decision_again(app: App, channel: int) -> None:
    """Posts the next decision of the channel's fight anew, if it has a fight."""
    await catch_up(app, channel, is_buried=True)


async def redraw_targets(app: App, channel: int, drawing: int) -> None:
    """Draws the channel's select of targets again, so that a pick which was refused can be made once more."""
    await catch_up(app, channel, drawing=drawing)


async def catch_up(app: App, channel: int, *, is_buried: bool = False, drawing: int = 0) -> None:
    """Shows what the channel's fight has yet to show. `is_buried` and `drawing` are as in `Publication`."""
    with suppress(SQLAlchemyError, OSError):
        async with app.channel_lock(channel):
            if record := await app.batches.live_in(channel):
                app.publishers.catch_up(record, is_buried=is_buried, drawing=drawing)
