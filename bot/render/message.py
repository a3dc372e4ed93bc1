"""Messages as plain values, so that they can be compared, and sent more than once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

CONTENT_LIMIT, CARD_LIMIT, OPTION_LIMIT = 2000, 4096, 25
Style = Literal["primary", "secondary", "success", "danger"]
Prefix = Literal["b", "s", "f"]
"""Button, select or form: the first letter of a custom id."""


class Route(NamedTuple):
    """What a component does. Old messages keep theirs for ever, so a verb and its arguments never change."""

    verb: str
    args: tuple[str | int, ...] = ()
    encounter: int = 0
    moment: int = 0
    """With 0, any will do."""

    def custom_id(self, prefix: Prefix) -> str:
        return ":".join(map(str, (prefix, self.verb, self.encounter, self.moment, *self.args)))

    @classmethod
    def parse(cls, custom_id: str) -> "Route":
        _, verb, encounter, moment, *args = custom_id.split(":")
        return cls(verb, tuple(args), int(encounter), int(moment))


def template(prefix: Prefix) -> str:
    return rf"{prefix}:[a-z-]+:[0-9]+:[0-9]+(:.*)?"


@dataclass(frozen=True)
class Button:
    label: str
    route: Route
    style: Style = "secondary"


class Option(NamedTuple):
    label: str
    value: str
    detail: str | None = None
    chosen: bool = False


@dataclass(frozen=True)
class Select:
    placeholder: str
    route: Route
    options: tuple[Option, ...]


Row = tuple[Button, ...] | Select


@dataclass(frozen=True)
class Card:
    """An embed. Discord reads no escapes in a footer, so users' text never goes there."""

    text: str
    title: str | None = None
    footer: str | None = None
    picture: str | None = None
    """The name of an attached file."""
    colour: int = 0x8A8F98


class Upload(NamedTuple):
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True)
class Message:
    content: str = ""
    card: Card | None = None
    rows: tuple[Row, ...] = ()
    files: tuple[Upload, ...] = ()
    pings: tuple[int, ...] = ()
    """The only users whom a mention notifies."""


class FormField(NamedTuple):
    """One thing to fill in on a form: text, or with `options` a choice."""

    key: str
    label: str
    value: str = ""
    required: bool = False
    longest: int = 200
    lines: bool = False
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Form:
    title: str
    route: Route
    fields: tuple[FormField, ...]


MORE = "more="


def one_page(options: Sequence[Option], page: int | None = None) -> tuple[Option, ...]:
    """As many as a select holds. If there are more, the last leads to the next page, and round to the first."""
    if len(options) <= OPTION_LIMIT:
        return tuple(options)
    size = OPTION_LIMIT - 1
    pages = -(-len(options) // size)
    if page is None:
        page = next((n for n, option in enumerate(options) if option.chosen), 0) // size
    page %= pages
    return (
        *options[page * size : (page + 1) * size],
        Option("More…", f"{MORE}{page + 1}", f"page {page + 1} of {pages}"),
    )


def page_asked(value: str) -> int | None:
    return int(value.removeprefix(MORE)) if value.startswith(MORE) else None


def pager(verb: str, page: int, has_more: bool, *args: str | int) -> tuple[Row, ...]:
    """Buttons for the pages on either side. The page number is the route's last argument."""
    buttons = (
        *([Button("Previous", Route(verb, (*args, page - 1)))] if page else []),
        *([Button("Next", Route(verb, (*args, page + 1)))] if has_more else []),
    )
    return (buttons,) if buttons else ()
