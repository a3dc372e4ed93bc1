"""The marks by which a fighter is known: its token's label and its side's colour. Once given, they stay."""

import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import product
from string import ascii_lowercase

from anyascii import anyascii

from bot import names
from bot.fight.state import FOES, PARTY, Fight

COLOURS = 6
_FIXED_COLOURS = {PARTY: 0, FOES: 1}


def with_marks(fight: Fight) -> Fight:
    """Gives a label to each fighter, and a colour to each side, that has none yet."""
    for id, fighter in sorted(fight.encounter.fighters.items()):
        if fight.seats[id].label is None:
            fight = fight.but(seats={**fight.seats, id: fight.seats[id].but(label=_new_label(fight, fighter.name))})
        if fighter.side not in fight.colours:
            fight = fight.but(colours={**fight.colours, fighter.side: _new_colour(fight, fighter.side)})
    return fight


def _new_colour(fight: Fight, side: str) -> int:
    """A colour for the side: the one that goes with its name, unless another side has it. Party and Foes are fixed."""
    if side in _FIXED_COLOURS:
        return _FIXED_COLOURS[side]
    encounter, first, spare = fight.encounter, len(_FIXED_COLOURS), COLOURS - len(_FIXED_COLOURS)
    taken = [
        fight.colours.get(other) for other in {fighter.side for fighter in (*encounter, *encounter.absent.values())}
    ]
    start = zlib.crc32(names.key(side).encode())
    preferred = [*(first + (start + n) % spare for n in range(spare)), *range(first)]
    # A side with nobody on it may fill again, so its colour is the last of the spare ones to go.
    return min(preferred, key=lambda colour: (taken.count(colour), colour < first, colour in fight.colours.values()))


def _new_label(fight: Fight, name: str) -> str:
    """An unused label in Latin letters, which any font has.

    A copy's number goes first, or it would read as a square.
    """
    encounter = fight.encounter
    # The label of one who has left stays taken, except for the NPC that takes its place under the same name.
    away = (id for id, other in encounter.absent.items() if fight.seats[id].character or other.name != name)
    given = {label: fight.seats[id].name for id in (*encounter.order, *away) if (label := fight.seats[id].label)}
    base, number = names.without_number(name)
    letters = re.sub(r"[^a-z]", "", anyascii(names.plain(base) or base).lower()) or "x"
    if number is None:
        others = {other.name for other in encounter if other.name != name}
        return next(label for label in _two_letters(letters) if label not in given and label not in others)
    return next(label for stem in _stems(base, letters, given) if (label := f"{number}{stem}") not in given)


def _stems(base: str, letters: str, given: Mapping[str, str]) -> Iterator[str]:
    """The letters after a copy's number: those of its fellow copies, else some that no other copies have."""
    owners = {
        label.lstrip("0123456789"): names.without_number(n)[0] for label, n in given.items() if label[0].isdigit()
    }
    yield from (stem for stem, owner in owners.items() if owner == base)
    yield from (stem for stem in (letters[0].upper(), *_two_letters(letters)) if stem not in owners)


def _two_letters(letters: str) -> Iterator[str]:
    pairs = product(letters[0] + ascii_lowercase, letters[1:] + ascii_lowercase)
    return (first.upper() + second for first, second in pairs)
