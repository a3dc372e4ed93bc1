"""Reads uploaded pictures, enforces a campaign's picture limits, and attaches maps and portraits to messages."""

import asyncio
from collections.abc import Callable, Collection
from typing import Any

from bot import limits, workers
from bot.core.context import FightContext
from bot.core.request import Request
from bot.delivery.maps import MapDrawer
from bot.files import pictures as picture_files
from bot.files.pictures import Picture, Use
from bot.render.maps.plan import map_plan
from bot.render.message import Message, Upload, with_portrait
from bot.runtime.app import App
from bot.store import pictures
from bot.store.campaigns import Campaign
from rules import Illegal, Invalid

_TIMEOUT_SECONDS = 30


async def read_in_a_worker(request: Request, begin: Callable[..., workers.Work], *args: Any) -> Any:
    """Runs `begin` in a worker process and returns the first value that it yields. Refuses if that takes too long.

    Unlike a thread, a process can be stopped, and gives back the memory that a large picture needs.
    """
    try:
        async with (
            request.reading_slot(),
            workers.in_a_worker(begin, *args) as resume,
            asyncio.timeout(_TIMEOUT_SECONDS),
        ):
            return await resume(None)
    except TimeoutError:
        raise Invalid("That picture takes too long to read. Scale it down, or attach a screenshot of it.") from None


async def convert_upload(request: Request, data: bytes, use: Use) -> Picture:
    """Converts an upload to the picture that is stored. This may take seconds, so do not hold a lock."""
    picture: Picture = await read_in_a_worker(request, picture_files.worker_job, data, use)
    return picture


async def require_room(request: Request, campaign: Campaign, new: Collection[Picture]) -> None:
    """Refuses if the `new` pictures would put the campaign over its limits. The caller holds the server's lock."""
    await pictures.sweep(request.app.db, campaign.id)
    async with request.app.db.read() as conn:
        sizes = await pictures.sizes(conn, campaign.id)
    used, most = sum(sizes.values()), limits.MAX_PICTURES_OF_A_CAMPAIGN
    sizes |= {picture.key: len(picture.data) for picture in new}
    if sum(sizes.values()) > most or len(sizes) > limits.MAX_PICTURES:
        raise Illegal(
            f"A campaign keeps at most {most // limits.MIB} MiB of pictures, or {limits.MAX_PICTURES:,} of "
            f"them, and this one has {used / limits.MIB:.1f} MiB. "
            "A GM makes room by deleting a scene that has pictures, or ending a fight that has."
        )


def sweep_soon(app: App, campaign: Campaign) -> None:
    """Deletes the campaign's unused pictures in the background, once the server's lock is free."""

    async def sweep() -> None:
        async with app.server_lock(campaign.server):
            await pictures.sweep(app.db, campaign.id)

    app.background.spawn(sweep())


async def map_picture(context: FightContext, *, whole: bool) -> Upload | None:
    """Draws the map as the caller may see it. Returns None if the fight has no map."""
    plan, app, campaign = await context.compute(map_plan, context.view), context.request.app, context.campaign
    return await MapDrawer(app.db, app.background, campaign.server, campaign.id).draw(plan, whole) if plan else None


async def attach_portrait(request: Request, campaign: int, message: Message, name: str, key: str | None) -> Message:
    """Returns the message with the stored portrait `key` on its card, if there is such a portrait."""
    if key is None:
        return message
    async with request.app.db.read() as conn:
        found = (await pictures.load(conn, campaign, [key])).get(key)
    return with_portrait(message, name, found.data if found else None)
