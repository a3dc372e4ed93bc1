"""Clears a user's away status when they use any command or control in the fight's channel."""

import contextlib
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError

from bot.core.context import FightContext, load_fight
from bot.core.request import Reply, Request
from bot.core.take_step import mark_back
from bot.render.message import CONTENT_LIMIT
from bot.render.text import clip
from rules import Refusal


async def welcome_back(request: Request, reply: Reply, *, refused: bool) -> Reply:
    """Clears the caller's away status, unless a step of this request has already done so.

    Returns `reply`. If the caller was away, a line saying that they are back is added to its private message.
    """
    if request.publications or request.server_or_none is None or request.app.background.closing:
        return reply
    with contextlib.suppress(Refusal, SQLAlchemyError, OSError):
        record = await request.app.batches.live_in(request.channel)
        away = record is not None and request.user in record.fight.away
        if record and (away or (refused and request.user in record.fight.misses)):
            await mark_back(request)
            if away and reply.private:
                text = f"You were away, and are back: the fight waits for you again.\n{reply.private.content}"
                return replace(reply, private=replace(reply.private, content=clip(text.strip(), CONTENT_LIMIT)))
    return reply


async def read_fight(request: Request) -> FightContext:
    """Loads the channel's fight to read. Also marks the caller as back, if they were away or let windows time out."""
    context = FightContext(request, await load_fight(request))
    context.check_moment()
    absent = request.user in context.fight.away or request.user in context.fight.misses
    if absent and not request.missing_permissions:
        await mark_back(request)
        return FightContext(request, await load_fight(request))
    return context
