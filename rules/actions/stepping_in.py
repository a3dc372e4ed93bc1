"""Stepping in: taking a blow that is meant for an ally."""

import math

from rules.actions.action_type import ActionType, Attempt, within
from rules.actions.manoeuvres import HELPING
from rules.combat.draft import EncounterDraft
from rules.errors import Refusal
from rules.events import Changed
from rules.model.state import Encounter, Fighter
from rules.refusals import refuse


def allies_attacked(e: Encounter, fighter: Fighter) -> list[Fighter]:
    """Returns the fighter's allies who are attacked by the actions that it may now interfere with."""
    declared = e.exchange.declared if e.exchange and e.phase == "interference" else ()
    # An improvised deed is not rolled as an attack, so there is no blow to take.
    attacks = (x for x in declared if x.step == "act" and x.deed not in ("improvise", HELPING.key))
    ids = dict.fromkeys(id for attack in attacks for id in attack.action.targets)
    others = (e.fighters[id] for id in ids if id != fighter.id and id in e.fighters)
    return [other for other in others if other.side == fighter.side and other.out != "fled"]


def stepping_in_for(e: Encounter, ally: int) -> list[Fighter]:
    """Returns who has stepped in for the ally and can still take a blow, in turn order."""
    declared = e.exchange.declared if e.exchange else ()
    ready = {x.actor for x in declared if x.deed == STEP_IN.key and x.action.target == ally and not x.stopped}
    return [fighter for fighter in e if fighter.id in ready and fighter.in_fight] if ready else []


def redirected(draft: EncounterDraft, attempt: Attempt) -> Attempt:
    """Turns an attack on whoever has stepped in for its target, if anyone has and the attack can be made on them."""
    guards = stepping_in_for(attempt.e, attempt.target.id)
    declared = attempt.e.declaration_of(attempt.actor.id) if guards else None
    if declared is None or declared.step != "act":
        return attempt
    for guard in guards:
        turned = attempt._replace(target=guard, action=attempt.action.but(target=guard.id))
        try:
            for need in attempt.action_type.needs:
                need(turned)
        except Refusal:
            continue
        # It has taken its one blow.
        draft.update_declaration(guard.id, stopped=True)
        draft.emit(Changed("takes-the-blow", guard.id, attempt.target.id))
        return turned
    return attempt


def _ally_is_attacked(attempt: Attempt) -> None:
    allies = allies_attacked(attempt.e, attempt.actor)
    if not allies:
        raise refuse("nobody-to-step-in-for", fighter=attempt.actor.name)
    if attempt.target.id not in (ally.id for ally in allies):
        raise refuse("not-attacked", target=attempt.target.name, allowed=", ".join(ally.name for ally in allies))


STEP_IN = ActionType(
    "step-in", "step-in", "step in", "act", "quick",
    "take the first blow meant for an ally; only to interfere, and you must get beside them",
    when=_ally_is_attacked, zone=lambda attempt: within(attempt, math.sqrt(2)), can_be_planned=False,
)  # fmt: skip
TYPES = (STEP_IN,)
