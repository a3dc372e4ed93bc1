"""Looking at a fight without changing it."""

import asyncio
from dataclasses import replace
from itertools import filterfalse

from bot import refusals
from bot.core.context import FightContext, Ref, load_fight
from bot.core.current_campaign import campaign_of
from bot.core.images import map_picture, showing_portrait
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.scene_lookup import find_scene
from bot.core.scene_step import staged
from bot.render import encounter_file
from bot.render.message import Message
from bot.render.replies import lurkers
from bot.render.replies import reports as words
from bot.render.sheets import status_card
from bot.store import fight_log
from rules import Illegal, Refusal, attacks
from rules.flow.options import is_pointless
from rules.refusals import refuse
from rules.tactics.odds import odds as odds_of


async def status(request: Request, character: str | None) -> Reply:
    """Shows the tracker in private, or one fighter at length."""
    context = await read_fight(request)
    view = context.view
    if character is not None:
        fighter = view.encounter[context.find(character).id]
        card = Message(card=status_card(view, fighter, own=context.is_gm or context.is_mine(fighter)))
        portrait = view.fight.seats[fighter.id].portrait
        return Reply(await showing_portrait(request, context.record.campaign.id, card, fighter.name, portrait))
    shown = await context.work_out(words.status, view, await map_picture(context, whole=False))
    return Reply(shown, more=(lurkers.waiting(view),) if view.fight.lurkers else ())


async def answer_unknown_control(request: Request) -> Reply:
    """Answers a button, select or form that this release does not know, such as one on an old message."""
    sorry = "This bot does not know that button, which may be from before an update. Nothing was changed."
    try:
        reply = await status(request, None)
    except Refusal:
        return privately(f"{sorry} Use the command again, or /help.")
    if request.pressed:
        # The channel's window or tracker may have such buttons too, so it is posted again with fresh ones.
        request.app.background.spawn(request.app.publishers.show_decision_again(request.channel))
    assert reply.private is not None
    return replace(reply, private=replace(reply.private, content=f"{sorry} Here is the fight, with buttons that work."))


async def show_map(request: Request, scene: str | None) -> Reply:
    """Shows the whole map of the fight, or for a GM of a scene, in private."""
    if scene is None:
        context = await read_fight(request)
    else:
        campaign = await campaign_of(request)
        context = FightContext(request, await staged(request, campaign, await find_scene(request, campaign, scene)))
    if (picture := await map_picture(context, whole=True)) is None:
        raise refuse("no-map") if scene is None else refusals.scene_has_no_map(context.fight.name)
    return Reply(words.whole_map(context.view, picture))


@may_ask("odds", "target character")
async def odds(request: Request, target: str, character: Ref | None) -> Reply:
    """Shows the exact chances of each attack that the caller's fighter could make on the target."""
    context = await read_fight(request)
    view, acting = context.view, {fighter.id for fighter in context.mine_that_may_act()}
    victim = view.encounter[context.find(target).id]
    fighter = view.encounter[context.choose(character, lambda f: f.id in acting if acting else f.id != victim.id)[0].id]
    if victim.id == fighter.id:
        raise refuse("own-target", fighter=fighter.name)
    if victim.id in view.secret:
        raise Illegal(f"{victim.name}'s numbers are hidden, and odds would give them away. Only the dice will tell.")
    legal, threads = filterfalse(is_pointless, attacks(view.encounter, fighter, victim)), request.app.background.threads
    found = await threads.run(request.server, lambda: [(x, odds_of(x)) for x in legal if not x.attempt.helps])
    if not found:
        raise Illegal(
            f"{fighter.name} has no attack that it can pay for and that reaches {victim.name} now. "
            "Ask again once it is nearer, or has its actions back.",
            "costs",
        )
    return Reply(words.odds(fighter, victim, found))


async def export(request: Request) -> Reply:
    """Gives the fight as a JSON file, as far as the caller may see it."""
    context = FightContext(request, await load_fight(request))
    async with request.turn_to_read():
        async with request.app.db.read() as conn:
            steps = await fight_log.whole(conn, context.record.id, last=context.record.seq)
        return Reply(words.exported(await asyncio.to_thread(encounter_file.export, context.view, steps)))
