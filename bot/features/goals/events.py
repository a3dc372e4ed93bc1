"""/encounter event, for a fight or a scene. In `rules`, such an event is called a trigger."""

from collections.abc import Callable
from typing import NamedTuple

from bot import limits, names
from bot.core.request import Reply, Request
from bot.core.scene_editing import SceneBeingEdited, reply_to_gm, take_gm_step
from bot.core.step import FightStep
from bot.features.encounters import lurkers
from bot.fight import lurking
from bot.fight.areas import read_areas
from bot.fight.scenes import clean_event_text
from bot.fight.state import PARTY
from bot.render import event_list
from rules import Illegal, Invalid
from rules.commands import AddTrigger, SetTriggers
from rules.model.goals import Trigger
from rules.model.grid import overlap
from rules.refusals import refuse


class TypedEvent(NamedTuple):
    """The options of /encounter event."""

    round: int | None
    hurt: str | None
    down: str | None
    area: str | None
    say: str | None
    reveal: str | None
    damage: int


async def add(request: Request, typed: TypedEvent, scene: str | None) -> Reply:
    """Prepares an event. Players can see nothing of it until it happens."""
    async with take_gm_step(request, scene, audience="gm") as step:
        limits.DAMAGE_DEALT.check(typed.damage)
        trigger = _cause(step, typed, lurkers.id_of).but(say=clean_event_text(typed.say or ""), damage=typed.damage)
        if typed.reveal is not None and not step.fight.lurkers:
            where = "" if scene is None else " and the same scene"
            raise Illegal(f"Nobody is lurking. First add whoever is to come, with /encounter add lurking:True{where}.")
        if typed.reveal is not None:
            trigger = trigger.but(reveal=tuple(lurking.ids_for(step.draft, lurkers.named(step, typed.reveal))))
        await step.apply_undoable(AddTrigger(trigger))
        step.also_audit.append(f"Prepared an event. {event_list.described(trigger, event_list.names_in(step.view))}")
    return await _reply(step, "Prepared.")


async def remove(request: Request, typed: TypedEvent, scene: str | None) -> Reply:
    """Removes the events with the given cause. With `say`, removes only those whose text has that in it."""
    async with take_gm_step(request, scene, audience="gm") as step:
        cause, triggers = _cause(step, typed, _watched), step.encounter.triggers
        gone = [x for x in triggers if _has_cause(x, cause) and (typed.say or "").casefold() in x.say.casefold()]
        if not gone:
            where = "/status" if scene is None else "/scene show"
            raise Invalid(f"No event has that cause{' and that text' * bool(typed.say)}. {where} lists them.", "goals")
        await step.apply_undoable(SetTriggers(tuple(trigger for trigger in triggers if trigger not in gone)))
        step.also_audit += ["Removed events:", *event_list.lines(gone, event_list.names_in(step.view))]
    return await _reply(step, "Removed.")


def _watched(step: FightStep, typed: str) -> int:
    """Finds a fighter or lurker that an event watches, even one that has left the fight since."""
    known = event_list.names_in(step.view)
    ids = {id for trigger in step.encounter.triggers for id in (trigger.hurt, trigger.down) if id}
    found = names.whole_matches(typed, [(known[id], id) for id in sorted(ids) if id in known])
    return found[0][1] if found else lurkers.id_of(step, typed)


def _cause(step: FightStep, typed: TypedEvent, find: Callable[[FightStep, str], int]) -> Trigger:
    """Returns a trigger that has only the typed cause."""
    if step.fight.hides_lurkers_from(step.request.user):
        raise Illegal("You play in this spar, so its events are kept from you too. Prepare a scene, and /spar that.")
    limits.ROUND.check(typed.round)
    if sum(option is not None for option in (typed.round, typed.hurt, typed.down, typed.area)) != 1:
        raise refuse("event-needs-one-cause")
    if typed.area is not None:
        if step.encounter.grid is None:
            raise refuse("no-map")
        step.encounter.grid.check_areas(area := read_areas(typed.area))
        return Trigger(area=area, side=PARTY)
    hurt, down = (None if name is None else find(step, name) for name in (typed.hurt, typed.down))
    return Trigger(typed.round, hurt, down)


def _has_cause(trigger: Trigger, cause: Trigger) -> bool:
    if cause.area:
        return any(overlap(typed, own) for typed in cause.area for own in trigger.area)
    return (trigger.round, trigger.hurt, trigger.down) == (cause.round, cause.hurt, cause.down)


async def _reply(step: FightStep, lead: str) -> Reply:
    if isinstance(step.destination, SceneBeingEdited):
        return await reply_to_gm(step)
    first, *more = event_list.prepared(step.view, lead)
    return Reply(first, more=tuple(more))
