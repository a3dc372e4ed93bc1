"""Having each fight shown anew after a restore, since its channel may show what the backup has taken back."""

import json

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import codec
from bot.store.schema import IS_A_MATCH, encounters

_IS_LIVE = encounters.c.live_channel.is_not(None)


async def boards(conn: AsyncConnection) -> dict[int, str]:
    """By channel, the ids of the messages that show its fight, as the publisher stores them."""
    query = select(encounters.c.live_channel, encounters.c.board).where(_IS_LIVE)
    return dict((await conn.execute(query)).all())


async def mark_restored(conn: AsyncConnection, newer: dict[int, str]) -> None:
    """Marks every fight that is going on as pending. `newer` is the `boards` of the database that was replaced.

    A spar or duel that only waits for a rematch is left in peace, unless its channel has moved on.
    """
    spars = select(encounters.c.live_channel, encounters.c.state).where(_IS_LIVE, IS_A_MATCH)
    decided = {channel for channel, state in await conn.execute(spars) if codec.load_fight(state).match_is_over}
    marked = [
        {"channel": channel, "board": json.dumps(json.loads(board or "{}") | _mark(newer.get(channel, "")))}
        for channel, board in (await boards(conn)).items()
        if channel not in decided or newer.get(channel, board) != board
    ]
    if marked:
        await conn.execute(encounters.update().where(encounters.c.live_channel == bindparam("channel")), marked)


def _mark(newer: str) -> dict[str, object]:
    return {"lagging": True, "restored": newer}
