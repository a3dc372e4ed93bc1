"""Who may do what in a campaign."""

from collections.abc import Iterable

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.refusals import refuse
from bot.render.replies import core as words
from bot.render.text import listing
from bot.store import players
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from bot.usecases.core.request import Request


def is_gm(request: Request, campaign: Campaign) -> bool:
    """Whether the caller is one of the campaign's GMs, by name or by a role."""
    return campaign.has_gm(request.user, request.roles)


def require_gm(request: Request, campaign: Campaign) -> None:
    """Refuses anyone but a GM, with advice that fits whether the campaign has any."""
    if is_gm(request, campaign):
        return
    if not campaign.had_gm:
        raise refuse("no-gm-yet")
    if not campaign.gms and not any(map(request.has_role, campaign.gm_roles)):
        raise refuse("no-gm-left", campaign=campaign.name)
    raise refuse("gms-only", campaign=campaign.name)


def offer_to_be_gm(request: Request, campaign: Campaign) -> bool:
    """If the campaign has never had a GM, asks the caller to be its first. True once they have agreed."""
    if campaign.had_gm or is_gm(request, campaign):
        return False
    request.confirm(words.FIRST_GM_QUESTION, f"gm of {campaign.id}", words.FIRST_GM_BUTTON)
    return True


def is_trusted(request: Request, campaign: Campaign) -> bool:
    """Whether the caller has Manage Server, or is a GM on better grounds than having pressed **I am the GM**."""
    grounds = (campaign.gms & {request.user}) | (campaign.gm_roles & request.roles)
    return request.manages_server or bool(grounds - campaign.claimed)


async def require_owners_agreement(
    request: Request, conn: AsyncConnection, campaign: Campaign, at_stake: Iterable[Character]
) -> None:
    """For a GM who is about to delete, give away or write over these characters. Anyone can claim to be a GM."""
    if is_trusted(request, campaign):
        return
    for owner, character in {c.owner: c for c in at_stake}.items():
        if (
            owner
            and owner != request.user
            and not await players.has_played_with(conn, campaign.id, owner, request.user)
        ):
            raise refuse("owner-has-not-agreed", character=character.name)


def require_unbenched(request: Request, campaign: Campaign) -> None:
    """Refuses a member who is benched, unless they are a GM."""
    if request.user in campaign.benched and not is_gm(request, campaign):
        raise refuse("benched")


def require_permissions(request: Request) -> None:
    """Refuses if the bot lacks a permission that it needs to show a fight in this channel."""
    if request.missing_permissions:
        raise refuse("bot-lacks-permissions", permissions=listing(request.missing_permissions))
