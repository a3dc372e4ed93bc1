"""The results of /roll and /check."""

from collections.abc import Sequence

from bot.render.log.narration import natural, spell_out
from bot.render.message import CONTENT_LIMIT
from bot.render.text import bold, clip, escape
from rules.model.dice import Score


def success_roll_result(own: Score, other: Score, success: bool) -> str:
    """The game's roll of one die against another."""
    verdict = "Success" if success else "Failure"
    return f"**{verdict}**: {spell_out(own)} against {spell_out(other)}{natural(own, other)}"


def plain_dice(dice: Sequence[int], sides: int, modifier: int) -> str:
    """Each die, and their sum with the modifier."""
    extra = f" {'−' if modifier < 0 else '+'} {abs(modifier)}" if modifier else ""
    told = f"🎲 {len(dice)}d{sides}: {', '.join(map(str, dice))}{extra} = **{sum(dice) + modifier}**"
    return clip(told, CONTENT_LIMIT)


def check_result(own: tuple[str, str], opponent: tuple[str, str] | None, first: Score, second: Score, won: bool) -> str:
    """A check. `own` and `opponent` are each a name and a skill."""
    against = f" against {bold(opponent[0])}'s {escape(opponent[1])}" if opponent else ""
    return (
        f"{bold(own[0])} tries {bold(own[1])}{against}: **{'success' if won else 'failure'}**\n"
        f"{spell_out(first)} against {spell_out(second)}{natural(first, second)}"
    )
