"""Turning the pages of a select that has more options than Discord shows at once."""

from typing import NamedTuple

_MORE = "more="


class PageOf(NamedTuple):
    """One page of a select that has more options than fit."""

    select: str
    number: int


def page_in(select: str, page: PageOf | None) -> int | None:
    """The number of the page that was asked for, if it is a page of this select."""
    return page.number if page and page.select == select else None


def page_value(number: int) -> str:
    """The value of an option that turns to that page."""
    return f"{_MORE}{number}"


def page_asked(select: str, value: str) -> PageOf | None:
    """The page that the picked value turns to, if it is made by `page_value`."""
    return PageOf(select, int(value.removeprefix(_MORE))) if value.startswith(_MORE) else None
