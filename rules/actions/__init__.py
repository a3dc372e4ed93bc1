"""The table of action types. To add an action, add an `ActionType` and its resolver to the module for its topic."""

from rules.actions import grappling, handling, improvising, leaving, manoeuvres, melee, missiles, stepping_in
from rules.actions.action_type import ActionType, Family

BY_TOPIC: dict[str, tuple[ActionType, ...]] = {
    "melee": melee.TYPES,
    "missiles": missiles.TYPES,
    "grappling": grappling.TYPES,
    "handling": handling.TYPES,
    "leaving": leaving.TYPES,
    "stepping-in": stepping_in.TYPES,
    "improvising": improvising.TYPES,
    "manoeuvres": manoeuvres.TYPES,
}
ACTION_TYPES: dict[str, ActionType] = {each.key: each for types in BY_TOPIC.values() for each in types}
BY_WORD: dict[str, tuple[ActionType, ...]] = {
    each.word: tuple(other for other in ACTION_TYPES.values() if other.word == each.word)
    for each in ACTION_TYPES.values()
}


def words(family: Family) -> list[str]:
    """Returns the words that a player can pick for the action types of one family."""
    return [word for word, types in BY_WORD.items() if types[0].family == family]
