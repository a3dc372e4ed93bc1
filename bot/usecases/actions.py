"""Attacking, moving and the other actions. Each works out its own step: acting, interfering or covering."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot import clock, names
from bot.call import Call, Reply
from bot.fight.draft import TOP_UP
from bot.fight.state import Order
from bot.refusals import refuse
from bot.usecases.asking import may_ask
from bot.usecases.rights import within
from bot.usecases.stepping import Step, step
from bot.usecases.table import Ref, Table
from rules import Action, Fighter, Refusal, may_act
from rules.commands import Declare
from rules.grid import parse_square
from rules.state import Cost

MAX_TIMES = 20
_MAX_WHERE = 100
_DIRECTION = re.compile(r"(towards?|to|away(?: from)?|from)\s+(.+)", re.IGNORECASE)


def weapon_named(table: Table, fighter: Fighter, typed: str | None, word: str) -> str | None:
    if typed is None:
        return None
    # A weapon that has been lost is still a name, for the engine to refuse, and not the beginning of another.
    lost = [] if word == "pick-up" else [weapon.name for weapon in fighter.own_sheet.weapons]
    known = dict.fromkeys((*weapon_names(table, fighter, word), *lost))
    return names.find(typed, ((name, name) for name in known), "weapon", "no-weapon-lying")


def weapon_names(table: Table, fighter: Fighter, word: str | None) -> list[str]:
    lying = [item.weapon for item in table.e.dropped]
    carried = [*fighter.sheet.at_hand, *fighter.sheet.weapons]
    return list(dict.fromkeys(weapon.name for weapon in (lying if word == "pick-up" else carried)))


def going(table: Table, action: Action, to: str | None) -> Action:
    """Adds the move: a square, toward or away from something, or with no map any words."""
    if to is None or not (text := names.clean(to)):
        return action
    if table.e.grid is None:
        if len(text) > _MAX_WHERE:
            raise refuse("where-too-long", most=_MAX_WHERE)
        return action.but(where=text)
    if square := parse_square(text.split(names.DETAIL)[0]):
        return action.but(square=square)
    direction = _DIRECTION.fullmatch(text)
    way, place = (direction[1].lower(), direction[2]) if direction else ("", text)
    if way.startswith(("away", "from")):
        return action.but(away_from=table.find(place).id)
    if not table.names_a_fighter(place):
        if square := parse_square(place.split(names.DETAIL)[0]):
            return action.but(square=square) if way == "to" else action.but(heading=square)
        if lying := names.matches(place, [(x.weapon.name, x.square) for x in table.e.dropped if x.square]):
            return action.but(heading=lying[0][1])
        if not direction:
            raise refuse("words-on-a-map")
    return action.but(toward=table.find(place).id)


def declare(s: Step, fighters: list[Fighter], action_for: Callable[[Fighter], Action], times: int = 1) -> None:
    """For one fighter or a group. A group answers a window together, and on its turns attacks one after another."""
    s.require_play()
    if s.e.exchange is None:
        fighter = next((fighter for fighter in fighters if fighter.id == s.e.turn), fighters[0])
        _act(s, fighter, fighters, action_for(fighter), times)
        return
    if times > 1:
        raise refuse("times-in-a-window")
    window, refusals = (s.e.exchanges, s.e.phase), []
    for fighter in fighters:
        try:
            if (s.e.exchanges, s.e.phase) == window:
                s.d.apply(Declare(fighter.id, action := action_for(s.e[fighter.id])))
                if action.word == "improvise" and s.fight.window:
                    s.d.set(window=s.fight.window.but(stakes_asked=s.d.now))
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(fighters):
        raise refusals[0]


def _act(s: Step, fighter: Fighter, group: list[Fighter], action: Action, times: int) -> None:
    turns, begun = s.e.turns, s.e.turns_begun
    s.d.change(Declare(fighter.id, action))
    s.d.set(order=None)
    if action.target is None:
        return
    s.d.set(last_targets={**s.fight.last_targets, **{member.id: action.target for member in group}})
    again = action.but(square=None, toward=None, away_from=None, heading=None, where=None, charge=0)
    if len(group) > 1 and action.word != "improvise":
        following = (f.id for f in group if f.id not in begun and f.id != action.target)
        s.d.set(order=Order((fighter.id, *following), again, turns))
    elif times > 1:
        s.d.set(order=Order((fighter.id,), again, turns, times - 1))


async def _typed(
    call: Call, character: Ref | None, action_for: Callable[[Step, Fighter], Action], times: int = 1
) -> Reply:
    async with step(call) as s:
        window, heard = call.app.typing.pop((call.channel, call.user), (0, 0))
        if window and window != s.fight.moment and s.d.now - heard <= TOP_UP:
            raise refuse("typed-too-late")
        able = {fighter.id for fighter in may_act(s.e)}
        declare(s, s.choose(character, lambda f: f.id in able), lambda f: action_for(s, f), times)
    return Reply(if_nothing_else="Declared. The exchange's message shows how it goes.")


@may_ask("attack", "target style weapon character modifier times distance charge to")
async def attack(
    call: Call,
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

    def action_for(s: Step, fighter: Fighter) -> Action:
        arm = weapon_named(s, fighter, weapon, word)
        return going(s, Action(word, s.find(target).id, arm, modifier, distance=distance, charge=charge), to)

    return await _typed(call, character, action_for, times)


@may_ask("move", "to character")
async def move(call: Call, to: str, character: Ref | None) -> Reply:
    return await _typed(call, character, lambda s, fighter: going(s, Action("move"), to))


@may_ask("act", "action weapon slot to character")
async def act(
    call: Call,
    action: str,
    weapon: str | None,
    slot: Literal["main", "second"] | None,
    to: str | None,
    character: Ref | None,
) -> Reply:
    if character is None and action == "let-go":
        # It is free and needs no turn, so it is for whoever is in a hold rather than whoever may act.
        async with step(call) as s:
            declare(s, s.choose(None, lambda fighter: fighter.hold is not None), lambda fighter: Action(action))
        return Reply()

    def action_for(s: Step, fighter: Fighter) -> Action:
        return going(s, Action(action, weapon=weapon_named(s, fighter, weapon, action), slot=slot), to)

    return await _typed(call, character, action_for)


@may_ask("grapple", "target technique then character modifier to")
async def grapple(
    call: Call,
    target: str,
    technique: str,
    then: Literal["hold", "let-go"],
    character: Ref | None,
    modifier: int,
    to: str | None,
) -> Reply:
    def action_for(s: Step, fighter: Fighter) -> Action:
        return going(s, Action(technique, s.find(target).id, modifier=modifier, then=then), to)

    return await _typed(call, character, action_for)


def improvised(description: str, cost: Cost, target: int | None, modifier: int, difficulty: int | None) -> Action:
    within("a modifier", modifier, -20, 99)
    within("a difficulty", difficulty, -20, 99)
    return Action(
        "improvise", target, None, modifier, description=names.clean(description), cost=cost, difficulty=difficulty
    )


@may_ask("improvise", "description cost target modifier difficulty character to")
async def improvise(
    call: Call,
    description: str,
    cost: Cost,
    target: str | None,
    modifier: int,
    difficulty: int | None,
    character: Ref | None,
    to: str | None,
) -> Reply:
    def action_for(s: Step, fighter: Fighter) -> Action:
        victim = None if target is None else s.find(target).id
        return going(s, improvised(description, cost, victim, modifier, difficulty), to)

    return await _typed(call, character, action_for)


def note_typing(table: Table) -> None:
    """The caller is filling in an action command. If a window is open to them, it waits a little longer."""
    call, fight, now = table.call, table.fight, clock.now()
    key = call.channel, call.user
    window, heard = call.app.typing.get(key, (0, 0))
    open_to_them = fight.window is not None and any(map(table.is_mine, may_act(table.e)))
    if window and now - heard <= TOP_UP:
        # Still the same command, so it still belongs to the window that it was begun in.
        call.app.typing.note(key, (window, now))
    elif open_to_them:
        call.app.typing.note(key, (fight.moment, now))
    if open_to_them and fight.window and call.user not in fight.window.top_ups:
        call.app.background.spawn(_top_up(replace(call, id=None, encounter=table.record.id, moment=fight.moment)))


async def _top_up(call: Call) -> None:
    try:
        async with step(call) as s:
            s.d.top_up(call.user)
    except Refusal:
        pass
