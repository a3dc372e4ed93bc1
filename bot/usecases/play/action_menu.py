"""The private menu from which a turn is played, or a window answered, with no typing."""

from bot.refusals import refuse
from bot.render import action_menu as layout
from bot.render.action_menu import Menu
from bot.render.message import Button, Message, Route, page_asked
from bot.usecases.core.context import FightContext
from bot.usecases.core.permissions import require_unbenched
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import FightStep, read_fight, take_step
from bot.usecases.play.declaring import answerers, declare, improvised
from rules import Action, Fighter, may_act
from rules.commands import Pass
from rules.options import step_for


def _able(context: FightContext) -> list[Fighter]:
    return [fighter for fighter in may_act(context.encounter) if context.is_mine(fighter)]


def action_menu(context: FightContext, menu: Menu | None = None, paged: tuple[str, int] | None = None) -> Reply:
    require_unbenched(context.request, context.record.campaign)
    able = _able(context)
    if not able:
        fighter = max(context.mine_or_refuse(), key=lambda fighter: fighter.awake)
        step_for(context.encounter, fighter)
        raise refuse("no-action-left", fighter=fighter.name)
    return Reply(layout.action_menu(context.view, [fighter.id for fighter in able], menu or Menu(), paged))


async def _open(request: Request, flags: str) -> Reply:
    async with take_step(request) as step:
        step.require_play()
        reply = action_menu(step, Menu(flags=flags))
        step.draft.top_up(request.user)
    return reply


async def open_attacks(request: Request) -> Reply:
    return await _open(request, layout.ATTACKS_ONLY)


async def open_acts(request: Request) -> Reply:
    return await _open(request, layout.ACTS_ONLY)


async def open_everything(request: Request) -> Reply:
    return await _open(request, "")


async def redraw(request: Request, fighter: str, target: str, flags: str) -> Reply:
    return action_menu(await read_fight(request), Menu(int(fighter), int(target), flags))


async def pick(request: Request, which: str, fighter: str, target: str, flags: str, value: str) -> Reply:
    menu = Menu(int(fighter), int(target), flags)
    if (page := page_asked(value)) is not None:
        return action_menu(await read_fight(request), menu, (which, page))
    if which in ("fighter", "target"):
        menu = menu._replace(fighter=int(value), target=0) if which == "fighter" else menu._replace(target=int(value))
        return action_menu(await read_fight(request), menu)
    if value == layout.IMPROVISE:
        context = await read_fight(request)
        return Reply(form=layout.improvising_form(context.view, menu))
    return await _take(request, menu, layout.chosen_action(menu, value))


async def improvise(request: Request, fighter: str, target: str, flags: str, filled: dict[str, str]) -> Reply:
    numbers: dict[str, int | None] = {}
    for field in ("modifier", "difficulty"):
        text = filled.get(field, "").strip().replace("−", "-")
        if text and not (text.removeprefix("-").removeprefix("+").isdecimal()):
            raise refuse("not-a-whole-number", field=field, description=filled["description"])
        numbers[field] = int(text) if text else None
    victim = int(filled.get("target") or 0) or None
    cost = layout.IMPROVISED_COSTS[filled["cost"]]
    action = improvised(filled["description"], cost, victim, numbers["modifier"] or 0, numbers["difficulty"])
    return await _take(request, Menu(int(fighter), int(target), flags.replace(layout.WHOLE_GROUP, "")), action)


def _acting(step: FightStep, menu: Menu) -> list[Fighter]:
    fighters = [
        f for f in step.choose(-menu.fighter if layout.WHOLE_GROUP in menu.flags else menu.fighter) if step.is_mine(f)
    ]
    if not fighters:
        raise refuse("no-longer-yours")
    return fighters


async def _take(request: Request, menu: Menu, action: Action) -> Reply:
    async with take_step(request) as step:
        declare(step, _acting(step, menu), lambda fighter: action)
    return _what_next(step, menu)


async def decline(request: Request, fighter: str, target: str, flags: str) -> Reply:
    menu = Menu(int(fighter), int(target), flags)
    async with take_step(request) as step:
        step.draft.apply(*(Pass(passer.id) for passer in answerers(step, _acting(step, menu))))
    return _what_next(step, menu)


def _what_next(step: FightStep, menu: Menu) -> Reply:
    if not step.fight.paused and _able(step):
        return action_menu(step, menu._replace(flags=menu.flags.replace(layout.MOVES, "")))
    if step.encounter.holder and step.is_mine(step.encounter.holder):
        again = Button("Next action", Route("attacks", (), step.record.id), "primary")
        return Reply(Message("Declared. Go on once the exchange has resolved.", rows=((again,),)))
    return Reply()
