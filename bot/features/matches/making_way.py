"""Freeing a channel of a spar or duel that is decided or long idle."""

from bot import clock, durations
from bot.core.channel_fight import ChannelFight
from bot.core.request import Request
from bot.core.step import FightStep
from bot.core.take_step import commit_and_show
from bot.fight.matches import makes_way_at
from bot.store import fights
from rules import Illegal


def makes_way(record: fights.FightRecord) -> bool:
    """Whether the fight is such a one."""
    when = makes_way_at(record.fight)
    return when is not None and when <= clock.now()


async def occupant(request: Request) -> fights.FightRecord | None:
    """The fight that has to make way in this channel, if any. Refuses if one is there that will not."""
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
    if record is None or makes_way(record):
        return record
    if (when := makes_way_at(record.fight)) is None:
        raise Illegal(
            f"This channel already holds {record.fight.name}. Use another channel or thread, or as a GM /encounter end."
        )
    minutes = durations.tell(60 * -(-round(when - clock.now()) // 60) or 60)
    gm = ", and a GM can use /encounter end" if record.campaign.had_gm else ""
    if record.fight.encounter.phase == "setup":
        way_out = f"Whoever called for it can take that back with its buttons{gm}. It makes way"
    else:
        way_out = f"Its players can press Yield{gm}. It makes way once it is decided, or"
    raise Illegal(
        f"This channel is in use, for {record.fight.name}. {way_out} after {minutes} more of silence. "
        "Any other channel or thread will do meanwhile."
    )


async def clear_away(request: Request, record: fights.FightRecord | None) -> None:
    """Ends the `occupant` without a word, for a caller that holds its channel's lock."""
    if record:
        step = FightStep(request.without_answer(), ChannelFight(record))
        step.draft.end()
        step.draft.note("gave-way")
        await commit_and_show(step)


async def clear_channel(request: Request) -> None:
    """Ends this channel's fight if it makes way, and otherwise does nothing."""
    async with request.app.channel_lock(request.channel):
        record = await request.app.batches.live_in(request.channel)
        await clear_away(request, record if record and makes_way(record) else None)
