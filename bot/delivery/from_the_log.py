"""Rebuilds a step's posts from the fight's log, after a restart or an outage."""

import asyncio
from dataclasses import replace

from bot.background import map_in_slices
from bot.fight.entries import Note
from bot.fight.history.grouping import GroupedEntries
from bot.fight.history.replay import LOOK_BACK, grouped_step, grouped_steps
from bot.fight.visible import View
from bot.render import results
from bot.render.log import report
from bot.render.results import Post
from bot.store import fight_log
from bot.store.connection.database import Database


async def missed_steps(db: Database, encounter_id: int, first: int, last: int) -> list[tuple[int, GroupedEntries]]:
    """Returns (step number, log entries grouped by message) for each step from `first` to `last`."""
    async with db.read() as conn:
        log = await fight_log.entries(conn, encounter_id, first - LOOK_BACK, last)
    return await map_in_slices(lambda step: step, grouped_steps(log, first))


async def latest_posts(db: Database, view: View, seq: int) -> list[Post]:
    """Rebuilds the posts of a recent step. If its turn is still going on, they keep any "Over to @player" line."""
    async with db.read() as conn:
        log = await fight_log.entries(conn, view.id, seq - LOOK_BACK, seq)
        by = await fight_log.user_of(conn, view.id, seq)
    if view.fight.turn_mark > seq:
        return results.final_posts(view, grouped_step(log, seq), seq)
    if view.fight.reminded > seq:
        # A later reminder does not take back the post's own mention.
        view = replace(view, fight=view.fight.but(reminded=0))
    return results.posts(view, grouped_step(log, seq), seq, None, by)


async def report_posts(db: Database, view: View, grouped: GroupedEntries) -> list[Post]:
    """Returns the end-of-fight report if `grouped` is the step in which a GM ended the fight, or else no posts."""
    if view.encounter.phase == "setup" or Note("ended") not in (*grouped.announcements, *grouped.later):
        return []
    async with db.read() as conn:
        log = await fight_log.lazy_entries(conn, view.id)
    return list(map(Post, await asyncio.to_thread(report.report_posts, view, log)))
