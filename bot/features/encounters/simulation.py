"""/encounter simulate, which plays a fight or a scene many times to estimate who wins."""

from dataclasses import replace

from bot import clock, durations, limits
from bot.controls.channel import SimulateButton
from bot.controls.scenes import SimulateSceneButton
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.presence import read_fight
from bot.core.request import WAITING_ITS_TURN, Reply, Request
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import SceneRef, find_scene, party_of
from bot.fight import lurking
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Fight
from bot.files import ready_sheets
from bot.render.chart import TIME_RAN_OUT, draw_chart
from bot.render.message import CARD_LIMIT, Card, Message, Upload
from bot.render.simulated import Run, Simulated, short_labels, summary
from bot.render.text import bold, clip, escape, listing
from bot.simulating.running import simulate as run_worker
from bot.simulating.totals import Totals
from bot.simulating.worker import Simulation
from bot.store import characters
from bot.store.characters import Character
from rules import Illegal
from rules.model.state import MAX_FIGHTERS
from rules.refusals import refuse

DEFAULT_SECONDS = 3
_PLAIN_PLAY, _GOOD_PLAY = "Plain play", "Good play"
_SIMULATED_PLAY = (
    "Plain play attacks until spent and strikes back. Good play also picks its targets, joins in, covers and moves."
)


async def simulate(request: Request, fights: int | None, seconds: int | None, scene: SceneRef | None = None) -> Reply:
    """Simulates the fight for a GM in a worker process: with the party on `easy` autoplay, and on `hard`."""
    if scene is None:
        context = await read_fight(request)
        require_gm(request, context.campaign)
        fight, lead = context.fight, ""
        if fight.hides_lurkers_from(request.user):
            fight = fight.but(lurkers=(), encounter=fight.encounter.but(reserves=(), triggers=()))
    else:
        fight, lead = await _with_the_party(request, scene)
    limits.SIMULATED_FIGHTS.check(fights)
    limits.SIMULATION_SECONDS.check(seconds)
    whole = await request.app.background.threads.run(request.server, lurking.with_lurkers_added, fight)
    if len(whole.encounter.sides_in_fight) < 2:
        how = "" if scene is None else ", giving it the same scene"
        raise Illegal(f"A simulation needs two sides that can still fight. Add foes with /encounter add{how}.")
    if fight.encounter.verdict:
        raise Illegal("A goal has decided this fight already. To simulate the rest, change it with /encounter goal.")
    running = request.app.simulating
    if request.server in running:
        wait = durations.describe(max(5, round(running[request.server] - clock.now())))
        raise Illegal(f"This server has a simulation running. Try again in {wait}.")
    encounter, seats, party = whole.encounter, whole.seats, _party(whole)
    foes = frozenset(f.id for f in encounter if f.side != party and seats[f.id].autoplay == "hard")
    simulation = Simulation(
        fight.encounter,
        fights or (limits.SIMULATED_FIGHTS.high if seconds else limits.DEFAULT_SIMULATED_FIGHTS),
        seconds or DEFAULT_SECONDS,
        ways=(foes, foes | {fighter.id for fighter in encounter if fighter.side == party}),
        waves=tuple(lurking.waves(fight)),
    )

    def show_progress(so_far: list[Totals]) -> None:
        request.progress(f"Simulating: {sum(totals.fights for totals in so_far):,} fights so far…")

    running[request.server] = clock.now() + simulation.seconds
    try:
        request.progress(WAITING_ITS_TURN)
        async with request.app.long_work.place(request.server, request.user):
            running[request.server] = clock.now() + simulation.seconds
            totals = await run_worker(simulation, show_progress)
    finally:
        del running[request.server]
    if not totals[0].fights:
        raise Illegal("Not one fight ended within the time limit. Give more seconds, or try fewer fighters.")
    runs = [Run(_PLAIN_PLAY, totals[0]), Run(_GOOD_PLAY, totals[1])]
    result = Simulated(encounter, runs, timed_out=any(each.fights < simulation.fights for each in totals))
    chart = await request.app.background.threads.run(request.server, draw_chart, result)
    return Reply(replace(_simulated_message(result, chart, party, hard_foes=bool(foes)), content=lead), beside=True)


async def _with_the_party(request: Request, ref: SceneRef) -> tuple[Fight, str]:
    """Returns a temporary lobby with the scene and the campaign's party, and a line that names the party."""
    campaign = await campaign_of(request)
    scene = await find_scene(request, campaign, ref)
    async with request.app.db.read() as conn:
        own = party_of(campaign, await characters.in_campaign(conn, campaign.id))
    party = own or [Character(ready_sheets.HEROES[name].sheet) for name in ready_sheets.FIRST_HEROES]
    party = party[: min(limits.PARTY_SIZE.high, MAX_FIGHTERS - len(scene.setup.npcs))]
    if not party:
        raise refuse("encounter-full", most=MAX_FIGHTERS)
    joining = tuple(Npc(Seat(each.name), each.sheet, PARTY, each.damage) for each in party)
    setup = scene.setup.but(npcs=(*scene.setup.npcs, *joining))
    fight = (await open_scene(request, campaign, scene.but(setup=setup))).fight
    in_order = fight.encounter.but(in_order=campaign.settings.resolution == "in-order")
    who = listing([escape(each.name) for each in party], 12)
    if own:
        lead = f"The party is each player's active character, with the health that it has left: {who}."
    else:
        lead = f"This campaign has no player characters yet, so these heroes stood in: {who}."
    return fight.but(encounter=in_order), lead


def _party(fight: Fight) -> str:
    """Returns the side called Party, or else the first side that has a player."""
    in_fight = [fighter for fighter in fight.encounter if fighter.in_fight]
    return min(in_fight, key=lambda f: (f.side != PARTY, not fight.seats[f.id].user, f.side == FOES, f.id)).side


@handles(SimulateButton)
@handles(SimulateSceneButton)
async def _simulate_by_button(request: Request, scene: int | None = None) -> Reply:
    return await simulate(request, None, None, scene)


def _simulated_message(result: Simulated, chart: Upload, party: str, *, hard_foes: bool) -> Message:
    """Builds the result message. `hard_foes` means that some foes were simulated on `hard` autoplay."""
    lines = list(map(escape, summary(result, short_labels)))
    foes = "Those on hard autoplay play well in both, and the rest plainly." if hard_foes else "The rest play plainly."
    head = f"With plain and with good play by {bold(party)}. {foes}"
    tail = f"\n\n{TIME_RAN_OUT}" if result.timed_out else ""
    text = clip("\n".join([head, "", *lines]), CARD_LIMIT - len(tail)) + tail
    return Message(card=Card(text, "If this were fought out", _SIMULATED_PLAY, chart.name), files=(chart,))
