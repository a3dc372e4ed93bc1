"""Exact odds, found by running the engine's own resolver on every possible roll of the dice."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, cycle, repeat
from typing import NamedTuple

from rules.combat.draft import EncounterDraft
from rules.events import Rolled
from rules.flow.declaring import Prepared, carry_out, declare
from rules.model.state import Declaration, Encounter
from rules.tactics.estimates import absorbed, dice_beaten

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


class Forecast(NamedTuple):
    """An attack's exact chance to hit, and the least and most that a hit does in damage plus stun."""

    hit: Fraction
    least: int
    most: int
    wounds: bool = False
    """Whether any of that can be damage."""
    stuns: bool = False


def forecast(prepared: Prepared) -> Forecast:
    """Like `odds`, but fast enough for buttons and menus. It assumes that a hit target keeps its feet if it may."""
    return forecast_of_declared(*_declared_alone(prepared))


def forecast_of_declared(e: Encounter, declaration: Declaration) -> Forecast:
    """Returns the `forecast` of an action that has been declared, if it were to land now.

    The attack is resolved once to learn its modifiers, and once more for each other armor that it may strike.
    """
    target = e[declaration.action.target or declaration.actor]

    def resolve(defence_die: int) -> tuple[Rolled | None, tuple[int, int]]:
        draft = EncounterDraft(e, chain((6, defence_die), cycle((6, 1))).__next__)
        carry_out(draft, declaration)
        after = draft.e[target.id]
        return _first_roll(draft), (after.damage - target.damage, after.stun - target.stun)

    rolled, harm = resolve(1)
    if rolled is None or rolled.target != target.id:
        return Forecast(Fraction(0), 0, 0)
    beaten = dice_beaten(rolled.attack.total - rolled.attack.die - rolled.defence.total + rolled.defence.die)
    armor = absorbed(target.sheet)
    other_armor = {armor[die - 1]: die for die in beaten if armor[die - 1] != armor[0]}
    harms = [harm, *(resolve(die)[1] for die in other_armor.values())]
    totals, (damages, stuns) = list(map(sum, harms)), zip(*harms, strict=True)
    return Forecast(Fraction(len(beaten), len(_ROLLS)), min(totals), max(totals), any(damages), any(stuns))


def _declared_alone(prepared: Prepared) -> tuple[Encounter, Declaration]:
    """Declares the action against its first target only. Returns the encounter after that, and the declaration."""
    draft = EncounterDraft(prepared.attempt.e, lambda: 1)
    alone = prepared.attempt._replace(action=prepared.attempt.action.but(others=()))
    declaration = declare(draft, prepared._replace(attempt=alone), "act")
    return draft.e, declaration


def _first_roll(draft: EncounterDraft) -> Rolled | None:
    return next((event for event in draft.events if isinstance(event, Rolled)), None)


def _outcomes(prepared: Prepared) -> Iterator[tuple[Fraction, EncounterDraft]]:
    """Yields each outcome with its probability, covering every result of follow-up rolls too, such as to stay up."""
    declared, declaration = _declared_alone(prepared)
    pending: list[tuple[int, ...]] = list(_ROLLS)
    while pending:
        dice = pending.pop()
        draft = EncounterDraft(declared, chain(dice, repeat(1)).__next__)
        carry_out(draft, declaration)
        if 2 * sum(isinstance(event, Rolled) for event in draft.events) > len(dice):
            pending += [dice + more for more in _ROLLS]
        else:
            yield Fraction(1, 6 ** len(dice)), draft
