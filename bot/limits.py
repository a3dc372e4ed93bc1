"""Limits."""

from bot.refusals import refuse


def within(name: str, number: float | None, low: int, high: int) -> None:
    if number is not None and not low <= number <= high:
        raise refuse("option-out-of-range", option=name, low=low, high=high)
