"""Finds the page of the manual for a word that a user typed."""

import re
from functools import cache
from typing import Literal

from bot import names
from bot.content import manual
from rules.actions import BY_TOPIC

Book = Literal["rules", "help"]
Topic = tuple[Book, str]

_PAGE_OF_ACTIONS = {"melee": "attacks", "handling": "weapons"}
_COMMAND = r"(?<!\w)/((?:gm|map|encounter|campaign|character|weapon|armor|skill|manoeuvre) )?([a-z-]+)"


def pages_of(book: Book) -> dict[str, manual.Page]:
    """Returns the pages of /rules or /help, by topic."""
    return manual.rules() if book == "rules" else manual.help_pages()


def _headings(book: Book) -> list[tuple[str, Topic]]:
    pages = pages_of(book).items()
    return [*((topic, (book, topic)) for topic, _ in pages), *((page.title, (book, topic)) for topic, page in pages)]


@cache
def _extra_terms() -> list[tuple[str, Topic]]:
    """Returns extra search terms, best first: aliases, action names, then each page's bold terms and commands."""
    words: list[tuple[str, Topic]] = [(word, ("rules", topic)) for word, topic in manual.ALIASES.items()]
    for family, actions in BY_TOPIC.items():
        page = _PAGE_OF_ACTIONS.get(family, family)
        words += [(word, ("rules", page)) for action in actions for word in (action.name, action.word)]
    books: tuple[Book, ...] = ("help", "rules")
    for book in books:
        for topic, (_, text) in pages_of(book).items():
            commands = re.findall(_COMMAND, text)
            terms = [term.rstrip(".…") for term in re.findall(r"\*\*([^*/]+)\*\*", text)]
            terms += [word for group, name in commands for word in (group + name, group.strip(), name) if word]
            words += [(term, (book, topic)) for term in terms]
    return words


def find(typed: str, first: Book) -> Topic:
    """Finds the page for `typed`, looking in `first` ("rules" or "help") before the other. Refuses if there is none."""
    text = typed.strip().removeprefix("/")
    own, other = _headings(first), _headings("help" if first == "rules" else "rules")
    for named in (own, other, _extra_terms()):
        if found := names.whole_matches(text, named):
            return found[0][1]
    for named in (own, other):
        if len(topics := {topic for _, topic in names.matches(text, named)}) == 1:
            return topics.pop()
    return names.find(text, [(topic, (first, topic)) for topic in pages_of(first)], "topic")
