"""/spar, /duel, and the Rematch and next-scene buttons."""

from bot import clock, content, durations, limits, names
from bot.controls.matches import (
    AdventureButton,
    DailyButton,
    NextSceneButton,
    RankedDuelButton,
    RematchButton,
    SparButton,
)
from bot.core.context import FightContext, load_fight
from bot.core.handlers import handles
from bot.core.request import Reply, Request, privately
from bot.errors import Forbidden, Stale
from bot.features.matches import copies, daily, duels, entering, opponents, scene_spars
from bot.features.matches.placing import new_match, where_it_is
from bot.fight.matches import day_of
from bot.fight.state import Match
from bot.files import adventure
from rules import Invalid
from rules.model.grid import Grid
from rules.policy import Level

_SPAR_IS_HERE = "The spar is at the bottom of the channel."


def _arena(typed: str | None) -> Grid | None:
    return None if typed is None else names.find(typed, content.ARENAS.items(), "arena")


@handles(SparButton)
@handles(DailyButton, is_daily=True)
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
    is_daily: bool = False,
) -> Reply:
    """Starts a spar against autoplayed foes or a scene's NPCs. With `friends`, opens a lobby for it first."""
    limits.SPARRING_FOES.check(count)
    if is_daily:
        if any((foe, count, level != "hard", character, arena, friends, ally, scene)):
            raise Invalid("The daily fight is the same for everyone, hero included. Give daily and nothing else.")
        return await _daily_spar(request)
    if scene is not None and (foe or count or arena):
        raise Invalid("A scene brings its own foes and map. Leave out foe, count and arena, or leave out scene.")
    match = Match("spar", request.user, count=count, level=level, friends=friends)
    async with new_match(request, match, _arena(arena), None) as step:
        everyone = await step.sheets()
        against, beside = [await opponents.find(step, typed, everyone) for typed in (foe, ally)]
        if scene is not None:
            match = await scene_spars.with_scene(step, match, scene)
        step.draft.set(match=match.but(foe=against, ally=beside))
        copies.seat_caller(step, copies.character_for(step, character, everyone))
        if not friends:
            await entering.begin(step, everyone)
    return where_it_is(request, step, "The lobby is open." if friends else _SPAR_IS_HERE)


async def _daily_spar(request: Request) -> Reply:
    if channel := await daily.unfinished_first_try(request, today := day_of(clock.now())):
        return privately(f"Your first try is still going on, in <#{channel}>. Finish it before you practise.")
    async with new_match(request, Match("spar", request.user, daily=today), None, None) as step:
        await daily.begin(step)
    return where_it_is(request, step, _SPAR_IS_HERE)


@handles(RankedDuelButton, ranked=True)
async def duel(
    request: Request,
    opponent: int | None = None,
    is_a_bot: bool = False,
    character: str | None = None,
    arena: str | None = None,
    window: str | None = None,
    ranked: bool = False,
) -> Reply:
    """Challenges a member to a duel. With no `opponent`, anyone may accept."""
    if is_a_bot:
        raise Invalid("A bot cannot accept a duel. To fight this one, use /spar.")
    if opponent == request.user:
        raise Invalid("You cannot duel yourself. Challenge another member, or use /spar with your character as foe.")
    seconds = None if window is None else durations.parse(window)
    async with new_match(request, Match("duel", request.user, opponent, ranked=ranked), _arena(arena), seconds) as step:
        everyone = await step.sheets()
        await duels.challenge(step, copies.character_for(step, character, everyone), everyone)
    return where_it_is(request, step, "The challenge stands.")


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
    match = fight.match.but(host=user, last_time=last_time, rated=None, first_try=False)
    if next_scene:
        if not (fight.party_has_won and (chapter := adventure.after(match.scene))):
            raise Stale("The next scene comes after a win. Press Rematch, or use /spar.")
        match = scene_spars.with_chapter(match, chapter)
    elif match.scene in adventure.CHAPTERS:
        match = scene_spars.with_chapter(match, adventure.CHAPTERS[match.scene])
    elif match.scene > 0 and not old.is_gm:
        raise Forbidden("Only a GM calls for a scene of the campaign's own. Ask one to press, or call for a /spar.")
    if match.kind == "duel":
        match = match.but(invited=next((player for player in last_time if player != user), 0))
    async with new_match(request, match, None if match.scene else fight.encounter.grid, fight.window_seconds) as step:
        everyone = await step.sheets()
        if match.daily:
            await daily.begin(step)
        elif match.kind == "duel":
            await duels.challenge(step, copies.as_last_time(step, user, everyone), everyone)
        else:
            # Only a GM may reuse an NPC sheet, or a rematch would show a player the GM's later edits to it.
            allowed = [c for c in await opponents.not_hidden(request, everyone) if step.is_gm or not c.npc]
            foe, ally = (choice if copies.look_up(choice, allowed) else None for choice in (match.foe, match.ally))
            step.draft.set(match=match.but(foe=foe, ally=ally, count=match.count if foe == match.foe else None))
            copies.seat_caller(step, copies.as_last_time(step, user, everyone))
            if not match.friends:
                await entering.begin(step, everyone)
    return where_it_is(request, step, "Done.")
