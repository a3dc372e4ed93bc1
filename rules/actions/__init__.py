"""The table of actions. A new action is one row, with its resolver, in the module of its family."""

from rules.actions import grappling, handling, improvising, manoeuvres, melee, missiles
from rules.actions.action_type import Deed, Family

BY_TOPIC: dict[str, tuple[Deed, ...]] = {
    "melee": melee.ROWS,
    "missiles": missiles.ROWS,
    "grappling": grappling.ROWS,
    "handling": handling.ROWS,
    "improvising": improvising.ROWS,
    "manoeuvres": manoeuvres.ROWS,
}
DEEDS: dict[str, Deed] = {deed.key: deed for rows in BY_TOPIC.values() for deed in rows}
BY_WORD: dict[str, tuple[Deed, ...]] = {
    deed.word: tuple(row for row in DEEDS.values() if row.word == deed.word) for deed in DEEDS.values()
}


def words(family: Family) -> list[str]:
    return [word for word, rows in BY_WORD.items() if rows[0].family == family]
