"""What a GM does to a running fight."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import names
from bot.call import Reply, Request, publicly
from bot.refusals import refuse
from bot.render.open_secrets import effect_is_public, open_secrets
from bot.render.text import bold
from bot.store import characters
from bot.usecases import roster
from bot.usecases.asking import may_ask
from bot.usecases.joining import side_named
from bot.usecases.rights import campaign_of, edit_campaign, require_gm, within
from bot.usecases.stepping import take_step
from bot.usecases.table import FightContext
from rules import Fighter
from rules import commands as c
from rules.exchange import awaiting_stakes
from rules.state import Stakes

MAX_WOUND = 9999
_STAKES: tuple[Stakes, ...] = ("stop", "-2", "-1", "nothing")


async def _for_each(request: Request, character: str | int, command: Callable[[Fighter], c.Command]) -> Reply:
    async with take_step(request, gm=True) as step:
        step.draft.apply_undoable(*map(command, step.find_all(character)))
    return Reply()


async def wound(request: Request, character: str, damage: int, stun: int, healing: bool) -> Reply:
    campaign = await campaign_of(request)
    require_gm(request, campaign)
    within("damage", damage, 0, MAX_WOUND)
    within("stun", stun, 0, MAX_WOUND)
    record = await request.app.batches.live_in(request.channel)
    async with request.app.db.read() as conn:
        sheets = await characters.in_campaign(conn, campaign.id)
    found = roster.fighter_or_sheet(
        FightContext(request, record) if record else None, [x for x in sheets if not x.npc], character
    )
    if isinstance(found, int):
        assert record is not None
        command = c.Heal if healing else c.Damage
        return await _for_each(replace(request, encounter_id=record.id), found, lambda f: command(f.id, damage, stun))
    if not damage:
        raise refuse("stun-between-fights")
    return await _wound_between_fights(request, found.id, -damage if healing else damage, stun)


async def _wound_between_fights(request: Request, id: int, change: int, stun: int) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        sheet = next((x for x in await characters.in_campaign(edit.conn, edit.campaign.id) if x.id == id), None)
        if sheet is None or not await characters.set_damage(edit.conn, sheet, now := max(0, sheet.damage + change)):
            raise refuse("fighting-elsewhere")
        told = f"{bold(sheet.name)}'s damage goes from {sheet.damage} to {now}, of health {sheet.sheet.health}."
        edit.audit(told)
    return publicly(told + (" Stun is not kept between fights." if stun else ""))


async def resolve(request: Request) -> Reply:
    async with take_step(request, gm=True) as step:
        step.draft.note("resolved")
        step.draft.apply(c.CloseWindow())
    return Reply()


@may_ask("set-stakes", "fighter stakes")
async def set_stakes(request: Request, fighter: str, stakes: str) -> Reply:
    async with take_step(request, gm=True) as step:
        deed = next((deed for deed in awaiting_stakes(step.encounter) if deed.actor == int(fighter)), None)
        if deed and (seat := step.fight.seats[deed.actor]).hidden and seat.user and deed.action.modifier:
            # The window is public, so it has not shown this.
            question = f"{bold(seat.name)}'s player adds **{deed.action.modifier:+}** to the roll. Set these stakes?"
            request.confirm(question, f"stakes at {step.fight.moment}")
        step.draft.apply(c.SetStakes(int(fighter), next(known for known in _STAKES if known == stakes)))
    return Reply()


async def pause(request: Request) -> Reply:
    async with take_step(request, gm=True) as step:
        if step.fight.paused:
            raise refuse("already-paused")
        step.draft.set(paused="gm")
        step.draft.note("paused")
    return Reply()


async def resume(request: Request) -> Reply:
    async with take_step(request, gm=True) as step:
        if not step.draft.before.paused:
            raise refuse("not-paused")
        step.draft.set(paused=None)
        step.draft.restart_clock()
        step.draft.new_message = step.fight.by_post
        step.draft.note("resumed")
    return Reply()


async def skip(request: Request) -> Reply:
    async with take_step(request, gm=True) as step:
        step.draft.set(order=None)
        step.draft.apply_undoable(c.SkipTurn())
    return Reply()


async def reorder(request: Request, character: str, position: int) -> Reply:
    async with take_step(request, gm=True) as step:
        fighters = step.find_all(character)
        within("a position", position, 1, len(step.encounter.order) - len(fighters) + 1)
        told = len(step.draft.entries)
        # Sending each to the end first keeps a group together, whichever way it moves.
        to_the_end = [c.Reorder(fighter.id, len(step.encounter.order)) for fighter in fighters if len(fighters) > 1]
        step.draft.apply_undoable(
            *to_the_end, *(c.Reorder(fighter.id, position + n) for n, fighter in enumerate(fighters))
        )
        del step.draft.entries[told : told + len(to_the_end)]
    return Reply()


async def modifier(request: Request, amount: int, character: str | None) -> Reply:
    async with take_step(request, gm=True) as step:
        within("an amount", amount, -10, 10)
        if step.encounter.exchange is None or not step.encounter.exchange.declared:
            raise refuse("no-declared-action")
        actor = step.encounter.exchange.declared[0].actor if character is None else step.find(character).id
        step.draft.apply_undoable(c.SetCircumstances(actor, amount))
    return Reply()


async def effect(
    request: Request, character: str, name: str, attack: int, defence: int, rounds: int | None, remove: bool
) -> Reply:
    async with take_step(request, gm=True) as step:
        within("attack", attack, -20, 20)
        within("defence", defence, -20, 20)
        within("rounds", rounds, 1, 999)
        fighters = step.find_all(character)
        if remove:
            present = dict.fromkeys(x.name for fighter in fighters for x in fighter.effects)
            found = names.find(name, zip(present, present, strict=True), "effect")
            step.draft.apply_undoable(
                *(c.EndEffect(f.id, found) for f in fighters if any(x.name == found for x in f.effects))
            )
        else:
            step.draft.apply_undoable(
                *(c.SetEffect(f.id, names.clean_name(name), attack, defence, rounds) for f in fighters)
            )
            step.also_audit.append(f"(attack {attack:+}, defence {defence:+}, rounds: {rounds or 'no end'})")
    on_a_secret = not remove and any(step.fight.seats[fighter.id].hidden for fighter in fighters)
    return Reply(effect_is_public([names.clean_name(name)]) if on_a_secret else None)


async def adjust(
    request: Request,
    character: str,
    side: str | None,
    hidden: bool | None,
    surprised: bool | None,
    controller: int | None,
    unused_actions: int | None,
    second_weapon: Literal["unused", "used"] | None,
    on_ground: bool | None,
    clinch: str | None,
) -> Reply:
    async with take_step(request, gm=True) as step:
        fighters = step.find_all(character)
        team, partner = side and side_named(step, side), None if clinch is None else step.find(clinch).id
        changes = (team or None, surprised, unused_actions, second_weapon, on_ground, partner)
        if all(value is None for value in (*changes, hidden, controller)):
            raise refuse("nothing-to-set")
        for fighter in fighters:
            if hidden is not None:
                step.draft.update_seat(fighter.id, hidden=hidden)
                step.draft.note("hidden" if hidden else "revealed", fighter.id)
            if controller is not None:
                to_the_gms = step.fight.seats[fighter.id].character is None and controller in {
                    request.user,
                    *step.record.campaign.gms,
                }
                step.draft.update_seat(fighter.id, user=None if to_the_gms else controller)
                step.draft.note("controller", fighter.id, user=None if to_the_gms else controller)
        if any(value is not None for value in changes):
            step.draft.apply_undoable(*(c.Adjust(fighter.id, *changes) for fighter in fighters))
    return Reply(open_secrets(step.view, fighters) if hidden else None)


async def remove(request: Request, character: str) -> Reply:
    return await _for_each(request, character, lambda fighter: c.Leave(fighter.id))
