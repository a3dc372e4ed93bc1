"""Finding the action that someone means by any name that the bot shows for it."""

import re

from bot import names
from rules import Fighter
from rules.actions import ACTION_TYPES, BY_WORD
from rules.model.sheet import Kind

FOLLOW = "Follow the leader"
PLANNABLE = (*BY_WORD, "follow")
_Meaning = tuple[str, tuple[Kind, ...]]
"""An action's word, and the kinds of weapon that a name for it implies."""
_WORDS: list[tuple[str, _Meaning]] = [(word, (word, ())) for word in PLANNABLE]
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
    """Takes an action's word, or its name as menus and results give it: `Quick attack · Sabre`, `Grapple: trip`.

    It may also be the name of one of the fighter's manoeuvres.
    Returns the word, the kinds of weapon that the name implies, and the weapon that is named in either place.
    """
    text, _, detail = re.sub(r"(?i)^\s*grapple:?\s+", "", typed).partition(names.DETAIL)
    text = text.strip().removesuffix("…")
    found = names.whole_matches(text, _WORDS) or names.whole_matches(text, _TITLES)
    if not found and (own := names.whole_matches(typed, [(x.name, x) for x in fighter.sheet.manoeuvres])):
        return "manoeuvre", (), own[0][0]
    word, kinds = found[0][1] if found else names.find(text, _WORDS, "action")
    # After the bare word comes autocomplete's summary, which has a colon, and not a weapon.
    names_a_weapon = detail and word in BY_WORD and BY_WORD[word][0].among and ": " not in detail
    return word, kinds, weapon or (detail if names_a_weapon else None)


def weapon_of_kind(fighter: Fighter, kinds: tuple[Kind, ...]) -> str | None:
    """The name of a weapon at hand of one of these kinds. None if the usual weapon will do, or none will."""
    fitting = [weapon for weapon in fighter.sheet.at_hand if weapon.kind in kinds]
    return fitting[0].name if fitting and fitting[0] is not fighter.sheet.at_hand[0] else None
