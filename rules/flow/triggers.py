"""Adding the events that a GM prepares, and letting them happen. `board/ground.py` handles entering an area."""

from rules.combat.draft import EncounterDraft
from rules.commands import AddTrigger, SetTriggers
from rules.events import Triggered
from rules.model.goals import LAST_ROUND, MAX_TRAP_DAMAGE, MAX_TRIGGERS, Trigger
from rules.model.grid import area_names, squares_in
from rules.model.sheet import check_name
from rules.model.state import Encounter
from rules.refusals import refuse


def add_trigger(draft: EncounterDraft, command: AddTrigger) -> None:
    e, trigger = draft.e, command.trigger
    check_trigger(e, trigger)
    if trigger in e.triggers:
        raise refuse("event-twice")
    if len(e.triggers) >= MAX_TRIGGERS:
        raise refuse("too-many-events", most=MAX_TRIGGERS)
    draft.set(triggers=(*e.triggers, trigger))


def set_triggers(draft: EncounterDraft, command: SetTriggers) -> None:
    draft.set(triggers=command.triggers)


def check_trigger(e: Encounter, trigger: Trigger) -> None:
    """Refuses a trigger that does nothing, can never happen, or would happen at once."""
    if sum((trigger.round is not None, trigger.hurt is not None, trigger.down is not None, bool(trigger.area))) != 1:
        raise refuse("event-needs-one-cause")
    if not (trigger.say or trigger.reveal or trigger.damage):
        raise refuse("event-does-nothing")
    if not 0 <= trigger.damage <= MAX_TRAP_DAMAGE:
        raise refuse("number-out-of-range", owner="The event", field="damage", low=0, high=MAX_TRAP_DAMAGE)
    if trigger.damage and not trigger.area:
        raise refuse("damage-needs-an-area")
    if trigger.round is not None and not e.round < trigger.round <= LAST_ROUND:
        raise refuse("no-such-round", first=e.round + 1, last=LAST_ROUND)
    if trigger.area:
        if e.grid is None:
            raise refuse("no-map")
        check_name(trigger.side)
        e.grid.check_areas(trigger.area)
        if all(e.grid.terrain(square) == "wall" for square in squares_in(trigger.area)):
            raise refuse("area-is-wall", area=area_names(trigger.area[:6]))
    watched = trigger.hurt or trigger.down
    if watched in trigger.reveal:
        raise refuse("event-reveals-its-cause")
    if watched and watched > 0 and watched not in e.absent:
        if not e[watched].in_fight:
            raise refuse("event-is-over", fighter=e[watched].name, state=e[watched].why_not_in_fight)
        if _is_due(e, trigger):
            raise refuse("event-is-over", fighter=e[watched].name, state="is at half health or less")


def fire_due(draft: EncounterDraft) -> None:
    """Lets each trigger happen whose round has begun, or whose fighter is hurt or down."""
    e = draft.e
    due = [trigger for trigger in e.triggers if not trigger.happened and _is_due(e, trigger)]
    if due:
        draft.set(triggers=tuple(x.but(happened=True) if x in due else x for x in e.triggers))
        draft.events += (Triggered(trigger.say) for trigger in due if trigger.say)


def _is_due(e: Encounter, trigger: Trigger) -> bool:
    if trigger.round is not None:
        return trigger.round <= e.round and not e.decided
    fighter = e.fighters.get(trigger.hurt or trigger.down or 0)
    return fighter is not None and (fighter.is_at_half_health if trigger.hurt else not fighter.awake)


def note_arrival(draft: EncounterDraft, fighter: int, stands_for: int) -> None:
    """Points the goals, triggers and guards that named `stands_for` at the fighter, who has just joined."""
    e = draft.e

    def now(id: int | None) -> int | None:
        return fighter if id == stands_for else id

    draft.set(
        goals=tuple(goal.but(fighter=now(goal.fighter)) for goal in e.goals),
        triggers=tuple(
            x.but(hurt=now(x.hurt), down=now(x.down), reveal=tuple(id for id in x.reveal if id != stands_for))
            for x in e.triggers
        ),
        absent={id: guard.but(ward=now(guard.ward)) for id, guard in e.absent.items()},
    )
    for guard in e:
        if guard.ward == stands_for:
            draft.change(guard.id, ward=fighter)
