"""Leaving a fight while still conscious: fleeing and surrendering."""

from rules.actions.action_type import ActionType, Attempt, not_grappling, standing
from rules.board.exits import nearest_way_out
from rules.board.movement import Zone, allowance, choose_route
from rules.combat.draft import EncounterDraft
from rules.combat.wounds import stop_fighting
from rules.events import Changed, Did
from rules.model.state import Declaration, Out
from rules.refusals import refuse


def go_out(draft: EncounterDraft, id: int, how: Out) -> None:
    """Takes the fighter out of the fight, and ends all cover and plans that involve it."""
    stop_fighting(draft, id)
    e, fighter = draft.e, draft.e[id]
    if how == "fled" and fighter.square:
        # The square is kept, in case the GM brings the fighter back.
        fighter = fighter.but(square=None, came_from=(fighter.square,))
    draft.put(fighter.but(out=how, plans=(), surprised=False))
    for other in draft.e:
        if other.covering == id or other.plan_for(id):
            plans = tuple(plan for plan in other.plans if plan.leader != id)
            draft.change(other.id, plans=plans, covering=None if other.covering == id else other.covering)
        # A plan under way is reported when the turn ends. Players were never shown one that autoplay made.
        plan = None if e.turn == id and e.formation.get(other.id) else other.plan_for(id)
        if plan and not all(action.optional for action in plan.actions):
            draft.emit(Changed("plan-dropped", other.id, id, f"{fighter.name} has {how}"))
    if id in e.formation:
        draft.set(formation={**e.formation, id: ()})


def _leave(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    draft.emit(Did(attempt.actor.id, attempt.action_type.key))
    go_out(draft, attempt.actor.id, "fled" if attempt.action_type.key == "flee" else "surrendered")


def _way_out(attempt: Attempt) -> Zone:
    e, actor, _, _, _, action = attempt
    wanted = action.square
    if wanted is None and action.says_where:
        route = choose_route(e, actor, action, allowance(e, actor), None)
        wanted = route.path[-1] if route else actor.square
    return nearest_way_out(e, actor, wanted)


def _on_a_turn(attempt: Attempt) -> None:
    if attempt.e.exchange:
        raise refuse("flee-in-a-window")


def _between_exchanges(attempt: Attempt) -> None:
    if attempt.e.phase == "setup":
        raise refuse("not-started")
    if attempt.e.exchange:
        raise refuse("surrender-in-a-window")


TYPES = (
    ActionType(
        "flee", "flee", "flee", "act", "quick",
        "leave the fight, unless you are knocked down or held first; on your turn or in formation",
        _leave, needs=(standing, not_grappling), when=_on_a_turn, zone=_way_out, follows=False, done="flees",
    ),
    ActionType(
        "surrender", "surrender", "surrender", "act", "free", "stop fighting for good; at any time between exchanges",
        _leave, when=_between_exchanges, can_be_planned=False, done="surrenders",
    ),
)  # fmt: skip
