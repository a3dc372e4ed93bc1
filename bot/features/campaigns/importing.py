"""/campaign import. The campaign is written under a made-up server id, and moved to the real one once complete."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot import clock, limits, names, workers
from bot.core.permissions import is_gm, is_trusted, require_owners_agreement
from bot.core.questions import confirm_replacing, may_ask
from bot.core.request import WAITING_ITS_TURN, Reply, Request, privately
from bot.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.features.campaigns import import_messages
from bot.features.campaigns.exporting import progress_text
from bot.features.campaigns.lifecycle import require_no_fight, require_room, why_not_rebind
from bot.features.campaigns.unpacking import unpack
from bot.features.matches.replacing import clear_channel
from bot.files.campaigns import campaign_parts
from bot.files.campaigns.campaign_file import CampaignFile
from bot.render.message import Message
from bot.runtime.uploads import UploadParts
from bot.store import bulk, campaigns, characters, fights, ladder, scenes, stash
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from bot.store.maintenance import staging
from rules import Illegal, Invalid

_MAX_BYTES_IN_A_THREAD = 256 * 1024
"""Parsing holds the GIL, so a file larger than this is parsed in a subprocess instead of a thread."""
_TIME_LIMIT = 10 * 60


@may_ask("import-campaign", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Creates a campaign from a file, with the caller as one of its GMs, and binds this channel to it if allowed.

    The parts of a large export are uploaded one by one, in any order. The import starts when the last arrives.
    """
    app, label = request.app, campaign_parts.label_of(file)
    export, number, count = (label.export, label.part, label.parts) if label else ("", 1, 1)
    app.uploads.require_room(request.server, request.user, count)
    request.progress(WAITING_ITS_TURN)
    async with app.long_work.place(request.server, request.user):
        parts = app.uploads.of(request.server, request.user, export, count)
        parts.name = names.clean_name(name) if name else parts.name
        await asyncio.to_thread(parts.store, number, file)
        if parts.missing:
            return privately(import_messages.part_kept(number, count, parts.missing, parts.name))
        async with _unpacker(parts, is_small=_is_small(file)) as resume:
            reply = await _import(request, resume, parts.name)
    app.long_work.quota.spend(request.user, limits.SECONDS_FOR_A_CAMPAIGN_FILE)
    if label:
        app.uploads.drop(request.server, request.user)
    return reply


def _is_small(file: bytes) -> bool:
    return len(file) <= _MAX_BYTES_IN_A_THREAD and not file.startswith(b"\x1f\x8b") and b'"pictures"' not in file


@asynccontextmanager
async def _unpacker(parts: UploadParts, *, is_small: bool) -> AsyncIterator[workers.Resume]:
    if is_small:
        work = unpack(parts.files)
        yield lambda value: asyncio.to_thread(workers.resume, work, value)
    else:
        async with workers.in_a_worker(unpack, parts.files) as resume:
            yield resume


async def _import(request: Request, resume: workers.Resume, name: str | None) -> Reply:
    app, header = request.app, await resume(None)
    title = _title(header, name)
    # Run the checks and ask for confirmation before the slow part. `_move_to_server` checks again after it.
    async with _checked_transaction(request, header, name) as (edit, _):
        staging_server = await staging.new(edit.conn, clock.now() + 2 * _TIME_LIMIT)
        id = await campaigns.create(edit.conn, staging_server, title, request.user, settings=header.settings)
    try:
        counts = await _store_rows(request, id, header, resume)
        bound_here = await _move_to_server(request, id, header, name)
    finally:
        app.background.spawn(staging.purge(app.db, staging_server))
    totals = len(header.characters), counts["scenes"], counts["all"], counts["unfinished"]
    return privately(import_messages.imported(title, *totals, bound_here))


def _title(header: CampaignFile, name: str | None) -> str:
    return names.clean_name(name or header.name)


def _characters(header: CampaignFile) -> list[Character]:
    return [
        Character(
            c.sheet, c.npc, c.owner, c.active, c.damage, c.reactions, c.keep,
            portrait=c.portrait, notes=c.notes, balance=c.purse, helping=c.helping,
        )
        for c in header.characters
    ]  # fmt: skip


async def _store_rows(request: Request, campaign: int, header: CampaignFile, resume: workers.Resume) -> Counter[str]:
    """Stores everything in the file. Returns the counts of `scenes`, `all` fights and `unfinished` fights."""
    db, deadline = request.app.db, clock.now() + _TIME_LIMIT
    async with db.write() as conn:
        gms = [*header.gms, request.user]
        await campaigns.add_members(conn, campaign, {"gm": gms, "gm-role": header.gm_roles, "benched": header.benched})
        await ladder.set_season(conn, campaign, header.season)
    async with db.write() as conn:
        ids = await characters.create_many(conn, campaign, _characters(header))
        await stash.add(conn, campaign, header.stash)
    counts: Counter[str] = Counter()
    batch = await resume(dict(zip((c.id for c in header.characters), ids, strict=True)))
    while batch:
        if clock.now() > deadline:
            raise Illegal(
                "That import took longer than Discord waits, so nothing was imported. "
                "Try again at a quieter time, or ask the host to move it with mano backup."
            )
        async with db.write() as conn:
            await bulk.write(conn, campaign, batch)
        counts.update(all=len(batch.fights), unfinished=batch.unfinished, scenes=len(batch.scenes))
        request.progress(progress_text("Importing", counts["all"]))
        batch = await resume(None)
    return counts


async def _move_to_server(request: Request, campaign: int, header: CampaignFile, name: str | None) -> bool:
    """Moves the imported campaign to this server, replacing any campaign with the same name.

    Returns whether this channel now uses the imported campaign.
    """
    await clear_channel(request)
    title = _title(header, name)
    async with _checked_transaction(request, header, name) as (edit, old):
        bind_here = await why_not_rebind(request, edit) is None
        channels = {request.channel} if bind_here else set()
        if old:
            channels.update(await campaigns.bound_channels(edit.conn, old.id))
            old_staging_server = await staging.stage_campaign_for_deletion(edit.conn, old.id)
        if request.manages_server:
            # If the same server has moved to a new host, the channels listed in the file can be bound again.
            channels |= await campaigns.never_used(edit.conn, list(filter(request.has_channel, header.channels)))
        await staging.move_to_server(
            edit.conn, campaign, request.server, title, is_default=bool(old and old.is_default)
        )
        await campaigns.bind(edit.conn, channels, campaign)
        edit.audit("Imported the campaign from a file.", campaign=campaign)
    if old:
        request.app.background.spawn(staging.purge(request.app.db, old_staging_server))
    return bind_here


@asynccontextmanager
async def _checked_transaction(
    request: Request, header: CampaignFile, name: str | None
) -> AsyncIterator[tuple[CampaignEdit, Campaign | None]]:
    """Opens a transaction and checks that the import is allowed. Yields the edit, and any campaign to be replaced."""
    title = _title(header, name)
    async with lock_campaign(request, even_if_benched=True) as campaign:
        question = await _question(request, header, title, is_named=name is not None)
        async with edit_locked(request, campaign) as edit:
            yield edit, await _check_replacing(request, edit, title, question)


async def _question(request: Request, header: CampaignFile, title: str, *, is_named: bool) -> Message | None:
    """Builds the "Are you sure?" if the import replaces a campaign. It can be slow: call it outside a transaction."""
    async with request.app.db.read() as conn:
        if (old := _find_by_name(await campaigns.on_server(conn, request.server), title)) is None:
            return None
        stored, played = await characters.in_campaign(conn, old.id), await fights.count_in(conn, old.id)
        prepared = [name for name, _ in await scenes.listed(conn, old.id)]
        stashed = [item.piece.name for item in await stash.waiting(conn, old.id) if item.piece not in header.stash]
    lost = await asyncio.to_thread(import_messages.losses, stored, _characters(header), prepared, played)
    lost = [*lost, ("Loot in the stash that goes", stashed)]
    return import_messages.confirmation(old, lost, is_named=is_named)


def _find_by_name(existing: list[Campaign], title: str) -> Campaign | None:
    return next((other for other in existing if names.key(other.name) == names.key(title)), None)


async def _check_replacing(
    request: Request, edit: CampaignEdit, title: str, question: Message | None
) -> Campaign | None:
    """Returns the campaign that the import would replace, which is the one called `title`, if any.

    Refuses if the campaign limit is reached, or the caller may not replace that campaign. Asks the caller to confirm,
    unless it is an unused default campaign.
    """
    existing = await campaigns.on_server(edit.conn, request.server)
    old = _find_by_name(existing, title)
    require_room(request, [other for other in existing if other is not old])
    if old is None or (
        old.is_default
        and not old.had_gm
        and not await characters.in_campaign(edit.conn, old.id)
        and not await fights.in_campaign(edit.conn, old.id, limit=1, with_matches=False)
    ):
        return old
    if not is_gm(request, old):
        raise Invalid(f"This server already has a campaign called {old.name}. Give the import another name with name.")
    await require_no_fight(edit, old)
    if not is_trusted(request, old):
        await require_owners_agreement(request, edit.conn, old, await characters.in_campaign(edit.conn, old.id))
    assert question
    confirm_replacing(request, question, old.id)
    return old
