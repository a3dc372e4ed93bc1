"""/reactions and the reactions menu, which set when windows wait for a fighter and what it does automatically."""

from functools import partial

from bot import limits, names
from bot.controls.base import read_who
from bot.controls.paging import PageOf, page_asked
from bot.core import roster
from bot.core.context import FightContext, Ref
from bot.core.handlers import handles
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.core.transactions import edit_campaign
from bot.features.encounters.joining_menus import UseStrikeBackButton
from bot.features.play.controls import ReactionsButton, ReactionsChoice
from bot.features.play.menu_parts import fighter_select, menu_choices, name_among, paged_select
from bot.fight.who import Who, fighter_id
from bot.render.message import Button, Message, Option
from bot.render.scope import this_fight
from bot.render.text import bold, listing, plural
from bot.store import characters, fights
from rules import Fighter
from rules.tactics.auto_actions import AUTOMATIC, ReactionMode

_MODES: dict[ReactionMode, tuple[str, str]] = {
    "ask": ("Ask me", "waited for in full when attacked or covering, and briefly otherwise"),
    "ask-if-attacked": ("Ask me only if attacked", "waited for only when attacked or covering"),
    "wait-for-me": ("Always wait for me", "always waited for, in full"),
    "pass": ("Always pass", "never waited for, and does nothing unasked"),
    "strike-back": ("Strike back for me", "never waited for; strikes when attacked, and gives cover"),
    "defend-allies": ("Strike back, and defend allies", "never waited for; also interferes when an ally is attacked"),
}
"""Each mode's label in the menu, and what it means."""


def set_reactions(step: FightStep, fighters: list[Fighter], mode: ReactionMode | None, keep: int | None) -> None:
    """Sets the reaction `mode`, and `keep`: how many actions automatic reactions leave unspent. None means no change.

    Setting a mode cancels **Only if attacked**. If the caller is the character's owner or a GM, `mode` and `keep` are
    also saved on the character.
    """
    for fighter in fighters:
        seat = step.fight.seats[fighter.id]
        seat = seat.but(mode=mode or seat.mode, keep=seat.keep if keep is None else keep)
        step.draft.update_seat(fighter.id, mode=seat.mode, keep=seat.keep)
        if mode:
            step.draft.set(only_if_attacked=tuple(id for id in step.fight.only_if_attacked if id != fighter.id))
        if seat.character and (step.is_gm or seat.owner in (None, step.request.user)):
            step.also_write.append(
                partial(characters.update, character=seat.character, reactions=seat.mode, keep=seat.keep)
            )


@may_ask("reactions", "mode keep character")
async def reactions(
    request: Request, mode: ReactionMode, keep: int | None = None, character: Ref | None = None
) -> Reply:
    """Sets the reactions of a fighter or group here, or of a character that is not in this fight."""
    limits.KEEP.check(keep)
    if await _means_a_fighter(request, character):
        async with take_step(request) as step:
            fighters = step.choose(character)
            set_reactions(step, fighters, mode, keep)
        who, keep = [fighter.name for fighter in fighters], step.fight.seats[fighters[0].id].keep
    else:
        async with edit_campaign(request) as edit:
            sheet = await roster.load_theirs(request, edit, None if character is None else str(character))
            who, keep = [sheet.name], sheet.keep if keep is None else keep
            await characters.update(edit.conn, sheet.id, reactions=mode, keep=keep)
    return privately(f"{listing(list(map(bold, who)))}: {_described(mode, keep)}")


def _described(mode: ReactionMode, keep: int) -> str:
    kept = f" Striking back, it saves {plural(keep, 'action')} for its own turn." if keep else ""
    return f"**{mode}**, {_MODES[mode][1]}.{kept}"


async def _means_a_fighter(request: Request, character: Ref | None) -> bool:
    """Whether `character` means a fighter in this channel's fight, and not a character outside that fight."""
    if isinstance(character, Who):
        return True
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
        if record is None:
            return False
        context = FightContext(request, record)
        if character is None:
            return bool(context.mine())
        everyone = await characters.in_campaign(conn, record.campaign.id)
    sheets = [(c.name, False) for c in everyone if c.encounter != record.id]
    found = names.matches(character, [*((name, True) for name, _ in context.named(groups=True)), *sheets])
    return not found or any(is_fighter for _, is_fighter in found)


@handles(UseStrikeBackButton)
async def use_strike_back(request: Request, button: UseStrikeBackButton) -> Reply:
    """Makes the fighter hit back automatically when attacked. The button is offered on joining a slow fight."""
    return await reactions(request, "strike-back", None, button.fighter)


@handles(ReactionsButton)
async def open_menu(request: Request, who: Who | None = None, page: PageOf | None = None) -> Reply:
    """Shows the reactions menu."""
    return _menu(await read_fight(request), who, page)


@handles(ReactionsChoice)
async def choose(request: Request, choice: ReactionsChoice) -> Reply:
    """Handles a pick in the reactions menu, and shows the menu again."""
    if page := page_asked(choice.select, choice.value):
        return await open_menu(request, choice.who, page)
    if choice.select == "who":
        return await open_menu(request, read_who(choice.value))
    if choice.select == "done":
        menu = (await open_menu(request, choice.who)).private
        return privately(menu.content if menu else "")
    mode = next((mode for mode in _MODES if mode == choice.value), None)
    async with take_step(request) as step:
        set_reactions(step, step.choose(choice.who), mode, None if mode else int(choice.value))
    return _menu(step, choice.who)


def _menu(context: FightContext, who: Who | None, page: PageOf | None = None) -> Reply:
    view = context.view
    choices, who = menu_choices(context, who)
    id, here = fighter_id(who), this_fight(view)
    seat, speed = view.fight.seats[id], view.encounter[id].sheet.speed
    modes = [Option(label, mode, meaning, mode == seat.mode) for mode, (label, meaning) in _MODES.items()]
    labels = [
        "Strike back with every action",
        *(f"Save {plural(n, 'action')} for my turn" for n in range(1, speed + 1)),
    ]
    keeps = [Option(label, str(n), chosen=n == seat.keep) for n, label in enumerate(labels)]
    rows = [
        *fighter_select(ReactionsChoice("who", who, **here), choices, who, page),
        *paged_select("Reactions", ReactionsChoice("mode", who, **here), modes, page),
        *paged_select("Actions to save", ReactionsChoice("keep", who, **here), keeps * (seat.mode in AUTOMATIC), page),
        (Button("Done", ReactionsChoice("done", who, "0", **here), "success"),),
    ]
    return Reply(Message(f"{name_among(choices, who)}: {_described(seat.mode, seat.keep)}", rows=tuple(rows)))
