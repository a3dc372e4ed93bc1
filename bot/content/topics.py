"""Finding the page of the manual that someone means, by any word that the bot uses for it."""

import re
from functools import cache
from typing import Literal

from bot import names
from bot.content import manual
from rules.actions import BY_TOPIC

Book = Literal["rules", "help"]
Topic = tuple[Book, str]

_PAGE_OF_ACTIONS = {"melee": "attacks", "handling": "weapons"}


def pages_of(book: Book) -> dict[str, manual.Page]:
    """The book's pages, by topic."""
    return manual.rules() if book == "rules" else manual.help_pages()


def _headings(book: Book) -> list[tuple[str, Topic]]:
    pages = pages_of(book).items()
    return [*((topic, (book, topic)) for topic, _ in pages), *((page.title, (book, topic)) for topic, page in pages)]


@cache
def _other_words() -> list[tuple[str, Topic]]:
    """The manual's own aliases, then actions, then the commands that help pages mention and the terms in bold."""
    words: list[tuple[str, Topic]] = [(word, ("rules", topic)) for word, topic in manual.ALIASES.items()]
    for family, deeds in BY_TOPIC.items():
        page = _PAGE_OF_ACTIONS.get(family, family)
        words += [(word, ("rules", page)) for action_type in deeds for word in (action_type.name, action_type.word)]
    books: tuple[Book, ...] = ("help", "rules")
    for book in books:
        for topic, (_, text) in pages_of(book).items():
            commands = re.findall(
                r"(?<!\w)/((?:gm|map|encounter|campaign|character|weapon|armor|skill|manoeuvre) )?([a-z-]+)", text
            )
            terms = [term.rstrip(".…") for term in re.findall(r"\*\*([^*/]+)\*\*", text)]
            terms += [word for group, name in commands for word in (group + name, group.strip(), name) if word]
            words += [(term, (book, topic)) for term in terms]
    return words


def find(typed: str, first: Book) -> Topic:
    """The page that the text names: one of the book `first` if there is one, else one of the other."""
    text = typed.strip().removeprefix("/")
    own, other = _headings(first), _headings("help" if first == "rules" else "rules")
    for named in (own, other, _other_words()):
        if found := names.whole_matches(text, named):
            return found[0][1]
    for named in (own, other):
        if len(topics := {topic for _, topic in names.matches(text, named)}) == 1:
            return topics.pop()
    return names.find(text, [(topic, (first, topic)) for topic in pages_of(first)], "topic")
