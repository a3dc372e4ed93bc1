"""Joining a match's lobby, accepting a duel, and starting the match."""

from bot import names, refusals
from bot.controls.base import Control
from bot.controls.matches import AcceptButton, PickFighterButton
from bot.controls.paging import PageOf, page_asked
from bot.core.context import FightContext
from bot.core.handlers import handles
from bot.core.presence import read_fight
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import act_as_gm, take_step
from bot.errors import Forbidden, Stale
from bot.features.matches import copies, duels, opponents, scene_spars
from bot.fight.matches import DAY, TURN_LIMIT
from bot.fight.state import FOES, PARTY, Fight, Match
from bot.files import adventure
from bot.render.message import Message, Option, Select, one_page
from bot.render.scope import this_fight
from bot.render.text import bold, shorten
from bot.store import fights
from bot.store.characters import Character
from rules import Illegal
from rules.commands import Leave, Start
from rules.model.sheet import MAX_NAME
from rules.points.prices import points

NAMES = {"spar": "Spar", "duel": "Duel"}


class CopyChoice(Control, verb="copy"):
    """Enters the match with a copy of the picked character or ready-made hero."""

    value: str = ""
    """"=" and the character's name, or a `page_value`."""


def not_yet_begun(context: FightContext) -> Match:
    """Returns the match. Refuses if the fight is not a match, or has already begun."""
    match = context.fight.match
    if match is None:
        raise refusals.fight_is_gone()
    if context.encounter.phase != "setup":
        raise Stale(f"This {match.kind} has already begun. Watch it, or start your own with /spar or /duel.")
    return match


def _open_to_caller(context: FightContext) -> Match:
    match, user = not_yet_begun(context), context.request.user
    if match.kind == "duel" and user == match.host:
        if match.invited is None:
            raise Forbidden("This is your own challenge. Wait for someone to accept it, or press Call it off.")
        raise Forbidden("Only the one who is challenged answers. Wait for them, or press Decline to call it off.")
    if match.kind == "duel" and match.invited not in (None, user):
        raise refusals.not_challenged()
    if match.waits_for_ready and user != match.host and not context.mine():
        raise _not_in_the_scene()
    return match


def _not_in_the_scene() -> Forbidden:
    return Forbidden("This scene is set for those who are in it. Watch, or start your own with /spar.")


async def enter(step: FightStep, character: str | None) -> Reply:
    """Seats a copy of the caller's character, replacing any fighter that they already have. A duel then starts."""
    match, everyone = _open_to_caller(step), await step.sheets()
    seated = step.mine()
    if seated and character is None:
        button = "Fight as…" if match.waits_for_ready else "Join as…"
        raise Illegal(f"You are in already. To change your fighter, press {button}.")
    if character is None:
        chosen = copies.as_last_time(step, step.request.user, everyone)
    else:
        chosen = copies.character_for(step, character, everyone)
    with step.draft.without_logging():
        await step.apply(*(Leave(fighter.id) for fighter in seated))
    if match.kind == "duel":
        await duels.accept(step, chosen, everyone)
        await begin(step, everyone)
    else:
        copies.seat_caller(step, chosen)
    if match.waits_for_ready:
        await step.run_in_thread(scene_spars.fit_to_the_party)
    return Reply(if_nothing_else=f"You are in, with a copy of {bold(step.mine()[0].name)}.")


@handles(AcceptButton)
async def accept(request: Request) -> Reply:
    """Accepts the challenge."""
    async with take_step(request) as step:
        return await enter(step, None)


@handles(PickFighterButton)
async def open_menu(request: Request, page: PageOf | None = None) -> Reply:
    """Offers the caller's characters and the ready-made heroes."""
    context = await read_fight(request)
    begins = " The duel begins as soon as you pick." * (_open_to_caller(context).kind == "duel")
    offers = copies.offered_to(request.user, await context.sheets())
    options = [
        Option(name, f"={name}", f"{points(character.sheet):,} points. {about or 'Your own character'}")
        for name, (character, about) in offers
        if duels.is_allowed(context, character.sheet)
    ]
    control = CopyChoice(**this_fight(context.view))
    select = Select("Choose a fighter…", control, one_page(options, page and page.number))
    return Reply(Message(f"Pick whom to fight with. It is only a copy.{begins}", rows=(select,)))


@handles(CopyChoice)
async def choose(request: Request, choice: CopyChoice) -> Reply:
    """Enters the match with the picked character, or turns the menu's page."""
    if page := page_asked("copy", choice.value):
        return await open_menu(request, page)
    async with take_step(request) as step:
        return await enter(step, choice.value.removeprefix("="))


async def start(step: FightStep) -> None:
    """Starts a spar from its lobby. Only its host or a GM may, but any player may press Ready."""
    match = not_yet_begun(step)
    if match.kind == "duel":
        raise Illegal("A duel begins when it is accepted. Wait for the answer, or press Decline to call it off.")
    if step.request.user != match.host and not (match.waits_for_ready and step.mine()):
        if not step.is_gm:
            raise _not_in_the_scene() if match.waits_for_ready else refusals.not_the_host()
        act_as_gm(step)
    if match.waits_for_ready and not step.fight.players:
        raise Illegal("Nobody is left to play this scene. Press Fight as… first.")
    if all(fighter.side != PARTY for fighter in step.encounter):
        raise Illegal("Nobody is in this spar. Press Join first.")
    if match.waits_for_ready:
        step.draft.set(match=match.but(waits_for_ready=False))
        await _start_the_fight(step)
    else:
        await begin(step, await step.sheets())


async def begin(step: FightStep, everyone: list[Character]) -> None:
    """Adds a spar's foes and ally, names the match after its sides, and starts it.

    A scene of the adventure is only set, so that the players can read it before they press Ready.
    """
    assert step.fight.match is not None
    copies.bring_up_to_date(step, everyone)
    match = step.fight.match
    if match.foe or match.ally:
        everyone = await opponents.not_hidden(step.request, everyone)
    if match.scene:
        await step.run_in_thread(lambda _: opponents.seat_the_ally(step, everyone))
        await scene_spars.set_the_scene(step, match)
    elif match.kind == "spar":
        async with step.request.app.db.read() as conn:
            variety = await fights.count_in(conn, step.campaign.id)
        await step.run_in_thread(lambda _: opponents.seat_foes_and_ally(step, everyone, variety))
    step.draft.set(name=names.clean_name(_title(step.fight)))
    if match.scene in adventure.CHAPTERS:
        step.draft.set(match=match.but(waits_for_ready=True))
        step.draft.repost_turn_or_window()
    else:
        await _start_the_fight(step)


async def _start_the_fight(step: FightStep) -> None:
    if len(step.fight.players) > 1 and not step.fight.by_post:
        step.draft.set(turn_limit=step.fight.turn_limit or TURN_LIMIT)
    elif step.fight.match and step.fight.match.ranked:
        # Otherwise whoever is losing could keep their rating by never moving again.
        step.draft.set(turn_limit=max(DAY, step.fight.window_seconds))
    await step.apply(Start())


def _title(fight: Fight) -> str:
    """Returns a name such as "Duel: Ash v Pip", or the scene's name if the spar plays an adventure scene."""
    assert fight.match is not None
    # Only an adventure scene (negative id) is named, since the name of a GM's own scene may be a secret.
    if fight.match.scene < 0:
        return fight.match.scene_name
    fighters = sorted(fight.encounter, key=lambda fighter: (fighter.side == FOES, fighter.id))
    first, last = fighters[0], next((fighter for fighter in fighters if fighter.side == FOES), fighters[-1])
    one = "party" if len(fight.players) > 1 and fight.match.kind == "spar" else shorten(first.name, 15)
    other = shorten(fight.seats[last.id].group or last.name, 15)
    return f"{NAMES[fight.match.kind]}: {one} v {other}"[:MAX_NAME]
