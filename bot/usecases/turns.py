"""Answering a window with one click, passing, ending a turn, and stepping away."""

from bot.call import Reply, Request, privately
from bot.refusals import refuse
from bot.render.text import escape, listing
from bot.usecases import menus
from bot.usecases.asking import may_ask
from bot.usecases.stepping import FightStep, take_step
from bot.usecases.table import Ref
from rules import Fighter, may_answer
from rules.commands import Declare, EndTurn, Pass, SkipTurn
from rules.tactics import is_called_on, strike


async def strike_back(request: Request) -> Reply:
    """By each of the caller's fighters that is called on, or by their only one. The rest pass."""
    async with take_step(request) as step:
        mine = menus.answerers(step, step.mine_or_refuse())
        strikers = [fighter for fighter in mine if is_called_on(step.encounter, fighter)] or (
            mine if len(mine) == 1 else []
        )
        if not strikers:
            step.draft.top_up(request.user)
        unable = _strike_or_pass(step, strikers, mine) if strikers else []
    if not strikers:
        return menus.action_menu(step)
    if unable:
        return privately(f"{listing(unable)} had no attack for one action that could reach, and passed.")
    return Reply()


def _strike_or_pass(step: FightStep, strikers: list[Fighter], mine: list[Fighter]) -> list[str]:
    window, unable = (step.encounter.exchanges, step.encounter.phase), []
    for fighter in mine:
        if (step.encounter.exchanges, step.encounter.phase) != window or not may_answer(step.encounter, [fighter.id]):
            continue
        chosen = strike(step.encounter, step.encounter[fighter.id]) if fighter in strikers else None
        step.draft.apply(Declare(fighter.id, chosen.attempt.action) if chosen else Pass(fighter.id))
        if fighter in strikers and not chosen:
            unable.append(escape(fighter.name))
    return unable


async def pass_window(request: Request, character: Ref | None = None, rest_of_turn: bool = False) -> Reply:
    async with take_step(request) as step:
        fighters = step.mine_or_refuse() if character is None else step.choose(character)
        step.require_play()
        if step.encounter.exchange is None and any(fighter.id == step.encounter.turn for fighter in fighters):
            raise refuse("passing-on-own-turn", encounter=step.record.id, turn_mark=step.fight.turn_mark)
        if step.encounter.holder is None or (step.encounter.exchange is None and not rest_of_turn):
            raise refuse("no-window", verb="pass")
        before = step.fight
        guards = _pass_for_the_turn(step, fighters) if rest_of_turn else []
        if step.fight == before or may_answer(step.encounter, [fighter.id for fighter in fighters]):
            passers = menus.answerers(step, fighters) if step.encounter.exchange else []
            step.draft.apply(*(Pass(fighter.id) for fighter in passers))
    if guards:
        return privately(
            f"{listing(guards)} will not be asked to interfere again this turn, and still gives cover. "
            "To give that up too, press Pass this turn when you are asked for cover."
        )
    return Reply(if_nothing_else="You will not be waited for again this turn." if rest_of_turn else "Passed.")


def _pass_for_the_turn(step: FightStep, fighters: list[Fighter]) -> list[str]:
    """Cover is given up only in a window for cover. Returns the names of those who go on giving it."""
    ids = [fighter.id for fighter in fighters]
    step.draft.set(passing=tuple(dict.fromkeys((*step.fight.passing, *ids))))
    if step.encounter.phase == "cover":
        step.draft.set(passing_cover=tuple(dict.fromkeys((*step.fight.passing_cover, *ids))))
    acting = {step.encounter.turn, *step.encounter.formation}
    return [escape(f.name) for f in fighters if f.covering in acting and f.id not in step.fight.passing_cover]


async def pass_for_the_turn(request: Request) -> Reply:
    return await pass_window(request, rest_of_turn=True)


async def done(request: Request, halt: bool = False, character: Ref | None = None) -> Reply:
    async with take_step(request) as step:
        _end_turns(step, character, halt)
    return Reply(if_nothing_else="Your turn ends once the formation's plans have played out.")


@may_ask("end-turn", "group")
async def end_turn(request: Request, group: str | None = None) -> Reply:
    """The button carries the turn's mark, not the moment: it is good for the whole turn, and for that turn alone."""
    async with take_step(request.at_any_moment()) as step:
        skipping = f"skip {step.fight.turn_mark}"
        if request.moment != step.fight.turn_mark and request.confirmed != skipping:
            raise refuse("turn-is-over")
        if step.is_gm and not group and step.encounter.holder and not step.is_mine(step.encounter.holder):
            request.confirm(f"It is {escape(step.encounter.holder.name)}'s turn. End it for them?", skipping)
            step.audited = True
            step.draft.apply_undoable(SkipTurn())
        else:
            _end_turns(step, int(group) if group else None, halt=False)
    return Reply(if_nothing_else="Turn ended.")


def _end_turns(step: FightStep, character: Ref | None, halt: bool) -> None:
    step.require_play()
    holder = step.encounter.holder
    if character is None and holder and step.is_gm and not step.is_mine(holder):
        raise refuse("players-turn", holder=holder.name)
    fighters = step.choose(character, lambda fighter: fighter.id == step.encounter.turn)
    left = [fighter.id for fighter in fighters]
    step.draft.set(order=None)
    step.draft.apply_undoable(EndTurn(ending := step.encounter.turn if step.encounter.turn in left else left[0], halt))
    left.remove(ending)
    while step.encounter.turn in left and step.encounter.exchange is None:
        left.remove(step.encounter.turn)
        step.draft.apply(EndTurn(step.encounter.turn, halt))


async def away(request: Request) -> Reply:
    async with take_step(request) as step:
        step.mine_or_refuse()
        # Any step welcomes its caller back, which is no news from someone who is going away again.
        step.draft.entries.clear()
        step.draft.set(away={**step.fight.away, request.user: "gone"})
        step.draft.note("gone", user=request.user)
    return Reply()
