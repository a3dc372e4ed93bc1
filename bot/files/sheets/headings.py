"""Decides whether a column heading or JSON key is a sheet field, a typo for a field, or the GM's own data."""

import difflib
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from bot import names

_SYNONYMS = {
    **dict.fromkeys(("hp", "h_p", "hit_points", "hitpoints", "hit_pts", "health_points"), "health"),
    **dict.fromkeys(("max_hp", "hp_max", "max_health", "health_max", "max_hit_points"), "health"),
    **dict.fromkeys(("character", "character_name"), "name"),
    "regen": "regeneration",
    "swimming_skill": "swim_skill",
    "damage_taken": "damage",
    "note": "notes",
    "knockdown": "knock_down",
}
# Too ambiguous to accept as the field. If the field itself is missing, these get a "Did you mean" error.
_MAY_MEAN = {
    "health": ("hlth", "life", "life_points", "hits", "hps"),
    "speed": ("spd", "actions"),
    "power": ("pow", "pwr", "damage", "dmg"),
    "agility": ("agi", "agl"),
    "grappling": ("grapple",),
    "stride": ("move", "movement"),
    "swimming": ("swim", "swim_speed"),
    "flying": ("fly", "flight", "fly_speed"),
    "damage": ("dmg", "wounds"),
    "kind": ("type",),
    "combat": ("attack", "skill", "to_hit", "bonus"),
    "sharpness": ("sharp", "edge"),
    "reach": ("length",),
    "shots": ("ammo", "rounds"),
    "cover": ("coverage",),
    "absorption": ("absorb", "absorbs", "protection"),
}
_PARTS = ("weapon_", "armor_", "skill_", "manoeuvre_")
# Words that do not change which field a heading means, as in `Current HP` or `Reach (ft)`.
_QUALIFIER = re.compile(
    r"max|maximum|current|cur|base|total|full|starting|score|points|pts|value|rating|mod|modifier|stat|in|per|round"
    r"|ft|feet|cm|m|metres|meters|yards|squares|main|primary|first|unarmed|melee"
    r"|\d+(st|nd|rd|th)?|ii|iii|second|secondary|third|other|backup|extra|off|hand|offhand|ranged"
)
# Ordinary words that look like a typo for a field, but are not.
_NOT_TYPOS = frozenset(
    "ability abilities armory armorer generation hearth king lying mane powder powers rage ranger react"  # noqa: SIM905
    " relation relations relationships seed shoes spend steed strife strike stripe"
    " kill kills nodes skull skulls spill spills still stills".split()
)
_SEEN_ON_ROSTERS = frozenset(
    "alignment background campaign class comment comments description experience faction gold level notes"  # noqa: SIM905
    " owner party played_by player player_name race remark remarks side species team xp".split()
)


@lru_cache(maxsize=2048)
def _normal(heading: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading)
    bare = re.sub(r"\((m|metres|meters)\)|\[m\]", "", names.fold(spaced))
    spelled = re.sub(r"mano?euv(?:re|er)", "manoeuvre", bare.replace("armour", "armor").replace("defense", "defence"))
    name = "_".join(re.split(r"[\s_.:*-]+", spelled)).strip("_")
    return _SYNONYMS.get(name, name)


def normal(heading: str) -> str:
    """Normalizes a heading's case, spacing, unit and synonyms: "Max HP:" gives "health", "Reach (m)" gives "reach"."""
    return _normal(heading[:100])


def is_seen_on_rosters(headings: Iterable[str]) -> bool:
    """Returns whether most headings suggest a list of characters ("class", "player"), and not, say, a price list."""
    votes = [normal(heading) in _SEEN_ON_ROSTERS for heading in headings]
    return not votes or sum(votes) * 2 > len(votes)


def mistaken_for(heading: str, known: Collection[str], present: Collection[str]) -> str | None:
    """Returns the `known` field that an unknown heading was probably meant to be, or None if it is safe to skip.

    `present` lists the fields that the same table or object already has under a correct heading.
    """
    # For `Health (HP)`, try the whole heading and then just `Health`.
    for piece in dict.fromkeys((heading, re.split(r"[(\[/]", heading)[0])):
        words = tuple(re.findall(r"[^\W\d_]+|\d+(?:st|nd|rd|th)?", normal(piece)))
        for field, unless, only_beside in _candidates(words, tuple(known)):
            if unless not in present and only_beside in (None, *present):
                return field
    return None


class _Candidate(NamedTuple):
    """A `field` that an unknown heading may have been meant as.

    Ruled out if the file has the column named in `unless`, or lacks the one named in `only_beside`.
    """

    field: str
    unless: str | None = None
    only_beside: str | None = None


@lru_cache(maxsize=2048)
def _candidates(words: tuple[str, ...], known: tuple[str, ...]) -> list[_Candidate]:
    bare = normal("_".join(word for word in words if not _QUALIFIER.fullmatch(word)))
    bare = {"weapon_name": "weapon", "armor_name": "armor"}.get(bare, bare)
    found = []
    for field in known:
        part, _, own = field.partition("_") if field.startswith(_PARTS) else ("", "", field)
        spellings = (own, *_MAY_MEAN.get(own, ()))
        if bare == field and field.startswith(("weapon", "armor", "manoeuvre")):
            # A heading such as `Weapon 2` is extra gear, so report it even if a `weapon` column is present.
            return [_Candidate(field)]
        if bare != field and _is_typo(bare, field):
            return [_Candidate(field)]
        if any(bare in ((f"{part}_{x}", f"{x}_{part}") if part else (x,)) for x in spellings):
            found.append(_Candidate(field, unless=field))
        elif bare == own:
            found.append(_Candidate(field, unless=field, only_beside=part))
    return found


def _is_typo(typed: str, field: str) -> bool:
    if typed.replace("_", "") == field.replace("_", ""):
        return True
    ours, theirs = field.split("_"), typed.split("_")
    return len(ours) == len(theirs) and all(map(_is_misspelled, theirs, ours))


def _is_misspelled(typed: str, word: str) -> bool:
    if typed in _NOT_TYPOS or len(typed) < 3:
        return False
    start = _common_prefix_length(typed, word)
    end = _common_prefix_length(typed[start:][::-1], word[start:][::-1])
    wrong, right = typed[start : len(typed) - end], word[start : len(word) - end]
    if len(wrong) == 2 and wrong == right[::-1]:
        return True
    if len(wrong) <= 1 and len(right) <= 1:
        # In a short word, a different first letter makes a different word: wealth, fame, tower.
        return not (start == 0 and wrong and len(word) < 7)
    return len(word) >= 6 and start >= 2 and difflib.SequenceMatcher(None, typed, word).ratio() > 0.8


def _common_prefix_length(one: str, other: str) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
