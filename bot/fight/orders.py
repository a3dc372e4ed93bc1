"""Standing orders: one attack repeated, or made by a whole group in turn."""

from bot.fight.draft import Draft
from rules import Refusal
from rules.commands import Declare, EndTurn
from rules.tactics import if_legal, press_attack, strike_at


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
        encounter = draft.encounter
        # The attack as ordered, else the best that one action buys.
        ways = if_legal(encounter, holder, order.action), strike_at(encounter, holder, target)
        chosen = press_attack(encounter, holder, target, ways)
        draft.apply(Declare(holder.id, chosen.attempt.action) if chosen else EndTurn(holder.id))
        return True
    try:
        draft.apply(Declare(holder.id, order.action))
    except Refusal:
        draft.note("order-ended", holder.id)
        return False
    draft.set(order=order.but(times=order.times - 1))
    return True
