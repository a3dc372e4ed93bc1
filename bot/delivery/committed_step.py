"""Decides which messages show a committed step, and which of them answers the interaction."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from bot.background import Background
from bot.delivery.gm_notices import GmNotice
from bot.delivery.publication import AnswerMessage, Publication
from bot.fight.draft import Draft
from bot.fight.history.grouping import GroupedEntries
from bot.fight.visible import View, visible
from bot.render import lurker_list, results
from bot.render.live.tracker import tracker
from bot.render.live.window import window
from bot.render.message import Message, without_picture
from bot.render.results import Post
from bot.store.fights import FightRecord
from rules.events import Changed


class CommittedStep(NamedTuple):
    """What a commit returns: the fight's `record` from before the step, the finished `draft`, and its log entries."""

    record: FightRecord
    draft: Draft
    grouped: GroupedEntries
    also_post: Sequence[Message]


class Caller(NamedTuple):
    """How the user asked for the step, and where to put the `Publication` that their interaction is waiting for."""

    clicked: bool
    """True for a button, select or form. False for a typed command."""
    publications: list[Publication] | None
    """The waiting interaction's list, if there is one. The step's `Publication` (what to show) is added to it."""


async def publication_of(step: CommittedStep, caller: Caller, background: Background) -> Publication:
    """Returns what to show for the step: its posts, any private notice to the GM, and the interaction's answer."""
    record, draft, grouped, also_post = step
    fight, campaign = draft.fight, record.campaign
    view = visible(record.id, fight, display=campaign.settings.display)
    if caller.clicked and fight.encounter.phase == "setup":
        # The lobby itself shows who has pressed Join.
        announcements = [x for x in grouped.announcements if not (isinstance(x, Changed) and x.what == "joined")]
        grouped = grouped._replace(announcements=announcements)
    publication = Publication(view, draft.seq, draft.seq - 1)
    if caller.publications is not None:
        # Added before rendering, so that if rendering fails the user is still told that the step was saved.
        publication.answered = asyncio.get_running_loop().create_future()
        caller.publications.append(publication)
    window_step = None if draft.rewound else draft.before.window_step
    posts = await background.work_out(
        campaign.server, fight.is_heavy, results.posts, view, grouped, draft.seq, window_step, draft.by
    )
    publication.posts = [*posts, *map(Post, also_post)]
    # A public answer reveals who typed the command, so only a step that everyone may know about gets one.
    if publication.answered and not caller.clicked and draft.audience == "everyone":
        publication.answer_message = await background.work_out(
            campaign.server, fight.is_heavy and bool(fight.window), _answer_message, draft, view, publication.posts
        )
    publication.keep_gm_token = draft.by == fight.gm and bool(fight.lurkers)
    if fight.waits_for_a_lurker and not draft.before.waits_for_a_lurker and fight.gm:
        offer = lurker_list.offer(visible(record.id, fight, gm=True, display=view.display))
        publication.gm_notice = GmNotice(offer, campaign)
    return publication


def _answer_message(draft: Draft, view: View, posts: list[Post]) -> AnswerMessage | None:
    """Returns the message that answers a typed command. A map takes too long to draw, so an edit adds it afterwards."""
    if posts and not posts[0].replaces:
        return AnswerMessage(without_picture(posts[0].shown), is_first_post=True)
    if len(posts) > 1:
        # The first post is an edit of the window. If that edit fails, it must be sent before the other posts.
        return None
    if draft.fight.window_step == draft.seq:
        return AnswerMessage(without_picture(message)) if (message := window(view)) else None
    return AnswerMessage(without_picture(tracker(view))) if draft.seq == 1 else None
