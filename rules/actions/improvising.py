"""Improvised deeds: anything that a player describes in words."""

from rules.actions.action_type import ActionType, Attempt
from rules.combat.draft import EncounterDraft
from rules.combat.modifiers import circumstances
from rules.combat.stakes import has_a_roll, possible_stakes, stakes_fall_on
from rules.events import Changed, Rolled
from rules.model.dice import Modifier, success_roll
from rules.model.state import Declaration
from rules.refusals import refuse

MAX_DESCRIPTION = 200


def _improvise(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    e, actor, target, _, _, action = attempt
    if not has_a_roll(action):
        draft.emit(Changed("deed-done", actor.id, text=action.description))
    else:
        own: list[Modifier] = [("modifier", action.modifier)] if action.modifier else []
        against: tuple[Modifier, ...] = (("agility", target.sheet.agility),) if target.awake else ()
        opponent = action.target
        if action.difficulty is not None:
            against, opponent = (("difficulty", action.difficulty),), None
        rolled = success_roll(draft.roll, (*own, *circumstances(declaration)), against)
        draft.emit(Rolled(actor.id, "improvise", opponent, *rolled))
        if not rolled[2]:
            return
    if declaration.stakes not in possible_stakes(e, declaration):
        return
    victim = stakes_fall_on(e, declaration)
    threatened = None if victim is None else draft.e.declaration_of(victim)
    if threatened and declaration.stakes == "stop":
        draft.update_declaration(threatened.actor, stopped=True)
        draft.emit(Changed("stopped", actor.id, threatened.actor))
    elif threatened and declaration.stakes in ("-2", "-1"):
        draft.update_declaration(threatened.actor, spoiled=threatened.spoiled + int(declaration.stakes))
        draft.emit(Changed("spoiled", actor.id, threatened.actor, declaration.stakes))


def _described(attempt: Attempt) -> None:
    if not 0 < len((attempt.action.description or "").strip()) <= MAX_DESCRIPTION:
        raise refuse("not-described", most=MAX_DESCRIPTION)
    if attempt.action.cost == "free":
        raise refuse("free-deed")


TYPES = (
    ActionType(
        "improvise", "improvise", "improvised deed", "improvise", "quick",
        "anything you can describe, at the cost you choose", _improvise, needs=(_described,),
    ),
)  # fmt: skip
