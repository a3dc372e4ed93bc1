"""Handing a fighter to the bot to play, and taking it back."""

from collections.abc import Iterable

from bot.controls.channel import TakeOverButton
from bot.core.context import Ref
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.take_step import take_step
from bot.fight.automatic import autoplay
from bot.fight.seat import Autoplay
from bot.fight.state import Fight
from bot.render.message import Message
from bot.render.text import bold, listing
from rules import Fighter, Illegal


async def hand_over(request: Request, level: Autoplay, character: Ref | None = None) -> Reply:
    """Sets how the bot plays a fighter or group. With none named, it is all the caller's own, or a GM's NPCs.

    A `character` of 0, from the tracker's Take over button, is only ever the caller's own.
    """
    async with take_step(request) as step:
        if character == 0:
            fighters = [fighter for fighter in step.encounter if step.fight.seats[fighter.id].user == request.user]
            if all(step.fight.seats[fighter.id].autoplay == "off" for fighter in fighters):
                raise Illegal(
                    "The bot plays nobody of yours. A GM takes any fighter from it with /gm set autoplay:off."
                )
        elif character is None:
            step.mine_or_refuse()
            mine = list(filter(step.is_mine, step.encounter))
            fighters = [fighter for fighter in mine if step.fight.seats[fighter.id].user] or mine
        else:
            fighters = step.choose(character)
        step.audited = any(step.fight.seats[fighter.id].user != request.user for fighter in fighters)
        autoplay.set_level(step.draft, fighters, level)
    return Reply(_autoplay_is_stopped_message(step.fight, level), if_nothing_else=_autoplay_set_text(fighters, level))


@handles(TakeOverButton)
async def _take_over(request: Request, fighter: int) -> Reply:
    return await hand_over(request, "off", fighter)


def _autoplay_set_text(fighters: Iterable[Fighter], level: Autoplay) -> str:
    """Confirms who plays the fighters."""
    who = listing([bold(fighter.name) for fighter in fighters])
    return f"The bot does not play {who}." if level == "off" else f"The bot plays {who}, at {level}."


def _autoplay_is_stopped_message(fight: Fight, level: Autoplay) -> Message | None:
    """A warning for someone who hands a fighter over while the bot plays nobody."""
    return (
        Message("Autoplay has stopped for now, and goes on with **Resume**.")
        if fight.stopped and level != "off"
        else None
    )
