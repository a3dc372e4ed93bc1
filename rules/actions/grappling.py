"""Holds, takedowns and disarming."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from rules.actions.action_type import ActionType, Attempt, Need, contest, within_reach
from rules.actions.handling import free_slot, take_in_hand
from rules.board.ground import arrive_by, is_a_hazard
from rules.board.movement import where_is
from rules.combat.belongings import taken_from
from rules.combat.draft import EncounterDraft
from rules.combat.holds import close_for_a_hold, offer_free_escape
from rules.combat.wounds import end_hold, land_blow
from rules.events import Changed, Rolled
from rules.model.dice import Modifier, success_roll
from rules.model.grid import square_name
from rules.model.sheet import MAX_GEAR, Square, half
from rules.model.state import Cost, Declaration, Dropped, Hold
from rules.refusals import refuse

OnSuccess = Callable[[EncounterDraft, Attempt, int], None]
"""Applies the result of a successful grappling action. The last argument is the defender's die."""

TAKEDOWNS = ("push", "trip", "throw")
LEAST_STUN = 2


def _grapple(on_success: OnSuccess | None, draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    _, actor, target, _, action_type, action = attempt
    attack: list[Modifier] = [("grappling", actor.sheet.grapple)]
    defence: list[Modifier] = [("grappling", target.sheet.grapple)]
    if action_type.key in TAKEDOWNS and target.sheet.power > actor.sheet.power:
        attack.append(("power", actor.sheet.power))
        defence.append(("power", target.sheet.power))
    if action_type.key == "disarm":
        attack.append(("disarming", actor.sheet.free_hands - 3))
    beaten = contest(draft, attempt, declaration, attack, defence, positions=action_type.key != "reversal")
    if beaten is None:
        offer_free_escape(draft, target.id)
        return
    if on_success:
        on_success(draft, attempt, beaten.die)
    both_fight_on = draft.e[actor.id].in_fight and draft.e[target.id].in_fight
    if action_type.key == "escape" or action.then == "let-go" or not both_fight_on:
        if draft.e[actor.id].hold:
            end_hold(draft, actor.id)
            draft.emit(Changed("escaped" if action_type.key == "escape" else "let-go", actor.id, target.id))
        return
    squares = {id: draft.e[id].square for id in (actor.id, target.id)}
    if not close_for_a_hold(draft, actor.id, target.id):
        end_hold(draft, actor.id)
        draft.emit(Changed("hold-broken", actor.id, target.id))
        return
    draft.change(actor.id, hold=Hold(target.id, "dominant"))
    draft.change(target.id, hold=Hold(actor.id, "inferior"))
    draft.emit(Changed("holds", actor.id, target.id))
    if draft.e[target.id].on_ground and not target.on_ground and not actor.on_ground:
        draft.change(actor.id, on_ground=True)
        draft.emit(Changed("went-down-with", actor.id, target.id))
    for id, square in squares.items():
        if square and square != draft.e[id].square:
            arrive_by(draft, id, (square, where_is(draft.e[id])))


def _squeeze(draft: EncounterDraft, attempt: Attempt, die: int) -> None:
    land_blow(draft, attempt.actor.id, attempt.target.id, attempt.action_type.strength(attempt.weapon), "blunt", die)


def _choke(draft: EncounterDraft, attempt: Attempt, die: int) -> None:
    land_blow(draft, attempt.actor.id, attempt.target.id, attempt.weapon.power, "padded", die, least_stun=LEAST_STUN)


def _take_down(difficulty: int | None, draft: EncounterDraft, attempt: Attempt, die: int) -> None:
    target = attempt.target
    if target.on_ground:
        draft.emit(Changed("already-down", target.id))
        return
    if difficulty is not None:
        balance = success_roll(draft.roll, (("agility", target.sheet.agility),), (("difficulty", difficulty),))
        draft.emit(Rolled(target.id, None, None, *balance))
        if balance[2]:
            return
    draft.change(target.id, on_ground=True)
    draft.emit(Changed("fell", target.id))
    land_blow(draft, attempt.actor.id, target.id, half(attempt.weapon.power), "blunt", die, least_stun=LEAST_STUN)


def pushed_to(square: Square, pusher: Square) -> Square:
    """Returns the square that a fighter on `square` is pushed onto, directly away from `pusher`."""
    length = math.dist(square, pusher)
    return square[0] + round((square[0] - pusher[0]) / length), square[1] + round((square[1] - pusher[1]) / length)


def _push(draft: EncounterDraft, attempt: Attempt, die: int) -> None:
    e, actor, target, _, _, action = attempt
    paths: dict[int, tuple[Square, Square]] = {}
    if e.grid is None:
        draft.emit(Changed("pushed", target.id))
    else:
        (x, y), (from_x, from_y) = where_is(target), where_is(actor)
        behind = pushed_to((x, y), (from_x, from_y))
        if behind not in e.grid:
            draft.emit(Changed("push-blocked", target.id, text="the edge of the map"))
        elif not e.grid.in_sight((x, y), behind):
            draft.emit(Changed("push-blocked", target.id, text="a wall"))
        elif occupant := next((other for other in e if other.square == behind), None):
            draft.emit(Changed("push-blocked", target.id, text=occupant.name))
        else:
            draft.change(target.id, square=behind, came_from=((x, y),), placed=True)
            draft.emit(Changed("pushed", target.id, text=square_name(behind)))
            paths[target.id] = (x, y), behind
            if action.then == "hold" and not is_a_hazard(e, actor, (x, y)):
                draft.change(actor.id, square=(x, y), came_from=((from_x, from_y),), placed=True)
                draft.emit(Changed("followed", actor.id, target.id, square_name((x, y))))
                paths[actor.id] = (from_x, from_y), (x, y)
    _take_down(0, draft, attempt, die)
    for id, path in paths.items():
        arrive_by(draft, id, path)


def _disarm(draft: EncounterDraft, attempt: Attempt, die: int) -> None:
    actor, target = attempt.actor, attempt.target
    prize = target.sheet.held[0]
    draft.swap_weapon(target.id, prize, None)
    if actor.sheet.free_hands and len(actor.sheet.weapons) < MAX_GEAR:
        take_in_hand(draft, actor.id, taken_from(target.id, prize), free_slot(actor.sheet, prize) or "stowed")
        draft.emit(Changed("took-weapon", actor.id, target.id, prize.name))
    else:
        draft.set(dropped=(*draft.e.dropped, Dropped(prize, target.id, target.square)))
        draft.emit(Changed("dropped-weapon", target.id, text=prize.name, square=target.square))


def _let_go(draft: EncounterDraft, attempt: Attempt, declaration: Declaration) -> None:
    assert attempt.actor.hold is not None
    end_hold(draft, attempt.actor.id)
    draft.emit(Changed("let-go", attempt.actor.id, attempt.actor.hold.partner))


def _one_hold_at_a_time(attempt: Attempt) -> None:
    for one, other in ((attempt.actor, attempt.target), (attempt.target, attempt.actor)):
        if one.hold and one.hold.partner != other.id:
            partner = attempt.e[one.hold.partner].name
            raise refuse("in-another-hold", fighter=one.name, partner=partner)


def _in_a_hold(attempt: Attempt) -> None:
    if attempt.actor.hold is None:
        raise refuse("not-in-a-hold", fighter=attempt.actor.name)


def _inferior(attempt: Attempt) -> None:
    if attempt.actor.hold is None or attempt.actor.hold.position != "inferior":
        raise refuse("not-inferior")


def _target_is_armed(attempt: Attempt) -> None:
    if not attempt.target.sheet.held:
        raise refuse("target-unarmed", target=attempt.target.name)


def _free_to_let_go(attempt: Attempt) -> None:
    hold = attempt.actor.hold
    if hold and hold.way_out != "let-go":
        raise refuse("cannot-let-go", "escape")


def _technique(
    word: str, cost: Cost, summary: str, on_success: OnSuccess | None, *needs: Need, **more: Any
) -> ActionType:
    return ActionType(
        word, word, word, "grapple", cost, summary, partial(_grapple, on_success),
        needs=(*needs, _one_hold_at_a_time), zone=within_reach, contest="grapple", **more,
    )  # fmt: skip


TYPES = (
    _technique("hold", "quick", "half power, blunt", _squeeze, power="half"),
    _technique("wrench", "powerful", "full power, blunt", _squeeze, power="full"),
    _technique("choke", "powerful", "full power as stun, at least 2 whatever the armor", _choke, power="full"),
    _technique("push", "quick", "moves the target 1 m; it falls unless its agility beats difficulty 0", _push),
    _technique("trip", "powerful", "the target falls unless its agility beats difficulty 5", partial(_take_down, 5)),
    _technique("throw", "powerful", "the target falls", partial(_take_down, None)),
    _technique(
        "disarm", "powerful", "takes the weapon, at -1, -2 or -3 with two, one or no free hands",
        _disarm, _target_is_armed,
    ),
    _technique("reversal", "powerful", "from inferior to dominant, with no position modifiers", None, _inferior),
    _technique("escape", "quick", "ends the hold", None, _in_a_hold),
    ActionType(
        "let-go", "let-go", "let go", "act", "free", "ends a hold you dominate, or in which the other has just failed",
        _let_go, needs=(_in_a_hold, _free_to_let_go),
    ),
)  # fmt: skip
