"""/campaign create, use, show, list and delete."""

from bot import limits, names
from bot.controls.general import StashButton
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, publicly
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Forbidden
from bot.features.campaigns.settings import settings_text
from bot.features.matches.replacing import clear_channel, is_replaceable
from bot.render.message import CARD_LIMIT, Button, Card, Message
from bot.render.text import bold, clip, escape, listing, mention, plural, role_mention
from bot.store import campaigns, characters, fights
from bot.store.campaigns import Campaign
from bot.store.maintenance import staging
from rules import Illegal, Invalid, Refusal


def require_room(request: Request, existing: list[Campaign]) -> None:
    """Refuses if the server or the caller already has the most campaigns allowed."""
    if len(existing) >= limits.MAX_CAMPAIGNS:
        raise Illegal(
            f"A server holds at most {limits.MAX_CAMPAIGNS} campaigns. A GM can delete one with /campaign delete."
        )
    created = sum(other.created_by == request.user for other in existing)
    if not request.manages_server and created >= limits.MAX_CAMPAIGNS_OF_A_MEMBER:
        raise Illegal(
            f"A member without Manage Server can make at most {limits.MAX_CAMPAIGNS_OF_A_MEMBER} campaigns. "
            "Delete one first."
        )


async def why_not_rebind(request: Request, edit: CampaignEdit) -> Refusal | None:
    """Returns the refusal if the caller may not change this channel's campaign, or None if they may."""
    if await fights.live_in(edit.conn, request.channel):
        return Illegal(
            "A fight is going on here, so the channel cannot change campaign. End it, or use another channel."
        )
    if edit.is_gm or request.manages_server:
        return None
    if await campaigns.was_played_in(edit.conn, request.channel):
        return Forbidden(
            f"This channel has been played in, so only a GM of {edit.campaign.name} or someone with Manage "
            "Server can change its campaign. Use another channel, or start a thread of your own."
        )
    bound = await campaigns.is_bound(edit.conn, request.channel)
    if not bound and request.parent and not request.made_thread:
        bound = await campaigns.is_bound(edit.conn, request.parent)
    if bound and edit.campaign.had_gm:
        return Forbidden(
            f"This channel has been bound to a campaign, so only a GM of {edit.campaign.name} or someone with "
            "Manage Server can change its campaign. Use another channel, or start a thread of your own."
        )
    return None


async def _bind(request: Request, edit: CampaignEdit, campaign: int) -> None:
    if refusal := await why_not_rebind(request, edit):
        raise refusal
    await campaigns.bind(edit.conn, [request.channel], campaign)
    edit.audit(f"Bound <#{request.channel}> to the campaign.", campaign=campaign)


async def create(request: Request, name: str) -> Reply:
    """Creates a campaign for this channel, with the caller as its GM."""
    title = names.clean_name(name)
    await clear_channel(request)
    async with edit_campaign(request, even_if_benched=True) as edit:
        existing = await campaigns.on_server(edit.conn, request.server)
        require_room(request, existing)
        if any(names.key(other.name) == names.key(title) for other in existing):
            raise Invalid(
                f"This server already has a campaign called {title}. Choose another name, or /campaign use it."
            )
        id = await campaigns.create(edit.conn, request.server, title, request.user)
        await campaigns.set_standing(edit.conn, id, "gm", request.user, True)
        edit.audit("Made the campaign, and became its GM.", campaign=id)
        await _bind(request, edit, id)
    return publicly(f"This channel and its threads now play {bold(title)}, with {mention(request.user)} as GM.")


async def use(request: Request, name: str) -> Reply:
    """Binds this channel to an existing campaign."""
    await clear_channel(request)
    async with edit_campaign(request, even_if_benched=True) as edit:
        existing = await campaigns.on_server(edit.conn, request.server)
        chosen = names.find(name, ((c.name, c) for c in existing), "campaign")
        await _bind(request, edit, chosen.id)
    return publicly(f"This channel and its threads now play {bold(chosen.name)}.")


async def show(request: Request) -> Reply:
    """Shows this channel's campaign. A player is told only of the channels that they can view."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        channels = await campaigns.bound_channels(conn, campaign.id)
        heroes = [c.name for c in await characters.of_players(conn, campaign.id)]
    visible = channels if is_gm(request, campaign) else filter(request.can_view, channels)
    gm_roles = sorted(filter(request.has_role, campaign.gm_roles))
    gms = [*map(mention, sorted(campaign.gms)), *map(role_mention, gm_roles)]
    places = [f"<#{channel}>" for channel in visible] + ["any that has no other campaign"] * campaign.is_default
    lines = [
        f"**GMs:** {listing(gms) or 'none yet'}",
        f"**Channels:** {listing(places) or 'none'}",
        f"**Player characters:** {listing(list(map(escape, heroes)), 20) or 'none yet'}",
        *([f"**Benched:** {listing(list(map(mention, sorted(campaign.benched))))}"] if campaign.benched else []),
        f"**Settings:** {settings_text(campaign.settings)}",
    ]
    return Reply(Message(card=Card("\n".join(lines), escape(campaign.name)), rows=((Button("Stash", StashButton()),),)))


async def list_all(request: Request) -> Reply:
    """Lists the server's campaigns."""
    here = await campaign_of(request)
    async with request.app.db.read() as conn:
        found = await campaigns.on_server(conn, request.server)
    counts = ((c, len(c.gms) + sum(map(request.has_role, c.gm_roles))) for c in found)
    lines = [f"{bold(c.name)}{' (this channel)' * (c.id == here.id)} · {plural(gms, 'GM')}" for c, gms in counts]
    return Reply(Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "This server's campaigns")))


@may_ask("delete-campaign")
async def delete(request: Request) -> Reply:
    """Deletes this channel's campaign, after asking."""
    async with edit_campaign(request, gm=True) as edit:
        campaign = edit.campaign
        await require_no_fight(edit, campaign)
        await edit.require_owners_agreement(*await characters.in_campaign(edit.conn, campaign.id))
        request.confirm(
            f"Delete {bold(campaign.name)} for good, with its characters, scenes, fights and audit trail? "
            "/campaign export keeps a copy.",
            f"delete campaign {campaign.id}",
        )
        staging_server = await staging.stage_campaign_for_deletion(edit.conn, campaign.id)
    request.app.background.spawn(staging.purge(request.app.db, staging_server))
    return publicly(f"The campaign {bold(campaign.name)} is deleted.")


async def require_no_fight(edit: CampaignEdit, campaign: Campaign) -> None:
    """Refuses if the campaign has a fight in any channel, other than a match that is over or long idle."""
    for record in await fights.in_campaign(edit.conn, campaign.id, live=True):
        if not is_replaceable(record):
            raise Illegal(
                f"{record.fight.name} is still going on in {campaign.name}. End it first: /campaign history says where."
            )
