"""Finding the caller's campaign, who may do what in it, and changing it in one audited transaction."""

from bot.refusals import refuse
from bot.render.replies import core as words
from bot.render.text import listing
from bot.store.campaigns import Campaign
from bot.usecases.core.request import Request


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
    request.confirm(words.FIRST_GM_QUESTION, f"gm of {campaign.id}", words.FIRST_GM_BUTTON)
    return True


def require_unbenched(request: Request, campaign: Campaign) -> None:
    if request.user in campaign.benched and not is_gm(request, campaign):
        raise refuse("benched")


def require_permissions(request: Request) -> None:
    if request.missing:
        raise refuse("bot-lacks-permissions", permissions=listing(request.missing))
