"""Database transactions: refusing repeated writes, and changing a campaign with an audit trail."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, refusals
from bot.core.current_campaign import campaign_while_locked
from bot.core.permissions import is_gm, offer_to_be_gm, require_gm, require_owners_agreement, require_unbenched
from bot.core.request import Request
from bot.errors import Expired
from bot.fight.entries import NOTE_TEXTS
from bot.fight.subjects import Subject
from bot.render.text import mention
from bot.store import audit, campaigns, public_questions
from bot.store.campaigns import Campaign
from bot.store.characters import Character

T = TypeVar("T")


@contextmanager
def only_once() -> Iterator[None]:
    """Turns a unique-key violation, which means a repeated interaction or a lost race, into a refusal."""
    try:
        yield
    except IntegrityError:
        raise refusals.already_done() from None


@asynccontextmanager
async def transaction(request: Request) -> AsyncIterator[AsyncConnection]:
    """Opens a write transaction. Refuses if it violates a unique key, as a repeated interaction does."""
    with only_once():
        async with request.app.db.write() as conn:
            yield conn


@dataclass
class CampaignEdit:
    """An open transaction that changes a campaign. Get one from `edit_campaign`."""

    request: Request
    conn: AsyncConnection
    campaign: Campaign
    audit_lines: list[tuple[int, audit.Line]] = field(default_factory=list)

    @property
    def is_gm(self) -> bool:
        """Whether the caller is one of the campaign's GMs."""
        return is_gm(self.request, self.campaign)

    def audit(self, text: str, about: tuple[Subject, ...] = (), campaign: int | None = None) -> None:
        """Queues a line for the audit trail of this campaign, or of `campaign`. It is written when the edit ends.

        If the line names a player character, list that character in `about`, or /privacy cannot erase the line.
        """
        self.audit_lines.append((campaign or self.campaign.id, audit.Line(clock.now(), self.request.user, text, about)))

    async def ask_in_public(self, question: object) -> int:
        """Stores a question for other members to answer with buttons, and returns its id. This is rationed."""
        request = self.request
        assert request.id is not None
        request.app.public_questions.require(request.user)
        await public_questions.ask(self.conn, request.id, self.campaign.id, clock.now(), question)
        request.app.public_questions.spend(request.user)
        return request.id

    async def public_question(self, kind: type[T], id: int) -> T:
        """Loads a question from `ask_in_public`, or refuses if it is no longer open."""
        if (question := await public_questions.load(self.conn, kind, id, self.campaign.id)) is None:
            raise Expired("That has been answered, or is no longer open. Whoever asked can ask again.")
        return question

    async def require_owners_agreement(self, *at_stake: Character) -> None:
        """Refuses a GM who may not delete, give away or overwrite these characters."""
        await require_owners_agreement(self.request, self.conn, self.campaign, at_stake)


async def _appoint_first_gm(request: Request, campaign: Campaign) -> Campaign:
    """Makes the caller the first GM. Commits at once, so they stay GM if the command stops to ask another question."""
    async with transaction(request) as conn:
        await campaigns.claim(conn, campaign.id, request.user)
        line = audit.Line(clock.now(), request.user, "Became the campaign's first GM.")
        await audit.record(conn, campaign.id, [line])
    request.announcements.append(NOTE_TEXTS["first-gm"].format(user=mention(request.user)))
    return replace(campaign, had_gm=True, gms=campaign.gms | {request.user}, claimed=frozenset({request.user}))


@asynccontextmanager
async def lock_campaign(
    request: Request, *, gm: bool = False, even_if_benched: bool = False
) -> AsyncIterator[Campaign]:
    """Locks the server, checks the caller's permissions, and yields the channel's campaign.

    With `gm`, if the campaign has never had a GM, asks the caller to be the first. The use case then needs `may_ask`.
    """
    async with request.app.server_lock(request.server):
        campaign = await campaign_while_locked(request)
        if gm and offer_to_be_gm(request, campaign):
            campaign = await _appoint_first_gm(request, campaign)
        if gm:
            require_gm(request, campaign)
        if not even_if_benched:
            require_unbenched(request, campaign)
        yield campaign


@asynccontextmanager
async def edit_locked(request: Request, campaign: Campaign) -> AsyncIterator[CampaignEdit]:
    """Opens a transaction inside `lock_campaign`. Do slow work before it, as it blocks every server's writes."""
    async with transaction(request) as conn:
        edit = CampaignEdit(request, conn, campaign)
        yield edit
        for n, id in enumerate(dict.fromkeys(id for id, _ in edit.audit_lines)):
            lines = [line for other, line in edit.audit_lines if other == id]
            await audit.record(conn, id, lines, None if n else request.id)


async def edit_within(
    request: Request, campaign: Campaign, change: Callable[[CampaignEdit], Awaitable[None]], conn: AsyncConnection
) -> None:
    """Makes a change to the campaign inside another transaction, such as a step's: see `FightStep.also_write`."""
    await change(edit := CampaignEdit(request, conn, campaign))
    await audit.record(conn, campaign.id, [line for _, line in edit.audit_lines])


@asynccontextmanager
async def edit_campaign(
    request: Request, *, gm: bool = False, even_if_benched: bool = False
) -> AsyncIterator[CampaignEdit]:
    """Combines `lock_campaign` and `edit_locked`, for a change that has no slow work to do first."""
    async with (
        lock_campaign(request, gm=gm, even_if_benched=even_if_benched) as campaign,
        edit_locked(request, campaign) as edit,
    ):
        yield edit
