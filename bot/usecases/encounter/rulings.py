"""A GM's changes to fighters: wounds and effects."""

from collections.abc import Callable
from dataclasses import replace

from bot import limits, names
from bot.refusals import refuse
from bot.render.replies import gm as words
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.core import roster
from bot.usecases.core.context import FightContext, Ref
from bot.usecases.core.current_campaign import campaign_of
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.request import Reply, Request, publicly
from bot.usecases.core.step import take_step
from bot.usecases.core.transactions import edit_campaign
from rules import Fighter
from rules import commands as c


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
        raise refuse("stun-between-fights")
    return await _wound_between_fights(request, found.id, -damage if healing else damage, stun)


async def _wound_between_fights(request: Request, id: int, change: int, stun: int) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        sheet = next((x for x in await characters.in_campaign(edit.conn, edit.campaign.id) if x.id == id), None)
        if sheet is None or not await characters.set_damages(
            edit.conn, [(sheet, now := max(0, sheet.damage + change))]
        ):
            raise refuse("fighting-elsewhere")
        edit.audit(told := words.damage_changed(sheet, now))
    return publicly(words.with_stun_ignored(told) if stun else told)


async def effect(
    request: Request, character: str, name: str, attack: int, defence: int, rounds: int | None, remove: bool
) -> Reply:
    """Puts a named effect on a fighter or group, or takes it off."""
    async with take_step(request, gm=True) as step:
        limits.EFFECT_ATTACK.check(attack)
        limits.EFFECT_DEFENCE.check(defence)
        limits.EFFECT_ROUNDS.check(rounds)
        fighters = step.find_all(character)
        if remove:
            present = dict.fromkeys(x.name for fighter in fighters for x in fighter.effects)
            found = names.find(name, zip(present, present, strict=True), "effect")
            await step.apply_undoable(
                *(c.EndEffect(f.id, found) for f in fighters if any(x.name == found for x in f.effects))
            )
        else:
            await step.apply_undoable(
                *(c.SetEffect(f.id, names.clean_name(name), attack, defence, rounds) for f in fighters)
            )
            step.also_audit.append(words.effect_audit(attack, defence, rounds))
    on_a_secret = not remove and any(step.fight.seats[fighter.id].hidden for fighter in fighters)
    return Reply(words.effect_is_public([names.clean_name(name)]) if on_a_secret else None)
