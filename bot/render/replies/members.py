"""Replies about a campaign's GMs and its bench, and the pages of its audit trail."""

from collections.abc import Sequence
from functools import partial

from bot.controls.general import AuditPageButton
from bot.fight.state import Fight
from bot.render.log.phrases import NOTES
from bot.render.message import CARD_LIMIT, Card, Message, Upload, pager
from bot.render.text import bold, clip, length, mention, role_mention
from bot.store.audit import Line
from bot.store.campaigns import Campaign, Standing

AUDIT_PAGE = 10
"""How many lines of the trail go on a page."""


def no_gm_question(unfinished: Fight) -> str:
    """Asks before the last GM is removed in the middle of a fight."""
    return f"That leaves {bold(unfinished.name)} unfinished and with no GM, until you add one. Go on?"


def gm_changed(campaign: Campaign, standing: Standing, subject: int, *, is_gm: bool) -> str:
    """Says that a member or a role has gained or lost the rights of a GM."""
    who = mention(subject) if standing == "gm" else role_mention(subject)
    return f"{who} is {'now' if is_gm else 'no longer'} a GM of {bold(campaign.name)}."


def bench_changed(user: int, *, benched: bool) -> str:
    """Says that a member has been benched, or is back."""
    return f"{mention(user)} is {'benched' if benched else 'back from the bench'}."


def audit_page(found: Sequence[Line], user: int, page: int) -> Message:
    """A page of the trail. A line in `found` beyond `AUDIT_PAGE` shows that there is another page.

    If the lines do not fit, each is shortened, and a file has them whole.
    """
    if not found:
        return Message("The audit trail has nothing of that kind yet.")
    lines = [f"<t:{line.at:.0f}:f> {mention(line.user)}\n{line.text}" for line in found[:AUDIT_PAGE]]
    text = "\n\n".join(lines)
    files: tuple[Upload, ...] = ()
    if length(text) > CARD_LIMIT:
        files = (Upload("audit.md", text.encode()),)
        text = "\n\n".join(clip(line, CARD_LIMIT // AUDIT_PAGE - 2) for line in lines)
    rows = pager(partial(AuditPageButton, user), page, len(found) > AUDIT_PAGE)
    return Message(card=Card(text, "Audit trail, newest first", f"Page {page + 1}"), rows=rows, files=files)


def claim_announced(user: int) -> str:
    """Tells the channel that somebody has made themselves the first GM."""
    return NOTES["first-gm"].format(user=mention(user))
