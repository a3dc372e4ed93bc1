"""Standing orders: one attack repeated, or made by a whole group in turn."""

from collections.abc import Iterator

from bot.fight.draft import Draft
from bot.fight.state import StandingOrder
from rules import Action, Encounter, Fighter, Refusal
from rules.commands import Declare, EndTurn
from rules.declaring import prepare
from rules.tactics import strike_at


def follow(draft: Draft) -> bool:
    """Takes the order's next action, or drops the order if it is over. Call it on a turn with no window open."""
    order, holder = draft.fight.order, draft.encounter.holder
    if order is None or holder is None:
        return False
    left = order.fighters if order.turns == draft.encounter.turns else order.fighters[1:]
    target = draft.encounter.fighters.get(order.action.target or 0)
    draft.set(order=None)
    if holder.id not in left or order.times == 0 or target is None or not target.awake:
        return False
    order = order.but(fighters=left[left.index(holder.id) :], turns=draft.encounter.turns)
    if order.times is None:
        draft.set(order=order)
        action = next(_ways_to_attack(draft.encounter, holder, target, order), None)
        draft.apply(Declare(holder.id, action) if action else EndTurn(holder.id))
        return True
    try:
        draft.apply(Declare(holder.id, order.action))
    except Refusal:
        draft.note("order-ended", holder.id)
        return False
    draft.set(order=order.but(times=order.times - 1))
    return True


def _ways_to_attack(encounter: Encounter, fighter: Fighter, target: Fighter, order: StandingOrder) -> Iterator[Action]:
    """Getting up; the attack as ordered; the best that one action buys; closing in."""
    fallback = strike_at(encounter, fighter, target)
    for action in (
        Action("stand") if fighter.on_ground and not fighter.hold else None,
        order.action,
        fallback.attempt.action if fallback else None,
        Action("move", toward=target.id) if encounter.grid else None,
    ):
        if action and _is_legal(encounter, fighter, action):
            yield action


def _is_legal(encounter: Encounter, fighter: Fighter, action: Action) -> bool:
    try:
        prepare(encounter, fighter, action)
    except Refusal:
        return False
    return True
