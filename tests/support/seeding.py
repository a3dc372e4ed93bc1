"""Fights written straight into a database, since typing in ten thousand would take longer than the measurement."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.store import campaigns, characters, fight_log, fights
from bot.store.connection.database import Database
from bot.store.maintenance.backup import prepare
from rules import Armor, Sheet, Weapon
from rules.commands import Join, Place, SetMap, Start
from rules.model.grid import Grid
from rules.model.sheet import Square
from rules.tactics.auto_actions import ReactionMode
from tests.support.stand_in.server import StandIn
from tests.support.stand_in.world import Channel

GM = 700_000_000_000_000_000
SPEED = 3
# Nothing gets through the plate, so every fighter keeps its actions and a driver can tell whose turn it is.
SHEET = Sheet(
    "Fighter", health=999, speed=SPEED, stride=4,
    weapons=(Weapon("Sabre", 4, 4, sharpness="sharp", reach=1.5), Weapon("Knife", 4, 2, slot="stowed")),
    armor=(Armor("Plate", 6, 99), Armor("Coat", 3, 1)),
)  # fmt: skip
_ids = count(1)


def player(fighter: int) -> int:
    return GM + fighter


def name(fighter: int) -> str:
    return f"Fighter {fighter}"


def rival(fighter: int) -> int:
    return fighter + 1 if fighter % 2 else fighter - 1


def home(fighter: int, map_side: int) -> Square:
    """Rivals stand two squares apart, and the pairs are spread over the whole map."""
    row, column = divmod((fighter - 1) // 2, map_side // 8)
    return 3 + 8 * column + 2 * (1 - fighter % 2), 5 + map_side // 5 * row


@cache
def a_fight(size: int, mode: ReactionMode = "pass", window: int = 20, *, map_side: int = 0) -> Fight:
    """A fight that has just started. Fighters act in the order of their numbers, and alternate between the sides."""
    ids = range(1, size + 1)
    seats = {id: Seat(name(id), player(id), mode=mode) for id in ids}
    draft = Draft(Fight("Measured", GM, seats=seats, window_seconds=window), 1, time.time(), lambda: 3)
    draft.apply(*(Join(id, SHEET, "Party" if id % 2 else "Foes", name(id)) for id in ids))
    if map_side:
        left, right = map_side // 5, map_side * 4 // 5
        grid = Grid.blank(map_side, map_side).painted("wall", (left, 3), (right, 3))
        draft.apply(SetMap(grid.painted("water", (left, 17), (right, 19))))
        draft.apply(*(Place(id, home(id, map_side)) for id in ids))
    draft.apply(Start())
    advance.finish_step(draft)
    return draft.fight


def with_autoplayed_foes(fight: Fight) -> Fight:
    """With the foes on `hard`, and the first fighter down to its last action, so that one of them has the next turn."""
    seats = {id: seat if id % 2 else seat.but(user=None, autoplay="hard") for id, seat in fight.seats.items()}
    fighters = {**fight.encounter.fighters, 1: fight.encounter[1].but(unused=1, used=SPEED - 1)}
    return fight.but(seats=seats, encounter=fight.encounter.but(fighters=fighters))


async def _campaign(conn: AsyncConnection, shard: int = 0) -> campaigns.Campaign:
    """Creates a campaign on a new server, whose id puts it on that one of two shards."""
    server = (2 * (10**10 + next(_ids)) + shard) << 22
    id = await campaigns.create(conn, server, "Default", None, is_default=True)
    await campaigns.set_standing(conn, id, "gm", GM, True)
    return (await campaigns.on_server(conn, server))[0]


async def seed(
    discord: StandIn, url: str, states: Sequence[Fight | None], *, per_server: int = 5, shard: int = 0
) -> list[Channel]:
    """Stores each fight in a new channel, with its tracker already posted. None gives a channel with no fight."""
    db, channels = Database(url), []
    await prepare(db.url)
    async with db.write() as conn:
        for n, fight in enumerate(states):
            if n % per_server == 0:
                campaign = await _campaign(conn, shard)
            channels.append(channel := discord.add_channel(800_000_000_000_000_000 + next(_ids), campaign.server))
            if fight:
                id = await fights.create(conn, fights.FightRecord(campaign, fight, 0, channel.id, None, seq=1))
                board = {"tracker": int(channel.post({})["id"]), "turn_mark": fight.turn_mark}
                await conn.execute(*fights.mark_shown_statement({id: (1, json.dumps(board))}))
    await db.close()
    return channels


async def fill_with_history(url: str, how_many: int) -> None:
    """Campaigns that each have five characters and two finished fights of 25 steps."""
    db, over = Database(url), a_fight(6).but(ended=True)
    draft = Draft(over, 1, 0, lambda: 3)
    draft.set(seats={**draft.fight.seats, 7: Seat(SHEET.name)})
    draft.apply(Join(7, SHEET, "Party"))
    async with db.write() as conn:
        for _ in range(how_many):
            campaign = await _campaign(conn)
            for n in range(5):
                await characters.create(
                    conn, campaign.id, characters.Character(replace(SHEET, name=name(n)), owner=player(n))
                )
            for _ in range(2):
                id = await fights.create(
                    conn, fights.FightRecord(campaign, over, 0, next(_ids), None, False, 25, ended_at=1)
                )
                rows = (fight_log.StepRow(n, 0, GM, next(_ids), tuple(draft.entries) * 6, None) for n in range(25))
                await conn.execute(*fight_log.append_statement((id, row) for row in rows))
    await db.close()
