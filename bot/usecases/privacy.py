"""The privacy policy, and deleting one's own data. Both work in direct messages too."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, content
from bot.controls.general import DeleteMyDataButton
from bot.fight import forgetting
from bot.render import sheet_trail
from bot.render.message import Button, Card, Message
from bot.render.text import bold, clip, listing, plural
from bot.store import audit, campaigns, characters, fights, retention
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.transactions import transaction

_ROOM_FOR_WARNINGS = 1500


async def policy(request: Request) -> Reply:
    erase = Button("Delete my data", DeleteMyDataButton(), "danger")
    return Reply(Message(card=Card(content.PRIVACY, "Privacy"), rows=((erase,),)))


@may_ask("delete-my-data")
async def forget(request: Request) -> Reply:
    where = "every server" if request.server_or_none is None else "this server"
    async with request.app.db.read() as conn:
        abandoned, warning = await _left_without_a_gm(request, conn)
    request.confirm(
        f"Delete your characters on {where}, and take your id out of its fights, GM lists and audit trails? "
        f"This cannot be undone. A fighter of yours in a running fight stays in it, played by the GM.{warning}",
        f"forget, leaving {abandoned}" if abandoned else "forget",
    )
    async with transaction(request) as conn:
        for campaign in await retention.campaigns_knowing(conn, request.user, request.server_or_none):
            await _erase_sheets(conn, campaign, request.user)
        deleted = await retention.forget(conn, request.user, request.server_or_none, clock.now())
    return privately(f"Your data on {where} is deleted, with {plural(deleted, 'character')}.")


async def _left_without_a_gm(request: Request, conn: AsyncConnection) -> tuple[list[int], str]:
    """The campaigns that may have no GM without the caller, and a warning about them.

    The bot cannot tell whether anyone has a GM role, or whether another GM is still on the server.
    """
    at_risk, lines = [], []
    for campaign in await campaigns.run_by(conn, request.user, request.server_or_none):
        unfinished = await fights.in_campaign(conn, campaign.id, ended=False)
        others = campaign.gms - {request.user}
        running = [bold(record.fight.name) for record in unfinished if not others or record.fight.gm == request.user]
        if others and not running:
            continue
        at_risk.append(campaign.id)
        amid = f" in the middle of {listing(running, 2)}" if running else ""
        if others or any(map(request.has_role, campaign.gm_roles)):
            lines.append(f"\n⚠️ {bold(campaign.name)} would have no GM{amid}, unless another of its GMs is still here.")
        else:
            lines.append(f"\n⚠️ You are the only GM of {bold(campaign.name)}, which would be left with no GM{amid}.")
    way_out = " Only someone with Manage Server could then appoint one. To hand over first, use /campaign gm."
    return at_risk, clip("".join(lines), _ROOM_FOR_WARNINGS) + way_out if lines else ""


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
        for seq, snapshot in await retention.snapshots(conn, record.id):
            if (blank := forgetting.blanked(snapshot.encounter, erased)) != snapshot.encounter:
                await retention.replace_snapshot(conn, record.id, seq, snapshot.but(encounter=blank))
