"""Option descriptions that several commands share, and `suggest`, which adds autocomplete to options."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from discord import Interaction, app_commands
from discord.app_commands import Choice
from sqlalchemy.exc import SQLAlchemyError

from bot import limits, names
from bot.features.autocomplete.source import FOR_AN_ACTION, Source, or_empty
from bot.interactions.requests import request_of
from bot.render.message import LABEL_LIMIT, OPTION_LIMIT
from bot.render.text import clip, isolate
from rules.actions import words
from rules.actions.action_type import Family
from rules.model.sheet import MAX_NAME

T = TypeVar("T")
log = logging.getLogger(__name__)
WHO = "Who does it, if you play several"
SHEET = "Whose sheet (default: your active character)"
WHERE = "Where to move first: a square, toward or away from a fighter, or with no map any words"
SAY = f"A line of speech or description, shown with the result. Up to {limits.MAX_SAID_WITH_AN_ACTION} characters"
CIRCUMSTANCES = f"A bonus or a minus for the circumstances, {limits.CIRCUMSTANCES.low} to {limits.CIRCUMSTANCES.high}"
AUTOPLAY = "Have the bot play it: easy only attacks and strikes back, and hard plays well"
TEMPER = {
    "temper": "How the bot plays it. /help tempers explains each",
    "ward": "Whom it guards. This makes its temper guard",
    "gives_up": "What the bot has it do once it is wounded and its side is losing",
}
WINDOW = "Time to react, like 20, 30s, 10m or 12h. From 5m on it is play by post"
IN_A_SCENE = "Do it to this scene, in private, and not to this channel's fight"
NAME_LENGTH = f"Up to {MAX_NAME} characters"
EFFECT = {
    "attack": "Added to its bearer's attacks",
    "defence": "Added to its bearer's defence",
    "rounds": "How many rounds it lasts, counted from this turn",
    "damage": "Dealt at the end of each of its bearer's turns, whatever the armor",
    "stun": "Dealt at the end of each of its bearer's turns",
    "heal": "Healed at the end of each of its bearer's turns: damage first, then stun",
    "secret": "Only GMs see the effect. Players see just the wounds and the sums",
}


def choices_of(family: Family) -> list[Choice[str]]:
    return [Choice(name=word, value=word) for word in words(family)]


def suggest(*, for_an_action: bool = False, **sources: Source) -> Callable[[T], T]:
    """Adds autocomplete to each named option. With `for_an_action`, typing also extends an open window."""

    def completer(source: Source) -> Any:
        async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
            filled = dict(iter(interaction.namespace)) | {FOR_AN_ACTION: for_an_action}
            try:
                offered = await or_empty(source, request_of(interaction), filled)
            except (SQLAlchemyError, OSError) as error:
                log.warning("Could not autocomplete: %s", error)
                offered = []
            return [
                Choice(name=clip(isolate(names.DETAIL_SEPARATOR.join(filter(None, pair))), LABEL_LIMIT), value=pair[0])
                for pair in names.containing(typed, offered)[:OPTION_LIMIT]
            ]

        return complete

    return app_commands.autocomplete(**{option: completer(source) for option, source in sources.items()})
