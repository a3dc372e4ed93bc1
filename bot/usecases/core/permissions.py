"""Who may do what in a campaign."""

from bot.refusals import refuse
from bot.render.replies import core as words
from bot.render.text import listing
from bot.store.campaigns import Campaign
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


def require_unbenched(request: Request, campaign: Campaign) -> None:
    """Refuses a member who is benched, unless they are a GM."""
    if request.user in campaign.benched and not is_gm(request, campaign):
        raise refuse("benched")


def require_permissions(request: Request) -> None:
    """Refuses if the bot lacks a permission that it needs to show a fight in this channel."""
    if request.missing_permissions:
        raise refuse("bot-lacks-permissions", permissions=listing(request.missing_permissions))
