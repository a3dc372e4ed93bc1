"""/fights: where the caller is playing, and where they are awaited."""

import math

from bot import limits
from bot.controls.general import FightsPageButton
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.features.matches.making_way import makes_way
from bot.render.replies import my_fights as words
from bot.store import fights


@handles(FightsPageButton)
async def list_mine(request: Request, page: int = 0) -> Reply:
    """Lists the fights that the caller plays in or runs: on this server, or from a direct message on any."""
    user = request.user
    async with request.turn_to_read(), request.app.db.read() as conn:
        found = await fights.live_naming(conn, user, request.server_or_none, limits.MAX_FIGHTS_LISTED)
    # A direct message comes with no roles, so there only a GM by name is known to be one still.
    run = {record.id for record in found if record.fight.gm == user and is_gm(request, record.campaign)}
    mine = [record for record in found if not makes_way(record) and _has_a_part(request, record, record.id in run)]

    def urgency(record: fights.FightRecord) -> tuple[bool, float]:
        awaited = record.fight.awaited()
        is_awaited = user in awaited or (record.id in run and record.fight.waits_for_a_lurker)
        return not is_awaited, awaited.get(user) or math.inf

    return Reply(words.listed(sorted(mine, key=urgency), user, run, page, everywhere=request.server_or_none is None))


def _has_a_part(request: Request, record: fights.FightRecord, runs_it: bool) -> bool:
    fight, user = record.fight, request.user
    if runs_it or any(fight.seats[id].user == user for id in fight.encounter.order):
        return True
    return request.server_or_none is None if fight.gm == user else user in fight.awaited()
