"""Assigns each fighter's token label and each side's colour. Neither changes once assigned."""

import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import product
from string import ascii_lowercase, digits

from anyascii import anyascii

from bot import names
from bot.fight.mode import DUEL
from bot.fight.state import FOES, PARTY, Fight

COLOURS = 6
_FIXED_COLOURS = {PARTY: 0, FOES: 1}


def with_labels_and_colours(fight: Fight) -> Fight:
    """Returns the fight with any missing token labels and side colours filled in."""
    for id, fighter in sorted(fight.encounter.fighters.items()):
        if fight.seats[id].label is None:
            fight = fight.but(seats={**fight.seats, id: fight.seats[id].but(label=_new_label(fight, fighter.name))})
        if fighter.side not in fight.colours:
            fight = fight.but(colours={**fight.colours, fighter.side: _new_colour(fight, fighter.side)})
    return fight


def _new_colour(fight: Fight, side: str) -> int:
    """Picks a colour from a hash of the side's name, avoiding colours in use. Party and Foes have fixed colours.

    The two sides of a duel get those same two, which are the easiest to tell apart.
    """
    if side in _FIXED_COLOURS:
        return _FIXED_COLOURS[side]
    encounter, first, spare = fight.encounter, len(_FIXED_COLOURS), COLOURS - len(_FIXED_COLOURS)
    sides = {fighter.side for fighter in (*encounter, *encounter.absent.values())}
    taken = [fight.colours.get(other) for other in sides]
    if fight.mode is DUEL and (free := [colour for colour in range(first) if colour not in taken]):
        return free[0]
    start = zlib.crc32(names.key(side).encode())
    preferred = [*(first + (start + n) % spare for n in range(spare)), *range(first)]
    # An empty side may get fighters again, so its colour is the last spare one to be reused.
    return min(preferred, key=lambda colour: (taken.count(colour), colour < first, colour in fight.colours.values()))


def _new_label(fight: Fight, name: str) -> str:
    """Returns an unused token label, in Latin letters so that any font can draw it: "As" for Ash, "W2" for Wolf 2."""
    encounter = fight.encounter
    # A fighter that left keeps its label reserved, unless it is an NPC being replaced by one of the same name.
    away = (id for id, other in encounter.absent.items() if fight.seats[id].character or other.name != name)
    given = {label: fight.seats[id].name for id in (*encounter.order, *away) if (label := fight.seats[id].label)}
    base, number = names.without_number(name)
    letters = re.sub(r"[^a-z]", "", anyascii(names.plain(base) or base).lower()) or "x"
    others = {other.name for other in encounter if other.name != name}
    labels = _two_letters(letters) if number is None else (f"{x}{number}" for x in _prefixes(base, letters, given))
    return next(label for label in labels if label not in given and label not in others)


def _prefixes(base: str, letters: str, given: Mapping[str, str]) -> Iterator[str]:
    """Yields letters to try for a label such as "W2": first those that other copies of `base` use, then free ones."""
    # A fight stored by an earlier release has the number first, as in "2W".
    owners = {label.strip(digits): names.without_number(n)[0] for label, n in given.items() if not label.isalpha()}
    yield from (prefix for prefix, owner in owners.items() if owner == base)
    yield from (prefix for prefix in (letters[0].upper(), *_two_letters(letters)) if prefix not in owners)


def _two_letters(letters: str) -> Iterator[str]:
    pairs = product(letters[0] + ascii_lowercase, letters[1:] + ascii_lowercase)
    return (first.upper() + second for first, second in pairs)
