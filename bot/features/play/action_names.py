"""Parses a typed action name, accepting any name that the bot shows for that action."""

import re

from bot import names
from rules import Fighter
from rules.actions import ACTION_TYPES, BY_WORD
from rules.model.sheet import Kind

FOLLOW = "Follow the leader"
PLANNABLE = (*(word for word, types in BY_WORD.items() if types[0].can_be_planned), "follow")
_Meaning = tuple[str, tuple[Kind, ...]]
"""An action's word, such as "quick", and the kinds of weapon that the typed name implies."""
_WORDS: list[tuple[str, _Meaning]] = [(word, (word, ())) for word in (*BY_WORD, "follow")]
_TITLES: list[tuple[str, _Meaning]] = [
    *(
        (title, (action_type.word, action_type.kinds if action_type.family == "attack" else ()))
        for action_type in ACTION_TYPES.values()
        for title in (action_type.name, action_type.key)
    ),
    (FOLLOW, ("follow", ())),
    ("Attack", ("quick", ())),
    ("Strike", ("quick", ())),
]


def action_named(typed: str, weapon: str | None, fighter: Fighter) -> tuple[str, tuple[Kind, ...], str | None]:
    """Parses a typed action, such as `quick`, `Quick attack · Sabre`, `Grapple: trip` or a manoeuvre's name.

    Returns its short name ("quick"), the kinds of weapon that it implies, and the weapon's name, if one was given.
    """
    text, _, detail = re.sub(r"(?i)^\s*grapple:?\s+", "", typed).partition(names.DETAIL_SEPARATOR)
    text = text.strip().removesuffix("…")
    found = names.whole_matches(text, _WORDS) or names.whole_matches(text, _TITLES)
    if not found and (own := names.whole_matches(typed, [(x.name, x) for x in fighter.sheet.manoeuvres])):
        return "manoeuvre", (), own[0][0]
    word, kinds = found[0][1] if found else names.find(text, _WORDS, "action")
    # Autocomplete puts a summary after the word. A summary has a colon, and is not a weapon's name.
    names_a_weapon = detail and word in BY_WORD and BY_WORD[word][0].among and ": " not in detail
    return word, kinds, weapon or (detail if names_a_weapon else None)


def weapon_of_kind(fighter: Fighter, kinds: tuple[Kind, ...]) -> str | None:
    """Returns the name of a weapon at hand of one of these kinds, or None if there is none or the default one fits."""
    fitting = [weapon for weapon in fighter.sheet.at_hand if weapon.kind in kinds]
    return fitting[0].name if fitting and fitting[0] is not fighter.sheet.at_hand[0] else None
