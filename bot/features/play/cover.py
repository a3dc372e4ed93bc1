"""/cover and the cover menu, which set whom a fighter covers."""

from bot.controls.base import read_who
from bot.controls.paging import PageOf, page_asked
from bot.core.context import FightContext, Ref
from bot.core.handlers import handles
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.features.play.controls import CoverButton, CoverChoice
from bot.features.play.menu_parts import (
    allies,
    choose_helpers,
    fighter_select,
    members_of,
    menu_choices,
    name_among,
    paged_select,
)
from bot.fight.visible import View
from bot.fight.who import Who, fighter_id
from bot.render import counters
from bot.render.message import Button, Message, Option
from bot.render.scope import this_fight
from bot.render.text import bold, escape
from rules.commands import Cover


def set_cover(step: FightStep, ally: Ref | None, character: Ref | None) -> None:
    """Makes the fighter or group cover the ally, or stop covering if `ally` is None."""
    if ally is None:
        chosen = step.choose(character, lambda fighter: fighter.covering is not None)
        covering = [fighter for fighter in chosen if fighter.covering is not None] or chosen[:1]
        step.draft.apply_undoable(*(Cover(fighter.id, None) for fighter in covering))
    else:
        ward = step.find(ally)
        step.draft.apply_undoable(*(Cover(fighter.id, ward.id) for fighter in choose_helpers(step, character, ward)))


@may_ask("cover", "ally character")
async def cover(request: Request, ally: str | None, character: Ref | None) -> Reply:
    """Starts covering an ally, or stops if `ally` is None."""
    async with take_step(request) as step:
        await step.compute(set_cover, step, ally, character)
    return Reply()


@handles(CoverButton)
async def open_menu(request: Request, who: Who | None = None, page: PageOf | None = None) -> Reply:
    """Shows the cover menu."""
    return _menu(await read_fight(request), who, page)


@handles(CoverChoice)
async def choose(request: Request, choice: CoverChoice) -> Reply:
    """Handles a pick in the cover menu. The menu stays open if the caller plays more than one fighter."""
    if page := page_asked(choice.select, choice.value):
        return await open_menu(request, choice.who, page)
    if choice.select == "who":
        return await open_menu(request, read_who(choice.value))
    if choice.select == "done":
        menu = (await open_menu(request, choice.who)).private
        return privately(menu.content if menu else "")
    async with take_step(request) as step:
        await step.compute(set_cover, step, int(choice.value) or None, choice.who)
    if len(step.mine()) > 1:
        return _menu(step, choice.who)
    view, id = step.view, fighter_id(choice.who)
    return privately(f"{bold(view.name(id))} {_covers(view, view.encounter[id].covering)}.")


def _menu(context: FightContext, who: Who | None, page: PageOf | None = None) -> Reply:
    view = context.view
    choices, who = menu_choices(context, who)
    covering, here = next(filter(None, (member.covering for member in members_of(view, who))), None), this_fight(view)
    options = [
        Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f.id == covering) for f in allies(view, who)
    ]
    options += [Option("Nobody", "0", "Stop covering")] if covering else []
    if options:
        hint = "Cover lets you hit back at anyone who interferes with that ally's actions."
    else:
        hint = "It has no ally to cover."
    rows = [
        *fighter_select(CoverChoice("who", who, **here), choices, who, page),
        *paged_select("Cover…", CoverChoice("ally", who, **here), options, page),
        (Button("Done", CoverChoice("done", who, "0", **here), "success"),),
    ]
    return Reply(Message(f"{name_among(choices, who)} {_covers(view, covering)}. {hint}", rows=tuple(rows)))


def _covers(view: View, ally: int | None) -> str:
    return f"covers {escape(view.name(ally))}" if ally else "covers nobody"
