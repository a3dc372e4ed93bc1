"""/gm damage, /gm heal and /gm effect."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot import limits, names
from bot.core import several
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request, privately, publicly
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.core.transactions import CampaignEdit, edit_campaign, edit_within
from bot.features.encounters.secrecy_warnings import effect_is_public
from bot.render.audit.audit_lines import about
from bot.render.counters import health_left
from bot.render.message import CONTENT_LIMIT
from bot.render.text import bold, clip, escape, listing
from bot.store import characters
from rules import Fighter, Illegal, Invalid
from rules.commands import Damage, EndEffect, Heal, SetEffect


async def wound(request: Request, character: str, damage: int, stun: int, healing: bool) -> Reply:
    """Deals or heals damage and stun, for fighters in this channel and for characters that are in no fight."""
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    limits.DAMAGE_DEALT.check(damage)
    limits.STUN_DEALT.check(stun)
    record = await request.app.batches.live_in(request.channel)
    async with request.app.db.read() as conn:
        heroes = await characters.of_players(conn, campaign.id)
    named = several.Named(FightContext(request, record) if record else None, campaign, heroes, character)
    if named.characters and not damage:
        raise Invalid("Stun is gone between fights, so only damage counts. Give an amount of damage.", "healing")
    change, told = -damage if healing else damage, list[str]()

    async def wound_the_sheets(edit: CampaignEdit) -> None:
        told.extend(await _wound_between_fights(edit, {c.id for c in named.characters}, change))

    if record and named.fighters:
        async with take_step(replace(request, encounter_id=record.id), gm=True) as step:
            await wound_fighters(step, named.fighters, damage, stun, healing=healing)
            if named.characters:
                step.also_write.append(partial(edit_within, request, campaign, wound_the_sheets))
    else:
        async with edit_campaign(request, gm=True) as edit:
            await wound_the_sheets(edit)
    if not told:
        return Reply()
    notes = ["Stun is not kept between fights."] * bool(stun)
    notes += ["That was outside the fight, so /gm undo leaves it."] * bool(named.fighters)
    return publicly("\n".join([clip("\n".join(told), CONTENT_LIMIT - 100), *notes]))


async def wound_fighters(step: FightStep, fighters: list[Fighter], damage: int, stun: int, *, healing: bool) -> None:
    """Wounds or heals them all in one change, which one undo takes back."""
    command = Heal if healing else Damage
    await step.apply_undoable(*(command(fighter.id, damage, stun) for fighter in fighters))


async def _wound_between_fights(edit: CampaignEdit, ids: set[int], change: int) -> list[str]:
    """Changes the characters' damage, and returns a line for each. Refuses if all are in fights."""
    named = [c for c in await characters.in_campaign(edit.conn, edit.campaign.id) if c.id in ids]
    if change > 0:
        await edit.require_owners_agreement(*named)
    changes = [(c, max(0, c.damage + change)) for c in named]
    done = await characters.set_damages(edit.conn, changes)
    elsewhere = listing([c.name for c in named if c.id not in done])
    if not done:
        raise Illegal(f"{elsewhere or 'That character'} is in a fight elsewhere. Use this in that fight's channel.")
    lines = []
    for character, damage in (pair for pair in changes if pair[0].id in done):
        what = f"takes {change} damage" if change > 0 else f"heals {character.damage - damage}"
        lines.append(f"{bold(character.name)} {what}, and has {health_left(character.sheet.health, damage, 0)}.")
        edit.audit(lines[-1], about(character))
    return lines + [f"Left out, being in a fight elsewhere: {escape(elsewhere)}."] * bool(elsewhere)


async def set_effect(request: Request, character: str, terms: SetEffect) -> Reply:
    """Puts the effect that `terms` describes on those named."""
    async with take_step(request, gm=True) as step:
        limits.EFFECT_ATTACK.check(terms.attack)
        limits.EFFECT_DEFENCE.check(terms.defence)
        limits.EFFECT_ROUNDS.check(terms.rounds)
        limits.EFFECT_DAMAGE.check(terms.damage)
        limits.EFFECT_STUN.check(terms.stun)
        limits.EFFECT_HEALING.check(terms.heal)
        fighters, name = several.fighters(step, character), names.clean_name(terms.name)
        await step.apply_undoable(*(replace(terms, fighter=f.id, name=name) for f in fighters))
        told = [_secret_effect_text(name, fighters, is_on=True)] * terms.secret
        step.also_audit += [*told, _effect_audit(terms)]
    if told:
        return privately(told[0])
    on_a_secret = any(step.fight.seats[fighter.id].hidden for fighter in fighters)
    return Reply(effect_is_public([name]) if on_a_secret else None)


async def end_effect(request: Request, character: str, name: str) -> Reply:
    """Removes the named effect from those named."""
    async with take_step(request, gm=True) as step:
        borne = [(fighter, effect) for fighter in several.fighters(step, character) for effect in fighter.effects]
        found = names.find(name, {effect.name: effect.name for _, effect in borne}.items(), "effect")
        await step.apply_undoable(*(EndEffect(f.id, found) for f, effect in borne if effect.name == found))
        if in_secret := [f for f, effect in borne if effect.name == found and effect.secret]:
            step.also_audit.append(_secret_effect_text(found, in_secret, is_on=False))
    return privately(step.also_audit[0]) if in_secret else Reply()


def _effect_audit(x: SetEffect) -> str:
    each_turn = "".join(f", {word} {n}" for word, n in (("damage", x.damage), ("stun", x.stun), ("heal", x.heal)) if n)
    return f"(attack {x.attack:+}, defence {x.defence:+}{each_turn}, rounds: {x.rounds or 'no end'})"


def _secret_effect_text(name: str, bearers: Iterable[Fighter], *, is_on: bool) -> str:
    """Returns the GM's line about a secret effect that has begun or ended. The channel is not told."""
    return f"In secret, {bold(name)} {'is on' if is_on else 'ends for'} {listing([bold(f.name) for f in bearers])}."
