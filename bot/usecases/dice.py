"""Rolling dice outside a fight. It works anywhere, direct messages included."""

import secrets

from bot import limits
from bot.refusals import refuse
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.narration import natural, spell_out
from bot.render.text import clip
from bot.usecases.core.request import Reply, Request
from rules.dice import success_roll


async def roll(
    request: Request, modifier: int | None, difficulty: int | None, secret: bool, count: int | None, sides: int | None
) -> Reply:
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    limits.DICE.check(count)
    limits.DIE_SIDES.check(sides)
    if count is None and sides is None:
        own = (("modifier", modifier),) if modifier else ()
        first, second, success = success_roll(request.app.roll, own, (("difficulty", difficulty or 0),))
        verdict = "Success" if success else "Failure"
        told = f"**{verdict}**: {spell_out(first)} against {spell_out(second)}{natural(first, second)}"
    elif difficulty is not None:
        raise refuse("difficulty-for-plain-dice")
    else:
        dice = [secrets.randbelow(sides) + 1 if sides and sides != 6 else request.app.roll() for _ in range(count or 1)]
        extra = f" {'−' if modifier < 0 else '+'} {abs(modifier)}" if modifier else ""
        told = f"🎲 {len(dice)}d{sides or 6}: {', '.join(map(str, dice))}{extra} = **{sum(dice) + (modifier or 0)}**"
    message = Message(clip(told, CONTENT_LIMIT))
    return Reply(message) if secret else Reply(public=message)
