"""/campaign history, /encounter log, fight reports and the Details button. Each shows only what the caller may see."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import refusals
from bot.controls.base import Control
from bot.controls.channel import DetailsButton
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.features.encounters.aftermath_menu import deed_select
from bot.fight import spoils
from bot.fight.entries import Log, LogEntry
from bot.fight.history.replay import LOOK_BACK, entries_since
from bot.fight.visible import View
from bot.render.log import report
from bot.render.log.narration import is_public, narrate
from bot.render.message import Button, Card, Message, Option, Select, Upload, pager
from bot.render.text import bold, escape, file_name, mention, pages
from bot.store import fight_log, fights, results
from bot.store.campaigns import Campaign
from bot.store.fights import FightRecord
from bot.store.results import Record
from rules import Refusal
from rules.events import Declared

_PAGE = 10
_MOST_RECORDS = 15
_NO_FIGHTS = "This campaign has had no fights that you can see. Try /spar, or as a GM /encounter new."


class HistoryPageButton(Control, verb="history"):
    """Shows a page of the campaign's fights."""

    page: int = 0


class ReportChoice(Control, verb="report"):
    """Shows the report of the fight with this id."""

    fight: int = 0


class LogPageButton(Control, verb="log"):
    """Shows a page of the log of the fight with this id."""

    fight: int
    page: int = 0


def may_know_of(request: Request, record: FightRecord) -> bool:
    """Whether the caller is a GM, was in the fight, or can view the channel in which it began."""
    encounter = record.fight.encounter
    begun = encounter.phase != "setup"
    seats = (record.fight.seats[id] for id in (*encounter.order, *(encounter.absent if begun else ())))
    theirs = any(request.user in (seat.user, seat.owner) for seat in seats)
    return is_gm(request, record.campaign) or theirs or (begun and request.can_view(record.channel))


async def _known_fights(
    request: Request, conn: AsyncConnection, campaign: Campaign, ended: bool | None = None
) -> AsyncIterator[FightRecord]:
    """Yields the campaign's fights that the caller may know of, newest first."""
    only = None
    if not is_gm(request, campaign):
        channels = await fights.channels_of(conn, campaign.id)
        only = fights.HistoryFilter(request.user, list(filter(request.can_view, channels)))
    for skip in count(0, _PAGE + 1):
        found = await fights.in_campaign(conn, campaign.id, ended=ended, limit=_PAGE + 1, skip=skip, only=only)
        for record in found:
            if may_know_of(request, record):
                yield record
        if len(found) <= _PAGE:
            return


async def load_campaign_fight(request: Request, encounter_id: int | None) -> FightContext:
    """Loads the campaign's fight with this id. With no id, loads this channel's fight, or else the last that ended."""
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
    """Returns this channel's fight, or else the campaign's last that ended, or else None."""
    try:
        return await load_campaign_fight(request, None)
    except Refusal:
        return None


async def _from_the_log(request: Request, encounter_id: int | None, render: Callable[[View, Log], Message]) -> Message:
    """Loads a fight's whole log, and calls `render` in a thread to make a message from it."""
    async with request.reading_slot():
        context = await load_campaign_fight(request, encounter_id)
        async with request.app.db.read() as conn:
            steps = await fight_log.lazy_entries(conn, context.fight_id)
        return await asyncio.to_thread(render, context.view, steps)


@handles(DetailsButton)
async def details(request: Request, button: DetailsButton) -> Reply:
    """Shows the dice and modifiers behind a short result, leaving out what is hidden from the caller."""
    context = await load_campaign_fight(request, button.fight)
    first, last = map(context.fight.step_number, (button.first, button.last))
    async with request.app.db.read() as conn:
        steps = await fight_log.entries(conn, context.fight_id, first - LOOK_BACK, last)
    told = entries_since(steps, first)
    shown = await request.app.background.threads.run(request.server, _details_message, context.view, told, button)
    if context.is_gm:
        declared = {entry for entry in told if isinstance(entry, Declared)}
        deeds = [deed for deed in spoils.deeds(steps) if deed.declared in declared]
        shown = replace(shown, rows=(*shown.rows, *deed_select(context.view, deeds)))
    return Reply(shown)


@handles(LogPageButton)
async def log(request: Request, encounter_id: int = 0, page: int = 0) -> Reply:
    """Shows a page of a fight's log. An id of 0 means this channel's fight, or else the last that ended."""
    return Reply(await _from_the_log(request, encounter_id, partial(_log_page, page=page)))


@handles(HistoryPageButton)
async def history(request: Request, page: int = 0) -> Reply:
    """Lists a page of the campaign's fights. The first page also has each member's wins and losses in matches."""
    campaign, first, end = await campaign_of(request), page * _PAGE, (page + 1) * _PAGE
    found: list[FightRecord] = []
    async with request.reading_slot(), request.app.db.read() as conn:
        async for record in _known_fights(request, conn, campaign):
            found.append(record)
            if len(found) > end:
                break
        by_user = {} if page else await results.in_campaign(conn, campaign.id)
    shown = [(record, FightContext(request, record).view) for record in found[first:end]]
    return Reply(_history_page(campaign, shown, page, len(found) > end, _leaderboard(by_user, request.user)))


@handles(ReportChoice)
async def show_report(request: Request, encounter_id: int) -> Reply:
    """Shows a fight's report in a new message, so that the list of fights stays open."""
    gm = is_gm(request, await campaign_of(request))
    return Reply(await _from_the_log(request, encounter_id, partial(_report_message, for_a_gm=gm)), beside=True)


def _leaderboard(by_user: Mapping[int, Record], caller: int) -> str:

    def wins(user: int) -> tuple[bool, int, int]:
        return user == caller, by_user[user]["duel", "won"], by_user[user]["spar", "won"]

    ranked = sorted(by_user, key=wins, reverse=True)
    lines = [f"{mention(user)} {_wins_and_losses(by_user[user])}" for user in ranked[:_MOST_RECORDS]]
    more = [f"… and {len(ranked) - _MOST_RECORDS} more, who each see their own."] * (len(ranked) > _MOST_RECORDS)
    return "\n".join([*lines, *more])


def _wins_and_losses(record: Record) -> str:
    parts = []
    for kind in ("duel", "spar"):
        won, lost, drawn = (record[kind, result] for result in ("won", "lost", "drawn"))
        if won or lost or drawn:
            parts.append(f"{kind}s: {won} won, {lost} lost" + f", {drawn} drawn" * bool(drawn))
    return " · ".join(parts)


def _details_message(view: View, entries: Iterable[LogEntry], button: DetailsButton) -> Message:
    paged = pages(narrate(view, filter(is_public, entries)), report.LOG_PAGE) or ["Nothing was rolled."]
    n = min(button.page, len(paged) - 1)
    rows = pager(partial(DetailsButton, button.fight, button.first, button.last), n, n + 1 < len(paged))
    return Message(card=Card(paged[n]), rows=rows)


def _log_page(view: View, log: Log, page: int) -> Message:
    """Builds one page of the log, or the last page if `page` is past the end. Attaches the whole log as a file."""
    lines = list(report.log_lines(view, log))
    paged = report.log_pages(lines)
    n = min(page, len(paged) - 1)
    card = Card(paged[n], escape(view.fight.name), f"Page {n + 1} of {len(paged)}")
    file = Upload(file_name(view.fight.name, ".md"), report.log_file(view, lines))
    return Message(card=card, rows=pager(partial(LogPageButton, view.id), n, n + 1 < len(paged)), files=(file,))


def _history_page(
    campaign: Campaign, found: Sequence[tuple[FightRecord, View]], page: int, has_more: bool, members: str
) -> Message:
    """Builds a list of the fights with a select that opens their reports. `members` is the leaderboard above it."""
    if not found:
        return Message(f"{_NO_FIGHTS}\n{members}".strip())
    lines, options = [], []
    for record, view in found:
        going_on = f"going on in <#{record.channel}>" if record.live else "set aside: a GM can /encounter resume it"
        is_over = view.fight.ended or view.fight.match_is_over or not (view.fight.mode.has_gm or record.live)
        how = report.outcome(view) if is_over else going_on
        lines.append(f"<t:{record.created_at:.0f}:d> {bold(view.fight.name)}: {how}")
        fighters = ", ".join(fighter.name for fighter in (*view.encounter, *view.encounter.departed))
        options.append(Option(view.fight.name, str(record.id), fighters or None))
    rows = (Select("Open a report…", ReportChoice(), tuple(options)), *pager(HistoryPageButton, page, has_more))
    return Message(members, Card("\n".join(lines), f"The fights of {escape(campaign.name)}"), rows=rows)


def _report_message(view: View, log: Log, *, for_a_gm: bool) -> Message:
    more = [report.review_button(view)] * view.fight.is_finished + (report.spoils_button(view) if for_a_gm else [])
    return Message(card=report.report(view, log)[0], rows=((Button("Blow by blow", LogPageButton(view.id)), *more),))
