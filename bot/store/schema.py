"""The current tables. A change here needs a migration. Times are Unix timestamps in seconds."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Double, Integer, LargeBinary, Text
from sqlalchemy.schema import Column, ForeignKey, MetaData, Table, UniqueConstraint

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _foreign_key(name: str, parent: str, **more: Any) -> Column[Any]:
    return Column(name, ForeignKey(f"{parent}.id", ondelete="CASCADE"), nullable=False, **more)


servers = Table(
    "servers",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("removed_at", Double),
)

# Buttons and fights refer to campaigns, characters, encounters and scenes by id, so those ids are never reused.
campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("server_id", "servers"),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("is_default", Boolean, nullable=False),
    Column("created_by", BigInteger),
    Column("had_gm", Boolean, nullable=False),
    Column("settings", Text, nullable=False, server_default="{}"),
    Column("season", Integer, nullable=False, server_default="1"),
    UniqueConstraint("server_id", "name_key"),
    sqlite_autoincrement=True,
)

members = Table(
    "members",
    metadata,
    _foreign_key("campaign_id", "campaigns", primary_key=True),
    Column("standing", Text, primary_key=True),
    Column("subject", BigInteger, primary_key=True),
)

channels = Table(
    "channels",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _foreign_key("campaign_id", "campaigns", index=True),
)

encounters = Table(
    "encounters",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns", index=True),
    Column("channel_id", BigInteger, nullable=False, index=True),
    Column("parent_id", BigInteger, index=True),
    # Null once the fight has ended, or while it is set aside because it has no channel.
    Column("live_channel", BigInteger, unique=True),
    Column("created_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("seq", Integer, nullable=False),
    Column("deadline", Double),
    Column("shown", Integer, nullable=False),
    Column("board", Text, nullable=False),
    Column("state", Text, nullable=False),
    sqlite_autoincrement=True,
)

IS_A_MATCH = encounters.c.state.contains('"friendly":{')
"""SQL condition: the fight is a spar or a duel. Text that users typed cannot match, since JSON escapes its quotes."""

characters = Table(
    "characters",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns"),
    Column("npc", Boolean, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("owner", BigInteger, index=True),
    Column("active", Boolean, nullable=False),
    Column("damage", Integer, nullable=False),
    Column("reactions", Text),
    Column("keep", Integer, nullable=False),
    Column("encounter_id", ForeignKey("encounters.id", ondelete="SET NULL"), index=True),
    Column("sheet", Text, nullable=False),
    Column("portrait", Text),
    Column("notes", Text, nullable=False, server_default=""),
    Column("purse", Text, nullable=False, server_default="{}"),
    Column("helping", Text, nullable=False, server_default="{}"),
    UniqueConstraint("campaign_id", "npc", "name_key"),
    sqlite_autoincrement=True,
)

scenes = Table(
    "scenes",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns"),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    # A JSON list of the picture keys that `setup` and `earlier` use.
    Column("pictures", Text, nullable=False),
    Column("intro", Text, nullable=False),
    Column("notes", Text, nullable=False),
    Column("setup", Text, nullable=False),
    # For undo: the last few setups, one per line, newest last.
    Column("earlier", Text, nullable=False),
    UniqueConstraint("campaign_id", "name_key"),
    sqlite_autoincrement=True,
)

# Characters, scenes and fights refer to a picture by its key.
pictures = Table(
    "pictures",
    metadata,
    _foreign_key("campaign_id", "campaigns", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("user_id", BigInteger, index=True),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

steps = Table(
    "steps",
    metadata,
    _foreign_key("encounter_id", "encounters", primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("user_id", BigInteger),
    Column("interaction_id", BigInteger, unique=True),
    Column("events", Text, nullable=False),
    Column("snapshot", LargeBinary),
)

# Each member's match results. They are derived from the fights, and stored so that SQL can count them.
results = Table(
    "results",
    metadata,
    _foreign_key("encounter_id", "encounters", primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("kind", Text, nullable=False),
    Column("result", Text, nullable=False),
)

# Each player's rating after each rated duel, derived from the fights too. The row with the most `duels` is current.
ratings = Table(
    "ratings",
    metadata,
    _foreign_key("encounter_id", "encounters", primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("season", Integer, nullable=False),
    Column("at", Double, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("duels", Integer, nullable=False),
    Column("won", Integer, nullable=False),
)

# First tries at the daily fight, also derived. `result` is null until the fight is over.
daily_tries = Table(
    "daily_tries",
    metadata,
    _foreign_key("encounter_id", "encounters", primary_key=True),
    Column("user_id", BigInteger, primary_key=True),
    Column("day", Integer, nullable=False, index=True),
    Column("result", Text),
    Column("health", Integer, nullable=False),
    Column("rounds", Integer, nullable=False),
)

# Which ideas of the game have had their one-sentence explanation. Two fights may add the same row at once.
explained = Table(
    "explained",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns", index=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("topic", Text, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns", index=True),
    Column("at", Double, nullable=False),
    Column("user_id", BigInteger),
    Column("interaction_id", BigInteger, unique=True),
    Column("text", Text, nullable=False),
    # The player characters that the line is about, as JSON. Null for a line of release 1.1.0 or earlier.
    Column("about", Text),
)

questions = Table(
    "questions",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("use_case", Text, nullable=False),
    Column("arguments", Text, nullable=False),
    Column("about", Text),
    Column("file", LargeBinary),
)

# Party checks, gifts and requests for a manoeuvre. The id is that of the interaction which asked.
public_questions = Table(
    "public_questions",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _foreign_key("campaign_id", "campaigns", index=True),
    Column("at", Double, nullable=False),
    Column("state", Text, nullable=False),
)

# The party's loot. A row that has been taken stays until more loot is shared, to show who took it.
stash = Table(
    "stash",
    metadata,
    Column("id", Integer, primary_key=True),
    _foreign_key("campaign_id", "campaigns", index=True),
    Column("piece", Text, nullable=False),
    Column("encounter_id", Integer),
    Column("taken_by", ForeignKey("characters.id", ondelete="CASCADE"), index=True),
    sqlite_autoincrement=True,
)

meta = Table(
    "meta",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
