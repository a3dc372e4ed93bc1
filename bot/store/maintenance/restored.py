"""Marks fights to be posted again after a restore, since their channels may show steps that the backup lacks."""

import json

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import codec
from bot.store.schema import IS_A_MATCH, encounters

_IS_LIVE = encounters.c.live_channel.is_not(None)


async def message_ids(conn: AsyncConnection) -> dict[int, str]:
    """Returns each running fight's stored message ids (`MessageIds` JSON), by channel id."""
    query = select(encounters.c.live_channel, encounters.c.board).where(_IS_LIVE)
    return dict((await conn.execute(query)).all())


async def mark_restored(conn: AsyncConnection, newer: dict[int, str]) -> None:
    """After a restore, marks every running fight to be posted again.

    `newer` has each channel's message ids from just before the restore. A finished match is skipped, unless those ids
    differ from the backup's.
    """
    matches = select(encounters.c.live_channel, encounters.c.state).where(_IS_LIVE, IS_A_MATCH)
    decided = {channel for channel, state in await conn.execute(matches) if codec.load_fight(state).match_is_over}
    marked = []
    for channel, ids in (await message_ids(conn)).items():
        if channel not in decided or newer.get(channel, ids) != ids:
            flagged = json.loads(ids or "{}") | {"restored": newer.get(channel, "")}
            marked.append({"channel": channel, "board": json.dumps(flagged)})
    if marked:
        await conn.execute(encounters.update().where(encounters.c.live_channel == bindparam("channel")), marked)
