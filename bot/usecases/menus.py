"""The private menu from which a turn is played, or a window answered, with no typing."""

from bot.call import Call, Reply
from bot.refusals import refuse
from bot.render import action_menu as layout
from bot.render.action_menu import Menu
from bot.render.message import Button, Message, Route, page_asked
from bot.usecases import actions
from bot.usecases.rights import require_unbenched
from bot.usecases.stepping import Step, look, step
from bot.usecases.table import Table
from rules import Action, Fighter, may_act, may_answer
from rules.commands import Pass
from rules.options import step_for


def answerers(s: Step, fighters: list[Fighter]) -> list[Fighter]:
    """Those of the fighters that may answer the open window, or a refusal that says why none can."""
    s.require_play()
    if able := may_answer(s.e, [fighter.id for fighter in fighters]):
        return able
    if s.e.exchange is None:
        raise refuse("no-window", verb="answer")
    step_for(s.e, max(fighters, key=lambda fighter: fighter.awake))
    raise refuse("no-action-to-answer-with")


def _able(table: Table) -> list[Fighter]:
    return [fighter for fighter in may_act(table.e) if table.is_mine(fighter)]


def action_menu(table: Table, menu: Menu | None = None, paged: tuple[str, int] | None = None) -> Reply:
    require_unbenched(table.call, table.record.campaign)
    able = _able(table)
    if not able:
        fighter = max(table.mine_or_refuse(), key=lambda fighter: fighter.awake)
        step_for(table.e, fighter)
        raise refuse("no-action-left", fighter=fighter.name)
    return Reply(layout.action_menu(table.view, [fighter.id for fighter in able], menu or Menu(), paged))


async def _open(call: Call, flags: str) -> Reply:
    async with step(call) as s:
        s.require_play()
        reply = action_menu(s, Menu(flags=flags))
        s.d.top_up(call.user)
    return reply


async def open_attacks(call: Call) -> Reply:
    return await _open(call, layout.ATTACKS_ONLY)


async def open_acts(call: Call) -> Reply:
    return await _open(call, layout.ACTS_ONLY)


async def open_everything(call: Call) -> Reply:
    return await _open(call, "")


async def redraw(call: Call, fighter: str, target: str, flags: str) -> Reply:
    return action_menu(await look(call), Menu(int(fighter), int(target), flags))


async def pick(call: Call, which: str, fighter: str, target: str, flags: str, value: str) -> Reply:
    menu = Menu(int(fighter), int(target), flags)
    if (page := page_asked(value)) is not None:
        return action_menu(await look(call), menu, (which, page))
    if which in ("fighter", "target"):
        menu = menu._replace(fighter=int(value), target=0) if which == "fighter" else menu._replace(target=int(value))
        return action_menu(await look(call), menu)
    if value == layout.IMPROVISE:
        table = await look(call)
        return Reply(form=layout.improvising_form(table.view, menu))
    return await _take(call, menu, layout.chosen_action(menu, value))


async def improvise(call: Call, fighter: str, target: str, flags: str, filled: dict[str, str]) -> Reply:
    numbers: dict[str, int | None] = {}
    for field in ("modifier", "difficulty"):
        text = filled.get(field, "").strip().replace("−", "-")
        if text and not (text.removeprefix("-").removeprefix("+").isdecimal()):
            raise refuse("not-a-whole-number", field=field, description=filled["description"])
        numbers[field] = int(text) if text else None
    victim = int(filled.get("target") or 0) or None
    cost = layout.IMPROVISED_COSTS[filled["cost"]]
    action = actions.improvised(filled["description"], cost, victim, numbers["modifier"] or 0, numbers["difficulty"])
    return await _take(call, Menu(int(fighter), int(target), flags.replace(layout.WHOLE_GROUP, "")), action)


def _acting(s: Step, menu: Menu) -> list[Fighter]:
    fighters = [
        f for f in s.choose(-menu.fighter if layout.WHOLE_GROUP in menu.flags else menu.fighter) if s.is_mine(f)
    ]
    if not fighters:
        raise refuse("no-longer-yours")
    return fighters


async def _take(call: Call, menu: Menu, action: Action) -> Reply:
    async with step(call) as s:
        actions.declare(s, _acting(s, menu), lambda fighter: action)
    return _what_next(s, menu)


async def decline(call: Call, fighter: str, target: str, flags: str) -> Reply:
    menu = Menu(int(fighter), int(target), flags)
    async with step(call) as s:
        s.d.apply(*(Pass(passer.id) for passer in answerers(s, _acting(s, menu))))
    return _what_next(s, menu)


def _what_next(s: Step, menu: Menu) -> Reply:
    if not s.fight.paused and _able(s):
        return action_menu(s, menu._replace(flags=menu.flags.replace(layout.MOVES, "")))
    if s.e.holder and s.is_mine(s.e.holder):
        again = Button("Next action", Route("attacks", (), s.record.id), "primary")
        return Reply(Message("Declared. Go on once the exchange has resolved.", rows=((again,),)))
    return Reply()
