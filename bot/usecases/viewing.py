"""Looking at a fight without changing it."""

import asyncio

from bot.call import Call, Reply
from bot.refusals import refuse
from bot.render import records
from bot.render.action_menu import cost_of, name_of
from bot.render.map_picture import draw_map
from bot.render.map_plan import PICTURE, map_plan, weapons_lying
from bot.render.message import CARD_LIMIT, Card, Message, Upload
from bot.render.sheets import status_card
from bot.render.text import BELOW, bold, clip, escape, pages, percent
from bot.render.tracker import tracker
from bot.store import fights
from bot.usecases.asking import may_ask
from bot.usecases.stepping import look
from bot.usecases.table import Ref, Table, load
from rules import attacks, may_act
from rules.odds import odds as odds_of


async def status(call: Call, character: str | None) -> Reply:
    table = await look(call)
    view = table.view
    if character is not None:
        fighter = view.e[table.find(character).id]
        return Reply(Message(card=status_card(view, fighter, own=table.is_gm or table.is_mine(fighter))))
    board, plan = tracker(view), map_plan(view)
    files = (await asyncio.to_thread(draw_map, plan),) if plan else ()
    return Reply(Message(card=board.card, rows=board.rows, files=files))


async def show_map(call: Call) -> Reply:
    view = (await look(call)).view
    if (plan := map_plan(view)) is None:
        raise refuse("no-map")
    tokens = " · ".join(f"`{view.label(id)}` {escape(view.name(id))}" for id in sorted(view.e.fighters))
    key = "\n".join([tokens, *map(escape, weapons_lying(view.e))]).strip()
    legend = "Dark: wall. Waves: water. Peaks: cliff. Dots: within one move. Yellow frame: has the turn."
    card = Card(clip(key, CARD_LIMIT) or "Nobody is on it yet.", "The whole map", legend, PICTURE)
    return Reply(Message(card=card, files=(await asyncio.to_thread(draw_map, plan, True),)))


@may_ask("odds", "target character")
async def odds(call: Call, target: str, character: Ref | None) -> Reply:
    table = await look(call)
    view, acting = table.view, {fighter.id for fighter in may_act(table.e) if table.is_mine(fighter)}
    victim = view.e[table.find(target).id]
    fighter = view.e[table.choose(character, lambda f: f.id in acting if acting else f.id != victim.id)[0].id]
    if victim.id == fighter.id:
        raise refuse("own-target", fighter=fighter.name)
    if victim.id in view.secret:
        raise refuse("odds-are-hidden", target=victim.name)
    lines = []
    for prepared in attacks(view.e, fighter, victim):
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
            card=Card(text, clip(f"{escape(fighter.name)} against {escape(victim.name)}", 256), footer), files=files
        )
    )


async def export(call: Call) -> Reply:
    table = Table(call, await load(call))
    async with call.app.db.read() as conn:
        steps = [step for step in await fights.log(conn, table.record.id) if step[0] <= table.record.seq]
    data = await asyncio.to_thread(records.export, table.view, steps)
    return Reply(Message("The encounter, as far as you may see it.", files=(Upload("encounter.json", data),)))
