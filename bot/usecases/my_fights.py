"""/fights: where the caller is playing, and where they are awaited."""

import math

from bot import limits
from bot.render.replies import my_fights as words
from bot.store import fights
from bot.usecases.core.making_way import makes_way
from bot.usecases.core.request import Reply, Request


async def list_mine(request: Request, page: int = 0) -> Reply:
    """Lists the fights that the caller plays in or runs: on this server, or from a direct message on any."""
    user = request.user
    async with request.turn_to_read(), request.app.db.read() as conn:
        found = await fights.live_naming(conn, user, request.server_or_none, limits.MAX_FIGHTS_LISTED)
    mine = [
        record
        for record in found
        if not makes_way(record)
        if user
        in (
            record.fight.gm,
            *record.fight.awaited(),
            *(record.fight.seats[id].user for id in record.fight.encounter.order),
        )
    ]

    def urgency(record: fights.FightRecord) -> tuple[bool, float]:
        awaited = record.fight.awaited()
        is_awaited = user in awaited or (user == record.fight.gm and record.fight.waits_for_a_lurker)
        return not is_awaited, awaited.get(user) or math.inf

    return Reply(words.listed(sorted(mine, key=urgency), user, page, everywhere=request.server_or_none is None))
