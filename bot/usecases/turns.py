"""Answering a window with one click, passing, ending a turn, and stepping away."""

from bot.call import Call, Reply, privately
from bot.refusals import refuse
from bot.render.text import escape, listing
from bot.usecases import menus
from bot.usecases.asking import may_ask
from bot.usecases.stepping import Step, step
from bot.usecases.table import Ref
from rules import Fighter, may_answer
from rules.commands import Declare, EndTurn, Pass, SkipTurn
from rules.tactics import is_called_on, strike


async def strike_back(call: Call) -> Reply:
    """By each of the caller's fighters that is called on, or by their only one. The rest pass."""
    async with step(call) as s:
        mine = menus.answerers(s, s.mine_or_refuse())
        strikers = [fighter for fighter in mine if is_called_on(s.e, fighter)] or (mine if len(mine) == 1 else [])
        if not strikers:
            s.d.top_up(call.user)
        unable = _strike_or_pass(s, strikers, mine) if strikers else []
    if not strikers:
        return menus.action_menu(s)
    if unable:
        return privately(f"{listing(unable)} had no attack for one action that could reach, and passed.")
    return Reply()


def _strike_or_pass(s: Step, strikers: list[Fighter], mine: list[Fighter]) -> list[str]:
    window, unable = (s.e.exchanges, s.e.phase), []
    for fighter in mine:
        if (s.e.exchanges, s.e.phase) != window or not may_answer(s.e, [fighter.id]):
            continue
        chosen = strike(s.e, s.e[fighter.id]) if fighter in strikers else None
        s.d.apply(Declare(fighter.id, chosen.attempt.action) if chosen else Pass(fighter.id))
        if fighter in strikers and not chosen:
            unable.append(escape(fighter.name))
    return unable


async def pass_window(call: Call, character: Ref | None = None, rest_of_turn: bool = False) -> Reply:
    async with step(call) as s:
        fighters = s.mine_or_refuse() if character is None else s.choose(character)
        s.require_play()
        if s.e.exchange is None and any(fighter.id == s.e.turn for fighter in fighters):
            raise refuse("passing-on-own-turn", encounter=s.record.id, turn_mark=s.fight.turn_mark)
        if s.e.holder is None or (s.e.exchange is None and not rest_of_turn):
            raise refuse("no-window", verb="pass")
        before = s.fight
        guards = _pass_for_the_turn(s, fighters) if rest_of_turn else []
        if s.fight == before or may_answer(s.e, [fighter.id for fighter in fighters]):
            passers = menus.answerers(s, fighters) if s.e.exchange else []
            s.d.apply(*(Pass(fighter.id) for fighter in passers))
    if guards:
        return privately(
            f"{listing(guards)} will not be asked to interfere again this turn, and still gives cover. "
            "To give that up too, press Pass this turn when you are asked for cover."
        )
    return Reply(if_nothing_else="You will not be waited for again this turn." if rest_of_turn else "Passed.")


def _pass_for_the_turn(s: Step, fighters: list[Fighter]) -> list[str]:
    """Cover is given up only in a window for cover. Returns the names of those who go on giving it."""
    ids = [fighter.id for fighter in fighters]
    s.d.set(passing=tuple(dict.fromkeys((*s.fight.passing, *ids))))
    if s.e.phase == "cover":
        s.d.set(passing_cover=tuple(dict.fromkeys((*s.fight.passing_cover, *ids))))
    acting = {s.e.turn, *s.e.formation}
    return [escape(f.name) for f in fighters if f.covering in acting and f.id not in s.fight.passing_cover]


async def pass_for_the_turn(call: Call) -> Reply:
    return await pass_window(call, rest_of_turn=True)


async def done(call: Call, halt: bool = False, character: Ref | None = None) -> Reply:
    async with step(call) as s:
        _end_turns(s, character, halt)
    return Reply(if_nothing_else="Your turn ends once the formation's plans have played out.")


@may_ask("end-turn", "group")
async def end_turn(call: Call, group: str | None = None) -> Reply:
    """The button carries the turn's mark, not the moment: it is good for the whole turn, and for that turn alone."""
    async with step(call.at_any_moment()) as s:
        skipping = f"skip {s.fight.turn_mark}"
        if call.moment != s.fight.turn_mark and call.confirmed != skipping:
            raise refuse("turn-is-over")
        if s.is_gm and not group and s.e.holder and not s.is_mine(s.e.holder):
            call.confirm(f"It is {escape(s.e.holder.name)}'s turn. End it for them?", skipping)
            s.audited = True
            s.d.change(SkipTurn())
        else:
            _end_turns(s, int(group) if group else None, halt=False)
    return Reply(if_nothing_else="Turn ended.")


def _end_turns(s: Step, character: Ref | None, halt: bool) -> None:
    s.require_play()
    holder = s.e.holder
    if character is None and holder and s.is_gm and not s.is_mine(holder):
        raise refuse("players-turn", holder=holder.name)
    fighters = s.choose(character, lambda fighter: fighter.id == s.e.turn)
    left = [fighter.id for fighter in fighters]
    s.d.set(order=None)
    s.d.change(EndTurn(ending := s.e.turn if s.e.turn in left else left[0], halt))
    left.remove(ending)
    while s.e.turn in left and s.e.exchange is None:
        left.remove(s.e.turn)
        s.d.apply(EndTurn(s.e.turn, halt))


async def away(call: Call) -> Reply:
    async with step(call) as s:
        s.mine_or_refuse()
        # Any step welcomes its caller back, which is no news from someone who is going away again.
        s.d.entries.clear()
        s.d.set(away={**s.fight.away, call.user: "gone"})
        s.d.note("gone", user=call.user)
    return Reply()
