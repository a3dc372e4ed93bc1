"""The privacy policy, and deleting one's own data. Both work in direct messages too."""

import contextlib
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, limits
from bot.errors import Stale
from bot.fight import forgetting
from bot.render import sheet_trail
from bot.render.replies import privacy as words
from bot.store import audit, campaigns, characters, fight_log, fights, retention
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.step import take_step_in
from bot.usecases.core.transactions import transaction
from bot.usecases.friendly.giving_up import walk_out


async def policy(request: Request) -> Reply:
    """Shows the privacy policy."""
    return Reply(words.policy())


@may_ask("delete-my-data")
async def forget(request: Request) -> Reply:
    """Deletes the caller's data on this server, or from a direct message everywhere, after asking."""
    everywhere = request.server_or_none is None
    async with request.app.db.read() as conn:
        at_risk = await _left_without_a_gm(request, conn)
    about = f"forget, leaving {[risk.campaign.id for risk in at_risk]}" if at_risk else "forget"
    request.confirm(words.delete_question(at_risk, everywhere=everywhere), about)
    await _leave_friendlies(request)
    async with transaction(request) as conn:
        for campaign in await retention.campaigns_knowing(conn, request.user, request.server_or_none):
            await _erase_sheets(conn, campaign, request.user)
        deleted = await retention.forget(conn, request.user, request.server_or_none, clock.now())
    return privately(words.deleted(deleted, everywhere=everywhere))


async def _leave_friendlies(request: Request) -> None:
    """Takes the caller out of their spars and duels, which have no GM to play on for them."""
    async with request.app.db.read() as conn:
        found = await fights.live_naming(conn, request.user, request.server_or_none, limits.MAX_FIGHTS_LISTED)
    for record in (record for record in found if record.fight.friendly):
        with contextlib.suppress(Stale):
            async with take_step_in(replace(request, id=None, publications=None), record) as step:
                if (step.mine() or request.user in step.fight.awaited()) and not step.fight.is_settled:
                    await step.work_out(walk_out, step)


async def _left_without_a_gm(request: Request, conn: AsyncConnection) -> list[words.LeftWithoutGm]:
    """The campaigns that may have no GM without the caller.

    The bot cannot tell whether anyone has a GM role, or whether another GM is still on the server.
    """
    at_risk = []
    for campaign in await campaigns.run_by(conn, request.user, request.server_or_none):
        unfinished = await fights.in_campaign(conn, campaign.id, ended=False, friendlies=False)
        others = campaign.gms - {request.user}
        running = [record.fight.name for record in unfinished if not others or record.fight.gm == request.user]
        if running or not others:
            may_have_another = bool(others) or any(map(request.has_role, campaign.gm_roles))
            at_risk.append(words.LeftWithoutGm(campaign, running, may_have_another))
    return at_risk


async def _erase_sheets(conn: AsyncConnection, campaign: int, user: int) -> None:
    """Takes the copies of the user's sheets out of the campaign's audit trail and fights."""
    everyone = await characters.in_campaign(conn, campaign)
    await audit.reword(conn, sheet_trail.erased(await audit.by_id(conn, campaign), user, everyone))
    owners = {character.id: character.owner for character in everyone}
    theirs = [id for id, owner in owners.items() if owner == user]
    for record in await fights.seating(conn, campaign, user, theirs):
        seats = {
            id: seat.but(forgotten=True)
            if (seat.character or seat.owner) and owners.get(seat.character or 0, seat.owner or seat.user) == user
            else seat
            for id, seat in record.fight.seats.items()
        }
        if seats == record.fight.seats:
            continue
        fight = forgetting.without_forgotten_sheets(record.fight.but(seats=seats))
        await fights.rewrite(conn, record, fight, clock.now())
        erased = forgetting.sheets_to_erase(fight)
        for seq, snapshot in await fight_log.snapshots(conn, record.id):
            if (blank := forgetting.blanked(snapshot.encounter, erased)) != snapshot.encounter:
                await fight_log.replace_snapshot(conn, record.id, seq, snapshot.but(encounter=blank))
