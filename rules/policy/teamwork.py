"""Covering an ally, planning for its turn and leaving a hold: when `hard` autoplay does so, and when to offer it."""

from collections.abc import Container, Iterator

from rules.combat.counters import refill, refill_is_due
from rules.commands import Command, Cover, Declare, PlanAction
from rules.model.sheet import half
from rules.model.state import Action, Encounter, Fighter
from rules.policy import hard, holds
from rules.policy.outlook import Outlook
from rules.policy.suggestions import against, enemies_of
from rules.tactics.auto_actions import strike_at

_MOST_IN_FORMATION = 3
_ENEMIES_TRIED = 2


def announcements(e: Encounter, fighter: Fighter) -> list[Command]:
    """Returns the cover, plan or let-go commands that the fighter should give now and has not given already."""
    if fighter.hold and holds.wants_to_let_go(Outlook(e, fighter)):
        return [Declare(fighter.id, Action("let-go"))]
    if fighter.surprised:
        return []
    return [*_cover(e, fighter), *_plan(e, fighter)]


def worth_offering(e: Encounter, fighter: Fighter, unknown: Container[int] = ()) -> Cover | PlanAction | None:
    """Returns the cover, or else the plan, to offer a player on the fighter's own turn. None if neither is of use.

    Both only let the fighter strike sooner than on its next turn. That is of use against an enemy that it can reach,
    and that its side could drop within a round. `unknown` enemies, whose health is hidden, are assumed to be such.
    """
    others = list(_after(e, fighter))
    allies = [other for other in others if other.side == fighter.side]
    needs_a_ward = fighter.covering is None or not e[fighter.covering].in_fight
    if not allies or not (needs_a_ward or (others[0] is allies[0] and not fighter.plans)):
        return None
    a_round = sum(_most_harm_in_a_round(each) for each in (fighter, *allies))
    weak = [x for x in enemies_of(e, fighter) if x.id in unknown or x.sheet.health - x.total_damage <= a_round]
    plan = attack_with(e, fighter, allies[0].id, weak)
    if plan and needs_a_ward:
        return Cover(fighter.id, allies[0].id)
    # A leader who has to begin with a move has no target, and the planned attack would be skipped.
    return plan if plan and _can_attack(e, refill(allies[0]), weak[:_ENEMIES_TRIED]) else None


def _can_attack(e: Encounter, fighter: Fighter, enemies: list[Fighter]) -> bool:
    found = (against(e, fighter, enemy) for enemy in enemies)
    return any(prepared and prepared.attempt.action_type.contest for prepared in found)


def attack_with(e: Encounter, fighter: Fighter, leader: int, enemies: list[Fighter]) -> PlanAction | None:
    """Plans a one-action attack on the leader's target, of a kind that reaches one of the first `enemies` now."""
    strikes = (strike_at(e, refill(fighter), enemy, wade_in=False) for enemy in enemies[:_ENEMIES_TRIED])
    found = next(filter(None, strikes), None)
    return found and PlanAction(fighter.id, leader, found.attempt.action.but(target=None))


def _most_harm_in_a_round(fighter: Fighter) -> int:
    strongest = max(weapon.power for weapon in fighter.sheet.at_hand)
    return max(strongest, half(strongest) * (fighter.sheet.speed - fighter.penalty))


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
