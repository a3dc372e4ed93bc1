"""Lengths of time, as typed and as told."""

import re

from rules import Invalid

SHORTEST, LONGEST = 5, 24 * 3600
_UNITS = {
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86400),
}


def parse(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,6}(?:[.,][0-9]{1,2})?)\s*([a-z]*)", text.strip().lower())
    if not match or match[2] not in _UNITS:
        raise Invalid("That is not a length of time. Write it like 20, 30s, 10m or 12h.", "window")
    seconds = round(float(match[1].replace(",", ".")) * _UNITS[match[2]])
    if not SHORTEST <= seconds <= LONGEST:
        raise Invalid("Choose a time from 5 s to 24 h.", "window")
    return seconds


def parse_or_off(text: str) -> int | None:
    return None if text.strip().lower() in ("off", "none", "no", "0") else parse(text)


def tell(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    if seconds < 120 and seconds != 60:
        return f"{seconds} s"
    parts = ((hours, "h"), (minutes, "min"), (seconds % 60, "s"))
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount)
