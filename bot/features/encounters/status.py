"""/status, /map show and /encounter export, which show a fight without changing it."""

import asyncio
from dataclasses import replace

from bot import refusals
from bot.core.context import FightContext, load_fight
from bot.core.current_campaign import campaign_of
from bot.core.images import attach_portrait, map_picture
from bot.core.presence import read_fight
from bot.core.request import Reply, Request, privately
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import find_scene
from bot.features.encounters import export_file
from bot.fight.history.catching_up import missed_by
from bot.fight.history.replay import LOOK_BACK, entries_since
from bot.fight.visible import View
from bot.render import event_list, lurker_list
from bot.render.live import catching_up
from bot.render.live.lobby import lobby_rows
from bot.render.live.prompts import last_blow
from bot.render.live.tracker import overview
from bot.render.live.turn_controls import turn_rows
from bot.render.live.window import window
from bot.render.maps.plan import lurkers_by_tag, weapons_lying
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Card, Message, Upload
from bot.render.sheets import status_card
from bot.render.text import clip, escape
from bot.store import fight_log
from rules import Refusal
from rules.refusals import refuse

_PLAIN_TEXT_LIMIT = 4 * CONTENT_LIMIT
"""More than fits in one message, since the plain display continues in further messages."""
_MOST_STEPS_READ = 100


async def status(request: Request, character: str | None) -> Reply:
    """Shows a private copy of the tracker, or one fighter in detail."""
    context = await read_fight(request)
    view = context.view
    if character is not None:
        fighter = view.encounter[context.find(character).id]
        card = Message(card=status_card(view, fighter, own=context.is_gm or context.is_mine(fighter)))
        if context.is_gm and (temper := lurker_list.temper_of(fighter, event_list.names_in(view))):
            card = replace(card, content=f"When the bot plays it: {', '.join(temper)}.")
        portrait = view.fight.seats[fighter.id].portrait
        return Reply(await attach_portrait(request, context.campaign.id, card, fighter.name, portrait))
    shown = await context.compute(_status_message, view, await map_picture(context, whole=False))
    shown = replace(shown, content=await _since_last_acting(context) or shown.content)
    lurkers = [lurker_list.waiting(view)] if view.fight.lurkers else []
    return Reply(shown, more=(*lurkers, *(event_list.prepared(view) if view.encounter.triggers else ())))


async def _since_last_acting(context: FightContext) -> str:
    """In play by post, tells the caller what has happened since they last acted, as far back as a message holds."""
    fight, request = context.fight, context.request
    if not (fight.recent and context.mine()):
        return ""
    entries, has_more = missed_by(fight, [request.user])
    if has_more:
        first = max(fight.last_acted.get(request.user, 0) + 1, fight.before_recent - _MOST_STEPS_READ)
        async with request.app.db.read() as conn:
            log = await fight_log.entries(conn, context.fight_id, first - LOOK_BACK)
        entries = await asyncio.to_thread(entries_since, log, first)
    return await asyncio.to_thread(catching_up.at_length, context.view, entries)


async def answer_unknown_control(request: Request) -> Reply:
    """Answers a button, select or form that this release does not know, such as one on an old message."""
    sorry = "This bot does not know that button, which may be from before an update. Nothing was changed."
    try:
        reply = await status(request, None)
    except Refusal:
        return privately(f"{sorry} Use the command again, or /help.")
    if request.pressed:
        # The channel's window or tracker may have outdated buttons too, so post it again.
        request.app.background.spawn(request.app.publishers.show_decision_again(request.channel))
    assert reply.private is not None
    return replace(reply, private=replace(reply.private, content=f"{sorry} Here is the fight, with buttons that work."))


async def show_map(request: Request, scene: str | None) -> Reply:
    """Shows the fight's whole map in private. A GM can also see a scene's map."""
    if scene is None:
        context = await read_fight(request)
    else:
        campaign = await campaign_of(request)
        context = FightContext(request, await open_scene(request, campaign, await find_scene(request, campaign, scene)))
    if (picture := await map_picture(context, whole=True)) is None:
        raise refuse("no-map") if scene is None else refusals.scene_has_no_map(context.fight.name)
    return Reply(_whole_map_message(context.view, picture))


async def export(request: Request) -> Reply:
    """Sends the fight as a JSON file, with only what the caller may see."""
    record = await load_fight(request)
    async with request.reading_slot():
        async with request.app.db.read() as conn:
            steps = await fight_log.lazy_entries(conn, record.id, last=record.seq)
        data = await asyncio.to_thread(export_file.export, FightContext(request, record).view, steps)
    return Reply(Message("The encounter, as far as you may see it.", files=(Upload("encounter.json", data),)))


def _status_message(view: View, picture: Upload | None) -> Message:
    if view.encounter.phase == "setup":
        rows = lobby_rows(view)
    else:
        rows = open_window.rows if (open_window := window(view)) else turn_rows(view)
    card = overview(view, _PLAIN_TEXT_LIMIT if view.plain else CARD_LIMIT, rows, everything=True)
    return Message(last_blow(view), card, rows, (picture,) if picture else ())


def _whole_map_message(view: View, picture: Upload) -> Message:
    tokens = " · ".join(
        f"`{view.label(id)}` {escape(view.name(id))}" for id, f in sorted(view.encounter.fighters.items()) if f.square
    )
    lurkers = " · ".join(f"`{tag}` {escape(npc.name)}, lurking" for tag, npc in lurkers_by_tag(view).items())
    key = "\n".join(filter(None, [tokens, lurkers, *map(escape, weapons_lying(view.encounter))]))
    card = Card(clip(key, CARD_LIMIT) or "Nobody is on it yet.", "The whole map", picture=picture.name)
    return Message(card=card, files=(picture,))
