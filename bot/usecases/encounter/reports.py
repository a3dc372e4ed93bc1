"""Looking at a fight without changing it."""

import asyncio

from bot.refusals import refuse
from bot.render import records
from bot.render.map_picture import draw_map
from bot.render.map_plan import PICTURE, map_plan, weapons_lying
from bot.render.menus.options import cost_of, name_of
from bot.render.message import CARD_LIMIT, TITLE_LIMIT, Card, Message, Upload
from bot.render.sheets import status_card
from bot.render.text import BELOW, bold, clip, escape, pages, percent
from bot.render.tracker import tracker
from bot.store import fights
from bot.usecases.core.context import FightContext, Ref, load_fight
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import read_fight
from rules import attacks
from rules.odds import odds as odds_of


async def status(request: Request, character: str | None) -> Reply:
    context = await read_fight(request)
    view = context.view
    if character is not None:
        fighter = view.encounter[context.find(character).id]
        return Reply(Message(card=status_card(view, fighter, own=context.is_gm or context.is_mine(fighter))))
    board, plan = tracker(view), map_plan(view)
    files = (await asyncio.to_thread(draw_map, plan),) if plan else ()
    return Reply(Message(card=board.card, rows=board.rows, files=files))


async def show_map(request: Request) -> Reply:
    view = (await read_fight(request)).view
    if (plan := map_plan(view)) is None:
        raise refuse("no-map")
    tokens = " · ".join(f"`{view.label(id)}` {escape(view.name(id))}" for id in sorted(view.encounter.fighters))
    key = "\n".join([tokens, *map(escape, weapons_lying(view.encounter))]).strip()
    legend = "Dark: wall. Waves: water. Peaks: cliff. Dots: within one move. Yellow frame: has the turn."
    card = Card(clip(key, CARD_LIMIT) or "Nobody is on it yet.", "The whole map", legend, PICTURE)
    return Reply(Message(card=card, files=(await asyncio.to_thread(draw_map, plan, True),)))


@may_ask("odds", "target character")
async def odds(request: Request, target: str, character: Ref | None) -> Reply:
    context = await read_fight(request)
    view, acting = context.view, {fighter.id for fighter in context.mine_that_may_act()}
    victim = view.encounter[context.find(target).id]
    fighter = view.encounter[context.choose(character, lambda f: f.id in acting if acting else f.id != victim.id)[0].id]
    if victim.id == fighter.id:
        raise refuse("own-target", fighter=fighter.name)
    if victim.id in view.secret:
        raise refuse("odds-are-hidden", target=victim.name)
    lines = []
    for prepared in attacks(view.encounter, fighter, victim):
        chances = odds_of(prepared)
        wounds = f"{float(chances.damage):.2f} damage · {float(chances.stun):.2f} stun"
        lines.append(
            f"{bold(name_of(prepared))} ({cost_of(prepared)}){BELOW}"
            f"{percent(chances.hit)} to hit ({chances.hit * 36}/36) · {wounds} · {percent(chances.fell)} to fell"
        )
        await asyncio.sleep(0)
    if not lines:
        raise refuse("no-odds", fighter=fighter.name, target=victim.name)
    footer = "Exact, if nobody interferes. Damage and stun are averages after armor, misses included."
    text, *rest = pages(lines, CARD_LIMIT)
    files = (Upload("odds.md", "\n".join(lines).encode()),) if rest else ()
    return Reply(
        Message(
            card=Card(text, clip(f"{escape(fighter.name)} against {escape(victim.name)}", TITLE_LIMIT), footer),
            files=files,
        )
    )


async def export(request: Request) -> Reply:
    context = FightContext(request, await load_fight(request))
    async with request.app.db.read() as conn:
        steps = [step for step in await fights.log(conn, context.record.id) if step[0] <= context.record.seq]
    data = await asyncio.to_thread(records.export, context.view, steps)
    return Reply(Message("The encounter, as far as you may see it.", files=(Upload("encounter.json", data),)))
