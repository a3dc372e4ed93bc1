"""Stakes: what an improvised action, such as throwing sand, does to the action that it answers: stop or penalise it."""

from rules.model.state import Action, Declaration, Encounter, Stakes

_OVER_ONCE_DECLARED = ("move", "evade")


def has_a_roll(action: Action) -> bool:
    """Returns whether the action is rolled, which it is if it has a difficulty or a target."""
    return action.difficulty is not None or (action.target is not None and action.word != "step-in")


def stakes_fall_on(e: Encounter, declaration: Declaration) -> int | None:
    """Returns the fighter whom an improvised answer hinders: its target, if it has one.

    Otherwise it is the first fighter who acted in the exchange or, if the answer is cover, the first who interfered.
    """
    if declaration.action.target is not None:
        return declaration.action.target
    answered = "interfere" if declaration.step == "cover" else "act"
    declared = e.exchange.declared if e.exchange else ()
    return next((other.actor for other in declared if other.step == answered), None)


def possible_stakes(e: Encounter, declaration: Declaration) -> tuple[Stakes, ...]:
    """Returns the stakes that the GM may choose for an improvised answer: "stop", "-2", "-1" or "nothing".

    Only an action that has yet to resolve can be stopped, and only one with a roll can be penalised.
    """
    victim = stakes_fall_on(e, declaration)
    answered = None if victim is None else e.declaration_of(victim)
    if answered is None or declaration.step == "act" or e.in_order or answered.deed in _OVER_ONCE_DECLARED:
        return ("nothing",)
    return ("stop", "-2", "-1", "nothing") if has_a_roll(answered.action) else ("stop", "nothing")
