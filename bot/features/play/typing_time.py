"""Gives extra time in a window to a user who is typing an action command, as seen from their autocomplete requests."""

from contextlib import suppress
from dataclasses import replace

from bot import clock
from bot.core.context import FightContext
from bot.core.request import Request
from bot.core.take_step import take_step
from bot.fight.draft import EXTRA_TIME
from rules import Refusal


def note_typing(context: FightContext) -> None:
    """Records that the caller is typing an action command. If they may answer the open window, it waits longer."""
    request, fight, now = context.request, context.fight, clock.now()
    key = request.channel, request.user
    window, last_typed = request.app.typing.get(key, (0, 0))
    open_to_them = fight.window is not None and bool(context.mine_that_may_act())
    if window and now - last_typed <= EXTRA_TIME:
        # The user is still typing the same command, so it still belongs to the window that it was begun in.
        request.app.typing[key] = (window, now)
    elif open_to_them:
        request.app.typing[key] = (fight.moment, now)
    if open_to_them and fight.window and request.user not in fight.window.top_ups:
        for_this_window = replace(request, id=None, encounter_id=context.fight_id, moment=fight.public_moment)
        request.app.background.spawn(_top_up(for_this_window))


async def _top_up(request: Request) -> None:
    with suppress(Refusal):
        async with take_step(request) as step:
            step.draft.grant_extra_time(request.user)
