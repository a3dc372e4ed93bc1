"""Parses the value of one sheet field, whether it comes from a file, a form or a command's option."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, get_args

from bot import limits, names
from rules.model.abilities import PaidCost, Sharpness
from rules.model.sheet import BOUNDS, MAX_NAME, MAX_SPEED, Kind, Slot, half
from rules.tactics.auto_actions import ReactionMode

METRES = ("stride", "swimming", "flying", "reach", "range")
LIMITS = BOUNDS | {"damage": (0, limits.MAX_DAMAGE), "keep": (limits.KEEP.low, limits.KEEP.high)}
WORDS: dict[str, tuple[str, ...]] = {
    "kind": get_args(Kind),
    "sharpness": get_args(Sharpness),
    "slot": get_args(Slot),
    "reactions": get_args(ReactionMode),
    "cost": get_args(PaidCost),
}
_YES_OR_NO = ("knock_down", "secret")
_BOOLEANS = dict.fromkeys(("true", "yes", "y", "x", "1"), True) | dict.fromkeys(("false", "no", "n", "-", "0"), False)
_SPEEDS: Mapping[int, tuple[float, float]] = {2: (0.5, 0.5), 3: (0.33, 0.334), 4: (0.25, 0.25)}
_MONTHS = "jan|feb|fév|m[aä]r|mrz|apr|avr|abr|ma[iy]|jun|jui|jul|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz]|ene"
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|\d\.?[-/ ]?(?:{_MONTHS})|(?:{_MONTHS})\w*\.?[-/ ]\d|\d月", re.IGNORECASE
)
_DATE_SERIALS = range(30_000, 60_000)
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "‑": "-", "‐": "-", "⁄": "/"})


class Unreadable(Exception):
    """A value that cannot be parsed. The message says why, and is shown after the value's location."""


def read(field: str, raw: Any, bounds: Mapping[str, tuple[int, int]] = LIMITS) -> Any:
    """Parses and checks a field's value, or raises `Unreadable`. A speed is a fraction: "1/2" gives (1, 2)."""
    if field in _YES_OR_NO:
        if (truth := _BOOLEANS.get(names.fold(str(raw)[:100]))) is None:
            raise Unreadable(f"{_shown(names.clean(str(raw)[:100]))} is not yes or no")
        return truth
    if isinstance(raw, bool | list | dict):
        found = "true or false" if isinstance(raw, bool) else "a list" if isinstance(raw, list) else "an object"
        raise Unreadable(f"must be {'text' if field in ('name', 'effect', *WORDS) else 'a number'}, not {found}")
    if field in ("name", "effect"):
        return _name(str(raw))
    if field in WORDS:
        return _word(field, str(raw))
    text = _tidy(str(raw))
    if field in ("speed", "power"):
        _check_not_a_date(field, text)
    elif _DATE.match(text[:40]):
        raise Unreadable(f"{_shown(text)} is a date. Type the number again, in a column that is not for dates")
    if field == "speed":
        return _speed(text)
    if field == "power" and (pair := re.fullmatch(r"([0-9]{1,4}) ?(?:-|to|/) ?([0-9]{1,4})", text)):
        if half(int(pair[2])) != int(pair[1]):
            raise Unreadable(
                f"“{text}” is not half and full power, since half of {pair[2]} is {half(int(pair[2]))}. "
                "Give full power alone"
            )
        text = pair[2]
    return _within_limits(field, _number(field, text), *bounds[field])


def notes(text: str) -> str:
    """Removes invisible characters from multi-line text. The caller checks the length."""
    return "\n".join(map(names.clean, text.splitlines())).strip()


def _shown(text: str) -> str:
    return f"“{text[:30]}{'…' * (len(text) > 30)}”"


def _name(text: str) -> str:
    name = names.clean(text)
    if not 0 < len(name) <= MAX_NAME:
        raise Unreadable(f"a name has 1 to {MAX_NAME} characters, and this one has {len(name)}")
    return name


def _word(field: str, text: str) -> str:
    word = re.sub(r"[ _]+", "-", names.fold(text))
    if word not in WORDS[field]:
        raise Unreadable(f"{_shown(names.clean(text))} is not one of {', '.join(WORDS[field])}")
    return word


def _tidy(text: str) -> str:
    # A space goes before a fraction sign, or 1½ would come out as 11/2.
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    plain = unicodedata.normalize("NFKC", names.clean(spaced)).translate(_SIGNS).lstrip("'")
    # Users write ="1/2" to stop a spreadsheet from converting the text.
    return quoted[1] if (quoted := re.fullmatch(r'="(.*)"', plain)) else plain


def _check_not_a_date(field: str, text: str) -> None:
    if _DATE.search(text[:40]) or (re.fullmatch(r"[0-9]{5}", text) and int(text) in _DATE_SERIALS):
        meant, safe = ("1/2", "0.5") if field == "speed" else ("3-6", "the full power alone, such as 6")
        raise Unreadable(
            f"{_shown(text)} is a date: a spreadsheet turns {meant} into one. Write {safe}, or make the column text"
        )


def _speed(text: str) -> tuple[int, int]:
    if fraction := re.fullmatch(r"(?:0 )?1 ?/ ?([234])", text):
        return 1, int(fraction[1])
    try:
        number = _number("speed", text)
    except Unreadable:
        number = 0
    for slow, (low, high) in _SPEEDS.items():
        if low <= number <= high:
            return 1, slow
    if number not in range(1, MAX_SPEED + 1):
        raise Unreadable(f"{_shown(text)} is not a speed. It is 1 to {MAX_SPEED}, or 1/2, 1/3 or 1/4 (0.5, 0.33, 0.25)")
    return int(number), 1


def _number(field: str, text: str) -> float:
    digits = re.sub(r" ?(m|metres?|meters?)\.?$", "", text, flags=re.IGNORECASE) if field in METRES else text
    if field == "range" and re.fullmatch(r"[1-9][.,][0-9]{3}", digits):
        raise Unreadable(f"{_shown(text)} could be thousands or a decimal. Write it without the separator")
    if field in METRES and (mixed := re.fullmatch(r"(?:([0-9]{1,3}) )?([0-9])/([1-9])", digits)):
        return int(mixed[1] or 0) + int(mixed[2]) / int(mixed[3])
    if not re.fullmatch(r"[+-]? ?([0-9]{1,30}([.,][0-9]{0,30})?|[.,][0-9]{1,30})([eE][+-]?[0-9]{1,3})?", digits):
        raise Unreadable(f"{_shown(text)} is not a number" + (" of metres" if field in METRES else ""))
    return float(digits.replace(",", ".").replace(" ", ""))


def _within_limits(field: str, number: float, low: int, high: int) -> float:
    if not (math.isfinite(number) and low <= number <= high):
        raise Unreadable(f"must be from {low} to {high}, not {number:g}")
    if field in METRES:
        number = round(number, 2)
    elif not number.is_integer():
        raise Unreadable(f"must be a whole number, not {number:g}")
    return int(number) if number == int(number) else number
