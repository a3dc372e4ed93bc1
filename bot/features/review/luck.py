"""How much of a fight was luck: the attacks that hit, against how many average dice would have given."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

from bot.features.review.positions import Played
from bot.render.text import capital, plural
from rules.events import Rolled
from rules.tactics.estimates import chance

_VARIANCE_OF_A_DIE = 35 / 12
_FEWEST_ROLLS = 3
_ORDINARY = 0.2
"""Luck is worth remarking on if fewer than this share of fights have as much of it."""


class _Roll(NamedTuple):
    ours: bool
    """Whether the viewer's side attacked."""
    rolled: Rolled


def luck(played: Played, us: str, them: str) -> str:
    """Says how the dice fell for the side, which the text calls `us`."""
    if not (rolls := list(_rolls(played))):
        return "No attack was rolled."
    # The chance of a hit would give away a hidden fighter's numbers, but everyone saw the dice.
    is_hidden = any(None in (x.attack.modifiers, x.defence.modifiers) for _, x in rolls)
    told, surplus, variance = (_by_the_dice if is_hidden else _by_the_hits)(rolls, us, them)
    as_extreme = NormalDist().cdf(-abs(surplus) / math.sqrt(variance))
    if len(rolls) < _FEWEST_ROLLS:
        return told
    if as_extreme > _ORDINARY:
        return f"{told}\nThe dice were about even."
    how_often = f"about 1 fight in {round(1 / as_extreme)}" if as_extreme > 0.01 else "fewer than 1 fight in 100"
    return f"{told}\nThe dice favoured {us if surplus > 0 else them}: {how_often} is that lucky."


def _rolls(played: Played) -> Iterator[_Roll]:
    """Yields the attacks between the side and any other."""
    e = played.view.encounter
    ours = {id for id, fighter in {**e.absent, **e.fighters}.items() if fighter.side == played.side}
    for _, entries in played.steps:
        for x in entries:
            if isinstance(x, Rolled) and x.deed and x.target is not None and (x.fighter in ours) != (x.target in ours):
                yield _Roll(x.fighter in ours, x)


def _by_the_hits(rolls: list[_Roll], us: str, them: str) -> tuple[str, float, float]:
    """Returns the text, how many hits the side gained by luck, and the variance of that number."""
    lines, surplus, variance = [], 0.0, 0.0
    for who, sign in ((us, 1), (them, -1)):
        made = [x for ours, x in rolls if ours == (sign > 0)]
        chances = [chance((x.attack.total - x.attack.die) - (x.defence.total - x.defence.die)) for x in made]
        hits = sum(x.success for x in made)
        surplus, variance = surplus + sign * (hits - sum(chances)), variance + sum(p * (1 - p) for p in chances)
        if made:
            attacks = plural(len(made), "attack")
            lines.append(f"{capital(who)} hit with {hits} of {attacks}. Average dice give {sum(chances):.1f}.")
    return "\n".join(lines), surplus, variance


def _by_the_dice(rolls: list[_Roll], us: str, them: str) -> tuple[str, float, float]:
    """Like `_by_the_hits`, counting the pips on the dice."""
    own = sum((x.attack if ours else x.defence).die for ours, x in rolls)
    theirs = sum((x.defence if ours else x.attack).die for ours, x in rolls)
    told = f"{capital(us)} rolled {own / len(rolls):.1f} on average, and {them} {theirs / len(rolls):.1f}."
    return told, own - theirs, 2 * len(rolls) * _VARIANCE_OF_A_DIE
