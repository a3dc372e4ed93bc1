"""/spar, /duel, and the Rematch and next-scene buttons."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot import clock, content, durations, limits, names, refusals
from bot.controls.matches import AdventureButton, NextSceneButton, RematchButton, SparButton
from bot.core.context import FightContext, load_fight
from bot.core.current_campaign import campaign_while_locked
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import begin_step, commit_and_show
from bot.errors import Forbidden, Stale
from bot.features.matches import copies, entering, opponents, scene_spars
from bot.features.matches.entering import NAMES
from bot.features.matches.replacing import end_replaced_fight, fight_to_replace
from bot.fight.state import Fight, Match
from bot.files import adventure
from bot.store import fights
from rules import Encounter, Invalid
from rules.commands import SetMap
from rules.model.grid import Grid
from rules.policy import Level


@asynccontextmanager
async def _opening(request: Request, match: Match, grid: Grid | None, seconds: int | None) -> AsyncIterator[FightStep]:
    """Yields the first step of a new match. The channel's old match is ended only if the `with` block succeeds."""
    # A challenge pings someone, so it has its own quota. A rematch pings only someone who accepted the last duel.
    is_challenge = match.kind == "duel" and not match.last_time
    quota = request.app.challenges if is_challenge else request.app.spars
    quota.require(request.user)
    async with request.app.server_lock(request.server), request.app.channel_lock(request.channel):
        campaign = await campaign_while_locked(request)
        fight = Fight(
            NAMES[match.kind], 0, Encounter(in_order=campaign.settings.resolution == "in-order"),
            window_seconds=seconds or campaign.settings.window_seconds, match=match,
        )  # fmt: skip
        record = fights.FightRecord(campaign, fight, 0, request.channel, request.parent, created_at=clock.now())
        step = begin_step(request, record)
        old = await fight_to_replace(request)
        if request.encounter_id and (old is None or old.id != request.encounter_id):
            raise refusals.fight_is_gone()
        step.draft.set(turn_mark=step.draft.seq)
        step.draft.note("opened")
        if grid:
            await step.apply(SetMap(grid))
        yield step
        await end_replaced_fight(request, old)
        await commit_and_show(step)
        quota.spend(request.user)


def _arena(typed: str | None) -> Grid | None:
    return None if typed is None else names.find(typed, content.ARENAS.items(), "arena")


@handles(SparButton)
@handles(AdventureButton, scene=adventure.CHAPTERS[-1].name)
async def spar(
    request: Request,
    foe: str | None = None,
    count: int | None = None,
    level: Level = "hard",
    character: str | None = None,
    arena: str | None = None,
    friends: bool = False,
    ally: str | None = None,
    scene: str | None = None,
) -> Reply:
    """Starts a spar against autoplayed foes or a scene's NPCs. With `friends`, opens a lobby for it first."""
    limits.SPARRING_FOES.check(count)
    if scene is not None and (foe or count or arena):
        raise Invalid("A scene brings its own foes and map. Leave out foe, count and arena, or leave out scene.")
    match = Match("spar", request.user, count=count, level=level, friends=friends)
    async with _opening(request, match, _arena(arena), None) as step:
        everyone = await step.sheets()
        against, beside = [await opponents.find(step, typed, everyone) for typed in (foe, ally)]
        if scene is not None:
            match = await scene_spars.with_scene(step, match, scene)
        step.draft.set(match=match.but(foe=against, ally=beside))
        copies.seat_caller(step, copies.character_for(step, character, everyone))
        if not friends:
            await entering.begin(step, everyone)
    done = "The lobby is open." if friends else "The spar is at the bottom of the channel."
    return Reply(if_nothing_else=done)


async def duel(
    request: Request, opponent: int, is_a_bot: bool, character: str | None, arena: str | None, window: str | None
) -> Reply:
    """Challenges a member to a duel."""
    if is_a_bot:
        raise Invalid("A bot cannot accept a duel. To fight this one, use /spar.")
    if opponent == request.user:
        raise Invalid("You cannot duel yourself. Challenge another member, or use /spar with your character as foe.")
    seconds = None if window is None else durations.parse(window)
    async with _opening(request, Match("duel", request.user, opponent), _arena(arena), seconds) as step:
        entering.require_present(step, opponent)
        copies.seat_caller(step, copies.character_for(step, character, await step.sheets()))
    return Reply(if_nothing_else="The challenge stands.")


@handles(RematchButton)
@handles(NextSceneButton, next_scene=True)
async def rematch(request: Request, *, next_scene: bool = False) -> Reply:
    """Opens a finished match again, or with `next_scene` the adventure's next scene. Other players must join again."""
    old = FightContext(request, await load_fight(request))
    fight, user = old.fight, request.user
    if fight.match is None or not fight.match_is_over:
        raise Stale("This fight is not over. /status shows it, with buttons that work.")
    if user not in fight.players:
        raise Forbidden(f"You are not in this {fight.match.kind}. Start your own with /spar or /duel.")
    last_time = {player: copies.as_it_fought(f, fight.seats[f.id]) for player, f in fight.players.items()}
    match = fight.match.but(host=user, last_time=last_time)
    if next_scene:
        if not (fight.party_has_won and (chapter := adventure.after(match.scene))):
            raise Stale("The next scene comes after a win. Press Rematch, or use /spar.")
        match = scene_spars.with_chapter(match, chapter)
    elif match.scene in adventure.CHAPTERS:
        match = scene_spars.with_chapter(match, adventure.CHAPTERS[match.scene])
    elif match.scene > 0 and not old.is_gm:
        raise Forbidden("Only a GM calls for a scene of the campaign's own. Ask one to press, or call for a /spar.")
    if match.kind == "duel":
        match = match.but(invited=next((player for player in last_time if player != user), None))
        entering.require_present(old, match.invited)
    async with _opening(request, match, None if match.scene else fight.encounter.grid, fight.window_seconds) as step:
        everyone = await step.sheets()
        # Only a GM may reuse an NPC sheet, or a rematch would show a player the GM's later edits to it.
        allowed = [c for c in await opponents.not_hidden(request, everyone) if step.is_gm or not c.npc]
        foe, ally = (choice if copies.look_up(choice, allowed) else None for choice in (match.foe, match.ally))
        step.draft.set(match=match.but(foe=foe, ally=ally, count=match.count if foe == match.foe else None))
        copies.seat_caller(step, copies.as_last_time(step, everyone))
        if match.kind == "spar" and not match.friends:
            await entering.begin(step, everyone)
    return Reply()
