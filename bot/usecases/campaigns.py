"""Making, binding, setting and deleting campaigns, and resting between fights."""

from bot import durations, names
from bot.call import Reply, Request, publicly
from bot.refusals import refuse
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Card, Message
from bot.render.narration import spell_out
from bot.render.text import bold, clip, escape, listing, mention, plural
from bot.store import campaigns, characters, fights
from bot.store.campaigns import Campaign, Resolution, SheetEditing
from bot.usecases import roster
from bot.usecases.asking import may_ask
from bot.usecases.rights import CampaignEdit, campaign_of, edit_campaign, is_gm, within
from rules import Refusal
from rules.tactics import Mode
from rules.wounds import Week
from rules.wounds import rest as weeks_of_rest

MAX_CAMPAIGNS, MAX_BY_ONE_MEMBER = 25, 3
_ROLLS_SHOWN = 4


def require_room(request: Request, existing: list[Campaign]) -> None:
    if len(existing) >= MAX_CAMPAIGNS:
        raise refuse("too-many-campaigns", most=MAX_CAMPAIGNS)
    if not request.manages_server and sum(other.created_by == request.user for other in existing) >= MAX_BY_ONE_MEMBER:
        raise refuse("too-many-own-campaigns", most=MAX_BY_ONE_MEMBER)


async def why_not_rebind(request: Request, edit: CampaignEdit) -> Refusal | None:
    if await fights.live_in(edit.conn, request.channel):
        return refuse("rebinding-in-a-fight")
    if edit.is_gm or request.manages_server or not (claim := await _claim_on_channel(request, edit)):
        return None
    return refuse("channel-is-claimed", claim=claim, campaign=edit.campaign.name)


async def _claim_on_channel(request: Request, edit: CampaignEdit) -> str | None:
    """Why the channel belongs to its present campaign, if it does."""
    if await campaigns.was_played_in(edit.conn, request.channel):
        return "has been played in"
    bound = await campaigns.is_bound(edit.conn, request.channel)
    if not bound and request.parent and not request.made_thread:
        bound = await campaigns.is_bound(edit.conn, request.parent)
    return "has been bound to a campaign" if bound and edit.campaign.had_gm else None


async def _bind(request: Request, edit: CampaignEdit, campaign: int) -> None:
    if refusal := await why_not_rebind(request, edit):
        raise refusal
    await campaigns.bind(edit.conn, request.channel, campaign)
    edit.audit(f"Bound <#{request.channel}> to the campaign.", campaign)


async def create(request: Request, name: str) -> Reply:
    title = names.clean_name(name)
    async with edit_campaign(request, even_if_benched=True) as edit:
        existing = await campaigns.on_server(edit.conn, request.server)
        require_room(request, existing)
        if any(names.key(other.name) == names.key(title) for other in existing):
            raise refuse("campaign-name-taken", campaign=title)
        id = await campaigns.create(edit.conn, request.server, title, request.user)
        await campaigns.set_standing(edit.conn, id, "gm", request.user, True)
        edit.audit("Made the campaign, and became its GM.", id)
        await _bind(request, edit, id)
    return publicly(f"This channel and its threads now play {bold(title)}, with {mention(request.user)} as GM.")


async def use(request: Request, name: str) -> Reply:
    async with edit_campaign(request, even_if_benched=True) as edit:
        chosen = names.find(
            name, ((c.name, c) for c in await campaigns.on_server(edit.conn, request.server)), "campaign"
        )
        await _bind(request, edit, chosen.id)
    return publicly(f"This channel and its threads now play {bold(chosen.name)}.")


def gms_of(request: Request, campaign: Campaign) -> str:
    return (
        listing(
            [
                *map(mention, sorted(campaign.gms)),
                *(f"<@&{role}>" for role in sorted(filter(request.has_role, campaign.gm_roles))),
            ]
        )
        or "none yet"
    )


def _settings(campaign: Campaign) -> str:
    return (
        f"window {durations.tell(campaign.window_seconds)} · resolution {campaign.resolution} · "
        f"NPC reactions {campaign.npc_reactions} · sheet editing by {campaign.sheet_editing}"
    )


@may_ask("campaign-settings", "window resolution npc_reactions sheet_editing")
async def settings(
    request: Request,
    window: str | None,
    resolution: Resolution | None,
    npc_reactions: Mode | None,
    sheet_editing: SheetEditing | None,
) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        given = (None if window is None else durations.parse(window), resolution, npc_reactions, sheet_editing)
        changes = {column: value for column, value in zip(campaigns.SETTINGS, given, strict=True) if value}
        if not changes:
            return Reply(Message(f"{bold(edit.campaign.name)}: {_settings(edit.campaign)}."))
        await campaigns.update(edit.conn, edit.campaign.id, **changes)
        now = next(c for c in await campaigns.on_server(edit.conn, request.server) if c.id == edit.campaign.id)
        edit.audit(f"Changed the settings from {_settings(edit.campaign)} to {_settings(now)}.")
    return publicly(f"{bold(now.name)}: {_settings(now)}.\n-# A fight that has started keeps its own settings.")


async def show(request: Request) -> Reply:
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        channels = await campaigns.bound_channels(conn, campaign.id)
        bound = [f"<#{channel}>" for channel in channels if is_gm(request, campaign) or request.can_view(channel)]
        heroes = [c for c in await characters.in_campaign(conn, campaign.id) if not c.npc]
    lines = [
        f"**GMs:** {gms_of(request, campaign)}",
        f"**Channels:** {listing(bound + ['any that has no other campaign'] * campaign.is_default) or 'none'}",
        f"**Player characters:** {listing([escape(c.name) for c in heroes], 20) or 'none yet'}",
        *([f"**Benched:** {listing(list(map(mention, sorted(campaign.benched))))}"] if campaign.benched else []),
        f"**Settings:** {_settings(campaign)}",
    ]
    return Reply(Message(card=Card("\n".join(lines), escape(campaign.name))))


async def list_all(request: Request) -> Reply:
    here = await campaign_of(request)
    async with request.app.db.read() as conn:
        found = await campaigns.on_server(conn, request.server)
    gms = {c.id: len(c.gms) + sum(map(request.has_role, c.gm_roles)) for c in found}
    lines = [f"{bold(c.name)}{' (this channel)' * (c.id == here.id)} · {plural(gms[c.id], 'GM')}" for c in found]
    return Reply(Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "This server's campaigns")))


@may_ask("delete-campaign")
async def delete(request: Request) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        campaign = edit.campaign
        await require_no_fight(edit, campaign)
        request.confirm(
            f"Delete {bold(campaign.name)} for good, with its characters, fights and audit trail? "
            "/campaign export keeps a copy.",
            f"delete campaign {campaign.id}",
        )
        await campaigns.delete(edit.conn, campaign.id)
    return publicly(f"The campaign {bold(campaign.name)} is deleted.")


async def require_no_fight(edit: CampaignEdit, campaign: Campaign) -> None:
    for record in await fights.in_campaign(edit.conn, campaign.id, ended=False):
        if record.live:
            raise refuse("campaign-has-a-fight", fight=record.fight.name, campaign=campaign.name)


@may_ask("rest", "weeks days_rested difficulty character")
async def rest(
    request: Request, weeks: int, days_rested: int | None, difficulty: int | None, character: str | None
) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        within("weeks", weeks, 1, 104)
        within("days rested in each week", days_rested, 0, 7)
        within("a difficulty", difficulty, -20, 99)
        if difficulty is None and days_rested is not None:
            difficulty = 5
        heroes = [c for c in await characters.in_campaign(edit.conn, edit.campaign.id) if not c.npc]
        if character is not None:
            heroes = [roster.find(request, heroes, character, gm=True)]
            if heroes[0].encounter:
                raise refuse("resting-in-a-fight", character=heroes[0].name)
        lines = []
        for hero in (hero for hero in heroes if hero.damage and not hero.encounter):
            passed = weeks_of_rest(hero.sheet, hero.damage, weeks, days_rested or 0, difficulty, request.app.roll)
            left = hero.damage - sum(week.healed for week in passed)
            if await characters.set_damage(edit.conn, hero, left):
                lines.append(f"{bold(hero.name)}: damage {hero.damage} → {left}{_rolls(passed)}")
                edit.audit(f"Rested {lines[-1]}")
        if fighting := [escape(hero.name) for hero in heroes if hero.encounter]:
            lines.append(f"Still fighting, and so not resting: {listing(fighting)}.")
    told = "\n".join([f"🛏 {plural(weeks, 'week')} of rest.", *(lines or ["Nobody had damage to heal."])])
    return publicly(clip(told, CONTENT_LIMIT))


def _rolls(weeks: list[Week]) -> str:
    rolls = [week.rolled for week in weeks if week.rolled]
    if len(rolls) > _ROLLS_SHOWN:
        return f"\n-# doubled in {sum(success for *_, success in rolls)} of {len(rolls)} weeks"
    return "".join(f"\n-# {spell_out(own)} against {spell_out(other)}{': doubled' * won}" for own, other, won in rolls)
