"""Finds a place for a new match: its channel, or a thread of its own if the channel is in use."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot import clock, refusals
from bot.core.channel_fight import ChannelFight
from bot.core.current_campaign import campaign_while_locked
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import begin_step, commit_and_show
from bot.features.matches.entering import NAMES
from bot.features.matches.replacing import channel_in_use, end_replaced_fight, is_replaceable
from bot.fight.state import Fight, Match
from bot.render.live.lobby import invitation_to_a_thread
from bot.render.message import Message
from bot.render.text import listing
from bot.store import fights
from rules import Encounter, Refusal
from rules.commands import SetMap
from rules.model.grid import Grid


@asynccontextmanager
async def new_match(request: Request, match: Match, grid: Grid | None, seconds: int | None) -> AsyncIterator[FightStep]:
    """Yields the first step of a new match. No old match is ended and no thread is opened unless the block succeeds."""
    # A challenge pings someone, so it has its own quota. A rematch pings only someone who accepted the last duel.
    is_challenge = match.kind == "duel" and not match.last_time
    app = request.app
    quota = app.challenges if is_challenge else app.spars
    quota.require(request.user)
    async with app.server_lock(request.server), app.channel_lock(request.channel):
        campaign = await campaign_while_locked(request)
        async with app.db.read() as conn:
            old = await fights.live_in(conn, request.channel)
        is_in_use = old is not None and not is_replaceable(old)
        fight = Fight(
            NAMES[match.kind], 0, Encounter(in_order=campaign.settings.resolution == "in-order"),
            window_seconds=seconds or campaign.settings.window_seconds, match=match,
            in_own_thread=is_in_use or request.in_bots_thread,
        )  # fmt: skip
        record = fights.FightRecord(campaign, fight, 0, request.channel, request.parent, created_at=clock.now())
        step = begin_step(request, record)
        if request.encounter_id and (old is None or old.id != request.encounter_id):
            raise refusals.fight_is_gone()
        if old and is_in_use:
            _require_a_way_to_open_a_thread(request, old)
        step.draft.set(turn_mark=step.draft.seq)
        step.draft.note("opened")
        if grid:
            await step.apply(SetMap(grid))
        yield step
        if not is_in_use:
            await end_replaced_fight(request, old)
            await commit_and_show(step)
    quota.spend(request.user)
    if is_in_use:
        await _commit_in_a_thread(step, record)


def _require_a_way_to_open_a_thread(request: Request, old: fights.FightRecord) -> None:
    if request.threads_go_in is None:
        raise channel_in_use(old)
    if lacking := request.missing_for_a_thread:
        raise channel_in_use(old, f"The bot would open a thread for yours if an admin gave it {listing(lacking)}.")
    request.app.new_threads.require(request.user)


async def _commit_in_a_thread(step: FightStep, record: fights.FightRecord) -> None:
    request, app, parent = step.request, step.request.app, step.request.threads_go_in
    assert parent is not None
    app.new_threads.spend(request.user)
    request.progress("This channel is in use. Opening a thread for you…")
    # Many members may be fighting as the same hero.
    name = f"{step.fight.name} ({request.user_name})"
    thread = await app.threads.open(request.server, parent, name, request.user, by_post=step.fight.by_post)
    # The interaction belongs to the channel, so none of the thread's messages can be its answer.
    step.request = replace(request, channel=thread, parent=parent, publications=None, pressed=None)
    step.destination = ChannelFight(replace(record, channel=thread, parent=parent))
    step.draft.now = clock.now()
    step.draft.restart_clock()
    try:
        async with app.server_lock(request.server), app.channel_lock(thread):
            await commit_and_show(step)
    except Refusal:
        app.background.spawn(app.threads.archive(request.server, thread))
        raise
    # Discord has announced the thread in the channel, below the controls of the fight there.
    app.background.spawn(app.publishers.show_decision_again(parent))


def where_it_is(request: Request, step: FightStep, if_it_is_here: str) -> Reply:
    """Returns the reply to a request that opened a match. A thread that others may join is announced to everyone."""
    thread, match = step.request.channel, step.fight.match
    assert match is not None
    if thread == request.channel:
        return Reply(if_nothing_else=if_it_is_here)
    if match.kind == "duel" or match.friends:
        return Reply(public=invitation_to_a_thread(match, thread), beside=True)
    return Reply(Message(f"This channel is in use, so your spar has a thread of its own: <#{thread}>"), beside=True)
