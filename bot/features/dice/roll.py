"""/roll. It needs no fight, and works in direct messages too."""

import secrets
from collections.abc import Sequence

from bot import limits
from bot.core.request import Reply, Request, privately, publicly
from bot.render.log.narration import natural, spell_out
from bot.render.message import CONTENT_LIMIT
from bot.render.text import clip
from rules import Invalid
from rules.model.dice import success_roll


async def roll(
    request: Request, modifier: int | None, difficulty: int | None, secret: bool, count: int | None, sides: int | None
) -> Reply:
    """Makes the game's success roll (one die against another), or with `count` or `sides` rolls plain dice."""
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    limits.DICE.check(count)
    limits.DIE_SIDES.check(sides)
    if count is None and sides is None:
        added = (("modifier", modifier),) if modifier else ()
        own, other, success = success_roll(request.app.roll, added, (("difficulty", difficulty or 0),))
        verdict = "Success" if success else "Failure"
        told = f"**{verdict}**: {spell_out(own)} against {spell_out(other)}{natural(own, other)}"
    elif difficulty is not None:
        raise Invalid(
            "A difficulty belongs to the success roll. Leave it out for plain dice, or leave out count and sides."
        )
    else:
        dice = [secrets.randbelow(sides) + 1 if sides and sides != 6 else request.app.roll() for _ in range(count or 1)]
        told = _plain_dice_text(dice, sides or 6, modifier or 0)
    return privately(told) if secret else publicly(told)


def _plain_dice_text(dice: Sequence[int], sides: int, modifier: int) -> str:
    extra = f" {'−' if modifier < 0 else '+'} {abs(modifier)}" if modifier else ""
    told = f"🎲 {len(dice)}d{sides}: {', '.join(map(str, dice))}{extra} = **{sum(dice) + modifier}**"
    return clip(told, CONTENT_LIMIT)
