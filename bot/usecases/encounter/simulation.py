"""Playing the present line-up many times over."""

import asyncio

from bot import limits
from bot.refusals import refuse
from bot.render.chart import CHART, draw_chart, summary
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.text import clip, escape
from bot.simulating.running import simulate as run_worker
from bot.simulating.worker import Simulation
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import read_fight

DEFAULT_SECONDS = 3
_AT_ONCE = 2
_POLICY = "Everyone attacks until spent and strikes back when attacked. Nobody evades, aims or retreats."


async def simulate(request: Request, fights: int | None, seconds: int | None) -> Reply:
    context = await read_fight(request)
    require_gm(request, context.record.campaign)
    limits.SIMULATED_FIGHTS.check(fights)
    limits.SIMULATION_SECONDS.check(seconds)
    if len(context.encounter.sides_awake) < 2:
        raise refuse("one-side-to-simulate")
    running = request.app.simulating
    if request.server in running or len(running) >= _AT_ONCE:
        raise refuse("simulation-running")
    simulation = Simulation(
        context.encounter,
        fights or (limits.SIMULATED_FIGHTS.high if seconds else limits.DEFAULT_SIMULATED_FIGHTS),
        seconds or DEFAULT_SECONDS,
    )
    running.add(request.server)
    try:
        totals = await run_worker(
            simulation, lambda so_far: request.progress(f"Simulating: {so_far.fights:,} fights so far…")
        )
    finally:
        running.discard(request.server)
    if not totals.fights:
        raise refuse("simulation-too-slow")
    lines = list(map(escape, summary(context.encounter, totals)))
    if fights and totals.fights < fights:
        lines.append("The time limit came first. Give more seconds for more fights.")
    card = Card(clip("\n".join(lines), CARD_LIMIT), "If this were fought out", _POLICY, CHART)
    return Reply(Message(card=card, files=(await asyncio.to_thread(draw_chart, context.encounter, totals),)))
