"""Parses the squares and areas that users type."""

import re

from bot import limits, names
from rules import Invalid
from rules.model.grid import Area, parse_square
from rules.model.sheet import Square

_THROUGH = re.compile(r" ?(?:[-–—:]|\.\.+|\bto\b) ?", re.IGNORECASE)
_BETWEEN = re.compile(r"[,;&+]|\band\b|(?<=[0-9]) (?=[A-Za-z])", re.IGNORECASE)


def read_areas(text: str) -> tuple[Area, ...]:
    """Parses text such as `C3, D7, F1:F9` into one or more rectangles, or raises `Invalid`."""
    line = _THROUGH.sub(":", names.clean(text.split(names.DETAIL_SEPARATOR)[0]))
    parts = [part.partition(":") for part in _BETWEEN.split(line) if part.strip()] or [(line, "", "")]
    if len(parts) > limits.MAX_AREAS:
        advice = "Join them into areas like C4:F9, or go twice."
        raise Invalid(f"That is more than {limits.MAX_AREAS} squares and areas. {advice}", "map")
    return tuple((_square(first), _square(last or first)) for first, _, last in parts)


def one_square(areas: tuple[Area, ...]) -> Square | None:
    """Returns the only square that the areas cover, or None if they cover several."""
    first, *others = {corner for area in areas for corner in area}
    return None if others else first


def _square(text: str) -> Square:
    if square := parse_square(text):
        return square
    advice = "Write a column and a row, like C4. An area is like C4:F9, and several go with commas."
    raise Invalid(f"“{text.strip()[:40]}” is not a square. {advice}", "map")
