"""Covering an ally, planning for its turn and leaving a hold: when `hard` autoplay does so, and when to offer it."""

import math
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import takewhile

from rules.board.exits import ways_out_for
from rules.board.movement import where_is
from rules.combat.counters import pay, refill, refill_is_due
from rules.commands import Command, Cover, Declare, PlanAction
from rules.model.sheet import half
from rules.model.state import MAX_PLAN, Action, Encounter, Fighter
from rules.policy import hard, holds
from rules.policy.outlook import Outlook
from rules.policy.suggestions import against, enemies_of
from rules.policy.wayfinding import pace_of
from rules.tactics import objectives
from rules.tactics.auto_actions import strike_at

_MOST_IN_FORMATION = 3
_ENEMIES_TRIED = 2


def announcements(e: Encounter, fighter: Fighter) -> list[Command]:
    """Returns the cover, plan or let-go commands that the fighter should give now and has not given already."""
    if (commands := letting_go(e, fighter)) or fighter.surprised:
        return commands
    if commands := for_the_goal(e, fighter):
        return as_the_bots(commands)
    # Whoever has an ally to keep alive needs its actions for that.
    has_a_ward = any(ally.id != fighter.id for ally in objectives.vital_to(e, fighter.side))
    return [] if has_a_ward else [*_cover(e, fighter), *_plan(e, fighter)]


def letting_go(e: Encounter, fighter: Fighter) -> list[Command]:
    """Returns the command to leave a hold for free, if the fighter may and is better off out of it."""
    wants_to = fighter.hold and holds.wants_to_let_go(Outlook(e, fighter))
    return [Declare(fighter.id, Action("let-go"))] if wants_to else []


def for_the_goal(e: Encounter, fighter: Fighter, unknown: Container[int] = ()) -> list[Command]:
    """Returns the cover or the plan that a goal calls for, unless the fighter has announced it already.

    It covers an ally whom the side cannot afford to lose. And when time runs out before its next turn, it plans to
    spend the actions that come back at the end of this one on a later ally's turn, since they would go unused.
    """
    if not e.goals:
        return []
    if ward := _to_be_covered(e, fighter):
        return [] if fighter.covering == ward.id else [Cover(fighter.id, ward.id)]
    if fighter.plans or objectives.must_escape(e, fighter) or (fighter.id != e.turn and fighter.id in e.turns_begun):
        return []
    leaders = (x for x in _before_time_runs_out(e, fighter) if x.side == fighter.side and x.temper != "bystander")
    if (leader := next(leaders, None)) is None:
        return []
    targets = objectives.prey_of(e, fighter.side) or enemies_of(e, fighter)
    plans = (
        all_out(e, _after_its_turn(fighter).but(drawn=None), leader.id, x, unknown) for x in targets[:_ENEMIES_TRIED]
    )
    return next(filter(None, plans), [])


def _before_time_runs_out(e: Encounter, fighter: Fighter) -> list[Fighter]:
    """Returns whose turns follow the fighter's, if that is its last before the time limit or the prey's flight."""
    if not objectives.is_in_a_hurry(e, fighter.side):
        return []
    following = list(_after(e, fighter))
    if objectives.is_the_last_round(e):
        return [other for other in following if e.order.index(other.id) > e.order.index(fighter.id)]
    leaving = [prey for prey in objectives.prey_of(e, fighter.side) if _is_about_to_flee(e, prey)]
    return list(takewhile(lambda other: other not in leaving, following)) if leaving and fighter.id == e.turn else []


def _is_about_to_flee(e: Encounter, fighter: Fighter) -> bool:
    if not (fighter.temper == "bystander" or objectives.must_escape(e, fighter)):
        return False
    metres = pace_of(fighter.sheet) * fighter.unused
    return e.grid is None or any(math.dist(where_is(fighter), way) <= metres for way in ways_out_for(e, fighter))


def _to_be_covered(e: Encounter, fighter: Fighter) -> Fighter | None:
    """Returns an ally that the side cannot afford to lose, and that may be interfered with. A covered one is first."""
    allies = (x for x in objectives.vital_to(e, fighter.side) if x.side == fighter.side and x.id != fighter.id)
    acting = (x for x in allies if x.temper != "bystander" or e.grid or objectives.must_escape(e, x))
    return min(acting, key=lambda ally: ally.id != fighter.covering, default=None)


def all_out(
    e: Encounter, fighter: Fighter, leader: int, target: Fighter, unknown: Container[int] = ()
) -> list[Command]:
    """Plans attacks on the target for the leader's turn, with all the actions that the fighter has."""
    plan: list[Command] = []
    while len(plan) < MAX_PLAN and (attack := against(e, fighter, target, unknown=unknown)):
        if not attack.attempt.action_type.contest:
            break
        plan.append(PlanAction(fighter.id, leader, attack.attempt.action))
        fighter = pay(fighter, attack.cost, attack.price, attack.second_weapon).but(drawn=None)
    return plan


def as_the_bots(commands: list[Command]) -> list[Command]:
    """Marks the planned actions as autoplay's, so that they are dropped in silence if they become impossible."""
    return [replace(x, action=x.action.but(optional=True)) if isinstance(x, PlanAction) else x for x in commands]


def _after_its_turn(fighter: Fighter) -> Fighter:
    return refill(fighter) if refill_is_due(fighter.but(turns=fighter.turns + 1)) else fighter.but(unused=0)


def worth_offering(e: Encounter, fighter: Fighter, unknown: Container[int] = ()) -> Cover | PlanAction | None:
    """Returns the cover, or else the plan, to offer a player on the fighter's own turn. None if neither is of use.

    Both only let the fighter strike sooner than on its next turn. That is of use against an enemy that it can reach,
    and that its side could drop within a round. `unknown` enemies, whose health is hidden, are assumed to be such.
    """
    others = list(_after(e, fighter))
    allies = [other for other in others if other.side == fighter.side]
    needs_a_ward = fighter.covering is None or not e[fighter.covering].in_fight
    if (
        any(x.id != fighter.id for x in objectives.vital_to(e, fighter.side))
        or not allies
        or not (needs_a_ward or (others[0] is allies[0] and not fighter.plans))
    ):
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
        fighter = _after_its_turn(fighter)
    if not fighter.unused or sum(other.plan_for(leader.id) is not None for other in e) >= _MOST_IN_FORMATION:
        return
    then = e.but(fighters={**e.fighters, fighter.id: fighter}, formation={})
    if chosen := hard.in_formation(then, fighter):
        yield PlanAction(fighter.id, leader.id, chosen.attempt.action.but(optional=True))
