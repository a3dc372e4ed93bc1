"""Cover, formation and reactions from the tracker's buttons."""

from bot.call import Reply, Request
from bot.render import intent_menus as layout
from bot.render.action_menu import Menu, chosen_action
from bot.render.intent_menus import Choices, Paged, Planning
from bot.render.message import page_asked
from bot.usecases import intents
from bot.usecases.rights import require_unbenched
from bot.usecases.stepping import read_fight, take_step
from bot.usecases.table import FightContext
from rules.commands import PlanAction


def _whose(context: FightContext, who: int) -> tuple[Choices, int]:
    require_unbenched(context.request, context.record.campaign)
    choices = context.choices(context.mine_or_refuse())
    return choices, who if any(ref == who for _, ref in choices) else choices[0][1]


def _navigation(which: str, value: str) -> tuple[bool, Paged]:
    """Whether the choice only changes what the menu shows, and the page that it asks for."""
    page = page_asked(value)
    return page is not None or which in ("who", "leader", "target", "repeat"), None if page is None else (which, page)


async def cover(request: Request, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = _navigation(which, value)
    if looking:
        context = await read_fight(request)
    else:
        async with take_step(request) as context:
            intents.set_cover(context, int(value) or None, int(who))
    choices, chosen = _whose(context, int(value if which == "who" and not paged else who))
    return Reply(layout.cover_menu(context.view, choices, chosen, paged))


async def plan(
    request: Request,
    which: str = "who",
    who: str = "0",
    leader: str = "0",
    target: str = "0",
    repeat: str = "0",
    value: str = "0",
) -> Reply:
    state = Planning(int(who), int(leader), int(target), int(repeat))
    looking, paged = _navigation(which, value)
    if looking:
        context = await read_fight(request)
        state = state if paged else state._replace(**{which: int(value)})
    else:
        async with take_step(request) as context:
            if which == "cancel":
                intents.drop_plans(context, state.who)
            else:
                action = chosen_action(Menu(target=state.target), value)
                planners = intents.allies_of(context, state.who, context.encounter[state.leader])
                context.draft.apply_undoable(
                    *(PlanAction(f.id, state.leader, action, bool(state.repeat)) for f in planners)
                )
    choices, chosen = _whose(context, state.who)
    return Reply(layout.plan_menu(context.view, choices, state._replace(who=chosen), paged))


async def mode(request: Request, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = _navigation(which, value)
    if looking:
        context = await read_fight(request)
    else:
        async with take_step(request) as context:
            new = next((mode for mode in intents.MODES if mode == value), None)
            intents.set_reactions(context, context.choose(int(who)), new, None if new else int(value))
    choices, chosen = _whose(context, int(value if which == "who" and not paged else who))
    return Reply(layout.reactions_menu(context.view, choices, chosen, intents.MODES, paged))
