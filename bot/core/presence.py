"""Bringing back someone who was away, whatever they have just typed or pressed."""

import contextlib
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError

from bot.core.context import FightContext, load_fight
from bot.core.request import Reply, Request
from bot.core.take_step import mark_back
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import clip
from rules import Refusal


async def welcome_back(request: Request, reply: Reply, *, refused: bool) -> Reply:
    """Tells this channel's fight that the caller is there, if the request took no step that did so.

    Returns the reply, with a line added if they had been away.
    """
    if request.publications or request.server_or_none is None or request.app.background.closing:
        return reply
    with contextlib.suppress(Refusal, SQLAlchemyError, OSError):
        record = await request.app.batches.live_in(request.channel)
        away = record is not None and request.user in record.fight.away
        if record and (away or (refused and request.user in record.fight.misses)):
            await mark_back(request)
            if away and reply.private:
                return replace(reply, private=_with_welcome_back_message(reply.private))
    return reply


async def read_fight(request: Request) -> FightContext:
    """The channel's fight, for reading. It takes a step only to bring back someone who was away."""
    context = FightContext(request, await load_fight(request))
    context.check_moment()
    absent = request.user in context.fight.away or request.user in context.fight.misses
    if absent and not request.missing_permissions:
        await mark_back(request)
        return FightContext(request, await load_fight(request))
    return context


def _with_welcome_back_message(message: Message) -> Message:
    """The message, after a line for someone who was away."""
    text = f"You were away, and are back: the fight waits for you again.\n{message.content}"
    return replace(message, content=clip(text.strip(), CONTENT_LIMIT))
