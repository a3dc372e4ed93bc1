"""Paging for a select that has more options than Discord can show at once."""

from typing import NamedTuple

_MORE = "more="


class PageOf(NamedTuple):
    """One page of a select that has more options than fit."""

    select: str
    number: int


def page_in(select: str, page: PageOf | None) -> int | None:
    """Returns the page's number if the page belongs to this select, or else None."""
    return page.number if page and page.select == select else None


def page_value(number: int) -> str:
    """Returns the value for an option that turns to this page."""
    return f"{_MORE}{number}"


def page_asked(select: str, value: str) -> PageOf | None:
    """Returns the page that a picked value turns to, or None if the value is not from `page_value`."""
    return PageOf(select, int(value.removeprefix(_MORE))) if value.startswith(_MORE) else None
