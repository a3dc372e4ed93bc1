"""Parts that the play menus share: paged selects, and choosing which of the caller's fighters a menu is for."""

from collections.abc import Sequence

from bot.controls.base import write_who
from bot.controls.paging import PageOf, page_in
from bot.core.context import FightContext, Ref
from bot.core.permissions import require_unbenched
from bot.features.play.controls import ActionChoice, CoverChoice, FormationChoice, ReactionsChoice
from bot.fight.visible import View
from bot.fight.who import Choices, Group, Who, fighter_id
from bot.render.message import Option, Row, Select, one_page
from bot.render.text import bold
from rules import Fighter


def paged_select(
    placeholder: str,
    control: ActionChoice | CoverChoice | FormationChoice | ReactionsChoice,
    options: Sequence[Option],
    page: PageOf | None,
) -> list[Row]:
    """Returns a row with the select, or no row if it has no options. `page` is ignored if it is for another select."""
    return [Select(placeholder, control, one_page(options, page_in(control.select, page)))] if options else []


def fighter_select(
    control: CoverChoice | FormationChoice | ReactionsChoice, choices: Choices, who: Who, page: PageOf | None
) -> list[Row]:
    """Returns the row that picks which fighter or group the menu is for, unless there is only one choice."""
    options = [Option(name, write_who(each), chosen=each == who) for name, each in choices]
    return paged_select("Whose", control, options if len(options) > 1 else [], page)


def name_among(choices: Choices, who: Who) -> str:
    """Returns the name that `choices` gives to `who`, in bold."""
    return bold(next(name for name, each in choices if each == who))


def members_of(view: View, who: Who) -> list[Fighter]:
    """Returns the group's fighters, or the single fighter in a list."""
    return view.fight.group_of(who.member) if isinstance(who, Group) else [view.encounter[who]]


def allies(view: View, who: Who) -> list[Fighter]:
    """Returns the other fighters on `who`'s side. If `who` is a group, its members are included."""
    side = view.encounter[fighter_id(who)].side
    return [other for other in view.encounter if other.side == side and other.id != who]


def choose_helpers(context: FightContext, character: Ref | None, friend: Fighter) -> list[Fighter]:
    """Returns the caller's fighter or group that will help `friend`, leaving out `friend` and anyone who is down."""
    chosen = context.choose(character, lambda f: f.in_fight and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.in_fight and f.id != friend.id] or chosen[:1]


def menu_choices(context: FightContext, who: Who | None) -> tuple[Choices, Who]:
    """Returns the caller's fighters and groups, and the selected one: `who` if it is among them, else the first."""
    require_unbenched(context.request, context.campaign)
    choices = context.choices(context.mine_or_refuse())
    return choices, next((each for _, each in choices if each == who), choices[0][1])
