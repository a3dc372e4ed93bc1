"""Searches the fight logs for whether a player has played with a GM."""

from sqlalchemy import exists, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import codec
from bot.fight.entries import Note
from bot.store.schema import IS_A_MATCH, encounters, steps
from rules.events import Changed, Declared

_STEPS_READ = 20


async def has_played_with(conn: AsyncConnection, campaign: int, player: int, gm: int) -> bool:
    """Returns whether the player joined or acted in a fight that the GM opened. Being added by others doesn't count."""
    first = steps.alias()
    candidates = (
        select(encounters.c.state, steps.c.events)
        .join_from(encounters, steps)
        .where(
            encounters.c.campaign_id == campaign,
            exists().where(first.c.encounter_id == encounters.c.id, first.c.seq == 1, first.c.user_id == gm),
            ~IS_A_MATCH,
            encounters.c.state.contains(str(player)),
            steps.c.user_id == player,
            or_(*map(steps.c.events.contains, ('"what":"joined"', '"kind":"declared"'))),
        )
        .order_by(encounters.c.id.desc(), steps.c.seq)
    )
    return any(_joined_or_acted(player, *row) for row in await conn.execute(candidates.limit(_STEPS_READ)))


def _joined_or_acted(player: int, state: str, events: str) -> bool:
    """Returns whether the step's first event is the player joining or acting. Later events are only consequences."""
    entry = next((entry for entry in codec.load_entries(events) if not isinstance(entry, Note)), None)
    if not (isinstance(entry, Declared) or (isinstance(entry, Changed) and entry.what == "joined")):
        return False
    seat = codec.load_fight(state).seats.get(entry.fighter or 0)
    return seat is not None and player in (seat.owner, seat.user)
