"""/privacy: showing the policy, and deleting the caller's own data. Both work in direct messages too."""

import asyncio
import contextlib
from collections.abc import Mapping

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, limits
from bot.background import log_failure, map_in_slices
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.step import FightStep
from bot.core.take_step import take_step_in
from bot.errors import Stale
from bot.features.matches.giving_up import leave_match
from bot.features.privacy import messages, speech
from bot.features.privacy.messages import DeleteMyDataButton
from bot.fight import codec, forgetting
from bot.fight.seat import Seat
from bot.fight.state import Fight, Snapshot
from bot.render.audit import erasing
from bot.runtime.app import App
from bot.store import audit, campaigns, characters, fight_log, fights, pictures, traces
from rules import Refusal

_CAMPAIGNS_AT_ONCE, _FIGHTS_AT_ONCE, _LINES_AT_ONCE = 50, 50, 300
_FIGHTS_IN_A_BURST, _SECONDS_BETWEEN_FIGHTS = 5, 0.1
_RETRY_SECONDS = 10


async def policy(request: Request) -> Reply:
    """Shows the privacy policy."""
    return Reply(messages.policy())


@handles(DeleteMyDataButton)
@may_ask("delete-my-data")
async def forget(request: Request) -> Reply:
    """Deletes the caller's data on this server, after asking. In a direct message, deletes it on every server."""
    everywhere = request.server_or_none is None
    async with request.app.db.read() as conn:
        at_risk = await _left_without_a_gm(request, conn)
    about = f"forget, leaving {[risk.campaign.id for risk in at_risk]}" if at_risk else "forget"
    request.confirm(messages.delete_question(at_risk, everywhere=everywhere), about)
    app, user = request.app, request.user
    app.uploads.drop(request.server_or_none, user)
    try:
        async with app.erasing.place(request.server_or_none, user):
            await _leave_fights(request)
            deleted = await _erase(app, user, request.server_or_none)
            app.explained.forget(user)
            await _empty_write_ahead_log(app)
    except (SQLAlchemyError, OSError) as error:
        log_failure(f"The deletion of interaction {request.id} was cut short", error)
        raise Refusal(
            "The database stopped answering, so only part of your data may be deleted. "
            "Press Delete my data under /privacy again in a minute, to finish."
        ) from None
    return privately(messages.deleted(deleted, everywhere=everywhere))


async def _leave_fights(request: Request) -> None:
    """Hands the caller's fighters to the GM. In a spar or duel, which has no GM, the caller gives up instead."""
    async with request.app.db.read() as conn:
        found = await fights.live_mentioning(conn, request.user, request.server_or_none, limits.MAX_FIGHTS_LISTED)
    for n, record in enumerate(found):
        if n >= _FIGHTS_IN_A_BURST:
            # Each fight posts a message, and too many at once would use up the rate limit that all servers share.
            await asyncio.sleep(_SECONDS_BETWEEN_FIGHTS)
        with contextlib.suppress(Stale):
            async with take_step_in(request.without_answer(), record) as step:
                if step.fight.mode.has_gm:
                    _leave_to_a_gm(step)
                elif (step.mine() or request.user in step.fight.awaited()) and not step.fight.match_is_over:
                    await step.compute(leave_match, step)


def _leave_to_a_gm(step: FightStep) -> None:
    """Hands a GM the caller's fighters, and the fight if the caller runs it.

    If play was waiting for the caller, the turn or window is posted again to prompt the GM.
    """
    draft, user = step.draft, step.request.user
    was_awaited = user in draft.before.awaited()
    if step.fight.gm == user:
        draft.set(gm=step.campaign.stand_in_for(user))
    for id in step.encounter.order:
        if step.fight.seats[id].user == user:
            draft.update_seat(id, user=None)
            draft.note("controller", id)
    if was_awaited:
        draft.repost_turn_or_window()


async def _empty_write_ahead_log(app: App) -> None:
    if not await app.db.wipe_deleted():
        app.background.later(_RETRY_SECONDS, lambda: app.background.spawn(_empty_write_ahead_log(app)))


async def _left_without_a_gm(request: Request, conn: AsyncConnection) -> list[messages.LeftWithoutGm]:
    """Returns the campaigns that may have no GM once the caller is removed.

    It cannot be sure: the bot does not know whether anyone has a GM role, or another GM is still on the server.
    """
    at_risk = []
    for campaign in await campaigns.run_by(conn, request.user, request.server_or_none):
        unfinished = await fights.in_campaign(
            conn, campaign.id, ended=False, with_matches=False, limit=limits.MAX_FIGHTS_LISTED
        )
        others = campaign.gms - {request.user}
        running = [record.fight.name for record in unfinished if not others or record.fight.gm == request.user]
        if running or not others:
            may_have_another = bool(others) or any(map(request.has_role, campaign.gm_roles))
            at_risk.append(messages.LeftWithoutGm(campaign, running, may_have_another))
    return at_risk


async def _erase(app: App, user: int, server: int | None) -> int:
    """Erases the user's sheets and speech, then their id, a few campaigns at a time. Counts the erased characters."""
    async with app.db.read() as conn:
        ids = await traces.campaign_ids(conn, server)
    deleted = 0
    for chunk in list(traces.chunked(ids, _CAMPAIGNS_AT_ONCE)) or [[]]:
        async with app.db.read() as conn:
            affected = await traces.campaigns_mentioning(conn, user, chunk)
        for campaign in affected:
            await _erase_sheets(app, campaign, user)
        await speech.erase(app, user, chunk)
        await pictures.forget(app.db, user, chunk)
        deleted += await traces.forget(app.db, user, chunk, clock.now())
        for campaign in affected:
            await _sweep_pictures(app, campaign)
    return deleted


async def _sweep_pictures(app: App, campaign: int) -> None:
    """Deletes unused pictures, such as portraits that others uploaded for the user's characters."""
    async with app.db.read() as conn:
        server = await campaigns.server_of(conn, campaign)
    if server:
        async with app.server_lock(server):
            await pictures.sweep(app.db, campaign)


async def _erase_sheets(app: App, campaign: int, user: int) -> None:
    """Removes the copies of the user's sheets from the campaign's audit trail and fights."""
    async with app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign)
        trail = {id: line async for page in audit.pages(conn, campaign) for id, line in page.items()}
        ids = await traces.fight_ids(conn, [campaign])
    lines = await asyncio.to_thread(erasing.erased, trail, user, everyone)
    for batch in traces.chunked(list(lines.items()), _LINES_AT_ONCE):
        async with app.db.write() as conn:
            await audit.rewrite(conn, dict(batch))
    owners = {character.id: character.owner for character in everyone}
    for chunk in traces.chunked(ids, _FIGHTS_AT_ONCE):
        async with app.db.read() as conn:
            records = await fights.by_ids(conn, chunk)
        for record in records:
            if _mark_forgotten_seats(record.fight, owners, user) != record.fight.seats:
                await _erase_from_fight(app, record, owners, user)


def _mark_forgotten_seats(fight: Fight, owners: Mapping[int, int | None], user: int) -> dict[int, Seat]:
    """Returns the fight's seats. Those of the user's characters lose their portraits, and are marked `forgotten`."""
    return {
        id: seat.but(forgotten=True, portrait=None)
        if (seat.character or seat.owner) and owners.get(seat.character or 0, seat.owner or seat.user) == user
        else seat
        for id, seat in fight.seats.items()
    }


async def _erase_from_fight(app: App, seen: fights.FightRecord, owners: Mapping[int, int | None], user: int) -> None:
    async with app.server_lock(seen.campaign.server), app.channel_lock(seen.channel):
        async with app.db.read() as conn:
            record = await fights.by_id(conn, seen.id)
            snapshots = await fight_log.snapshots(conn, seen.id) if record and not record.fight.ended else []
        if record is None:
            return
        seats = _mark_forgotten_seats(record.fight, owners, user)
        fight = forgetting.without_forgotten_sheets(record.fight.but(seats=seats))
        erased = forgetting.sheets_to_erase(fight)

        def blank(numbered: tuple[int, Snapshot]) -> tuple[int, bytes]:
            seq, old = numbered
            return seq, codec.dump_snapshot(old.but(encounter=forgetting.with_blank_sheets(old.encounter, erased)))

        blanks = await map_in_slices(blank, snapshots if erased else [])
        async with app.db.write() as conn:
            await fights.rewrite(conn, record, fight, clock.now())
            await fight_log.replace_snapshots(conn, record.id, dict(blanks))
            if fight.ended:
                await fight_log.drop_snapshots(conn, record.id)
