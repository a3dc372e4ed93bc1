"""The tables as they are today. A change here needs a migration. Times are seconds since 1970, UTC."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


def _part_of(name: str, parent: str, **more: Any) -> Column[Any]:
    return Column(name, ForeignKey(f"{parent}.id", ondelete="CASCADE"), nullable=False, **more)


servers = Table(
    "servers",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("removed_at", Double),
)

# Ids of campaigns, characters, encounters and scenes live on in buttons and fights, so none is used twice.
campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("server_id", "servers"),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("is_default", Boolean, nullable=False),
    Column("created_by", BigInteger),
    Column("had_gm", Boolean, nullable=False),
    Column("settings", Text, nullable=False, server_default="{}"),
    UniqueConstraint("server_id", "name_key"),
    sqlite_autoincrement=True,
)

members = Table(
    "members",
    metadata,
    _part_of("campaign_id", "campaigns", primary_key=True),
    Column("standing", Text, primary_key=True),
    Column("subject", BigInteger, primary_key=True),
)

channels = Table(
    "channels",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _part_of("campaign_id", "campaigns", index=True),
)

encounters = Table(
    "encounters",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("campaign_id", "campaigns", index=True),
    Column("channel_id", BigInteger, nullable=False, index=True),
    Column("parent_id", BigInteger, index=True),
    # Null once the fight has ended, or while it is set aside for want of a channel.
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
"""Whether an encounter is a spar or a duel. In users' text, the quotes would be escaped."""

characters = Table(
    "characters",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("campaign_id", "campaigns"),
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
    UniqueConstraint("campaign_id", "npc", "name_key"),
    sqlite_autoincrement=True,
)

scenes = Table(
    "scenes",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("campaign_id", "campaigns"),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    # The keys of those that `setup` and `earlier` name, as JSON.
    Column("pictures", Text, nullable=False),
    Column("intro", Text, nullable=False),
    Column("notes", Text, nullable=False),
    Column("setup", Text, nullable=False),
    # For undo: the last few setups, one to a line and the newest last.
    Column("earlier", Text, nullable=False),
    UniqueConstraint("campaign_id", "name_key"),
    sqlite_autoincrement=True,
)

# Whatever uses a picture names it by its key.
pictures = Table(
    "pictures",
    metadata,
    _part_of("campaign_id", "campaigns", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("user_id", BigInteger, index=True),
    Column("size", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

steps = Table(
    "steps",
    metadata,
    _part_of("encounter_id", "encounters", primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("user_id", BigInteger),
    Column("interaction_id", BigInteger, unique=True),
    Column("events", Text, nullable=False),
    Column("snapshot", LargeBinary),
)

# How each member's spars and duels went. It is worked out from their fights, and kept so that it can be counted.
results = Table(
    "results",
    metadata,
    _part_of("encounter_id", "encounters", primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("kind", Text, nullable=False),
    Column("result", Text, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    _part_of("campaign_id", "campaigns", index=True),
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

meta = Table(
    "meta",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
