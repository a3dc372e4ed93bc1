"""Choosing when windows wait for a fighter, and what it does unasked."""

from functools import partial

from bot import names
from bot.limits import within
from bot.render import intent_menus as layout
from bot.render.text import bold, listing
from bot.store import characters, fights
from bot.usecases.core import roster
from bot.usecases.core.context import FightContext, Ref
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.step import FightStep, read_fight, take_step
from bot.usecases.core.transactions import edit_campaign
from bot.usecases.play.choosing import navigation, whose_menu
from rules import Fighter
from rules.tactics import Mode

MODES: dict[Mode, str] = {
    "ask": "waited for in full when attacked or covering, and briefly otherwise",
    "ask-if-attacked": "waited for only when attacked or covering",
    "wait-for-me": "always waited for, in full",
    "pass": "never waited for, and does nothing unasked",
    "strike-back": "never waited for; strikes when attacked, and gives cover",
    "defend-allies": "as strike-back, and also steps in when an ally is attacked",
}


def set_reactions(step: FightStep, fighters: list[Fighter], mode: Mode | None, keep: int | None) -> None:
    """None leaves it as it is. A player character keeps it on its sheet, unless it is only on loan."""
    for fighter in fighters:
        seat = step.fight.seats[fighter.id]
        seat = seat.but(mode=mode or seat.mode, keep=seat.keep if keep is None else keep)
        step.draft.update_seat(fighter.id, mode=seat.mode, keep=seat.keep)
        if seat.character and (step.is_gm or seat.owner in (None, step.request.user)):
            step.also_write.append(
                partial(characters.update, character=seat.character, reactions=seat.mode, keep=seat.keep)
            )


@may_ask("reactions", "mode keep character")
async def reactions(request: Request, mode: Mode, keep: int | None = None, character: Ref | None = None) -> Reply:
    within("keep", keep, 0, 12)
    if await _means_a_fighter(request, character):
        async with take_step(request) as step:
            fighters = step.choose(character)
            set_reactions(step, fighters, mode, keep)
        who, keep = [fighter.name for fighter in fighters], step.fight.seats[fighters[0].id].keep
    else:
        async with edit_campaign(request) as edit:
            sheet = await roster.theirs(request, edit, None if character is None else str(character))
            who, keep = [sheet.name], sheet.keep if keep is None else keep
            await characters.update(edit.conn, sheet.id, reactions=mode, keep=keep)
    kept = f" It never spends its last {keep} unasked." if keep else ""
    return privately(f"{listing(list(map(bold, who)))}: **{mode}**, {MODES[mode]}.{kept}")


async def _means_a_fighter(request: Request, character: Ref | None) -> bool:
    """As opposed to a sheet that is not in this channel's fight."""
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
        if record is None or isinstance(character, int):
            return isinstance(character, int)
        context = FightContext(request, record)
        if character is None:
            return bool(context.mine())
        sheets = [
            (c.name, False) for c in await characters.in_campaign(conn, record.campaign.id) if c.encounter != record.id
        ]
    found = names.matches(character, [*((name, True) for name, _ in context.named(groups=True)), *sheets])
    return not found or any(is_fighter for _, is_fighter in found)


async def strike_back_by_itself(request: Request, fighter: str) -> Reply:
    return await reactions(request, "strike-back", None, int(fighter))


async def reactions_menu(request: Request, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = navigation(which, value)
    if looking:
        context = await read_fight(request)
    else:
        async with take_step(request) as context:
            new = next((mode for mode in MODES if mode == value), None)
            set_reactions(context, context.choose(int(who)), new, None if new else int(value))
    choices, chosen = whose_menu(context, int(value if which == "who" and not paged else who))
    return Reply(layout.reactions_menu(context.view, choices, chosen, MODES, paged))
