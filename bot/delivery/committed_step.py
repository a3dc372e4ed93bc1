"""Decides which messages show a committed step, and which of them answers the interaction."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from bot.background import Background
from bot.delivery.gm_notices import GmNotice
from bot.delivery.publication import Lead, Publication
from bot.fight.draft import Draft
from bot.fight.history.grouping import GroupedEntries
from bot.fight.visible import View, visible
from bot.render import lurker_list, results
from bot.render.message import Message, without_picture
from bot.render.results import Post
from bot.render.tracker import tracker
from bot.render.window import window
from bot.store.fights import FightRecord
from rules.events import Changed


class CommittedStep(NamedTuple):
    """What a commit returns: the fight's `record` from before the step, the finished `draft`, and its log entries."""

    record: FightRecord
    draft: Draft
    grouped: GroupedEntries
    also_post: Sequence[Message]


class Caller(NamedTuple):
    """How the step was asked for."""

    clicked: bool
    """It was a button, select or form, and not a typed command."""
    publications: list[Publication] | None
    """If an interaction is waiting for its answer, the step's publication is added to this list."""


async def publication_of(step: CommittedStep, caller: Caller, background: Background) -> Publication:
    """Everything that has to be sent for the step."""
    record, draft, grouped, also_post = step
    fight, campaign = draft.fight, record.campaign
    view = visible(record.id, fight, display=campaign.settings.display)
    if caller.clicked and fight.encounter.phase == "setup":
        # The lobby itself shows who has pressed Join.
        told = [x for x in grouped.announcements if not (isinstance(x, Changed) and x.what == "joined")]
        grouped = grouped._replace(announcements=told)
    publication = Publication(view, draft.seq, draft.seq - 1)
    if caller.publications is not None:
        # This comes before the rendering, so that if that fails the caller is still told that the step was saved.
        publication.answered = asyncio.get_running_loop().create_future()
        caller.publications.append(publication)
    window_step = None if draft.rewound else draft.before.window_step
    posts = await background.work_out(
        campaign.server, fight.is_heavy, results.posts, view, grouped, draft.seq, window_step, draft.by
    )
    publication.posts = [*posts, *map(Post, also_post)]
    # Discord shows everyone who typed the command that a public message answers.
    if publication.answered and not caller.clicked and draft.audience == "everyone":
        publication.lead = _lead(draft, view, publication.posts)
    publication.is_the_gms = draft.by == fight.gm and bool(fight.lurkers)
    if fight.waits_for_a_lurker and not draft.before.waits_for_a_lurker and fight.gm:
        offer = lurker_list.offer(visible(record.id, fight, gm=True, display=view.display))
        publication.for_the_gm = GmNotice(offer, campaign)
    return publication


def _lead(draft: Draft, view: View, posts: list[Post]) -> Lead | None:
    if posts and not posts[0].replaces:
        return Lead(posts[0].shown, is_a_post=True)
    if len(posts) > 1:
        # If the first cannot be written over its window, it has to go out ahead of the rest.
        return None
    # A new turn's window goes below its tracker, so it cannot be the answer.
    if draft.fight.window_step == draft.seq != draft.fight.turn_mark:
        return Lead(message) if (message := window(view)) else None
    return Lead(without_picture(tracker(view))) if draft.seq == 1 else None
