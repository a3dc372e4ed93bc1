"""Exact odds, found by running the engine's own resolver on every possible roll of the dice."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, repeat
from typing import NamedTuple

from rules.combat.draft import EncounterDraft
from rules.events import Rolled
from rules.flow.declaring import Prepared, carry_out, declare
from rules.model.dice import Score, beats

_ROLLS = [(first, second) for first in range(1, 7) for second in range(1, 7)]


class Odds(NamedTuple):
    """The exact odds of an attack. `hit` and `fell` are the chances of hitting and of incapacitating the target."""

    hit: Fraction
    damage: Fraction
    stun: Fraction
    """The average stun, after armor and counting misses as 0. `damage` is averaged likewise."""
    fell: Fraction


def odds(prepared: Prepared) -> Odds:
    """Returns the action's odds against its first target, assuming that nobody interferes."""
    target = prepared.attempt.target
    hit = damage = stun = fell = Fraction(0)
    for weight, draft in _outcomes(prepared):
        after, rolled = draft.e[target.id], _first_roll(draft)
        hit += weight * bool(rolled and rolled.success)
        damage += weight * (after.damage - target.damage)
        stun += weight * (after.stun - target.stun)
        fell += weight * (target.awake and not after.awake)
    return Odds(hit, damage, stun, fell)


def chance_to_hit(prepared: Prepared) -> Fraction:
    """Returns `odds(...).hit` much faster, for menus: it resolves the attack only once, to learn the modifiers."""
    _, draft = next(_outcomes(prepared))
    rolled = _first_roll(draft)
    if rolled is None:
        return Fraction(0)
    hits = (beats(Score(a, rolled.attack.modifiers), Score(d, rolled.defence.modifiers)) for a, d in _ROLLS)
    return Fraction(sum(hits), len(_ROLLS))


def _first_roll(draft: EncounterDraft) -> Rolled | None:
    return next((event for event in draft.events if isinstance(event, Rolled)), None)


def _outcomes(prepared: Prepared) -> Iterator[tuple[Fraction, EncounterDraft]]:
    """Yields each outcome with its probability, covering every result of follow-up rolls too, such as to stay up."""
    declared = EncounterDraft(prepared.attempt.e, lambda: 1)
    alone = prepared.attempt._replace(action=prepared.attempt.action.but(others=()))
    declaration = declare(declared, prepared._replace(attempt=alone), "act")
    pending: list[tuple[int, ...]] = list(_ROLLS)
    while pending:
        dice = pending.pop()
        draft = EncounterDraft(declared.e, chain(dice, repeat(1)).__next__)
        carry_out(draft, declaration)
        if 2 * sum(isinstance(event, Rolled) for event in draft.events) > len(dice):
            pending += [dice + more for more in _ROLLS]
        else:
            yield Fraction(1, 6 ** len(dice)), draft
