"""Looking back on a campaign's fights, as far as the caller may know of them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import partial
from itertools import count

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import refusals
from bot.controls.general import DetailsButton, HistoryPageButton, LogPageButton, ReportChoice
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.fight import spoils
from bot.fight.entries import Log
from bot.fight.history.replay import LOOK_BACK, told_since
from bot.fight.visible import View
from bot.render.menus.spoils import deed_select
from bot.render.message import Message
from bot.render.replies import reports as words
from bot.render.replies.friendly import records_of
from bot.store import fight_log, fights, results
from bot.store.campaigns import Campaign
from rules import Refusal
from rules.events import Declared

_PAGE = 10


def may_know_of(request: Request, record: fights.FightRecord) -> bool:
    """Whether the caller is a GM, was in the fight, or can view the channel in which it began."""
    encounter = record.fight.encounter
    begun = encounter.phase != "setup"
    seats = (record.fight.seats[id] for id in (*encounter.order, *(encounter.absent if begun else ())))
    theirs = any(request.user in (seat.user, seat.owner) for seat in seats)
    return is_gm(request, record.campaign) or theirs or (begun and request.can_view(record.channel))


async def _known_fights(
    request: Request, conn: AsyncConnection, campaign: Campaign, ended: bool | None = None
) -> AsyncIterator[fights.FightRecord]:
    """The campaign's fights that the caller may know of, newest first."""
    only = None
    if not is_gm(request, campaign):
        only = fights.HistoryFilter(
            request.user, list(filter(request.can_view, await fights.channels_of(conn, campaign.id)))
        )
    for skip in count(0, _PAGE + 1):
        found = await fights.in_campaign(conn, campaign.id, ended=ended, limit=_PAGE + 1, skip=skip, only=only)
        for record in found:
            if may_know_of(request, record):
                yield record
        if len(found) <= _PAGE:
            return


async def one_fight(request: Request, encounter_id: int | None) -> FightContext:
    """One of this campaign's fights: the one asked for, else this channel's, else the latest."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        record = await (fights.by_id(conn, encounter_id) if encounter_id else fights.live_in(conn, request.channel))
        if record is None and not encounter_id:
            record = await anext(_known_fights(request, conn, campaign, ended=True), None)
        in_sight = record and ((record.live and record.channel == request.channel) or may_know_of(request, record))
        if record is None or record.campaign.id != campaign.id or not in_sight:
            raise refusals.no_such_fight()
    return FightContext(request, record)


async def latest_fight(request: Request) -> FightContext | None:
    """This channel's fight, or else the campaign's latest, if there is one."""
    try:
        return await one_fight(request, None)
    except Refusal:
        return None


async def _from_the_log(request: Request, encounter_id: int | None, tell: Callable[[View, Log], Message]) -> Message:
    """A message made from a fight's whole log, in a thread."""
    async with request.turn_to_read():
        context = await one_fight(request, encounter_id)
        async with request.app.db.read() as conn:
            steps = await fight_log.whole(conn, context.record.id)
        return await asyncio.to_thread(tell, context.view, steps)


@handles(DetailsButton)
async def details(request: Request, button: DetailsButton) -> Reply:
    """Shows every sum of the exchanges behind a short result, as far as the caller may know them."""
    context = await one_fight(request, button.fight)
    first, last = map(context.fight.step_number, (button.first, button.last))
    async with request.app.db.read() as conn:
        steps = await fight_log.entries(conn, context.record.id, first - LOOK_BACK, last)
    told = told_since(steps, first)
    shown = await request.app.background.threads.run(request.server, words.details, context.view, told, button)
    if context.is_gm:
        declared = {entry for entry in told if isinstance(entry, Declared)}
        deeds = [deed for deed in spoils.deeds(steps) if deed.declared in declared]
        shown = replace(shown, rows=(*shown.rows, *deed_select(context.view, deeds)))
    return Reply(shown)


@handles(LogPageButton)
async def log(request: Request, encounter_id: int = 0, page: int = 0) -> Reply:
    """Shows a page of a fight's log. With an id of 0 it is this channel's fight, else the latest."""
    return Reply(await _from_the_log(request, encounter_id, partial(words.log_page, page=page)))


@handles(HistoryPageButton)
async def history(request: Request, page: int = 0) -> Reply:
    """Lists a page of the campaign's fights, and on the first its members' records of spars and duels."""
    campaign, first, end = await campaign_of(request), page * _PAGE, (page + 1) * _PAGE
    found: list[fights.FightRecord] = []
    async with request.turn_to_read(), request.app.db.read() as conn:
        async for record in _known_fights(request, conn, campaign):
            found.append(record)
            if len(found) > end:
                break
        by_user = {} if page else await results.in_campaign(conn, campaign.id)
    shown = [(record, FightContext(request, record).view) for record in found[first:end]]
    return Reply(words.history_page(campaign, shown, page, len(found) > end, records_of(by_user, request.user)))


@handles(ReportChoice)
async def report(request: Request, encounter_id: int) -> Reply:
    """Shows a fight's report, beside the list that it was chosen from."""
    gm = is_gm(request, await campaign_of(request))
    return Reply(await _from_the_log(request, encounter_id, partial(words.report, for_a_gm=gm)), beside=True)
