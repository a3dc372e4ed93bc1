"""Making, choosing, showing and deleting campaigns."""

from collections.abc import Iterable

from bot import limits, names
from bot.core.current_campaign import campaign_of
from bot.core.permissions import is_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, publicly
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Forbidden
from bot.features.campaigns.settings import settings_text
from bot.features.matches.making_way import clear_channel, makes_way
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.text import bold, clip, escape, listing, mention, plural, role_mention
from bot.store import campaigns, characters, fights
from bot.store.campaigns import Campaign
from bot.store.maintenance import staging
from rules import Illegal, Invalid, Refusal


def require_room(request: Request, existing: list[Campaign]) -> None:
    """Refuses if the server, or the caller, may have no more campaigns."""
    if len(existing) >= limits.MAX_CAMPAIGNS:
        raise Illegal(
            f"A server holds at most {limits.MAX_CAMPAIGNS} campaigns. A GM can delete one with /campaign delete."
        )
    if (
        not request.manages_server
        and sum(other.created_by == request.user for other in existing) >= limits.MAX_CAMPAIGNS_OF_A_MEMBER
    ):
        raise Illegal(
            f"A member without Manage Server can make at most {limits.MAX_CAMPAIGNS_OF_A_MEMBER} campaigns. "
            "Delete one first."
        )


async def why_not_rebind(request: Request, edit: CampaignEdit) -> Refusal | None:
    """The refusal if the caller may not change this channel's campaign, and otherwise None."""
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
    return (
        Forbidden(
            f"This channel has been bound to a campaign, so only a GM of {edit.campaign.name} or someone with "
            "Manage Server can change its campaign. Use another channel, or start a thread of your own."
        )
        if bound and edit.campaign.had_gm
        else None
    )


async def _bind(request: Request, edit: CampaignEdit, campaign: int) -> None:
    if refusal := await why_not_rebind(request, edit):
        raise refusal
    await campaigns.bind(edit.conn, [request.channel], campaign)
    edit.audit(_bound_audit(request.channel), campaign=campaign)


async def create(request: Request, name: str) -> Reply:
    """Makes a campaign for this channel, with the caller as its GM."""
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
    return publicly(_now_playing_text(title, request.user))


async def use(request: Request, name: str) -> Reply:
    """Makes this channel play an existing campaign."""
    await clear_channel(request)
    async with edit_campaign(request, even_if_benched=True) as edit:
        chosen = names.find(
            name, ((c.name, c) for c in await campaigns.on_server(edit.conn, request.server)), "campaign"
        )
        await _bind(request, edit, chosen.id)
    return publicly(_now_playing_text(chosen.name))


async def show(request: Request) -> Reply:
    """Shows this channel's campaign."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        channels = await campaigns.bound_channels(conn, campaign.id)
        heroes = [c.name for c in await characters.in_campaign(conn, campaign.id) if not c.npc]
    known = channels if is_gm(request, campaign) else filter(request.can_view, channels)
    return Reply(_overview_message(campaign, filter(request.has_role, campaign.gm_roles), known, heroes))


async def list_all(request: Request) -> Reply:
    """Lists the server's campaigns."""
    here = await campaign_of(request)
    async with request.app.db.read() as conn:
        found = await campaigns.on_server(conn, request.server)
    return Reply(_listed_message([(c, len(c.gms) + sum(map(request.has_role, c.gm_roles))) for c in found], here))


@may_ask("delete-campaign")
async def delete(request: Request) -> Reply:
    """Deletes this channel's campaign, after asking."""
    async with edit_campaign(request, gm=True) as edit:
        campaign = edit.campaign
        await require_no_fight(edit, campaign)
        await edit.require_owners_agreement(*await characters.in_campaign(edit.conn, campaign.id))
        request.confirm(_delete_question(campaign), f"delete campaign {campaign.id}")
        gone = await staging.throw_out_campaign(edit.conn, campaign.id)
    request.app.background.spawn(staging.purge(request.app.db, gone))
    return publicly(_deleted_text(campaign))


async def require_no_fight(edit: CampaignEdit, campaign: Campaign) -> None:
    """Refuses while any of the campaign's fights is going on in a channel, unless it would make way."""
    for record in await fights.in_campaign(edit.conn, campaign.id, live=True):
        if not makes_way(record):
            raise Illegal(
                f"{record.fight.name} is still going on in {campaign.name}. End it first: /campaign history says where."
            )


def _bound_audit(channel: int) -> str:
    """Records that the channel now plays the campaign."""
    return f"Bound <#{channel}> to the campaign."


def _now_playing_text(name: str, first_gm: int | None = None) -> str:
    """Tells the channel which campaign it plays. A new one also has its `first_gm`."""
    run_by = f", with {mention(first_gm)} as GM" if first_gm else ""
    return f"This channel and its threads now play {bold(name)}{run_by}."


def _overview_message(
    campaign: Campaign, gm_roles: Iterable[int], channels: Iterable[int], heroes: Iterable[str]
) -> Message:
    """The campaign, with those of its roles that still exist, and those of its channels that the caller may know of."""
    gms = [*map(mention, sorted(campaign.gms)), *map(role_mention, sorted(gm_roles))]
    places = [f"<#{channel}>" for channel in channels] + ["any that has no other campaign"] * campaign.is_default
    lines = [
        f"**GMs:** {listing(gms) or 'none yet'}",
        f"**Channels:** {listing(places) or 'none'}",
        f"**Player characters:** {listing(list(map(escape, heroes)), 20) or 'none yet'}",
        *([f"**Benched:** {listing(list(map(mention, sorted(campaign.benched))))}"] if campaign.benched else []),
        f"**Settings:** {settings_text(campaign.settings)}",
    ]
    return Message(card=Card("\n".join(lines), escape(campaign.name)))


def _listed_message(campaigns: Iterable[tuple[Campaign, int]], here: Campaign) -> Message:
    """A line for each of the server's campaigns, which comes with its number of GMs."""
    lines = [f"{bold(c.name)}{' (this channel)' * (c.id == here.id)} · {plural(gms, 'GM')}" for c, gms in campaigns]
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "This server's campaigns"))


def _delete_question(campaign: Campaign) -> str:
    """Asks before a campaign is deleted."""
    return (
        f"Delete {bold(campaign.name)} for good, with its characters, scenes, fights and audit trail? "
        "/campaign export keeps a copy."
    )


def _deleted_text(campaign: Campaign) -> str:
    """Tells the channel that the campaign is gone."""
    return f"The campaign {bold(campaign.name)} is deleted."
