"""What a source of suggestions is."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot.core.request import Request
from bot.features.autocomplete.details import Suggestions
from rules import Refusal

Filled = Mapping[str, Any]
"""The command's other options, as far as they are known."""
Source = Callable[[Request, Filled], Awaitable[Suggestions]]
FOR_AN_ACTION = "for an action"
"""In `Filled`: the command would answer a window, so typing it makes the window wait."""


async def or_none(source: Source, request: Request, filled: Filled) -> Suggestions:
    """The source's suggestions, or none if it refuses: autocomplete has no way to show a refusal."""
    try:
        return await source(request, filled)
    except Refusal:
        return []
