"""Messages as plain values, so that they can be compared and sent more than once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import IO, Literal, NamedTuple

from bot.controls.base import Control
from bot.controls.paging import page_value
from bot.render.text import file_name

# Discord's limits, in characters.
CONTENT_LIMIT, CARD_LIMIT, TITLE_LIMIT, LABEL_LIMIT, ALT_LIMIT = 2000, 4096, 256, 100, 1024
OPTION_LIMIT = 25
Style = Literal["primary", "secondary", "success", "danger"]


@dataclass(frozen=True)
class Button:
    """A button. `control` identifies what pressing it does."""

    label: str
    control: Control
    style: Style = "secondary"


class Option(NamedTuple):
    """One option of a select. It is preselected if `chosen`."""

    label: str
    value: str
    detail: str | None = None
    chosen: bool = False


@dataclass(frozen=True)
class Select:
    """A select menu. `control` identifies what picking an option does."""

    placeholder: str
    control: Control
    options: tuple[Option, ...]
    several: bool = False
    """Whether several options can be ticked. The control's last field is then a `Ticked`."""


Row = tuple[Button, ...] | Select


@dataclass(frozen=True)
class Card:
    """An embed. Never put user text in the footer, where Discord ignores escapes."""

    text: str
    title: str | None = None
    footer: str | None = None
    picture: str | None = None
    """The name of the attached file to show as the main image."""
    colour: int = 0x8A8F98
    thumbnail: str | None = None
    """The name of the attached file to show small, beside the text."""


class Upload(NamedTuple):
    """A file to attach."""

    name: str
    data: bytes = b""
    alt: str | None = None
    stored: IO[bytes] | None = None
    """A temporary file to send instead of `data`. It is closed once the interaction has been answered."""


@dataclass(frozen=True)
class Message:
    """A complete message. `content` is Markdown."""

    content: str = ""
    card: Card | None = None
    rows: tuple[Row, ...] = ()
    files: tuple[Upload, ...] = ()
    pings: tuple[int, ...] = ()
    """The users to notify. Mentions of anyone else are silent."""

    @property
    def controls(self) -> list[Control]:
        """The controls of the message's buttons and selects, in order."""
        return [item.control for row in self.rows for item in (row if isinstance(row, tuple) else (row,))]


class FormField(NamedTuple):
    """One field of a form: a text input, or a choice if it has `options`. A choice of `several` gives a line each."""

    key: str
    label: str
    value: str = ""
    required: bool = False
    longest: int = 200
    lines: bool = False
    options: tuple[Option, ...] = ()
    several: bool = False


@dataclass(frozen=True)
class Form:
    """A modal. `control` identifies what submitting it does."""

    title: str
    control: Control
    fields: tuple[FormField, ...]


def without_picture(message: Message) -> Message:
    """Returns the message without its card's picture, for sending before the picture has been drawn."""
    return replace(message, card=message.card and replace(message.card, picture=None))


def with_portrait(message: Message, name: str, data: bytes | None) -> Message:
    """Adds the portrait `data`, if any, as the card's thumbnail. `name` goes into the file name and alt text."""
    if data is None or message.card is None:
        return message
    file = Upload(file_name(name, ".webp"), data, f"A portrait of {name}")
    return replace(message, card=replace(message.card, thumbnail=file.name), files=(*message.files, file))


def one_page(options: Sequence[Option], page: int | None = None) -> tuple[Option, ...]:
    """Returns one page of a select's options, with "Back…" and "More…" options if they do not all fit."""
    if len(options) <= OPTION_LIMIT:
        return tuple(options)
    size = OPTION_LIMIT - 2
    pages = -(-len(options) // size)
    if page is None:
        page = next((n for n, option in enumerate(options) if option.chosen), 0) // size
    page %= pages
    return (
        *([Option("Back…", page_value(page - 1), f"to page {page} of {pages}")] if page else []),
        *options[page * size : (page + 1) * size],
        *([Option("More…", page_value(page + 1), f"to page {page + 2} of {pages}")] if page + 1 < pages else []),
    )


def pager(button_for: Callable[[int], Control], page: int, has_more: bool) -> tuple[Row, ...]:
    """Returns a row with Previous and Next buttons, each only if that page exists."""
    buttons = (
        *([Button("Previous", button_for(page - 1))] if page else []),
        *([Button("Next", button_for(page + 1))] if has_more else []),
    )
    return (buttons,) if buttons else ()
