"""A GM's changes to fighters: wounds and effects."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bot import limits, names
from bot.core import roster
from bot.core.context import FightContext, Ref
from bot.core.current_campaign import campaign_of
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request, privately, publicly
from bot.core.take_step import take_step
from bot.core.transactions import edit_campaign
from bot.features.encounters.secrecy_warnings import effect_is_public
from bot.render.audit.audit_lines import about
from bot.render.text import bold, listing
from bot.store import characters
from bot.store.characters import Character
from rules import Fighter, Illegal, Invalid
from rules import commands as c
from rules.commands import SetEffect


async def _for_each(request: Request, character: Ref, command: Callable[[Fighter], c.Command]) -> Reply:
    async with take_step(request, gm=True) as step:
        await step.apply_undoable(*map(command, step.find_all(character)))
    return Reply()


async def wound(request: Request, character: str, damage: int, stun: int, healing: bool) -> Reply:
    """Deals or heals damage and stun, for fighters here or for a character between fights."""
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
        command = c.Heal if healing else c.Damage
        return await _for_each(replace(request, encounter_id=record.id), found, lambda f: command(f.id, damage, stun))
    if not damage:
        raise Invalid("Stun is gone between fights, so only damage counts. Give an amount of damage.", "healing")
    return await _wound_between_fights(request, found.id, -damage if healing else damage, stun)


async def _wound_between_fights(request: Request, id: int, change: int, stun: int) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        sheet = next((x for x in await characters.in_campaign(edit.conn, edit.campaign.id) if x.id == id), None)
        if sheet and change > 0:
            await edit.require_owners_agreement(sheet)
        if sheet is None or not await characters.set_damages(
            edit.conn, [(sheet, now := max(0, sheet.damage + change))]
        ):
            raise Illegal("That character is in a fight elsewhere. Use this in that fight's channel.")
        told = _damage_changed_text(sheet, now)
        edit.audit(told, about(sheet))
    return publicly(_with_stun_ignored_text(told) if stun else told)


async def set_effect(request: Request, character: str, terms: c.SetEffect) -> Reply:
    """Puts an effect with these terms on a fighter or group."""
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
    """Takes the effect of that name off a fighter or group."""
    async with take_step(request, gm=True) as step:
        borne = [(fighter, effect) for fighter in step.find_all(character) for effect in fighter.effects]
        found = names.find(name, {effect.name: effect.name for _, effect in borne}.items(), "effect")
        await step.apply_undoable(*(c.EndEffect(f.id, found) for f, effect in borne if effect.name == found))
        if in_secret := [f for f, effect in borne if effect.name == found and effect.secret]:
            step.also_audit.append(_secret_effect_text(found, in_secret, is_on=False))
    return privately(step.also_audit[0]) if in_secret else Reply()


def _damage_changed_text(character: Character, damage: int) -> str:
    """Tells of a change to the damage of a character that is in no fight."""
    health = character.sheet.health
    return f"{bold(character.name)}'s damage goes from {character.damage} to {damage}, of health {health}."


def _with_stun_ignored_text(told: str) -> str:
    """Adds why the stun that was given has done nothing."""
    return f"{told} Stun is not kept between fights."


def _effect_audit(x: SetEffect) -> str:
    """An effect's numbers, which only the audit trail has."""
    each_turn = "".join(f", {word} {n}" for word, n in (("damage", x.damage), ("stun", x.stun), ("heal", x.heal)) if n)
    return f"(attack {x.attack:+}, defence {x.defence:+}{each_turn}, rounds: {x.rounds or 'no end'})"


def _secret_effect_text(name: str, bearers: Iterable[Fighter], *, is_on: bool) -> str:
    """Says that a secret effect has begun or ended, which the channel is not told."""
    return f"In secret, {bold(name)} {'is on' if is_on else 'ends for'} {listing([bold(f.name) for f in bearers])}."
