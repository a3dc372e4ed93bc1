"""Remembers which ideas of the game have been explained to each member of a server."""

from collections.abc import Collection, Iterable

from cachetools import LRUCache
from sqlalchemy import bindparam, select

from bot.store.connection.database import Database
from bot.store.connection.statements import Statement
from bot.store.schema import campaigns, explained

_OF_A_MEMBER = (
    select(explained.c.topic)
    .join_from(explained, campaigns)
    .where(explained.c.user_id == bindparam("user"), campaigns.c.server_id == bindparam("server"))
)
_INSERT = explained.insert()
_MEMBERS_CACHED = 5000


class Explained:
    """Looks up what members have been told. A topic that is known to be explained costs no query."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: LRUCache[tuple[int, int], tuple[str, ...]] = LRUCache(_MEMBERS_CACHED)

    async def new_to(self, server: int, user: int, topics: Collection[str]) -> set[str]:
        """Returns those of the topics that the member has not had explained, in any campaign of the server."""
        if new := set(topics).difference(self._known.get((server, user), ())):
            self._known[server, user] = known = await self._load(server, user)
            new.difference_update(known)
        return new

    async def _load(self, server: int, user: int) -> tuple[str, ...]:
        rows = await self._db.fetch(Statement(_OF_A_MEMBER, {"user": user, "server": server}))
        return tuple(row.topic for row in rows)

    def forget(self, user: int) -> None:
        """Drops the user from memory, after their rows have been deleted."""
        for key in [key for key in self._known if key[1] == user]:
            del self._known[key]


def note_statement(campaign: int, users: Iterable[int], topic: str) -> Statement:
    """Returns the INSERT that records that the topic has been explained to the users."""
    return Statement(_INSERT, [{"campaign_id": campaign, "user_id": user, "topic": topic} for user in users])
