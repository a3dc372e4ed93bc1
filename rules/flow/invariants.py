"""The invariants of an encounter, used to validate one that is loaded from a file."""

from collections.abc import Iterator

from rules.actions import ACTION_TYPES, BY_WORD
from rules.model.goals import LAST_ROUND, MAX_GOALS, MAX_TRAP_DAMAGE, MAX_TRIGGERS
from rules.model.sheet import check_name, check_sheet
from rules.model.state import MAX_EFFECTS, MAX_FIGHTERS, MAX_PLAN, Encounter, Fighter


def flaws(e: Encounter) -> Iterator[str]:
    """Yields a message for each broken invariant. An invalid sheet or map raises a `Refusal` instead."""
    if sorted(e.order) != sorted(e.fighters) or any(id != f.id for id, f in e.fighters.items()):
        yield "the turn order does not match the fighters"
        return
    if len(e.order) > MAX_FIGHTERS:
        yield "too many fighters"
    if (e.holder is None) != (e.phase == "setup" or not e.order) or (e.turn is None) != (e.holder is None):
        yield "nobody holds the turn"
    if (e.exchange is None) != (e.phase in ("setup", "turn")):
        yield "the phase does not match the exchange"
    if e.formation.keys() - e.fighters.keys():
        yield "the formation names a missing fighter"
    if e.exchange:
        actors = [declaration.actor for declaration in e.exchange.declared]
        if len(set(actors)) != len(actors) or set(actors) - e.fighters.keys():
            yield "somebody acts twice in the exchange, or is missing from it"
        if any(declaration.deed not in ACTION_TYPES for declaration in e.exchange.declared):
            yield "an unknown action is declared"
    plans = [*e.formation.values(), *(plan.actions for f in (*e, *e.absent.values()) for plan in f.plans)]
    if any(len(plan) > MAX_PLAN or any(action.word not in BY_WORD for action in plan) for plan in plans):
        yield "a plan is too long or holds an unknown action"
    if e.grid:
        e.grid.check()
        squares = [fighter.square for fighter in e if fighter.out != "fled"]
        can_stand = all(square and square in e.grid and e.grid.terrain(square) != "wall" for square in squares)
        if len(set(squares)) != len(squares) or not can_stand:
            yield "a fighter has no square of its own"
        if any(item.square and item.square not in e.grid for item in e.dropped):
            yield "a weapon lies off the map"
        for areas in e.entrances.values():
            e.grid.check_areas(areas)
    if e.entrances and not (e.grid and all(e.entrances.values())):
        yield "an entrance has no squares"
    if e.had_turn is not None and e.turn is not None and e.turn not in e.had_turn:
        yield "the holder's turn has not begun"
    if len(e.absent) > MAX_FIGHTERS or any(id != f.id or id in e.fighters for id, f in e.absent.items()):
        yield "those who have left do not match the fighters"
    yield from _goal_flaws(e)
    for fighter in (*e, *e.absent.values()):
        yield from (f"{fighter.name}: {flaw}" for flaw in _fighter_flaws(e, fighter))


def _goal_flaws(e: Encounter) -> Iterator[str]:
    if len(e.goals) > MAX_GOALS or len(e.triggers) > MAX_TRIGGERS:
        yield "too many goals or events"
    for goal in (*e.goals, *([e.verdict.goal] if e.verdict and e.verdict.goal else ())):
        check_name(goal.side)
        is_whole = goal.rounds if goal.kind == "survive" else goal.fighter or goal.kind == "escape"
        if not (is_whole and 0 <= (goal.rounds or 0) <= LAST_ROUND):
            yield "a goal is incomplete or out of range"
    if e.verdict:
        check_name(e.verdict.winner or "nobody")
        if (
            e.phase == "setup"
            or not 0 <= e.verdict.round <= e.round
            or (e.verdict.why == "named") == bool(e.verdict.goal)
        ):
            yield "the result does not match the fight"
    for trigger in e.triggers:
        if not (0 <= trigger.damage <= MAX_TRAP_DAMAGE and 0 <= (trigger.round or 0) <= LAST_ROUND):
            yield "an event is out of range"
        if not all(e.grid and corner in e.grid for area in trigger.area for corner in area):
            yield "an event lies off the map"


def _fighter_flaws(e: Encounter, fighter: Fighter) -> Iterator[str]:
    check_sheet(fighter.sheet)
    check_sheet(fighter.own_sheet)
    check_name(fighter.name)
    check_name(fighter.side)
    ticks = (amount for effect in fighter.effects for amount in (effect.damage, effect.stun, effect.heal))
    if min(fighter.unused, fighter.used, fighter.damage, fighter.stun, *ticks) < 0:
        yield "a negative count"
    if fighter.unused + fighter.used + fighter.penalty != fighter.sheet.speed:
        yield "its pools do not add up to its counters"
    if not fighter.awake and (fighter.hold or fighter.covering is not None or not fighter.on_ground):
        yield "incapacitated, yet standing, holding or covering"
    if fighter.out and (fighter.hold or fighter.covering is not None or fighter.plans):
        yield "out of the fight, yet holding, covering or planning"
    if fighter.out == "fled" and fighter.square:
        yield "fled, yet on the map"
    ties = [fighter.covering, *(plan.leader for plan in fighter.plans)] if fighter.id in e.fighters else []
    named = [*ties, *(x.ends_at for x in fighter.effects)]
    if any(other is not None and other not in e.fighters for other in named) or len(fighter.effects) > MAX_EFFECTS:
        yield "its cover, plans or effects name a missing fighter"
    if fighter.hold and fighter.id in e.fighters:
        partner = e.fighters.get(fighter.hold.partner)
        if not (partner and partner.hold and partner.hold.partner == fighter.id):
            yield "its hold has only one side"
