"""Looking back on a campaign's fights, as far as the caller may know of them."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.call import Call, Reply
from bot.refusals import refuse
from bot.render import records
from bot.render.message import Button, Card, Message, Option, Route, Select, Upload, pager
from bot.render.text import bold, escape, file_name
from bot.store import fights
from bot.store.campaigns import Campaign
from bot.usecases.rights import campaign_of, is_gm
from bot.usecases.table import Table

_PAGE = 10


def may_know_of(call: Call, record: fights.Record) -> bool:
    """A GM knows of every fight. A player knows of their own, and of those that began in a channel they can view."""
    e = record.fight.encounter
    begun = e.phase != "setup"
    seats = (record.fight.seats[id] for id in (*e.order, *(e.absent if begun else ())))
    theirs = any(call.user in (seat.user, seat.owner) for seat in seats)
    return is_gm(call, record.campaign) or theirs or (begun and call.can_view(record.channel))


async def _known_fights(
    call: Call, conn: AsyncConnection, campaign: Campaign, ended: bool | None = None
) -> AsyncIterator[fights.Record]:
    """Newest first."""
    sieve = None
    if not is_gm(call, campaign):
        sieve = fights.Sieve(call.user, list(filter(call.can_view, await fights.channels_of(conn, campaign.id))))
    for skip in count(0, _PAGE + 1):
        found = await fights.in_campaign(conn, campaign.id, ended=ended, limit=_PAGE + 1, skip=skip, sieve=sieve)
        for record in found:
            if may_know_of(call, record):
                yield record
        if len(found) <= _PAGE:
            return


async def _past_or_present(call: Call, encounter: int | None) -> tuple[Table, records.Log]:
    """One of this campaign's fights: the one asked for, else this channel's, else the latest."""
    campaign = await campaign_of(call)
    async with call.app.db.read() as conn:
        record = await (fights.by_id(conn, encounter) if encounter else fights.live_in(conn, call.channel))
        if record is None and not encounter:
            record = await anext(_known_fights(call, conn, campaign, ended=True), None)
        in_sight = record and ((record.live and record.channel == call.channel) or may_know_of(call, record))
        if record is None or record.campaign.id != campaign.id or not in_sight:
            raise refuse("no-such-fight")
        return Table(call, record), await fights.log(conn, record.id)


async def log(call: Call, encounter: str = "0", page: str | None = None) -> Reply:
    table, steps = await _past_or_present(call, int(encounter))
    view = table.view
    lines = await asyncio.to_thread(list, records.log_lines(view, steps))
    paged = records.log_pages(lines)
    n = min(int(page or 0), len(paged) - 1)
    card = Card(paged[n], escape(view.fight.name), f"Page {n + 1} of {len(paged)}")
    file = Upload(file_name(view.fight.name, ".md"), records.log_file(view, lines))
    return Reply(Message(card=card, rows=pager("log", n, n + 1 < len(paged), view.id), files=(file,)))


async def history(call: Call, page: str = "0") -> Reply:
    campaign, n = await campaign_of(call), int(page)
    found: list[fights.Record] = []
    async with call.app.db.read() as conn:
        async for record in _known_fights(call, conn, campaign):
            found.append(record)
            if len(found) > (n + 1) * _PAGE:
                break
    if not (found := found[n * _PAGE :]):
        return Reply(Message("This campaign has had no fights that you can see. A GM opens one with /encounter new."))
    lines, options = [], []
    for record in found[:_PAGE]:
        view = Table(call, record).view
        going_on = f"going on in <#{record.channel}>" if record.live else "set aside: a GM can /encounter resume it"
        how = records.outcome(view) if view.fight.ended else going_on
        lines.append(f"<t:{record.created_at:.0f}:d> {bold(view.fight.name)}: {how}")
        options.append(Option(view.fight.name, str(record.id), ", ".join(fighter.name for fighter in view.e) or None))
    rows = (Select("Open a report…", Route("report"), tuple(options)), *pager("history", n, len(found) > _PAGE))
    return Reply(Message(card=Card("\n".join(lines), f"The fights of {escape(campaign.name)}"), rows=rows))


async def report(call: Call, encounter: str) -> Reply:
    table, steps = await _past_or_present(call, int(encounter))
    whole = Button("Blow by blow", Route("log", (table.record.id, 0)))
    return Reply(Message(card=records.report(table.view, steps)[0], rows=((whole,),)), beside=True)
