"""The signature that every autocomplete function has."""

import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot import names
from bot.core.request import Request
from bot.features.autocomplete.details import Suggestions
from bot.render.message import LABEL_LIMIT
from bot.render.text import length
from rules import Refusal

Filled = Mapping[str, Any]
"""The command's options that the user has filled in so far."""
Source = Callable[[Request, Filled], Awaitable[Suggestions]]
FOR_AN_ACTION = "for an action"
"""A key in `Filled`. It is true if the command can answer a window, so that typing it should extend the window."""


async def or_empty(source: Source, request: Request, filled: Filled) -> Suggestions:
    """Returns the source's suggestions, or an empty list if it refuses: autocomplete cannot show a refusal."""
    try:
        return await source(request, filled)
    except Refusal:
        return []


def one_more(typed: str, offered: Suggestions) -> Suggestions:
    """For names with commas: puts the names typed so far before each suggestion that is not among them."""
    so_far = re.sub(r"[^,\s][^,]*$", "", typed)
    taken = set(map(names.key, so_far.split(",")))
    longer = [(so_far + name, "" if so_far else about) for name, about in offered if names.key(name) not in taken]
    return [pair for pair in longer if length(pair[0]) <= LABEL_LIMIT]
