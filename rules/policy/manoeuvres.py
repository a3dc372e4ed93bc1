"""Scores a fighter's manoeuvres."""

from collections.abc import Iterator

from rules.actions.action_type import Attempt
from rules.actions.manoeuvres import manoeuvre_types
from rules.combat.counters import price
from rules.combat.effects import has_effect
from rules.flow.options import attempt_on
from rules.flow.targets import further_targets, legal_targets, reaches
from rules.model.abilities import Manoeuvre
from rules.model.state import Fighter
from rules.policy.builds import AttackOption, Force, build_of, share_of_harm
from rules.policy.outlook import PLUS_ONE, Choice, Outlook
from rules.policy.positioning import Positioning
from rules.policy.strikes import footings_for, provoked
from rules.tactics.estimates import chance, lasting_harm, margin, rounds_of_use

SAVING = 0.5
"""Scales down a limited-use manoeuvre's score in a window, if saving it could hit more targets later."""


def attacking(outlook: Outlook, positioning: Positioning | None) -> Iterator[Choice]:
    """Yields each attacking manoeuvre against each target, scored over all the fighters that it would hit."""
    e, me = outlook.e, outlook.me
    for action_type, weapon in manoeuvre_types(me.sheet, helping=False):
        manoeuvre = me.sheet.manoeuvre(weapon.name)
        if manoeuvre is None or me.uses_left(manoeuvre) == 0 or price(me, action_type.cost) is None:
            continue
        attack = AttackOption(action_type, weapon, weapon.combat, Force.of(action_type, weapon), False)
        for target in outlook.targets:
            attempt = attempt_on(e, me, target, action_type, weapon)
            for footing in footings_for(outlook, positioning, target, attack):
                struck = [target, *(e[id] for id in further_targets(attempt, footing.square or me.square))]
                worth = sum(_worth_of_hit(outlook, attempt._replace(target=x), manoeuvre, attack.force) for x in struck)
                if manoeuvre.uses and e.exchange and len(struck) < min(manoeuvre.targets, len(outlook.enemies)):
                    worth *= SAVING
                risk = provoked(outlook, target) - footing.worth
                yield Choice(worth, action_type, weapon, target.id, footing.square, risk=risk)


def _worth_of_hit(outlook: Outlook, attempt: Attempt, manoeuvre: Manoeuvre, force: Force) -> float:
    target, lead = attempt.target, margin(attempt)
    room = max(0, target.sheet.health - target.total_damage - manoeuvre.power)
    later = share_of_harm(build_of(target.sheet), target.total_damage, min(room, lasting_harm(manoeuvre, target)))
    return outlook.blow(target, lead, force) + chance(lead) * later * outlook.weight(target)


def helping(outlook: Outlook) -> Iterator[Choice]:
    """Yields each helping manoeuvre, used on the fighter itself and on each ally in reach without moving."""
    e, me = outlook.e, outlook.me
    for action_type, weapon in manoeuvre_types(me.sheet, helping=True):
        manoeuvre = me.sheet.manoeuvre(weapon.name)
        if manoeuvre is None or me.uses_left(manoeuvre) == 0:
            continue
        allowed = {other.id for other in legal_targets(e, me)}
        for ally in (me, *(other for other in outlook.allies if other.id in allowed)):
            attempt = attempt_on(e, me, ally, action_type, weapon)
            if reaches(attempt, ally, me.square):
                helped = [ally, *(e[id] for id in further_targets(attempt, me.square))]
                yield Choice(sum(_worth_of_help(outlook, manoeuvre, x) for x in helped), action_type, weapon, ally.id)


def _worth_of_help(outlook: Outlook, manoeuvre: Manoeuvre, ally: Fighter) -> float:
    if has_effect(ally, manoeuvre.effect_name):
        return 0
    rounds = rounds_of_use(manoeuvre)
    healed = min(ally.total_damage, manoeuvre.heal * rounds)
    mended = share_of_harm(build_of(ally.sheet), ally.total_damage - healed, healed) * outlook.weight(ally)
    striking = max(outlook.in_a_round(ally, enemy) for enemy in outlook.enemies)
    return mended + PLUS_ONE * rounds * (manoeuvre.attack * striking + manoeuvre.defence * outlook.danger)
