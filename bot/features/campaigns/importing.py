"""Importing a campaign. It is written in limbo a batch at a time, and appears whole or not at all."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot import clock, limits, names, workers
from bot.core.permissions import is_gm, is_trusted, require_owners_agreement
from bot.core.questions import confirm_replacing, may_ask
from bot.core.request import WAITING_ITS_TURN, Reply, Request, privately
from bot.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.features.campaigns import import_messages as words
from bot.features.campaigns.exporting import so_far_text
from bot.features.campaigns.lifecycle import require_no_fight, require_room, why_not_rebind
from bot.features.campaigns.unpacking import unpack
from bot.features.matches.making_way import clear_channel
from bot.files.campaigns import campaign_parts
from bot.files.campaigns.campaign_file import CampaignFile
from bot.render.message import Message
from bot.runtime.uploads import Parts
from bot.store import bulk, campaigns, characters, fights, scenes
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from bot.store.maintenance import staging
from rules import Illegal, Invalid

_SMALL = 256 * 1024
"""Parsing keeps the interpreter from every other thread, so only a file of up to this many bytes is read in one."""
_TIME_LIMIT = 10 * 60


@may_ask("import-campaign", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Makes a campaign from a file, with the caller as one of its GMs, and binds this channel to it if allowed.

    The parts of a large export are sent one by one, in any order, and the last sets it going.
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
            return privately(words.part_kept(number, count, parts.missing, parts.name))
        async with _unpacker(parts, is_small=_is_small(file)) as resume:
            reply = await _import(request, resume, parts.name)
    app.long_work.quota.spend(request.user, limits.SECONDS_FOR_A_CAMPAIGN_FILE)
    if label:
        app.uploads.drop(request.server, request.user)
    return reply


def _is_small(file: bytes) -> bool:
    return len(file) <= _SMALL and not file.startswith(b"\x1f\x8b") and b'"pictures"' not in file


@asynccontextmanager
async def _unpacker(parts: Parts, *, is_small: bool) -> AsyncIterator[workers.Resume]:
    if is_small:
        work = unpack(parts.files)
        yield lambda value: asyncio.to_thread(workers.resume, work, value)
    else:
        async with workers.in_a_worker(unpack, parts.files) as resume:
            yield resume


async def _import(request: Request, resume: workers.Resume, name: str | None) -> Reply:
    app, head = request.app, await resume(None)
    title = _title(head, name)
    # Whatever can be refused or has to be asked is, before the long part, and again after it.
    async with _replacing(request, head, name) as (edit, _):
        waiting = await staging.new(edit.conn, clock.now() + 2 * _TIME_LIMIT)
        id = await campaigns.create(edit.conn, waiting, title, request.user, settings=head.settings)
    try:
        counts = await _fill(request, id, head, resume)
        bound_here = await _put_in_place(request, id, head, name)
    finally:
        app.background.spawn(staging.purge(app.db, waiting))
    held = len(head.characters), counts["scenes"], counts["all"], counts["unfinished"]
    return privately(words.imported(title, *held, bound_here))


def _title(head: CampaignFile, name: str | None) -> str:
    return names.clean_name(name or head.name)


def _characters(head: CampaignFile) -> list[Character]:
    return [
        Character(
            c.sheet,
            c.npc,
            c.owner,
            c.active,
            c.damage,
            c.reactions,
            c.keep,
            portrait=c.portrait,
            notes=c.notes,
            balance=c.purse,
        )
        for c in head.characters
    ]


async def _fill(request: Request, campaign: int, head: CampaignFile, resume: workers.Resume) -> Counter[str]:
    """Stores all that the campaign holds. Counts the `scenes`, `all` the fights, and the `unfinished`."""
    db, give_up = request.app.db, clock.now() + _TIME_LIMIT
    async with db.write() as conn:
        gms = [*head.gms, request.user]
        await campaigns.add_members(conn, campaign, {"gm": gms, "gm-role": head.gm_roles, "benched": head.benched})
    async with db.write() as conn:
        ids = await characters.create_many(conn, campaign, _characters(head))
    counts: Counter[str] = Counter()
    batch = await resume(dict(zip((c.id for c in head.characters), ids, strict=True)))
    while batch:
        if clock.now() > give_up:
            raise Illegal(
                "That import took longer than Discord waits, so nothing was imported. "
                "Try again at a quieter time, or ask the host to move it with mano backup."
            )
        async with db.write() as conn:
            await bulk.write(conn, campaign, batch)
        counts.update(all=len(batch.fights), unfinished=batch.unfinished, scenes=len(batch.scenes))
        request.progress(so_far_text("Importing", counts["all"]))
        batch = await resume(None)
    return counts


async def _put_in_place(request: Request, campaign: int, head: CampaignFile, name: str | None) -> bool:
    """Moves the campaign to the caller's server, in place of any of its name. True if this channel now plays it."""
    await clear_channel(request)
    title = _title(head, name)
    async with _replacing(request, head, name) as (edit, old):
        bind_here = await why_not_rebind(request, edit) is None
        channels = {request.channel} if bind_here else set()
        if old:
            channels.update(await campaigns.bound_channels(edit.conn, old.id))
            gone = await staging.throw_out_campaign(edit.conn, old.id)
        if request.manages_server:
            # On the same server under a new host, the file's own channels can be bound again.
            channels |= await campaigns.never_used(edit.conn, list(filter(request.has_channel, head.channels)))
        await staging.bring_in(edit.conn, campaign, request.server, title, is_default=bool(old and old.is_default))
        await campaigns.bind(edit.conn, channels, campaign)
        edit.audit("Imported the campaign from a file.", campaign=campaign)
    if old:
        request.app.background.spawn(staging.purge(request.app.db, gone))
    return bind_here


@asynccontextmanager
async def _replacing(
    request: Request, head: CampaignFile, name: str | None
) -> AsyncIterator[tuple[CampaignEdit, Campaign | None]]:
    """A transaction, and the campaign that the import may replace in it."""
    title = _title(head, name)
    async with lock_campaign(request, even_if_benched=True) as campaign:
        question = await _question(request, head, title, is_named=name is not None)
        async with edit_locked(request, campaign) as edit:
            yield edit, await _to_be_replaced(request, edit, title, question)


async def _question(request: Request, head: CampaignFile, title: str, *, is_named: bool) -> Message | None:
    """What to ask if a campaign has that name. It can be long, so it is worked out before the transaction."""
    async with request.app.db.read() as conn:
        if (old := _namesake(await campaigns.on_server(conn, request.server), title)) is None:
            return None
        stored, played = await characters.in_campaign(conn, old.id), await fights.count_in(conn, old.id)
        prepared = [name for name, _ in await scenes.listed(conn, old.id)]
    lost = await asyncio.to_thread(words.losses, stored, _characters(head), prepared, played)
    return words.replace_question(old, lost, is_named=is_named)


def _namesake(existing: list[Campaign], title: str) -> Campaign | None:
    return next((other for other in existing if names.key(other.name) == names.key(title)), None)


async def _to_be_replaced(
    request: Request, edit: CampaignEdit, title: str, question: Message | None
) -> Campaign | None:
    """The campaign that has the name already. Refuses unless there is room, and replacing it is allowed and agreed."""
    existing = await campaigns.on_server(edit.conn, request.server)
    old = _namesake(existing, title)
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
