"""/fights, which lists the caller's fights, starting with those that are waiting for them."""

import math
from collections.abc import Container, Sequence

from bot import clock, durations, limits
from bot.controls.base import Control
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.features.matches.replacing import is_replaceable
from bot.fight.state import Fight
from bot.render.message import CONTENT_LIMIT, Message, pager
from bot.render.text import bold, escape, listing, mention, pages
from bot.store import fights
from bot.store.fights import FightRecord


class FightsPageButton(Control, verb="fights"):
    """Shows a page of the caller's fights."""

    page: int = 0


@handles(FightsPageButton)
async def list_mine(request: Request, page: int = 0) -> Reply:
    """Lists the fights that the caller plays in or runs: on this server, or in a direct message on all servers."""
    user = request.user
    async with request.reading_slot(), request.app.db.read() as conn:
        found = await fights.live_mentioning(conn, user, request.server_or_none, limits.MAX_FIGHTS_LISTED)
    # A direct message carries no roles, so there a user who is a GM only through a role is not recognized.
    run = {record.id for record in found if record.fight.gm == user and is_gm(request, record.campaign)}
    mine = [record for record in found if not is_replaceable(record) and _has_a_part(request, record, record.id in run)]

    def urgency(record: FightRecord) -> tuple[bool, float]:
        awaited = record.fight.awaited()
        is_awaited = user in awaited or (record.id in run and record.fight.waits_for_a_lurker)
        return not is_awaited, awaited.get(user) or math.inf

    return Reply(_fights_page(sorted(mine, key=urgency), user, run, page, everywhere=request.server_or_none is None))


def _has_a_part(request: Request, record: FightRecord, runs_it: bool) -> bool:
    fight, user = record.fight, request.user
    if runs_it or any(fight.seats[id].user == user for id in fight.encounter.order):
        return True
    return request.server_or_none is None if fight.gm == user else user in fight.awaited()


def _fights_page(
    records: Sequence[FightRecord], user: int, run: Container[int], page: int, *, everywhere: bool
) -> Message:
    """Builds a line for each fight, with a link to its channel. `run` has the ids of the fights that the user runs."""
    hint = [] if everywhere else ["In a direct message to the bot, /fights covers all your servers."]
    if not records:
        where = "" if everywhere else " on this server"
        text = f"You are in no fight{where}. To enter one, press **Join** in its lobby, or use /spar."
        return Message(" ".join([text, *hint]))
    paged = pages((_line(record, user, record.id in run, everywhere) for record in records), CONTENT_LIMIT - 100)
    n = min(page, len(paged) - 1)
    text = "\n".join([paged[n], *(f"-# {line}" for line in hint)])
    return Message(text, rows=pager(FightsPageButton, n, n + 1 < len(paged)))


def _line(record: FightRecord, user: int, is_gm: bool, everywhere: bool) -> str:
    fight, awaited = record.fight, record.fight.awaited()
    link = f"https://discord.com/channels/{record.campaign.server}/{record.channel}"
    place = f"{bold(fight.name)} in {link if everywhere else f'<#{record.channel}>'}"
    deadline = awaited.get(user) if user in awaited else fight.deadline
    until = f", ending <t:{deadline:.0f}:R>" if deadline else ""
    waited = durations.roughly(clock.now() - (fight.since or record.created_at))
    if is_gm and fight.waits_for_a_lurker:
        return f"⏳ {place} **awaits you**: only a lurker keeps it going. /gm reveal brings it in."
    if user in awaited:
        return f"⏳ {place} **awaits you**: {_what_is_asked(fight, user)}{until}. It has waited {waited}."
    whom = f" for {listing(list(map(mention, filter(None, awaited))), 3)}" if any(awaited) else ""
    return f"{place} ({_state(fight)}{until}). It has waited {waited}{whom}."


def _what_is_asked(fight: Fight, user: int) -> str:
    encounter = fight.encounter
    if encounter.phase == "setup":
        return "you are challenged"
    if fight.window is None:
        return "the fighting is over, and you can end it" if encounter.decided else _state(fight)
    theirs = [escape(encounter[id].name) for id in fight.window.waits if id and fight.user_of(id) == user]
    verb = "give cover" if encounter.phase == "cover" else "interfere"
    return f"{listing(theirs, 3)} may {verb}" if theirs else "there are stakes to set"


def _state(fight: Fight) -> str:
    encounter, holder = fight.encounter, fight.encounter.holder
    if holder is None:
        return "its lobby is open"
    if fight.paused:
        return "paused"
    if fight.window:
        return f"round {encounter.round}, a window on {escape(holder.name)}'s turn"
    return "the fighting is over" if encounter.decided else f"round {encounter.round}, {escape(holder.name)}'s turn"
