"""What a GM does to a running fight."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import names
from bot.call import Call, Reply, publicly
from bot.refusals import refuse
from bot.render.open_secrets import effect_is_public, open_secrets
from bot.render.text import bold
from bot.store import characters
from bot.usecases import roster
from bot.usecases.asking import may_ask
from bot.usecases.joining import side_named
from bot.usecases.rights import campaign_of, editing, require_gm, within
from bot.usecases.stepping import step
from bot.usecases.table import Table
from rules import Fighter
from rules import commands as c
from rules.exchange import awaiting_stakes
from rules.state import Stakes

MAX_WOUND = 9999
_STAKES: tuple[Stakes, ...] = ("stop", "-2", "-1", "nothing")


async def _for_each(call: Call, character: str | int, command: Callable[[Fighter], c.Command]) -> Reply:
    async with step(call, gm=True) as s:
        s.d.change(*map(command, s.find_all(character)))
    return Reply()


async def wound(call: Call, character: str, damage: int, stun: int, healing: bool) -> Reply:
    campaign = await campaign_of(call)
    require_gm(call, campaign)
    within("damage", damage, 0, MAX_WOUND)
    within("stun", stun, 0, MAX_WOUND)
    record = await call.app.batches.live_in(call.channel)
    async with call.app.db.read() as conn:
        sheets = await characters.in_campaign(conn, campaign.id)
    found = roster.fighter_or_sheet(
        Table(call, record) if record else None, [x for x in sheets if not x.npc], character
    )
    if isinstance(found, int):
        assert record is not None
        command = c.Heal if healing else c.Damage
        return await _for_each(replace(call, encounter=record.id), found, lambda f: command(f.id, damage, stun))
    if not damage:
        raise refuse("stun-between-fights")
    return await _wound_between_fights(call, found.id, -damage if healing else damage, stun)


async def _wound_between_fights(call: Call, id: int, change: int, stun: int) -> Reply:
    async with editing(call, gm=True) as edit:
        sheet = next((x for x in await characters.in_campaign(edit.conn, edit.campaign.id) if x.id == id), None)
        if sheet is None or not await characters.set_damage(edit.conn, sheet, now := max(0, sheet.damage + change)):
            raise refuse("fighting-elsewhere")
        told = f"{bold(sheet.name)}'s damage goes from {sheet.damage} to {now}, of health {sheet.sheet.health}."
        edit.audit(told)
    return publicly(told + (" Stun is not kept between fights." if stun else ""))


async def resolve(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        s.d.note("resolved")
        s.d.apply(c.CloseWindow())
    return Reply()


@may_ask("set-stakes", "fighter stakes")
async def set_stakes(call: Call, fighter: str, stakes: str) -> Reply:
    async with step(call, gm=True) as s:
        deed = next((deed for deed in awaiting_stakes(s.e) if deed.actor == int(fighter)), None)
        if deed and (seat := s.fight.seats[deed.actor]).hidden and seat.user and deed.action.modifier:
            # The window is public, so it has not shown this.
            question = f"{bold(seat.name)}'s player adds **{deed.action.modifier:+}** to the roll. Set these stakes?"
            call.confirm(question, f"stakes at {s.fight.moment}")
        s.d.apply(c.SetStakes(int(fighter), next(known for known in _STAKES if known == stakes)))
    return Reply()


async def pause(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        if s.fight.paused:
            raise refuse("already-paused")
        s.d.set(paused="gm")
        s.d.note("paused")
    return Reply()


async def resume(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        if not s.d.before.paused:
            raise refuse("not-paused")
        s.d.set(paused=None)
        s.d.restart_clock()
        s.d.new_message = s.fight.by_post
        s.d.note("resumed")
    return Reply()


async def skip(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        s.d.set(order=None)
        s.d.change(c.SkipTurn())
    return Reply()


async def reorder(call: Call, character: str, position: int) -> Reply:
    async with step(call, gm=True) as s:
        fighters = s.find_all(character)
        within("a position", position, 1, len(s.e.order) - len(fighters) + 1)
        told = len(s.d.entries)
        # Sending each to the end first keeps a group together, whichever way it moves.
        to_the_end = [c.Reorder(fighter.id, len(s.e.order)) for fighter in fighters if len(fighters) > 1]
        s.d.change(*to_the_end, *(c.Reorder(fighter.id, position + n) for n, fighter in enumerate(fighters)))
        del s.d.entries[told : told + len(to_the_end)]
    return Reply()


async def modifier(call: Call, amount: int, character: str | None) -> Reply:
    async with step(call, gm=True) as s:
        within("an amount", amount, -10, 10)
        if s.e.exchange is None or not s.e.exchange.declared:
            raise refuse("no-declared-action")
        actor = s.e.exchange.declared[0].actor if character is None else s.find(character).id
        s.d.change(c.SetCircumstances(actor, amount))
    return Reply()


async def effect(
    call: Call, character: str, name: str, attack: int, defence: int, rounds: int | None, remove: bool
) -> Reply:
    async with step(call, gm=True) as s:
        within("attack", attack, -20, 20)
        within("defence", defence, -20, 20)
        within("rounds", rounds, 1, 999)
        fighters = s.find_all(character)
        if remove:
            present = dict.fromkeys(x.name for fighter in fighters for x in fighter.effects)
            found = names.find(name, zip(present, present, strict=True), "effect")
            s.d.change(*(c.EndEffect(f.id, found) for f in fighters if any(x.name == found for x in f.effects)))
        else:
            s.d.change(*(c.SetEffect(f.id, names.clean_name(name), attack, defence, rounds) for f in fighters))
            s.also_audit.append(f"(attack {attack:+}, defence {defence:+}, rounds: {rounds or 'no end'})")
    on_a_secret = not remove and any(s.fight.seats[fighter.id].hidden for fighter in fighters)
    return Reply(effect_is_public([names.clean_name(name)]) if on_a_secret else None)


async def adjust(
    call: Call,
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
    async with step(call, gm=True) as s:
        fighters = s.find_all(character)
        team, partner = side and side_named(s, side), None if clinch is None else s.find(clinch).id
        changes = (team or None, surprised, unused_actions, second_weapon, on_ground, partner)
        if all(value is None for value in (*changes, hidden, controller)):
            raise refuse("nothing-to-set")
        for fighter in fighters:
            if hidden is not None:
                s.d.reseat(fighter.id, hidden=hidden)
                s.d.note("hidden" if hidden else "revealed", fighter.id)
            if controller is not None:
                to_the_gms = s.fight.seats[fighter.id].character is None and controller in {
                    call.user,
                    *s.record.campaign.gms,
                }
                s.d.reseat(fighter.id, user=None if to_the_gms else controller)
                s.d.note("controller", fighter.id, user=None if to_the_gms else controller)
        if any(value is not None for value in changes):
            s.d.change(*(c.Adjust(fighter.id, *changes) for fighter in fighters))
    return Reply(open_secrets(s.view, fighters) if hidden else None)


async def remove(call: Call, character: str) -> Reply:
    return await _for_each(call, character, lambda fighter: c.Leave(fighter.id))
