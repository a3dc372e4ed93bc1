"""The engine's entry point: applies a command to an encounter."""

from collections.abc import Callable
from typing import Any

from rules import commands as c
from rules.board import placing
from rules.combat.draft import EncounterDraft
from rules.events import Called, Event, Judged
from rules.flow import exchange, formation, goals, roster, rulings, triggers, turns
from rules.model.dice import Roll
from rules.model.state import Encounter

_HANDLERS: dict[type, Callable[[EncounterDraft, Any], None]] = {
    c.Join: roster.join,
    c.Leave: roster.leave,
    c.Return: roster.come_back,
    c.SetDamage: rulings.set_damage,
    c.Start: turns.start,
    c.EndTurn: turns.end_turn,
    c.SkipTurn: turns.skip_turn,
    c.Declare: exchange.declare_action,
    c.Pass: exchange.pass_window,
    c.CloseWindow: exchange.close_window,
    c.Cover: formation.cover,
    c.PlanAction: formation.plan_action,
    c.RepeatPlan: formation.repeat_plan,
    c.CancelPlans: formation.cancel_plans,
    c.SetStakes: rulings.set_stakes,
    c.SetCircumstances: rulings.set_circumstances,
    c.Damage: rulings.damage,
    c.Heal: rulings.heal,
    c.Reorder: rulings.reorder,
    c.SetEffect: rulings.set_effect,
    c.EndEffect: rulings.end_effect,
    c.Adjust: rulings.adjust,
    c.SyncSheet: rulings.sync_sheet,
    c.SetMap: placing.set_map,
    c.Paint: placing.paint,
    c.Place: placing.place,
    c.PlaceGroup: placing.place_group,
    c.MarkEntrance: placing.mark_entrance,
    c.SetReserves: roster.set_reserves,
    c.SetTemper: rulings.set_temper,
    c.SetGoal: goals.set_goal,
    c.ClearGoals: goals.clear_goals,
    c.NameWinner: goals.name_winner,
    c.AddTrigger: triggers.add_trigger,
    c.SetTriggers: triggers.set_triggers,
}


def apply(encounter: Encounter, command: c.Command, roll: Roll) -> tuple[Encounter, tuple[Event, ...]]:
    """Runs the command and what follows automatically. Raises any `Refusal` before a die is rolled."""
    return apply_together(encounter, (command,), roll)


def apply_together(
    encounter: Encounter, commands: tuple[c.Command, ...], roll: Roll
) -> tuple[Encounter, tuple[Event, ...]]:
    """Like `apply`, for several commands at once: no window closes and no turn passes between them."""
    draft = EncounterDraft(encounter, roll)
    for command in commands:
        handle(draft, command)
    turns.advance(draft)
    if verdict := draft.e.verdict:
        if verdict != encounter.verdict:
            draft.emit(Judged(verdict))
    elif draft.e.one_side_is_left:
        left = draft.e.sides_in_fight
        if encounter.verdict or not encounter.one_side_is_left or left != encounter.sides_in_fight:
            draft.emit(Called("decided", left.pop()) if left else Called("nobody-awake"))
    return draft.e, tuple(draft.events)


def handle(draft: EncounterDraft, command: c.Command) -> None:
    """Runs only the command itself, without the automatic progress that `apply` adds."""
    _HANDLERS[type(command)](draft, command)
