"""Holds, takedowns and disarming."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from rules.actions.action_type import Attempt, Deed, Need, contest, within_reach
from rules.actions.handling import free_slot, take_in_hand
from rules.board.movement import where_is
from rules.combat.belongings import taken_from
from rules.combat.draft import Bout
from rules.combat.holds import close_for_a_hold, offer_free_escape
from rules.combat.wounds import end_hold, land_blow
from rules.events import Changed, Rolled
from rules.model.dice import Modifier, success_roll
from rules.model.grid import square_name
from rules.model.sheet import MAX_GEAR, Square, half
from rules.model.state import Cost, Declaration, Dropped, Hold
from rules.refusals import refuse

OnSuccess = Callable[[Bout, Attempt, int], None]
"""What success does, given the defender's die."""

TAKEDOWNS = ("push", "trip", "throw")
LEAST_STUN = 2


def _grapple(on_success: OnSuccess | None, bout: Bout, attempt: Attempt, declaration: Declaration) -> None:
    _, actor, target, _, deed, action = attempt
    attack: list[Modifier] = [("grappling", actor.sheet.grapple)]
    defence: list[Modifier] = [("grappling", target.sheet.grapple)]
    if deed.key in TAKEDOWNS and target.sheet.power > actor.sheet.power:
        attack.append(("power", actor.sheet.power))
        defence.append(("power", target.sheet.power))
    if deed.key == "disarm":
        attack.append(("disarming", actor.sheet.free_hands - 3))
    beaten = contest(bout, attempt, declaration, attack, defence, positions=deed.key != "reversal")
    if beaten is None:
        offer_free_escape(bout, target.id)
        return
    if on_success:
        on_success(bout, attempt, beaten.die)
    if deed.key == "escape" or action.then == "let-go" or not bout.e[target.id].awake:
        if bout.e[actor.id].hold:
            end_hold(bout, actor.id)
            bout.emit(Changed("escaped" if deed.key == "escape" else "let-go", actor.id, target.id))
        return
    if not close_for_a_hold(bout, actor.id, target.id):
        end_hold(bout, actor.id)
        bout.emit(Changed("hold-broken", actor.id, target.id))
        return
    bout.change(actor.id, hold=Hold(target.id, "dominant"))
    bout.change(target.id, hold=Hold(actor.id, "inferior"))
    bout.emit(Changed("holds", actor.id, target.id))
    if bout.e[target.id].on_ground and not target.on_ground and not actor.on_ground:
        bout.change(actor.id, on_ground=True)
        bout.emit(Changed("went-down-with", actor.id, target.id))


def _squeeze(bout: Bout, attempt: Attempt, die: int) -> None:
    land_blow(bout, attempt.actor.id, attempt.target.id, attempt.deed.strength(attempt.weapon), "blunt", die)


def _choke(bout: Bout, attempt: Attempt, die: int) -> None:
    land_blow(bout, attempt.actor.id, attempt.target.id, attempt.weapon.power, "padded", die, least_stun=LEAST_STUN)


def _take_down(difficulty: int | None, bout: Bout, attempt: Attempt, die: int) -> None:
    target = attempt.target
    if target.on_ground:
        bout.emit(Changed("already-down", target.id))
        return
    if difficulty is not None:
        balance = success_roll(bout.roll, (("agility", target.sheet.agility),), (("difficulty", difficulty),))
        bout.emit(Rolled(target.id, None, None, *balance))
        if balance[2]:
            return
    bout.change(target.id, on_ground=True)
    bout.emit(Changed("fell", target.id))
    land_blow(bout, attempt.actor.id, target.id, half(attempt.weapon.power), "blunt", die, least_stun=LEAST_STUN)


def pushed_to(square: Square, pusher: Square) -> Square:
    """The next square on from one, as seen from the other."""
    length = math.dist(square, pusher)
    return square[0] + round((square[0] - pusher[0]) / length), square[1] + round((square[1] - pusher[1]) / length)


def _push(bout: Bout, attempt: Attempt, die: int) -> None:
    e, actor, target, _, _, action = attempt
    if e.grid is None:
        bout.emit(Changed("pushed", target.id))
    else:
        (x, y), (from_x, from_y) = where_is(target), where_is(actor)
        behind = pushed_to((x, y), (from_x, from_y))
        if behind not in e.grid:
            bout.emit(Changed("push-blocked", target.id, text="the edge of the map"))
        elif not e.grid.in_sight((x, y), behind):
            bout.emit(Changed("push-blocked", target.id, text="a wall"))
        elif occupant := next((other for other in e if other.square == behind), None):
            bout.emit(Changed("push-blocked", target.id, text=occupant.name))
        else:
            bout.change(target.id, square=behind, came_from=((x, y),), placed=True)
            bout.emit(Changed("pushed", target.id, text=square_name(behind)))
            if action.then == "hold":
                bout.change(actor.id, square=(x, y), came_from=((from_x, from_y),), placed=True)
                bout.emit(Changed("followed", actor.id, target.id, square_name((x, y))))
    _take_down(0, bout, attempt, die)


def _disarm(bout: Bout, attempt: Attempt, die: int) -> None:
    actor, target = attempt.actor, attempt.target
    prize = target.sheet.held[0]
    bout.swap_weapon(target.id, prize, None)
    if actor.sheet.free_hands and len(actor.sheet.weapons) < MAX_GEAR:
        take_in_hand(bout, actor.id, taken_from(target.id, prize), free_slot(actor.sheet, prize) or "stowed")
        bout.emit(Changed("took-weapon", actor.id, target.id, prize.name))
    else:
        bout.set(dropped=(*bout.e.dropped, Dropped(prize, target.id, target.square)))
        bout.emit(Changed("dropped-weapon", target.id, text=prize.name, square=target.square))


def _let_go(bout: Bout, attempt: Attempt, declaration: Declaration) -> None:
    assert attempt.actor.hold is not None
    end_hold(bout, attempt.actor.id)
    bout.emit(Changed("let-go", attempt.actor.id, attempt.actor.hold.partner))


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


def _technique(word: str, cost: Cost, summary: str, on_success: OnSuccess | None, *needs: Need, **more: Any) -> Deed:
    return Deed(
        word, word, word, "grapple", cost, summary, partial(_grapple, on_success),
        needs=(*needs, _one_hold_at_a_time), goal=within_reach, contest="grapple", **more,
    )  # fmt: skip


ROWS = (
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
    Deed(
        "let-go", "let-go", "let go", "act", "free", "ends a hold you dominate, or in which the other has just failed",
        _let_go, needs=(_in_a_hold, _free_to_let_go),
    ),
)  # fmt: skip
