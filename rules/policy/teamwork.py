"""What `hard` autoplay does between exchanges at no cost: covering an ally, planning for its turn, leaving a hold."""

from collections.abc import Iterator

from rules.combat.counters import refill, refill_is_due
from rules.commands import Command, Cover, Declare, PlanAction
from rules.model.state import Action, Encounter, Fighter
from rules.policy import hard, holds
from rules.policy.outlook import Outlook

_MOST_IN_FORMATION = 3


def announcements(e: Encounter, fighter: Fighter) -> list[Command]:
    """Returns the cover, plan or let-go commands that the fighter should give now and has not given already."""
    if fighter.hold and holds.wants_to_let_go(Outlook(e, fighter)):
        return [Declare(fighter.id, Action("let-go"))]
    if fighter.surprised:
        return []
    return [*_cover(e, fighter), *_plan(e, fighter)]


def has_announced(e: Encounter, fighter: Fighter) -> bool:
    """Returns whether the fighter has cover or a planned action that the bot chose."""
    plans = (e.formation.get(fighter.id, ()), *(plan.actions for plan in fighter.plans))
    return (fighter.cover_is_the_bots and fighter.covering is not None) or any(x.optional for p in plans for x in p)


def without_announcements(e: Encounter, fighter: Fighter) -> Encounter:
    """Removes the actions that the bot planned for the fighter, and its bot-chosen cover in the open exchange."""

    def by_hand(actions: tuple[Action, ...]) -> tuple[Action, ...]:
        return tuple(action for action in actions if not action.optional)

    plans = tuple(plan.but(actions=kept) for plan in fighter.plans if (kept := by_hand(plan.actions)))
    formation, exchange, is_acting = dict(e.formation), e.exchange, e.declaration_of(fighter.id) is not None
    if left := formation.get(fighter.id):
        formation[fighter.id] = by_hand(left)
        if not (formation[fighter.id] or is_acting):
            del formation[fighter.id]
    if exchange and fighter.cover_is_the_bots and not is_acting:
        exchange = exchange.but(wards={id: ward for id, ward in exchange.wards.items() if id != fighter.id})
    return e.but(fighters={**e.fighters, fighter.id: fighter.but(plans=plans)}, formation=formation, exchange=exchange)


def _after(e: Encounter, fighter: Fighter) -> Iterator[Fighter]:
    at = e.order.index(fighter.id)
    return (e.fighters[id] for id in (*e.order[at + 1 :], *e.order[:at]) if e.fighters[id].in_fight)


def _cover(e: Encounter, fighter: Fighter) -> Iterator[Command]:
    """Yields a command to cover the turn holder, if the holder is the fighter's next ally in the turn order."""
    holder = e.holder
    if holder is None or holder.side != fighter.side or holder.id in (fighter.id, fighter.covering):
        return
    if not (fighter.unused or fighter.second_weapon == "unused"):
        return
    if next((ally.id for ally in _after(e, fighter) if ally.side == fighter.side), None) == holder.id:
        yield Cover(fighter.id, holder.id)


def _plan(e: Encounter, fighter: Fighter) -> Iterator[Command]:
    """Plans one attack if the next turn is an ally's. Anything further ahead is too uncertain to plan."""
    holder = e.holder
    leader = next(_after(e, holder), None) if holder else None
    if leader is None or leader.side != fighter.side or leader.id == fighter.id or fighter.plans:
        return
    if fighter.id == e.turn:
        fighter = refill(fighter) if refill_is_due(fighter.but(turns=fighter.turns + 1)) else fighter.but(unused=0)
    if not fighter.unused or sum(other.plan_for(leader.id) is not None for other in e) >= _MOST_IN_FORMATION:
        return
    then = e.but(fighters={**e.fighters, fighter.id: fighter}, formation={})
    if chosen := hard.in_formation(then, fighter):
        yield PlanAction(fighter.id, leader.id, chosen.attempt.action.but(optional=True))
