"""Saying no, and saying that something broke."""

from bot.errors import OfferToEndTurn
from bot.render.message import CONTENT_LIMIT, Button, Message, Route
from bot.render.text import clip, escape
from rules import Refusal

FILE_TOO_LARGE = "Discord says that the file is too large to send. The host can get at the data with `mano backup`."
LOCKED_OUT = (
    "Discord would not let the bot post here for a while, perhaps over its permissions or a locked thread. "
    "Nothing was lost, and it is posting what you missed."
)


def refusal(refused: Refusal) -> Message:
    rule = f"\n-# The rule: /rules topic:{refused.rule}" if refused.rule else ""
    reason = "\n".join(map(escape, refused.reason.splitlines()))
    text = clip(reason, CONTENT_LIMIT - len(rule)) + rule
    if isinstance(refused, OfferToEndTurn):
        route = Route("end-turn", (), refused.encounter, refused.turn_mark)
        return Message(text, rows=((Button("End turn", route, "success"),),))
    return Message(text)


def failure(error_id: str, *, storage: bool, saved: bool, unsure: bool) -> Message:
    """`unsure`: a connection may have dropped during the commit, and then nobody knows how it ended."""
    if saved:
        what = "That was saved, but something went wrong afterwards. /status shows where things stand."
    elif unsure:
        what = "The database did not answer, so that was saved whole or not at all. Check /status before trying again."
    elif storage:
        what = "The database could not be reached or written, so nothing was changed. Try again in a moment."
    else:
        what = "Something went wrong in the bot. /status shows where things stand."
    return Message(f"{what} If it happens again, give the host this error id: `{error_id}`")
