"""Parsing and formatting lengths of time, such as "1 h 30 min"."""

import re

from rules import Invalid

_DAY = 24 * 3600
SHORTEST, LONGEST, LONGEST_TURN = 5, _DAY, 7 * _DAY
_UNITS = {
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}
_NEXT_DOWN = {86400: 3600, 3600: 60, 60: 1}
_PART = re.compile(r"([0-9]{1,6}(?:[.,][0-9]{1,2})?)(?![0-9])\s*([a-z]*)[\s,]*(?:and\s+(?=[0-9]))?")


def parse(text: str, longest: int = LONGEST) -> int:
    """Returns the seconds that the text means. Refuses a time that is unreadable or out of range.

    Accepts "20", "30s", "1.5 hours", or several parts with the largest unit first: "1 h 30 min".
    """
    rest, seconds = text.strip().lower().removesuffix("."), 0.0
    units: list[int] = []
    while part := _PART.match(rest):
        # A number with no unit takes the next smaller unit: 1h30 is 1 h 30 min.
        unit = _UNITS.get(part[2]) if part[2] or not units else _NEXT_DOWN.get(units[-1])
        if unit is None or (units and unit >= units[-1]):
            break
        seconds += float(part[1].replace(",", ".")) * unit
        rest, units = rest[part.end() :], [*units, unit]
    if rest or not units:
        raise Invalid("That is not a length of time. Write it like 20, 30s, 10m or 1 h 30 min.", "window")
    if not SHORTEST <= round(seconds) <= longest:
        raise Invalid(
            f"That time is out of range. Choose one from {describe(SHORTEST)} to {describe(longest)}.", "window"
        )
    return round(seconds)


def parse_turn_limit(text: str) -> int | None:
    """Parses a turn limit of up to a week into seconds. Returns None for "off", "none", "no" or "0"."""
    return None if text.strip().lower() in ("off", "none", "no", "0") else parse(text, LONGEST_TURN)


def describe(seconds: int) -> str:
    """Formats seconds as text that `parse` can read back: 5400 gives "1 h 30 min"."""
    days = seconds // _DAY if seconds >= 2 * _DAY else 0
    hours, minutes = divmod((seconds - days * _DAY) // 60, 60)
    if seconds < 120 and seconds != 60:
        return f"{seconds} s"
    parts = ((days, "days"), (hours, "h"), (minutes, "min"), (seconds % 60, "s"))
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount)


def in_whole_minutes(seconds: float) -> str:
    """Describes a wait, rounded up to a minute or more."""
    return describe(60 * -(-round(seconds) // 60) or 60)


def roughly(seconds: float) -> str:
    """Formats a length of time in its largest unit, rounded down: "2 days", "5 h" or "12 min"."""
    unit = _DAY if seconds >= 2 * _DAY else 3600 if seconds >= 3600 else 60
    return describe(int(seconds // unit * unit)) if seconds >= 60 else "less than a minute"
