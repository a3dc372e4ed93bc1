"""Permission checks: who is a GM, who is benched, and whether the bot may post in a channel."""

from collections.abc import Iterable

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.request import Request
from bot.errors import Forbidden
from bot.render.text import listing
from bot.store import players
from bot.store.campaigns import Campaign
from bot.store.characters import Character


def is_gm(request: Request, campaign: Campaign) -> bool:
    """Whether the caller is one of the campaign's GMs, either directly or through a role."""
    return campaign.has_gm(request.user, request.roles)


def require_gm(request: Request, campaign: Campaign) -> None:
    """Refuses anyone but a GM. The refusal says how to become one, which depends on whether the campaign has any."""
    if is_gm(request, campaign):
        return
    if not campaign.had_gm:
        raise Forbidden(
            "Only a GM can do that, and this campaign has none yet. "
            "/encounter new lets you become it, in a channel with no fight going on."
        )
    if not campaign.gms and not any(map(request.has_role, campaign.gm_roles)):
        raise Forbidden(
            f"Only a GM can do that, and the campaign {campaign.name} has none left. "
            "Someone with Manage Server appoints one with /campaign gm."
        )
    raise Forbidden(
        f"Only a GM of the campaign {campaign.name} can do that. "
        "Ask one (see /campaign show), or ask someone with Manage Server to appoint you with /campaign gm."
    )


def offer_to_be_gm(request: Request, campaign: Campaign) -> bool:
    """If the campaign has never had a GM, asks the caller to be its first. Returns True once they have agreed."""
    if campaign.had_gm or is_gm(request, campaign):
        return False
    question = "Nobody runs this campaign yet. The GM opens fights, plays the foes and sees their secrets."
    request.confirm(question, f"gm of {campaign.id}", "I am the GM")
    return True


def is_trusted(request: Request, campaign: Campaign) -> bool:
    """Whether the caller has Manage Server, or is a GM who was appointed and did not just claim the role.

    A GM who pressed **I am the GM** is not trusted, and neither is anyone whom that GM appointed.
    """
    grounds = (campaign.gms & {request.user}) | (campaign.gm_roles & request.roles)
    return request.manages_server or bool(grounds - campaign.claimed)


async def require_owners_agreement(
    request: Request, conn: AsyncConnection, campaign: Campaign, at_stake: Iterable[Character]
) -> None:
    """Refuses a GM who may not delete, give away or overwrite these characters.

    Anyone can claim to be the first GM. So a GM who fails `is_trusted` may do this to someone else's character only if
    its owner has joined one of that GM's fights.
    """
    if is_trusted(request, campaign):
        return
    for owner, character in {c.owner: c for c in at_stake}.items():
        if not owner or owner == request.user:
            continue
        if not await players.has_played_with(conn, campaign.id, owner, request.user):
            raise Forbidden(
                f"{character.name} belongs to someone who has never joined a fight of yours, and you made "
                "yourself the GM here. Ask its owner to do that, or to join one of your fights. "
                "Or have someone with Manage Server name you in /campaign gm."
            )


def require_unbenched(request: Request, campaign: Campaign) -> None:
    """Refuses a member who is benched, unless they are a GM."""
    if request.user in campaign.benched and not is_gm(request, campaign):
        raise Forbidden("A GM has benched you, so you cannot act in this campaign. Ask one for /gm unbench.")


def require_permissions(request: Request) -> None:
    """Refuses if the bot lacks a permission that it needs to show a fight in this channel."""
    if request.missing_permissions:
        raise Forbidden(
            f"The bot lacks {listing(request.missing_permissions)} in this channel, so it cannot show a fight "
            "here. Ask a server admin to allow that, or play in another channel."
        )
