"""The Review button of a finished fight."""

import asyncio
from functools import partial

from bot.controls.channel import ReviewButton
from bot.core.handlers import handles
from bot.core.request import WAITING_ITS_TURN, Reply, Request
from bot.features.encounters.history import load_campaign_fight
from bot.features.review.messages import review_message
from bot.features.review.positions import as_played
from bot.fight.state import Fight
from bot.fight.visible import visible
from bot.simulating import running
from bot.simulating.reviewing import Findings, Question
from bot.store import fight_log
from rules import Illegal

_SECONDS, _SECONDS_FOR_A_BATTLE, _MOST_IN_A_SKIRMISH = 3.5, 7, 8


def seconds_for(fight: Fight) -> float:
    """Returns how long a review may simulate. Many fighters on a map get longer, since finding their moves is slow."""
    return _SECONDS_FOR_A_BATTLE if fight.encounter.grid and len(fight.seats) > _MOST_IN_A_SKIRMISH else _SECONDS


@handles(ReviewButton)
async def review(request: Request, encounter_id: int) -> Reply:
    """Shows the caller how a finished fight turned, using only what they may know of it."""
    context = await load_campaign_fight(request, encounter_id)
    fight = context.fight
    if not fight.is_finished:
        raise Illegal("This fight is not over, and a review would help one side. Press Review once it is decided.")
    if any(seat.forgotten for seat in fight.seats.values()):
        raise Illegal(
            "A player has deleted their data, so this fight can no longer be simulated. /campaign history has its log."
        )
    as_seen = partial(visible, context.fight_id, viewer=request.user, gm=context.is_gm)

    def show_progress(so_far: Findings) -> None:
        request.progress(f"Reviewing: {so_far.fights:,} fights simulated so far…")

    request.progress(WAITING_ITS_TURN)
    async with request.app.long_work.place(request.server, request.user):
        request.progress("Reviewing…")
        async with request.app.db.read() as conn:
            log = await fight_log.lazy_entries(conn, context.fight_id)
            snapshots = await fight_log.stored_snapshots(conn, context.fight_id)
        played = await asyncio.to_thread(as_played, fight, request.user, as_seen, log, snapshots)
        positions = [moment.position for moment in played.moments]
        question = Question(played.side, positions, played.decisions, seconds_for(fight), seed=context.fight_id)
        findings = await running.review(question, show_progress) if len(positions) > 1 else Findings([])
        return Reply(await asyncio.to_thread(review_message, played, findings), beside=True)
