"""Finding the caller's campaign, who may do what in it, and changing it in one audited transaction."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, names
from bot.call import Request
from bot.refusals import refuse
from bot.store import audit, campaigns
from bot.store.campaigns import Campaign


def is_gm(request: Request, campaign: Campaign) -> bool:
    return campaign.has_gm(request.user, request.roles)


def require_gm(request: Request, campaign: Campaign) -> None:
    if is_gm(request, campaign):
        return
    if not campaign.had_gm:
        raise refuse("no-gm-yet")
    if not campaign.gms and not any(map(request.has_role, campaign.gm_roles)):
        raise refuse("no-gm-left", campaign=campaign.name)
    raise refuse("gms-only", campaign=campaign.name)


def offer_to_be_gm(request: Request, campaign: Campaign) -> bool:
    """Asks first, if the campaign has never had a GM. True if the caller is to be its first."""
    if campaign.had_gm or is_gm(request, campaign):
        return False
    question = "Nobody runs this campaign yet. The GM opens fights, plays the foes and sees their secrets."
    request.confirm(question, f"gm of {campaign.id}", "I am the GM")
    return True


def require_unbenched(request: Request, campaign: Campaign) -> None:
    if request.user in campaign.benched and not is_gm(request, campaign):
        raise refuse("benched")


def within(name: str, number: float | None, low: int, high: int) -> None:
    if number is not None and not low <= number <= high:
        raise refuse("option-out-of-range", option=name, low=low, high=high)


async def find_campaign(request: Request) -> Campaign | None:
    async with request.app.db.read() as conn:
        return await campaigns.in_channel(conn, request.server, request.channel, request.parent)


async def campaign_of(request: Request) -> Campaign:
    if campaign := await find_campaign(request):
        return campaign
    async with request.app.server_lock(request.server):
        return await campaign_while_locked(request)


async def campaign_while_locked(request: Request) -> Campaign:
    """A server's first command makes its default campaign."""
    while (campaign := await find_campaign(request)) is None:
        async with request.app.db.write() as conn:
            taken = [other.name for other in await campaigns.on_server(conn, request.server)]
            await campaigns.create(
                conn, request.server, names.unused(campaigns.DEFAULT_NAME, taken), None, is_default=True
            )
    return campaign


@contextmanager
def only_once() -> Iterator[None]:
    """The database's unique keys have the last word on repeats and races."""
    try:
        yield
    except IntegrityError:
        raise refuse("already-done") from None


@asynccontextmanager
async def transaction(request: Request) -> AsyncIterator[AsyncConnection]:
    with only_once():
        async with request.app.db.write() as conn:
            yield conn


@dataclass
class CampaignEdit:
    conn: AsyncConnection
    campaign: Campaign
    is_gm: bool
    told: list[tuple[int, str]] = field(default_factory=list)

    def audit(self, text: str, campaign: int | None = None) -> None:
        self.told.append((campaign or self.campaign.id, text))


async def _appoint_first_gm(request: Request, campaign: Campaign) -> Campaign:
    """It stands by itself, so that the command may go on to ask another question."""
    async with transaction(request) as conn:
        await campaigns.set_standing(conn, campaign.id, "gm", request.user, True)
        await audit.record(
            conn, campaign.id, [audit.Line(clock.now(), request.user, "Became the campaign's first GM.")]
        )
    return replace(campaign, had_gm=True, gms=campaign.gms | {request.user})


@asynccontextmanager
async def edit_campaign(
    request: Request, *, gm: bool = False, even_if_benched: bool = False
) -> AsyncIterator[CampaignEdit]:
    async with request.app.server_lock(request.server):
        campaign = await campaign_while_locked(request)
        if gm and offer_to_be_gm(request, campaign):
            campaign = await _appoint_first_gm(request, campaign)
        if gm:
            require_gm(request, campaign)
        if not even_if_benched:
            require_unbenched(request, campaign)
        async with transaction(request) as conn:
            edit = CampaignEdit(conn, campaign, is_gm(request, campaign))
            yield edit
            for n, id in enumerate(dict.fromkeys(id for id, _ in edit.told)):
                lines = [audit.Line(clock.now(), request.user, text) for about, text in edit.told if about == id]
                await audit.record(conn, id, lines, None if n else request.id)
