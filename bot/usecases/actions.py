"""Attacking, moving and the other actions. Each works out its own step: acting, interfering or covering."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import clock, names
from bot.call import Reply, Request
from bot.fight.draft import TOP_UP
from bot.fight.state import StandingOrder
from bot.refusals import refuse
from bot.usecases.asking import may_ask
from bot.usecases.rights import within
from bot.usecases.stepping import FightStep, take_step
from bot.usecases.table import FightContext, Ref
from rules import Action, Fighter, Refusal, may_act
from rules.commands import Declare
from rules.grid import parse_square
from rules.state import Cost

MAX_TIMES = 20
_MAX_WHERE = 100
_DIRECTION = re.compile(r"(towards?|to|away(?: from)?|from)\s+(.+)", re.IGNORECASE)


def weapon_named(context: FightContext, fighter: Fighter, typed: str | None, word: str) -> str | None:
    if typed is None:
        return None
    # A weapon that has been lost is still a name, for the engine to refuse, and not the beginning of another.
    lost = [] if word == "pick-up" else [weapon.name for weapon in fighter.own_sheet.weapons]
    known = dict.fromkeys((*weapon_names(context, fighter, word), *lost))
    return names.find(typed, ((name, name) for name in known), "weapon", "no-weapon-lying")


def weapon_names(context: FightContext, fighter: Fighter, word: str | None) -> list[str]:
    lying = [item.weapon for item in context.encounter.dropped]
    carried = [*fighter.sheet.at_hand, *fighter.sheet.weapons]
    return list(dict.fromkeys(weapon.name for weapon in (lying if word == "pick-up" else carried)))


def going(context: FightContext, action: Action, to: str | None) -> Action:
    """Adds the move: a square, toward or away from something, or with no map any words."""
    if to is None or not (text := names.clean(to)):
        return action
    if context.encounter.grid is None:
        if len(text) > _MAX_WHERE:
            raise refuse("where-too-long", most=_MAX_WHERE)
        return action.but(where=text)
    if square := parse_square(text.split(names.DETAIL)[0]):
        return action.but(square=square)
    direction = _DIRECTION.fullmatch(text)
    way, place = (direction[1].lower(), direction[2]) if direction else ("", text)
    if way.startswith(("away", "from")):
        return action.but(away_from=context.find(place).id)
    if not context.names_a_fighter(place):
        if square := parse_square(place.split(names.DETAIL)[0]):
            return action.but(square=square) if way == "to" else action.but(heading=square)
        if lying := names.matches(place, [(x.weapon.name, x.square) for x in context.encounter.dropped if x.square]):
            return action.but(heading=lying[0][1])
        if not direction:
            raise refuse("words-on-a-map")
    return action.but(toward=context.find(place).id)


def declare(step: FightStep, fighters: list[Fighter], action_for: Callable[[Fighter], Action], times: int = 1) -> None:
    """For one fighter or a group. A group answers a window together, and on its turns attacks one after another."""
    step.require_play()
    if step.encounter.exchange is None:
        fighter = next((fighter for fighter in fighters if fighter.id == step.encounter.turn), fighters[0])
        _act(step, fighter, fighters, action_for(fighter), times)
        return
    if times > 1:
        raise refuse("times-in-a-window")
    window, refusals = (step.encounter.exchanges, step.encounter.phase), []
    for fighter in fighters:
        try:
            if (step.encounter.exchanges, step.encounter.phase) == window:
                step.draft.apply(Declare(fighter.id, action := action_for(step.encounter[fighter.id])))
                if action.word == "improvise" and step.fight.window:
                    step.draft.set(window=step.fight.window.but(stakes_asked=step.draft.now))
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(fighters):
        raise refusals[0]


def _act(step: FightStep, fighter: Fighter, group: list[Fighter], action: Action, times: int) -> None:
    turns, begun = step.encounter.turns, step.encounter.turns_begun
    step.draft.apply_undoable(Declare(fighter.id, action))
    step.draft.set(order=None)
    if action.target is None:
        return
    step.draft.set(last_targets={**step.fight.last_targets, **{member.id: action.target for member in group}})
    again = action.but(square=None, toward=None, away_from=None, heading=None, where=None, charge=0)
    if len(group) > 1 and action.word != "improvise":
        following = (f.id for f in group if f.id not in begun and f.id != action.target)
        step.draft.set(order=StandingOrder((fighter.id, *following), again, turns))
    elif times > 1:
        step.draft.set(order=StandingOrder((fighter.id,), again, turns, times - 1))


async def _typed(
    request: Request, character: Ref | None, action_for: Callable[[FightStep, Fighter], Action], times: int = 1
) -> Reply:
    async with take_step(request) as step:
        window, heard = request.app.typing.pop((request.channel, request.user), (0, 0))
        if window and window != step.fight.moment and step.draft.now - heard <= TOP_UP:
            raise refuse("typed-too-late")
        able = {fighter.id for fighter in may_act(step.encounter)}
        declare(step, step.choose(character, lambda f: f.id in able), lambda f: action_for(step, f), times)
    return Reply(if_nothing_else="Declared. The exchange's message shows how it goes.")


@may_ask("attack", "target style weapon character modifier times distance charge to")
async def attack(
    request: Request,
    target: str,
    style: str | None,
    weapon: str | None,
    character: Ref | None,
    modifier: int,
    times: int,
    distance: float | None,
    charge: float,
    to: str | None,
) -> Reply:
    within("times", times, 1, MAX_TIMES)
    word = style or "quick"

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        arm = weapon_named(step, fighter, weapon, word)
        return going(step, Action(word, step.find(target).id, arm, modifier, distance=distance, charge=charge), to)

    return await _typed(request, character, action_for, times)


@may_ask("move", "to character")
async def move(request: Request, to: str, character: Ref | None) -> Reply:
    return await _typed(request, character, lambda step, fighter: going(step, Action("move"), to))


@may_ask("act", "action weapon slot to character")
async def act(
    request: Request,
    action: str,
    weapon: str | None,
    slot: Literal["main", "second"] | None,
    to: str | None,
    character: Ref | None,
) -> Reply:
    if character is None and action == "let-go":
        # It is free and needs no turn, so it is for whoever is in a hold rather than whoever may act.
        async with take_step(request) as step:
            declare(step, step.choose(None, lambda fighter: fighter.hold is not None), lambda fighter: Action(action))
        return Reply()

    def action_for(step: FightStep, fighter: Fighter) -> Action:
        return going(step, Action(action, weapon=weapon_named(step, fighter, weapon, action), slot=slot), to)

    return await _typed(request, character, action_for)


@may_ask("grapple", "target technique then character modifier to")
async def grapple(
    request: Request,
    target: str,
    technique: str,
    then: Literal["hold", "let-go"],
    character: Ref | None,
    modifier: int,
    to: str | None,
) -> Reply:
    def action_for(step: FightStep, fighter: Fighter) -> Action:
        return going(step, Action(technique, step.find(target).id, modifier=modifier, then=then), to)

    return await _typed(request, character, action_for)


def improvised(description: str, cost: Cost, target: int | None, modifier: int, difficulty: int | None) -> Action:
    within("a modifier", modifier, -20, 99)
    within("a difficulty", difficulty, -20, 99)
    return Action(
        "improvise", target, None, modifier, description=names.clean(description), cost=cost, difficulty=difficulty
    )


@may_ask("improvise", "description cost target modifier difficulty character to")
async def improvise(
    request: Request,
    description: str,
    cost: Cost,
    target: str | None,
    modifier: int,
    difficulty: int | None,
    character: Ref | None,
    to: str | None,
) -> Reply:
    def action_for(step: FightStep, fighter: Fighter) -> Action:
        victim = None if target is None else step.find(target).id
        return going(step, improvised(description, cost, victim, modifier, difficulty), to)

    return await _typed(request, character, action_for)


def note_typing(context: FightContext) -> None:
    """The caller is filling in an action command. If a window is open to them, it waits a little longer."""
    request, fight, now = context.request, context.fight, clock.now()
    key = request.channel, request.user
    window, heard = request.app.typing.get(key, (0, 0))
    open_to_them = fight.window is not None and any(map(context.is_mine, may_act(context.encounter)))
    if window and now - heard <= TOP_UP:
        # Still the same command, so it still belongs to the window that it was begun in.
        request.app.typing.note(key, (window, now))
    elif open_to_them:
        request.app.typing.note(key, (fight.moment, now))
    if open_to_them and fight.window and request.user not in fight.window.top_ups:
        request.app.background.spawn(
            _top_up(replace(request, id=None, encounter_id=context.record.id, moment=fight.moment))
        )


async def _top_up(request: Request) -> None:
    try:
        async with take_step(request) as step:
            step.draft.top_up(request.user)
    except Refusal:
        pass
