"""Converts a reply to plain text, for a campaign whose display setting is "plain"."""

from contextlib import suppress
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError

from bot.core.current_campaign import find_campaign
from bot.core.request import Reply, Request
from bot.render.plain import is_plain, plain, plain_pages


async def apply_display_mode(request: Request, reply: Reply) -> Reply:
    """Returns the reply, without embeds or symbols if the channel's campaign uses the plain display."""
    update = reply.update
    messages = filter(None, (reply.private, reply.public, update.message if update else None))
    if request.server_or_none is None or all(map(is_plain, messages)):
        return reply
    with suppress(SQLAlchemyError, OSError):
        campaign = await find_campaign(request)
        if campaign and campaign.settings.display == "plain":
            pages = plain_pages(reply.private) if reply.private else []
            first, more = next(iter(pages), None), tuple(pages[1:])
            public = reply.public and plain(reply.public)
            update = update and replace(update, message=plain(update.message))
            return replace(reply, private=first, more=more + reply.more, public=public, update=update)
    return reply
