"""The table of actions. A new action is one row, with its resolver, in the module of its family."""

from rules.actions import grappling, handling, improvising, manoeuvres, melee, missiles
from rules.actions.action_type import ActionType, Family

BY_TOPIC: dict[str, tuple[ActionType, ...]] = {
    "melee": melee.ROWS,
    "missiles": missiles.ROWS,
    "grappling": grappling.ROWS,
    "handling": handling.ROWS,
    "improvising": improvising.ROWS,
    "manoeuvres": manoeuvres.ROWS,
}
ACTION_TYPES: dict[str, ActionType] = {
    action_type.key: action_type for rows in BY_TOPIC.values() for action_type in rows
}
BY_WORD: dict[str, tuple[ActionType, ...]] = {
    action_type.word: tuple(row for row in ACTION_TYPES.values() if row.word == action_type.word)
    for action_type in ACTION_TYPES.values()
}


def words(family: Family) -> list[str]:
    return [word for word, rows in BY_WORD.items() if rows[0].family == family]
