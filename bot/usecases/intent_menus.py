"""Cover, formation and reactions from the tracker's buttons."""

from bot.call import Call, Reply
from bot.render import intent_menus as layout
from bot.render.action_menu import Menu, chosen_action
from bot.render.intent_menus import Choices, Paged, Planning
from bot.render.message import page_asked
from bot.usecases import intents
from bot.usecases.rights import require_unbenched
from bot.usecases.stepping import look, step
from bot.usecases.table import Table
from rules.commands import PlanAction


def _whose(table: Table, who: int) -> tuple[Choices, int]:
    require_unbenched(table.call, table.record.campaign)
    choices = table.choices(table.mine_or_refuse())
    return choices, who if any(ref == who for _, ref in choices) else choices[0][1]


def _navigation(which: str, value: str) -> tuple[bool, Paged]:
    """Whether the choice only changes what the menu shows, and the page that it asks for."""
    page = page_asked(value)
    return page is not None or which in ("who", "leader", "target", "repeat"), None if page is None else (which, page)


async def cover(call: Call, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = _navigation(which, value)
    if looking:
        table = await look(call)
    else:
        async with step(call) as table:
            intents.set_cover(table, int(value) or None, int(who))
    choices, chosen = _whose(table, int(value if which == "who" and not paged else who))
    return Reply(layout.cover_menu(table.view, choices, chosen, paged))


async def plan(
    call: Call,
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
        table = await look(call)
        state = state if paged else state._replace(**{which: int(value)})
    else:
        async with step(call) as table:
            if which == "cancel":
                intents.drop_plans(table, state.who)
            else:
                action = chosen_action(Menu(target=state.target), value)
                planners = intents.allies_of(table, state.who, table.e[state.leader])
                table.d.change(*(PlanAction(f.id, state.leader, action, bool(state.repeat)) for f in planners))
    choices, chosen = _whose(table, state.who)
    return Reply(layout.plan_menu(table.view, choices, state._replace(who=chosen), paged))


async def mode(call: Call, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = _navigation(which, value)
    if looking:
        table = await look(call)
    else:
        async with step(call) as table:
            new = next((mode for mode in intents.MODES if mode == value), None)
            intents.set_reactions(table, table.choose(int(who)), new, None if new else int(value))
    choices, chosen = _whose(table, int(value if which == "who" and not paged else who))
    return Reply(layout.reactions_menu(table.view, choices, chosen, intents.MODES, paged))
