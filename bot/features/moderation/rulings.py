"""/gm damage, /gm heal and /gm effect."""

from collections.abc import Iterable
from dataclasses import replace

from bot import limits, names
from bot.core import roster
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request, privately, publicly
from bot.core.take_step import take_step
from bot.core.transactions import edit_campaign
from bot.features.encounters.secrecy_warnings import effect_is_public
from bot.render.audit.audit_lines import about
from bot.render.counters import health_left
from bot.render.text import bold, listing
from bot.store import characters
from bot.store.characters import Character
from rules import Fighter, Illegal, Invalid
from rules.commands import Damage, EndEffect, Heal, SetEffect


async def wound(request: Request, character: str, damage: int, stun: int, healing: bool) -> Reply:
    """Deals or heals damage and stun, for fighters in this channel or for a character that is in no fight."""
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    limits.DAMAGE_DEALT.check(damage)
    limits.STUN_DEALT.check(stun)
    record = await request.app.batches.live_in(request.channel)
    async with request.app.db.read() as conn:
        sheets = await characters.in_campaign(conn, campaign.id)
    found = roster.fighter_or_sheet(
        FightContext(request, record) if record else None, [x for x in sheets if not x.npc], character
    )
    if not isinstance(found, Character):
        assert record is not None
        command = Heal if healing else Damage
        async with take_step(replace(request, encounter_id=record.id), gm=True) as step:
            named = step.find_all(found)
            still_here = [fighter for fighter in named if fighter.out != "fled"]
            await step.apply_undoable(*(command(fighter.id, damage, stun) for fighter in still_here or named))
        return Reply()
    if not damage:
        raise Invalid("Stun is gone between fights, so only damage counts. Give an amount of damage.", "healing")
    return await _wound_between_fights(request, found.id, -damage if healing else damage, stun)


async def _wound_between_fights(request: Request, id: int, change: int, stun: int) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        found = next((x for x in await characters.in_campaign(edit.conn, edit.campaign.id) if x.id == id), None)
        if found and change > 0:
            await edit.require_owners_agreement(found)
        damage = max(0, found.damage + change) if found else 0
        if found is None or not await characters.set_damages(edit.conn, [(found, damage)]):
            raise Illegal("That character is in a fight elsewhere. Use this in that fight's channel.")
        what = f"takes {change} damage" if change > 0 else f"heals {found.damage - damage}"
        told = f"{bold(found.name)} {what}, and has {health_left(found.sheet.health, damage, 0)}."
        edit.audit(told, about(found))
    return publicly(f"{told} Stun is not kept between fights." if stun else told)


async def set_effect(request: Request, character: str, terms: SetEffect) -> Reply:
    """Puts the effect that `terms` describes on a fighter or group."""
    async with take_step(request, gm=True) as step:
        limits.EFFECT_ATTACK.check(terms.attack)
        limits.EFFECT_DEFENCE.check(terms.defence)
        limits.EFFECT_ROUNDS.check(terms.rounds)
        limits.EFFECT_DAMAGE.check(terms.damage)
        limits.EFFECT_STUN.check(terms.stun)
        limits.EFFECT_HEALING.check(terms.heal)
        fighters, name = step.find_all(character), names.clean_name(terms.name)
        await step.apply_undoable(*(replace(terms, fighter=f.id, name=name) for f in fighters))
        told = [_secret_effect_text(name, fighters, is_on=True)] * terms.secret
        step.also_audit += [*told, _effect_audit(terms)]
    if told:
        return privately(told[0])
    on_a_secret = any(step.fight.seats[fighter.id].hidden for fighter in fighters)
    return Reply(effect_is_public([name]) if on_a_secret else None)


async def end_effect(request: Request, character: str, name: str) -> Reply:
    """Removes the named effect from a fighter or group."""
    async with take_step(request, gm=True) as step:
        borne = [(fighter, effect) for fighter in step.find_all(character) for effect in fighter.effects]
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
