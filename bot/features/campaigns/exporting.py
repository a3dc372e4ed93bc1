"""/campaign export. It streams the campaign, so memory use does not grow with the campaign's length."""

import asyncio
from typing import IO

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.core.current_campaign import campaign_of
from bot.core.permissions import require_gm
from bot.core.request import WAITING_ITS_TURN, Reply, Request
from bot.fight import codec
from bot.files.campaigns import campaign_file
from bot.files.campaigns.campaign_file import CampaignFile, SavedCharacter
from bot.files.campaigns.campaign_writer import CampaignWriter
from bot.render.message import Message, Upload
from bot.render.text import file_name, plural
from bot.store import bulk, campaigns, characters, pictures, scenes, stash
from bot.store.campaigns import Campaign
from rules.points.repricing import PRICE_LIST

_EXPORT_NOTE = "The whole campaign, secrets included. /campaign import reads it on any server or host."


async def export(request: Request) -> Reply:
    """Sends a GM the whole campaign as one file, or as several if it is large."""
    require_gm(request, await campaign_of(request))
    request.progress(WAITING_ITS_TURN)
    async with request.app.long_work.place(request.server, request.user):
        campaign = await campaign_of(request)
        require_gm(request, campaign)
        async with request.app.db.snapshot() as conn:
            written = await _write(request, conn, campaign)
    request.app.long_work.quota.spend(request.user, limits.SECONDS_FOR_A_CAMPAIGN_FILE)
    first, *more = _file_messages(campaign, written)
    return Reply(first, more=tuple(more))


async def _write(request: Request, conn: AsyncConnection, campaign: Campaign) -> bytes | list[IO[bytes]]:
    writer, fights = await asyncio.to_thread(CampaignWriter, await _header(conn, campaign)), 0
    try:
        async for picture, user in pictures.one_by_one(conn, campaign.id):
            await asyncio.to_thread(writer.add_picture, picture.data, user)
        async for scene in scenes.one_by_one(conn, campaign.id):
            await asyncio.to_thread(writer.add_scene, scene)
        async for batch in bulk.read(conn, campaign.id):
            await asyncio.to_thread(_write_batch, writer, batch)
            fights += sum(isinstance(row, bulk.StoredFight) for row in batch)
            request.progress(progress_text("Exporting", fights))
        return await asyncio.to_thread(writer.finish)
    except Exception:
        writer.discard()
        raise


async def _header(conn: AsyncConnection, campaign: Campaign) -> CampaignFile:
    """Returns the start of the file: everything except the pictures, scenes, fights and audit trail."""
    return CampaignFile(
        campaign_file.FORMAT,
        campaign_file.VERSION,
        campaign.name,
        campaign.settings,
        sorted(campaign.gms),
        sorted(campaign.gm_roles),
        sorted(campaign.benched),
        await campaigns.bound_channels(conn, campaign.id),
        [
            SavedCharacter(
                c.id,
                c.sheet,
                c.npc,
                c.owner,
                c.active,
                c.damage,
                c.reactions,
                c.keep,
                c.portrait,
                c.notes,
                c.balance,
                c.helping,
            )
            for c in await characters.in_campaign(conn, campaign.id)
        ],
        [],
        [],
        stash=tuple(item.piece for item in await stash.waiting(conn, campaign.id)),
        season=campaign.season,
        prices=PRICE_LIST,
    )


def _write_batch(writer: CampaignWriter, batch: list[bulk.Stored]) -> None:
    for row in batch:
        if isinstance(row, bulk.StoredFight):
            writer.add_fight(*row)
        elif isinstance(row, bulk.StoredStep):
            snapshot = codec.snapshot_text(row.snapshot) if row.snapshot else None
            writer.add_step(row.seq, row.at, row.user_id, row.events, snapshot)
        else:
            writer.add_line(*row)


def _file_messages(campaign: Campaign, written: bytes | list[IO[bytes]]) -> list[Message]:
    if isinstance(written, bytes):
        return [Message(_EXPORT_NOTE, files=(Upload(file_name(campaign.name, ".json"), written),))]
    if (count := len(written)) == 1:
        return [Message(_EXPORT_NOTE, files=(Upload(file_name(campaign.name, ".jsonl.gz"), stored=written[0]),))]
    first = f"{_EXPORT_NOTE} It is in {count} parts: keep them all as they are, and give it one after another.\n"
    return [
        Message(
            f"{first * (n == 1)}Part {n} of {count}.",
            files=(Upload(file_name(campaign.name, f"-{n}-of-{count}.jsonl.gz"), stored=part),),
        )
        for n, part in enumerate(written, 1)
    ]


def progress_text(doing: str, fights: int) -> str:
    """Returns the progress line of an export or import, such as "Exporting: 3 fights so far…"."""
    return f"{doing}: {plural(fights, 'fight')} so far…"
