"""Standing orders: a user asks for an attack once, and the bot repeats it, for one fighter or for a whole group."""

from collections.abc import Iterator

from bot.fight.draft import Draft
from rules import Action, Encounter, Fighter
from rules.commands import Declare, EndTurn
from rules.flow.declaring import Prepared
from rules.policy.suggestions import against
from rules.tactics.auto_actions import if_legal, press_attack, strike_at


def follow(draft: Draft) -> bool:
    """Makes the next attack that a user asked to repeat, or returns False if there is none. No window may be open."""
    order, holder = draft.fight.order, draft.encounter.holder
    if order is None or holder is None:
        return False
    left = order.fighters if order.turns == draft.encounter.turns else order.fighters[1:]
    target = draft.encounter.fighters.get(order.action.target or 0)
    draft.set(order=None)
    if draft.encounter.verdict != draft.before.encounter.verdict:
        return False
    if holder.id not in left or order.times == 0 or target is None or not target.in_fight:
        return False
    order = order.but(fighters=left[left.index(holder.id) :], turns=draft.encounter.turns)
    if order.times is None:
        draft.set(order=order)
        encounter = draft.encounter
        chosen = press_attack(encounter, holder, target, _candidates(encounter, holder, target, order.action))
        draft.apply(Declare(holder.id, chosen.attempt.action) if chosen else EndTurn(holder.id))
        return True
    if if_legal(draft.encounter, holder, order.action) is None:
        draft.note("order-ended", holder.id)
        return False
    draft.apply(Declare(holder.id, order.action))
    draft.set(order=order.but(times=order.times - 1))
    return True


def _candidates(encounter: Encounter, fighter: Fighter, target: Fighter, ordered: Action) -> Iterator[Prepared | None]:
    """Yields actions by preference: the ordered attack, the best one-action attack, any way to get at the target."""
    yield if_legal(encounter, fighter, ordered)
    yield strike_at(encounter, fighter, target, wade_in=False)
    yield against(encounter, fighter, target)
