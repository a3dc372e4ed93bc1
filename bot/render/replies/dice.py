"""The results of /roll."""

from collections.abc import Sequence

from bot.render.message import CONTENT_LIMIT
from bot.render.narration import natural, spell_out
from bot.render.text import clip
from rules.dice import Score


def success_roll_result(own: Score, other: Score, success: bool) -> str:
    """The game's roll of one die against another."""
    verdict = "Success" if success else "Failure"
    return f"**{verdict}**: {spell_out(own)} against {spell_out(other)}{natural(own, other)}"


def plain_dice(dice: Sequence[int], sides: int, modifier: int) -> str:
    """Each die, and their sum with the modifier."""
    extra = f" {'−' if modifier < 0 else '+'} {abs(modifier)}" if modifier else ""
    told = f"🎲 {len(dice)}d{sides}: {', '.join(map(str, dice))}{extra} = **{sum(dice) + modifier}**"
    return clip(told, CONTENT_LIMIT)
