"""Importing a campaign. It is written in limbo a batch at a time, and appears whole or not at all."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot import clock, limits, names, workers
from bot.files import campaign_parts
from bot.files.campaign_file import CampaignFile
from bot.refusals import refuse
from bot.render.replies import campaign_files as words
from bot.render.replies.core import WAITING_ITS_TURN
from bot.runtime.uploads import Parts
from bot.store import bulk, campaigns, characters, fights, limbo
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from bot.usecases.campaign.lifecycle import require_no_fight, require_room, why_not_rebind
from bot.usecases.campaign.unpacking import unpack
from bot.usecases.core.making_way import clear_channel
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.transactions import CampaignEdit, edit_campaign

_SMALL = 256 * 1024
"""Parsing keeps the interpreter from every other thread, so only a file of up to this many bytes is read in one."""
_TIME_LIMIT = 10 * 60


@may_ask("import-campaign", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Makes a campaign from a file, with the caller as one of its GMs, and binds this channel to it if allowed.

    The parts of a large export are sent one by one, in any order, and the last sets it going.
    """
    app, label = request.app, campaign_parts.label_of(file)
    request.progress(WAITING_ITS_TURN)
    async with app.long_work.place(request.server, request.user):
        export, number, count = (label.export, label.part, label.parts) if label else ("", 1, 1)
        parts = app.uploads.of(request.server, request.user, export, count)
        parts.name = names.clean_name(name) if name else parts.name
        await asyncio.to_thread(parts.store, number, file)
        if parts.missing:
            return privately(words.part_kept(number, count, parts.missing))
        async with _unpacker(parts, is_small=_is_small(file)) as resume:
            reply = await _import(request, resume, parts.name)
    app.long_work.ration.spend(request.user, limits.SECONDS_FOR_A_CAMPAIGN_FILE)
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
    title = names.clean_name(name or head.name)
    # Whatever can be refused or has to be asked is, before the long part, and again after it.
    async with edit_campaign(request, even_if_benched=True) as edit:
        await _to_be_replaced(request, edit, title)
        waiting = await limbo.new(edit.conn, clock.now() + 2 * _TIME_LIMIT)
        id = await campaigns.create(edit.conn, waiting, title, request.user, settings=head.settings)
    try:
        counts = await _fill(request, id, head, resume)
        bound_here = await _put_in_place(request, id, head, title)
    finally:
        app.background.spawn(limbo.purge(app.db, waiting))
    held = len(head.characters), counts["scenes"], counts["all"], counts["unfinished"]
    return privately(words.imported(title, *held, bound_here))


async def _fill(request: Request, campaign: int, head: CampaignFile, resume: workers.Resume) -> Counter[str]:
    """Stores all that the campaign holds. Counts the `scenes`, `all` the fights, and the `unfinished`."""
    db, give_up = request.app.db, clock.now() + _TIME_LIMIT
    new = [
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
            purse=c.purse,
        )
        for c in head.characters
    ]
    async with db.write() as conn:
        gms = [*head.gms, request.user]
        await campaigns.add_members(conn, campaign, {"gm": gms, "gm-role": head.gm_roles, "benched": head.benched})
    async with db.write() as conn:
        ids = await characters.create_many(conn, campaign, new)
    counts: Counter[str] = Counter()
    batch = await resume(dict(zip((c.id for c in head.characters), ids, strict=True)))
    while batch:
        if clock.now() > give_up:
            raise refuse("import-too-slow")
        async with db.write() as conn:
            await bulk.write(conn, campaign, batch)
        counts.update(all=len(batch.fights), unfinished=batch.unfinished, scenes=len(batch.scenes))
        request.progress(words.so_far("Importing", counts["all"]))
        batch = await resume(None)
    return counts


async def _put_in_place(request: Request, campaign: int, head: CampaignFile, title: str) -> bool:
    """Moves the campaign to the caller's server, in place of any of its name. True if this channel now plays it."""
    await clear_channel(request)
    async with edit_campaign(request, even_if_benched=True) as edit:
        old = await _to_be_replaced(request, edit, title)
        bind_here = await why_not_rebind(request, edit) is None
        channels = {request.channel} if bind_here else set()
        if old:
            channels.update(await campaigns.bound_channels(edit.conn, old.id))
            gone = await limbo.throw_out_campaign(edit.conn, old.id)
        if request.manages_server:
            # On the same server under a new host, the file's own channels can be bound again.
            channels |= await campaigns.never_used(edit.conn, list(filter(request.has_channel, head.channels)))
        await limbo.bring_in(edit.conn, campaign, request.server, title, is_default=bool(old and old.is_default))
        await campaigns.bind(edit.conn, channels, campaign)
        edit.audit(words.IMPORTED_AUDIT, campaign)
    if old:
        request.app.background.spawn(limbo.purge(request.app.db, gone))
    return bind_here


async def _to_be_replaced(request: Request, edit: CampaignEdit, title: str) -> Campaign | None:
    """The campaign that has the name already. Refuses unless there is room, and replacing it is allowed and agreed."""
    existing = await campaigns.on_server(edit.conn, request.server)
    old = next((other for other in existing if names.key(other.name) == names.key(title)), None)
    require_room(request, [other for other in existing if other is not old])
    if old is None or (
        old.is_default
        and not old.had_gm
        and not await characters.in_campaign(edit.conn, old.id)
        and not await fights.in_campaign(edit.conn, old.id, limit=1, friendlies=False)
    ):
        return old
    if not is_gm(request, old):
        raise refuse("import-name-taken", campaign=old.name)
    await require_no_fight(edit, old)
    request.confirm(words.replace_question(old), f"replace campaign {old.id}")
    return old
