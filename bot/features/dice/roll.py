"""Rolling dice outside a fight. It works anywhere, direct messages included."""

import secrets

from bot import limits
from bot.core.request import Reply, Request, privately, publicly
from bot.render.replies import dice as words
from rules import Invalid
from rules.model.dice import success_roll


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
        told = words.success_roll_result(*success_roll(request.app.roll, own, (("difficulty", difficulty or 0),)))
    elif difficulty is not None:
        raise Invalid(
            "A difficulty belongs to the success roll. Leave it out for plain dice, or leave out count and sides."
        )
    else:
        dice = [secrets.randbelow(sides) + 1 if sides and sides != 6 else request.app.roll() for _ in range(count or 1)]
        told = words.plain_dice(dice, sides or 6, modifier or 0)
    return privately(told) if secret else publicly(told)
