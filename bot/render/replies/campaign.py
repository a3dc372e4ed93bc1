"""Replies about a campaign, and its lines in the audit trail."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.campaign_settings import CampaignSettings
from bot.render.log.narration import spell_out
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Card, Message
from bot.render.text import bold, clip, escape, listing, mention, plural, role_mention
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules.combat.wounds import Week

_ROLLS_SHOWN = 4

CREATED_AUDIT = "Made the campaign, and became its GM."


def bound_audit(channel: int) -> str:
    """Records that the channel now plays the campaign."""
    return f"Bound <#{channel}> to the campaign."


def now_playing(name: str, first_gm: int | None = None) -> str:
    """Tells the channel which campaign it plays. A new one also has its `first_gm`."""
    run_by = f", with {mention(first_gm)} as GM" if first_gm else ""
    return f"This channel and its threads now play {bold(name)}{run_by}."


def overview(campaign: Campaign, gm_roles: Iterable[int], channels: Iterable[int], heroes: Iterable[str]) -> Message:
    """The campaign, with those of its roles that still exist, and those of its channels that the caller may know of."""
    gms = [*map(mention, sorted(campaign.gms)), *map(role_mention, sorted(gm_roles))]
    places = [f"<#{channel}>" for channel in channels] + ["any that has no other campaign"] * campaign.is_default
    lines = [
        f"**GMs:** {listing(gms) or 'none yet'}",
        f"**Channels:** {listing(places) or 'none'}",
        f"**Player characters:** {listing(list(map(escape, heroes)), 20) or 'none yet'}",
        *([f"**Benched:** {listing(list(map(mention, sorted(campaign.benched))))}"] if campaign.benched else []),
        f"**Settings:** {_settings(campaign.settings)}",
    ]
    return Message(card=Card("\n".join(lines), escape(campaign.name)))


def listed(campaigns: Iterable[tuple[Campaign, int]], here: Campaign) -> Message:
    """A line for each of the server's campaigns, which comes with its number of GMs."""
    lines = [f"{bold(c.name)}{' (this channel)' * (c.id == here.id)} · {plural(gms, 'GM')}" for c, gms in campaigns]
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "This server's campaigns"))


def delete_question(campaign: Campaign) -> str:
    """Asks before a campaign is deleted."""
    return (
        f"Delete {bold(campaign.name)} for good, with its characters, scenes, fights and audit trail? "
        "/campaign export keeps a copy."
    )


def deleted(campaign: Campaign) -> str:
    """Tells the channel that the campaign is gone."""
    return f"The campaign {bold(campaign.name)} is deleted."


def settings_shown(name: str, settings: CampaignSettings) -> str:
    """All the settings of the campaign with that name, on one line."""
    return f"{bold(name)}: {_settings(settings)}."


def settings_changed(name: str, settings: CampaignSettings) -> str:
    """Tells the channel the new settings."""
    return f"{settings_shown(name, settings)}\n-# A fight that has started keeps its own settings, but for the display."


def settings_audit(old: CampaignSettings, new: CampaignSettings) -> str:
    """Records the settings before and after a change."""
    return f"Changed the settings from {_settings(old)} to {_settings(new)}."


def _settings(settings: CampaignSettings) -> str:
    return " · ".join(f"{label} {value}" for label, value in settings.labelled())


class Healing(NamedTuple):
    """What a rest did for one character. `character` has the damage from before it."""

    character: Character
    weeks: list[Week]
    damage_left: int
    is_hidden: bool = False
    """It waits in a lobby with its numbers hidden."""


def rested(weeks: int, healed: Iterable[Healing], fighting: Sequence[Character]) -> str:
    """Tells the channel who has healed, and who is `fighting` and so could not rest."""
    lines = [f"{bold(x.character.name)} rests." if x.is_hidden else _healing(x) for x in healed]
    if fighting:
        lines.append(f"Still fighting, and so not resting: {listing([escape(each.name) for each in fighting])}.")
    told = "\n".join([f"🛏️ {plural(weeks, 'week')} of rest.", *(lines or ["Nobody had damage to heal."])])
    return clip(told, CONTENT_LIMIT)


def rested_audit(healing: Healing) -> str:
    """Records one character's rest."""
    return f"Rested {_healing(healing)}"


def _healing(healing: Healing) -> str:
    character, weeks, left, _ = healing
    return f"{bold(character.name)}: damage {character.damage} → {left}{_rolls(weeks)}"


def _rolls(weeks: list[Week]) -> str:
    rolls = [week.rolled for week in weeks if week.rolled]
    if len(rolls) > _ROLLS_SHOWN:
        return f"\n-# doubled in {sum(success for *_, success in rolls)} of {len(rolls)} weeks"
    return "".join(f"\n-# {spell_out(own)} against {spell_out(other)}{': doubled' * won}" for own, other, won in rolls)
