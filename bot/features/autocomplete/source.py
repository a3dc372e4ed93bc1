"""The signature that every autocomplete function has."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot.core.request import Request
from bot.features.autocomplete.details import Suggestions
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
