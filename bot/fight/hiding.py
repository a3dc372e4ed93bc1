"""Telling the engine which fighters are hidden."""

from bot.fight.draft import Draft


def tell_the_engine(draft: Draft) -> None:
    """Makes the encounter's list of hidden fighters match the seats, so that no refusal gives their reach away."""
    hidden = tuple(id for id in draft.encounter.fighters if draft.fight.seats[id].hidden)
    if hidden != draft.encounter.hidden:
        draft.set(encounter=draft.encounter.but(hidden=hidden))
