"""Campaigns, their GMs and benches, and the channels bound to them."""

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
"""It is no spar or duel, and its campaign is not being deleted."""


@dataclass(frozen=True)
class Campaign:
    """A campaign's row, with its GMs and its bench."""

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
    """Those of its GMs and their roles who only pressed **I am the GM**, or were named by someone who did."""

    def has_gm(self, user: int, roles: frozenset[int]) -> bool:
        """Whether a member with these roles is one of its GMs."""
        return user in self.gms or not self.gm_roles.isdisjoint(roles)

    def stand_in_for(self, user: int) -> int:
        """Who takes over a fight from a user who is no GM any more: one who is a GM by name, or 0 for nobody."""
        return min(self.gms - {user}, default=0)


# As a plain string, it would be written into the statement anew at each use.
_COMMA: Any = literal_column("','")
# Members come along as one string, since a second statement would cost more than the whole engine.
_MEMBERS = (
    select(func.aggregate_strings(members.c.standing + " " + cast(members.c.subject, Text), _COMMA))
    .where(members.c.campaign_id == campaigns.c.id)
    .scalar_subquery()
)
COLUMNS = (*(column for column in campaigns.c if column.name != "name_key"), _MEMBERS.label("members"))


def from_row(row: Row[*tuple[Any, ...]]) -> Campaign:
    """The campaign in a row that has `COLUMNS`."""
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
    """The campaign of the channel's fight, else the one bound to it or to its parent, else the server's default."""
    row = (await conn.execute(_IN_CHANNEL, {"server": server, "channel": channel, "parent": parent})).first()
    return from_row(row) if row else None


async def on_server(conn: AsyncConnection, server: int) -> list[Campaign]:
    """The server's campaigns, oldest first."""
    rows = await conn.execute(select(*COLUMNS).where(campaigns.c.server_id == server).order_by(campaigns.c.id))
    return list(map(from_row, rows))


async def server_of(conn: AsyncConnection, campaign: int) -> int | None:
    """The campaign's server, unless it has been deleted."""
    server: int | None = await conn.scalar(select(campaigns.c.server_id).filter_by(id=campaign).where(belongs_to(None)))
    return server


def belongs_to(server: int | None) -> ColumnElement[bool]:
    """A condition that picks the server's campaigns, or with no `server` those of every real one."""
    return campaigns.c.server_id > 0 if server is None else campaigns.c.server_id == server


async def run_by(conn: AsyncConnection, user: int, server: int | None) -> list[Campaign]:
    """The campaigns that name the user as a GM. With no `server`, on every server."""
    theirs = select(members.c.campaign_id).filter_by(standing="gm", subject=user)
    rows = await conn.execute(select(*COLUMNS).where(campaigns.c.id.in_(theirs), belongs_to(server)))
    return list(map(from_row, rows))


async def gm_roles(conn: AsyncConnection) -> list[tuple[int, int]]:
    """Every role that makes GMs, as a pair of server and role."""
    query = select(campaigns.c.server_id, members.c.subject).join_from(members, campaigns)
    return [(server, role) for server, role in await conn.execute(query.where(members.c.standing == "gm-role"))]


async def drop_role(conn: AsyncConnection, server: int, role: int) -> None:
    """Takes the role off the GMs of all the server's campaigns."""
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
        settings=_as_json(settings or CampaignSettings()),
    )
    id: int = (await conn.execute(insert.returning(campaigns.c.id))).scalar_one()
    return id


async def save_settings(conn: AsyncConnection, campaign: int, settings: CampaignSettings) -> None:
    """Stores all of the settings, those that are at their default too."""
    await _update(conn, campaign, settings=_as_json(settings))


def _as_json(settings: CampaignSettings) -> str:
    return CAMPAIGN_SETTINGS.dump_json(settings).decode()


async def _update(conn: AsyncConnection, campaign: int, **columns: Any) -> None:
    await conn.execute(campaigns.update().where(campaigns.c.id == campaign).values(**columns))


async def set_standing(conn: AsyncConnection, campaign: int, standing: Standing, subject: int, holds: bool) -> None:
    """Makes a member or role a GM, or benches a member. If not `holds`, takes that back."""
    row = {"campaign_id": campaign, "standing": standing, "subject": subject}
    await conn.execute(members.delete().filter_by(**row))
    if holds:
        await conn.execute(members.insert().values(row))
    if holds and standing != "benched":
        await _update(conn, campaign, had_gm=True)


async def claim(conn: AsyncConnection, campaign: int, user: int) -> None:
    """Makes the user the first GM, on their own word."""
    await set_standing(conn, campaign, "gm", user, True)
    await set_standing(conn, campaign, "claimed", user, True)


async def add_members(conn: AsyncConnection, campaign: int, subjects: Mapping[Standing, Iterable[int]]) -> None:
    """Gives a new campaign its GMs, of whom there is at least one, and its bench."""
    rows = [{"standing": standing, "subject": id} for standing, ids in subjects.items() for id in set(ids)]
    await conn.execute(members.insert().values(campaign_id=campaign), rows)
    await _update(conn, campaign, had_gm=True)


async def bind(conn: AsyncConnection, ids: Collection[int], campaign: int) -> None:
    """Makes the channels play the campaign, in place of any other."""
    if ids:
        await conn.execute(channels.delete().where(channels.c.id.in_(ids)))
        await conn.execute(channels.insert(), [{"id": id, "campaign_id": campaign} for id in ids])


async def never_used(conn: AsyncConnection, ids: Collection[int]) -> set[int]:
    """Those of the channels that are not bound, and that `was_played_in` is false for."""
    used = union(
        select(channels.c.id).where(channels.c.id.in_(ids)),
        *(select(place).where(place.in_(ids), _IS_A_REAL_FIGHT) for place in encounters.c["channel_id", "parent_id"]),
    )
    return set(ids) - set(await conn.scalars(used))


async def bound_channels(conn: AsyncConnection, campaign: int) -> list[int]:
    """The channels that are bound to the campaign."""
    return list(await conn.scalars(select(channels.c.id).where(channels.c.campaign_id == campaign).order_by("id")))


async def is_bound(conn: AsyncConnection, channel: int) -> bool:
    """Whether the channel is bound to any campaign."""
    return bool(await conn.scalar(select(exists().where(channels.c.id == channel))))


async def was_played_in(conn: AsyncConnection, channel: int) -> bool:
    """Whether the channel, or one of its threads, has ever had a fight other than a spar or duel."""
    played = exists().where(
        or_(encounters.c.channel_id == channel, encounters.c.parent_id == channel), _IS_A_REAL_FIGHT
    )
    return bool(await conn.scalar(select(played)))
