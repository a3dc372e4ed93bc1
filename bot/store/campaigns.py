"""Stores campaigns, their GMs, their benched (barred) members, and which campaign each channel is bound to."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, Text, bindparam, cast, exists, func, literal_column, or_, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names
from bot.campaign_settings import CAMPAIGN_SETTINGS, CampaignSettings
from bot.store.schema import IS_A_MATCH, campaigns, channels, encounters, members, servers

Standing = Literal["gm", "gm-role", "benched", "claimed"]
DEFAULT_NAME = "Default"
_IS_A_REAL_FIGHT = ~IS_A_MATCH & encounters.c.campaign_id.not_in(
    select(campaigns.c.id).where(campaigns.c.server_id < 0)
)
"""SQL condition: the fight is not a match, and its campaign is not in the middle of being imported or deleted."""


@dataclass(frozen=True)
class Campaign:
    """A campaign's row, with its GMs and benched members."""

    id: int
    server: int
    name: str
    is_default: bool
    created_by: int | None
    had_gm: bool
    settings: CampaignSettings
    gms: frozenset[int]
    gm_roles: frozenset[int]
    benched: frozenset[int]
    claimed: frozenset[int]
    """The self-appointed GMs, who pressed the "I am the GM" button, and the GMs and GM roles that they added."""
    season: int = 1

    def has_gm(self, user: int, roles: frozenset[int]) -> bool:
        """Returns whether the user is a GM of this campaign, directly or through one of `roles`."""
        return user in self.gms or not self.gm_roles.isdisjoint(roles)

    def stand_in_for(self, user: int) -> int:
        """Picks the GM who takes over when `user` stops being one: the lowest other id in `gms`, or 0 if none."""
        return min(self.gms - {user}, default=0)


# With a plain string, SQLAlchemy would render the separator into the SQL again on every execution.
_COMMA: Any = literal_column("','")
# Members are fetched as one string, since a second query would cost more than running the engine.
_MEMBERS = (
    select(func.aggregate_strings(members.c.standing + " " + cast(members.c.subject, Text), _COMMA))
    .where(members.c.campaign_id == campaigns.c.id)
    .scalar_subquery()
)
COLUMNS = (*(column for column in campaigns.c if column.name != "name_key"), _MEMBERS.label("members"))


def from_row(row: Row[*tuple[Any, ...]]) -> Campaign:
    """Builds a campaign from a row selected with `COLUMNS`."""
    subjects: dict[str, set[int]] = {"gm": set(), "gm-role": set(), "benched": set(), "claimed": set()}
    for member in row.members.split(",") if row.members else ():
        standing, subject = member.split()
        subjects[standing].add(int(subject))
    return Campaign(
        id=row.id,
        server=row.server_id,
        name=row.name,
        is_default=row.is_default,
        created_by=row.created_by,
        had_gm=row.had_gm,
        settings=CAMPAIGN_SETTINGS.validate_json(row.settings),
        gms=frozenset(subjects["gm"]),
        gm_roles=frozenset(subjects["gm-role"]),
        benched=frozenset(subjects["benched"]),
        claimed=frozenset(subjects["claimed"]),
        season=row.season,
    )


_IN_CHANNEL = select(*COLUMNS).where(
    campaigns.c.server_id == bindparam("server"),
    campaigns.c.id
    == func.coalesce(
        select(encounters.c.campaign_id).where(encounters.c.live_channel == bindparam("channel")).scalar_subquery(),
        select(channels.c.campaign_id).where(channels.c.id == bindparam("channel")).scalar_subquery(),
        select(channels.c.campaign_id).where(channels.c.id == bindparam("parent")).scalar_subquery(),
        select((default := campaigns.alias()).c.id)
        .where(default.c.server_id == bindparam("server"), default.c.is_default)
        .scalar_subquery(),
    ),
)


async def in_channel(conn: AsyncConnection, server: int, channel: int, parent: int | None) -> Campaign | None:
    """Returns the campaign that applies in the channel.

    In order of preference: its running fight's, the one bound to it, the one bound to `parent`, the server's default.
    """
    row = (await conn.execute(_IN_CHANNEL, {"server": server, "channel": channel, "parent": parent})).first()
    return from_row(row) if row else None


async def on_server(conn: AsyncConnection, server: int) -> list[Campaign]:
    """Returns the server's campaigns, oldest first."""
    rows = await conn.execute(select(*COLUMNS).where(campaigns.c.server_id == server).order_by(campaigns.c.id))
    return list(map(from_row, rows))


async def server_of(conn: AsyncConnection, campaign: int) -> int | None:
    """Returns the id of the campaign's server, or None if the campaign is gone, or is being imported or deleted."""
    server: int | None = await conn.scalar(select(campaigns.c.server_id).filter_by(id=campaign).where(belongs_to(None)))
    return server


def belongs_to(server: int | None) -> ColumnElement[bool]:
    """Returns an SQL condition for the campaigns of `server`, or of every server if it is None.

    Campaigns that are being imported or deleted never match.
    """
    return campaigns.c.server_id > 0 if server is None else campaigns.c.server_id == server


async def run_by(conn: AsyncConnection, user: int, server: int | None) -> list[Campaign]:
    """Returns the campaigns in which the user is a GM directly, not by role. A `server` of None searches all."""
    theirs = select(members.c.campaign_id).filter_by(standing="gm", subject=user)
    rows = await conn.execute(select(*COLUMNS).where(campaigns.c.id.in_(theirs), belongs_to(server)))
    return list(map(from_row, rows))


async def gm_roles(conn: AsyncConnection) -> list[tuple[int, int]]:
    """Returns (server id, role id) for every GM role of every campaign."""
    query = select(campaigns.c.server_id, members.c.subject).join_from(members, campaigns)
    return [(server, role) for server, role in await conn.execute(query.where(members.c.standing == "gm-role"))]


async def drop_role(conn: AsyncConnection, server: int, role: int) -> None:
    """Removes the role from the GM roles of all the server's campaigns."""
    here = members.c.campaign_id.in_(select(campaigns.c.id).where(campaigns.c.server_id == server))
    await conn.execute(members.delete().where(here).filter_by(subject=role))


async def create(
    conn: AsyncConnection,
    server: int,
    name: str,
    creator: int | None,
    *,
    is_default: bool = False,
    settings: CampaignSettings | None = None,
) -> int:
    """Stores a campaign with no GM yet, and returns its id."""
    if not await conn.scalar(select(servers.c.id).where(servers.c.id == server)):
        await conn.execute(servers.insert().values(id=server))
    insert = campaigns.insert().values(
        server_id=server,
        name=name,
        name_key=names.key(name),
        created_by=creator,
        is_default=is_default,
        had_gm=False,
        settings=CAMPAIGN_SETTINGS.dump_json(settings or CampaignSettings()).decode(),
    )
    id: int = (await conn.execute(insert.returning(campaigns.c.id))).scalar_one()
    return id


async def save_settings(conn: AsyncConnection, campaign: int, settings: CampaignSettings) -> None:
    """Stores all the settings, including those at their default value."""
    await _update(conn, campaign, settings=CAMPAIGN_SETTINGS.dump_json(settings).decode())


async def _update(conn: AsyncConnection, campaign: int, **columns: Any) -> None:
    await conn.execute(campaigns.update().where(campaigns.c.id == campaign).values(**columns))


async def set_standing(conn: AsyncConnection, campaign: int, standing: Standing, subject: int, holds: bool) -> None:
    """Marks the user or role `subject` as a GM, benched and so on, or removes that mark if `holds` is false."""
    row = {"campaign_id": campaign, "standing": standing, "subject": subject}
    await conn.execute(members.delete().filter_by(**row))
    if holds:
        await conn.execute(members.insert().values(row))
    if holds and standing != "benched":
        await _update(conn, campaign, had_gm=True)


async def claim(conn: AsyncConnection, campaign: int, user: int) -> None:
    """Makes the user the first GM, and records that they appointed themselves."""
    await set_standing(conn, campaign, "gm", user, True)
    await set_standing(conn, campaign, "claimed", user, True)


async def add_members(conn: AsyncConnection, campaign: int, subjects: Mapping[Standing, Iterable[int]]) -> None:
    """Stores a new campaign's GMs and benched members. `subjects` must include at least one GM."""
    rows = [{"standing": standing, "subject": id} for standing, ids in subjects.items() for id in set(ids)]
    await conn.execute(members.insert().values(campaign_id=campaign), rows)
    await _update(conn, campaign, had_gm=True)


async def bind(conn: AsyncConnection, ids: Collection[int], campaign: int) -> None:
    """Assigns the channels to the campaign, in place of any other, so that commands typed there use this campaign."""
    if ids:
        await conn.execute(channels.delete().where(channels.c.id.in_(ids)))
        await conn.execute(channels.insert(), [{"id": id, "campaign_id": campaign} for id in ids])


async def never_used(conn: AsyncConnection, ids: Collection[int]) -> set[int]:
    """Returns the channels in `ids` that have no campaign assigned and have never had a fight.

    A fight in one of the channel's threads counts as the channel's. Spars and duels do not count.
    """
    used = union(
        select(channels.c.id).where(channels.c.id.in_(ids)),
        *(select(place).where(place.in_(ids), _IS_A_REAL_FIGHT) for place in encounters.c["channel_id", "parent_id"]),
    )
    return set(ids) - set(await conn.scalars(used))


async def bound_channels(conn: AsyncConnection, campaign: int) -> list[int]:
    """Returns the ids of the channels that are bound to the campaign."""
    return list(await conn.scalars(select(channels.c.id).where(channels.c.campaign_id == campaign).order_by("id")))


async def is_bound(conn: AsyncConnection, channel: int) -> bool:
    """Returns whether the channel is bound to any campaign."""
    return bool(await conn.scalar(select(exists().where(channels.c.id == channel))))


async def was_played_in(conn: AsyncConnection, channel: int) -> bool:
    """Returns whether the channel, or one of its threads, has ever had a fight other than a match."""
    is_here = or_(encounters.c.channel_id == channel, encounters.c.parent_id == channel)
    return bool(await conn.scalar(select(exists().where(is_here, _IS_A_REAL_FIGHT))))
