"""Every change to a fight goes through here: lock, load, check permissions, apply, commit, unlock, then publish.

async with take_step(request, gm=True) as step:
    await step.apply_undoable(SkipTurn())
"""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.core.channel_fight import ChannelFight
from bot.core.context import FightContext, load_fight
from bot.core.permissions import require_gm, require_permissions, require_unbenched
from bot.core.request import Request
from bot.core.step import FightStep
from bot.delivery.committed_step import Caller, publication_of
from bot.errors import Forbidden, Stale
from bot.fight.draft import Audience
from bot.runtime.app import App
from bot.runtime.upkeep import wait_for_short_queue
from bot.store import fights

ChooseAudience = Audience | Callable[[FightContext], Audience]
"""Who may learn of a step. If that depends on the fight, it is a function, called before anything is changed."""


@asynccontextmanager
async def take_step(
    request: Request, *, gm: bool = False, even_if_blocked: bool = False, audience: ChooseAudience = "everyone"
) -> AsyncIterator[FightStep]:
    """Locks and loads the channel's fight, and commits the step when the block ends. See `begin_step` for options."""
    async with request.app.channel_lock(request.channel):
        record = await load_fight(request)
        step = begin_step(request, record, gm=gm, even_if_blocked=even_if_blocked, audience=audience)
        yield step
        await commit_and_show(step)


@asynccontextmanager
async def take_step_in(
    request: Request, record: fights.FightRecord, *, audience: Audience = "everyone"
) -> AsyncIterator[FightStep]:
    """Like `take_step`, for a fight that may be in another channel or in none. Checks no permissions."""
    here = record.live and record.channel == request.channel
    request = request if here else request.without_answer()
    async with request.app.channel_lock(record.channel):
        async with request.app.db.read() as conn:
            fresh = await fights.by_id(conn, record.id)
        if fresh is None or fresh.fight.ended or fresh.channel != record.channel:
            raise Stale("That fight has just ended or moved. Try again.")
        step = begin_step(request, fresh, even_if_blocked=True, audience=audience)
        yield step
        await commit_and_show(step)


def begin_step(
    request: Request,
    record: fights.FightRecord,
    *,
    gm: bool = False,
    even_if_blocked: bool = False,
    audience: ChooseAudience = "everyone",
) -> FightStep:
    """Checks permissions and starts a step. The caller holds the channel's lock, and calls `commit_and_show` later.

    With `gm`, only a GM may take the step, and it is audited. With `even_if_blocked`, the step is allowed even if the
    user is benched or the bot cannot post in the channel. Use that for ways out of a fight, such as leaving.
    """
    step = FightStep(request, ChannelFight(record))
    if gm:
        _require_gm_rights(step)
    if not even_if_blocked:
        require_unbenched(request, step.campaign)
        require_permissions(request)
    step.check_moment()
    step.draft.by = request.user
    step.draft.audience = audience(step) if callable(audience) else audience
    if step.draft.audience == "everyone":
        # A GM who is only playing a character of their own does not take the fight over.
        if gm or (step.is_gm and all(seat.user != request.user for seat in step.fight.seats.values())):
            _take_over(step)
        step.draft.mark_present(request.user)
    if request.clicked:
        # The user has used a control, so forget any command that they had started to type.
        request.app.typing.pop((request.channel, request.user), None)
    return step


def act_as_gm(step: FightStep) -> None:
    """Has the effect of `gm=True`, for a use case that must see the fight before it knows whether a GM is needed."""
    _require_gm_rights(step)
    _take_over(step)


def _require_gm_rights(step: FightStep) -> None:
    require_gm(step.request, step.campaign)
    if step.fight.match and step.fight.match.counts:
        raise Forbidden(
            "This fight counts for the ladder, so no GM may change it. "
            "A GM who is not playing can still stop it, with /encounter end."
        )
    if not step.is_gm:
        raise Forbidden(
            "Only a GM who is not in this duel can do that. Fight it out, or leave it with /encounter leave."
        )
    step.audited = True


def _take_over(step: FightStep) -> None:
    if step.fight.gm != step.request.user and step.fight.mode.has_gm:
        step.draft.set(gm=step.request.user)


async def commit_and_show(step: FightStep) -> None:
    """Commits the step, and hands it to `bot.delivery`, which decides what messages show it."""
    if committed := await step.commit():
        request, app = step.request, step.request.app
        publication = await publication_of(committed, Caller(request.clicked, request.publications), app.background)
        app.publishers.submit(committed.record, publication, request.pressed if publication.answered else None)
        app.menus.close_spent(step.fight_id, step.fight)


async def mark_back(request: Request) -> None:
    """Clears the caller's away status, in a step of its own."""
    async with take_step(replace(request.without_answer(), encounter_id=0, moment=0), even_if_blocked=True):
        pass


async def on_deadline(app: App, encounter_id: int, channel: int) -> None:
    """Takes an empty step when a fight's timer fires. The fight changes only if something is really due.

    No step is taken while the bot is offline, or until the turn or window that is timing out has been posted. A new
    timer is set once the bot is back, or once the post is sent.
    """
    await wait_for_short_queue(app)
    await app.background.wait_for_pending_answers()
    async with app.channel_lock(channel):
        record = await app.batches.live_in(channel)
        if record is None or record.id != encounter_id or app.shard_of(record.campaign.server) not in app.online_since:
            return
        if app.publishers.shown_at(record) == math.inf:
            app.deadlines.hold(encounter_id, channel, record.fight)
            app.publishers.try_again(record)
        else:
            request = Request(app, None, record.campaign.server, channel, record.parent, user=0)
            await commit_and_show(FightStep(request, ChannelFight(record)))
