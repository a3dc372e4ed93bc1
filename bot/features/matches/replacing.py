"""Ends a match that is over or long idle, so that a new fight can use its channel."""

from bot import clock, durations
from bot.core.channel_fight import ChannelFight
from bot.core.request import Request
from bot.core.step import FightStep
from bot.core.take_step import commit_and_show
from bot.fight.matches import replaceable_at
from bot.store import fights
from rules import Illegal


def is_replaceable(record: fights.FightRecord) -> bool:
    """Whether the fight is a match that is over or long idle, so that a new fight may replace it."""
    when = replaceable_at(record.fight)
    return when is not None and when <= clock.now()


async def fight_to_replace(request: Request) -> fights.FightRecord | None:
    """Returns the fight that a new one would replace in this channel, if any. Refuses if it may not be replaced."""
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
    if record is None or is_replaceable(record):
        return record
    raise channel_in_use(record)


def channel_in_use(record: fights.FightRecord, remedy: str = "") -> Illegal:
    """Returns the refusal of a new fight in the channel of this one. `remedy` is one more way out."""
    if (when := replaceable_at(record.fight)) is None:
        ways = "Use another channel or thread, or as a GM /encounter end."
        return Illegal(f"This channel already holds {record.fight.name}. {ways} {remedy}".strip())
    minutes = durations.in_whole_minutes(when - clock.now())
    gm = ", and a GM can use /encounter end" if record.campaign.had_gm else ""
    if record.fight.encounter.phase == "setup":
        way_out = f"Whoever started it can call it off with its buttons{gm}. The channel is free"
    else:
        way_out = f"Its players can press More… and then Yield{gm}. The channel is free once that fight is over, or"
    return Illegal(
        f"This channel is in use, for {record.fight.name}. {way_out} after {minutes} more of silence. "
        f"Any other channel or thread will do meanwhile. {remedy}".strip()
    )


async def end_replaced_fight(request: Request, record: fights.FightRecord | None) -> None:
    """Silently ends the fight that `fight_to_replace` returned. The caller holds the channel's lock."""
    if record:
        step = FightStep(request.without_answer(), ChannelFight(record))
        step.draft.end()
        step.draft.set(in_own_thread=False, archive_at=None)
        step.draft.note("gave-way")
        await commit_and_show(step)


async def clear_channel(request: Request) -> None:
    """Ends this channel's fight if it is a match that is over or long idle."""
    async with request.app.channel_lock(request.channel):
        record = await request.app.batches.live_in(request.channel)
        await end_replaced_fight(request, record if record and is_replaceable(record) else None)
