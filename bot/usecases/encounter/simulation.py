"""Playing the present line-up many times over."""

import asyncio

from bot import limits
from bot.refusals import refuse
from bot.render.chart import draw_chart
from bot.render.replies import reports as words
from bot.simulating.running import simulate as run_worker
from bot.simulating.worker import Simulation
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.reading import read_fight
from bot.usecases.core.request import Reply, Request

DEFAULT_SECONDS = 3
_AT_ONCE = 2


async def simulate(request: Request, fights: int | None, seconds: int | None) -> Reply:
    """Plays the line-up many times in a worker, and shows the GM who tends to win."""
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
        totals = await run_worker(simulation, lambda so_far: request.progress(words.simulating(so_far)))
    finally:
        running.discard(request.server)
    if not totals.fights:
        raise refuse("simulation-too-slow")
    chart = await asyncio.to_thread(draw_chart, context.encounter, totals)
    return Reply(words.simulated(context.encounter, totals, chart, cut_short=totals.fights < (fights or 0)))
