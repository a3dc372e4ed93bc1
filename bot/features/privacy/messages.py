"""The messages of /privacy: the policy, the confirmation before deleting, and the result."""

from collections.abc import Sequence
from typing import NamedTuple

from bot import content
from bot.controls.base import Control
from bot.render.message import Button, Card, Message
from bot.render.text import bold, clip, listing, plural
from bot.store.campaigns import Campaign

_ROOM_FOR_WARNINGS = 1500


class LeftWithoutGm(NamedTuple):
    """A campaign that may have no GM once the caller's data is deleted."""

    campaign: Campaign
    unfinished: list[str]
    """The names of the unfinished fights that would be left without their GM."""
    may_have_another: bool


class DeleteMyDataButton(Control, verb="forget"):
    """Deletes the user's own data, after asking."""


def policy() -> Message:
    """Renders the privacy policy, with the button that deletes the user's data."""
    erase = Button("Delete my data", DeleteMyDataButton(), "danger")
    return Message(card=Card(content.PRIVACY, "Privacy"), rows=((erase,),))


def delete_question(at_risk: Sequence[LeftWithoutGm], *, everywhere: bool) -> str:
    """Asks before the caller's data is deleted, with a warning for each campaign that may lose its GM."""
    question = (
        f"Delete your characters, what you said with /say and the pictures that you sent on {_where(everywhere)}, "
        "and take your id out of its fights, ladders, GM lists and audit trails? This cannot be undone. "
        "A fighter of yours in a running fight stays in it, played by the GM."
    )
    if not at_risk:
        return question
    way_out = "Only someone with Manage Server could then appoint one. To hand over first, use /campaign gm."
    return f"{question}{clip(''.join(map(_warning, at_risk)), _ROOM_FOR_WARNINGS)} {way_out}"


def deleted(characters: int, *, everywhere: bool) -> str:
    """Says that the caller's data has been deleted."""
    return f"Your data on {_where(everywhere)} is deleted, with {plural(characters, 'character')}."


def _where(everywhere: bool) -> str:
    return "every server" if everywhere else "this server"


def _warning(risk: LeftWithoutGm) -> str:
    name = bold(risk.campaign.name)
    amid = f" in the middle of {listing(list(map(bold, risk.unfinished)), 2)}" if risk.unfinished else ""
    if risk.may_have_another:
        return f"\n⚠️ {name} would have no GM{amid}, unless another of its GMs is still here."
    return f"\n⚠️ You are the only GM of {name}, which would be left with no GM{amid}."
