"""Exporting a whole campaign to a file, and importing one."""

import asyncio
from collections import deque
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names
from bot.fight.visible import visible
from bot.files import campaign_file
from bot.files.campaign_file import CampaignFile, SavedCharacter, SavedFight, SavedLine, SavedStep
from bot.refusals import refuse
from bot.render import records
from bot.render.replies import campaign as words
from bot.render.tracker import tracker
from bot.render.window import window
from bot.store import audit, campaigns, characters, fight_log, fights, results
from bot.store.campaigns import Campaign, Standing
from bot.store.characters import Character
from bot.usecases.campaign.lifecycle import require_no_fight, require_room, why_not_rebind
from bot.usecases.core.current_campaign import campaign_of
from bot.usecases.core.making_way import clear_channel
from bot.usecases.core.permissions import is_gm, require_gm
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.transactions import CampaignEdit, edit_campaign


async def export(request: Request) -> Reply:
    """Gives a GM the whole campaign as one file."""
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    async with request.app.db.snapshot() as conn:
        saved = await _gather(conn, campaign)
    data, suffix = await asyncio.to_thread(campaign_file.write, saved)
    return Reply(words.exported(campaign, data, suffix))


async def _gather(conn: AsyncConnection, campaign: Campaign) -> CampaignFile:
    """Reads all of the campaign from the database."""
    saved_fights = []
    for record in reversed(await fights.in_campaign(conn, campaign.id)):
        steps = [
            SavedStep(x.seq, x.at, x.user, x.entries, x.snapshot) for x in await fight_log.rows_of(conn, record.id)
        ]
        saved_fights.append(SavedFight(record.created_at, record.ended_at, record.seq, record.fight, steps))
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
            SavedCharacter(c.id, c.sheet, c.npc, c.owner, c.active, c.damage, c.reactions, c.keep)
            for c in await characters.in_campaign(conn, campaign.id)
        ],
        saved_fights,
        [SavedLine(*line) for line in reversed(await audit.read(conn, campaign.id))],
    )


def read_campaign(data: bytes) -> CampaignFile:
    """Reads the file, and renders each of its fights once, so that none can break a message later."""
    saved = campaign_file.read(data)
    with campaign_file.blaming_the_file():
        for found in saved.encounters:
            view = visible(0, found.fight, gm=True)
            tracker(view)
            window(view)
            deque(records.log_lines(view, [(step.seq, step.events) for step in found.steps]), maxlen=0)
    return saved


@may_ask("import-campaign", "file name")
async def import_file(request: Request, file: bytes, name: str | None) -> Reply:
    """Makes a campaign from a file, with the caller as one of its GMs, and binds this channel to it if allowed."""
    saved = await asyncio.to_thread(read_campaign, file)
    title = names.clean_name(name or saved.name)
    await clear_channel(request)
    async with edit_campaign(request, even_if_benched=True) as edit:
        existing = await campaigns.on_server(edit.conn, request.server)
        old = next((other for other in existing if names.key(other.name) == names.key(title)), None)
        require_room(request, [other for other in existing if other is not old])
        bind_here = await why_not_rebind(request, edit) is None
        inherited = await _make_way(request, edit, old) if old else []
        id = await campaigns.create(
            edit.conn,
            request.server,
            title,
            request.user,
            is_default=bool(old and old.is_default),
            settings=saved.settings,
        )
        campaign = next(other for other in await campaigns.on_server(edit.conn, request.server) if other.id == id)
        await _unpack(edit.conn, campaign, saved, request.user)
        for channel in {
            *inherited,
            *await _free_channels(request, edit, saved),
            *([request.channel] if bind_here else []),
        }:
            await campaigns.bind(edit.conn, channel, id)
        edit.audit(words.IMPORTED_AUDIT, id)
    return privately(words.imported(title, saved, bound_here=bind_here))


async def _make_way(request: Request, edit: CampaignEdit, old: Campaign) -> list[int]:
    """Deletes the campaign of the same name, if that is allowed and agreed. Gives the channels that it had."""
    untouched = (
        old.is_default
        and not old.had_gm
        and not await characters.in_campaign(edit.conn, old.id)
        and not await fights.in_campaign(edit.conn, old.id, limit=1, friendlies=False)
    )
    if not untouched:
        if not is_gm(request, old):
            raise refuse("import-name-taken", campaign=old.name)
        await require_no_fight(edit, old)
        request.confirm(words.replace_question(old), f"replace campaign {old.id}")
    channels = await campaigns.bound_channels(edit.conn, old.id)
    await campaigns.delete(edit.conn, old.id)
    return channels


async def _free_channels(request: Request, edit: CampaignEdit, saved: CampaignFile) -> list[int]:
    """The file's channels that can be bound again: on the same server under a new host, if nothing has them."""
    if not request.manages_server:
        return []
    taken = {
        id
        for c in await campaigns.on_server(edit.conn, request.server)
        for id in await campaigns.bound_channels(edit.conn, c.id)
    }
    ours = [channel for channel in saved.channels if request.has_channel(channel) and channel not in taken]
    return [channel for channel in ours if not await campaigns.was_played_in(edit.conn, channel)]


async def _unpack(conn: AsyncConnection, campaign: Campaign, saved: CampaignFile, importer: int) -> None:
    """Stores the file's people, characters, fights and audit trail in the new campaign."""
    standings: dict[Standing, list[int]] = {
        "gm": [*saved.gms, importer],
        "gm-role": saved.gm_roles,
        "benched": saved.benched,
    }
    for standing, subjects in standings.items():
        for subject in set(subjects):
            await campaigns.set_standing(conn, campaign.id, standing, subject, True)
    ids: dict[int | None, int] = {}
    for c in saved.characters:
        character = Character(c.sheet, c.npc, c.owner, c.active, c.damage, c.reactions, c.keep)
        ids[c.id] = await characters.create(conn, campaign.id, character)
    for old in saved.encounters:
        # An id that the file does not define must not come to mean a character of this database.
        seats = {
            n: x.but(character=ids.get(x.character), template=ids.get(x.template)) for n, x in old.fight.seats.items()
        }
        fight = old.fight.but(seats=seats, deadline=None, remind_at=None)
        record = fights.FightRecord(campaign, fight, 0, 0, None, False, old.seq, created_at=old.created_at)
        encounter_id = await fights.create(conn, replace(record, ended_at=old.ended_at if fight.ended else None))
        if fight.friendly:
            await results.store(conn, encounter_id, fight)
        rows = (fight_log.StepRow(x.seq, x.at, x.user, None, x.events, x.snapshot) for x in old.steps)
        await fight_log.append(conn, ((encounter_id, row) for row in rows))
        for id in () if fight.ended else fight.characters:
            if not await characters.claim(conn, id, encounter_id):
                raise refuse("character-in-two-fights")
    await audit.record(conn, campaign.id, [audit.Line(line.at, line.user, line.text) for line in saved.audit])
