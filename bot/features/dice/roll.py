"""Rolling dice outside a fight. It works anywhere, direct messages included."""

import secrets
from collections.abc import Sequence

from bot import limits
from bot.core.request import Reply, Request, privately, publicly
from bot.render.log.narration import natural, spell_out
from bot.render.message import CONTENT_LIMIT
from bot.render.text import clip
from rules import Invalid
from rules.model.dice import Score, success_roll


async def roll(
    request: Request, modifier: int | None, difficulty: int | None, secret: bool, count: int | None, sides: int | None
) -> Reply:
    """Makes the game's success roll, or with `count` or `sides` rolls plain dice."""
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    limits.DICE.check(count)
    limits.DIE_SIDES.check(sides)
    if count is None and sides is None:
        own = (("modifier", modifier),) if modifier else ()
        told = _success_roll_result_text(*success_roll(request.app.roll, own, (("difficulty", difficulty or 0),)))
    elif difficulty is not None:
        raise Invalid(
            "A difficulty belongs to the success roll. Leave it out for plain dice, or leave out count and sides."
        )
    else:
        dice = [secrets.randbelow(sides) + 1 if sides and sides != 6 else request.app.roll() for _ in range(count or 1)]
        told = _plain_dice_text(dice, sides or 6, modifier or 0)
    return privately(told) if secret else publicly(told)


def _success_roll_result_text(own: Score, other: Score, success: bool) -> str:
    """The game's roll of one die against another."""
    verdict = "Success" if success else "Failure"
    return f"**{verdict}**: {spell_out(own)} against {spell_out(other)}{natural(own, other)}"


def _plain_dice_text(dice: Sequence[int], sides: int, modifier: int) -> str:
    """Each die, and their sum with the modifier."""
    extra = f" {'−' if modifier < 0 else '+'} {abs(modifier)}" if modifier else ""
    told = f"🎲 {len(dice)}d{sides}: {', '.join(map(str, dice))}{extra} = **{sum(dice) + modifier}**"
    return clip(told, CONTENT_LIMIT)
