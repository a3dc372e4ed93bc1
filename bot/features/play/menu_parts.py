"""What the cover, formation and reactions menus share: choosing which of the caller's fighters a menu is for."""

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
    """A row with the select, on `page` if that is one of its own. With no options there is no row."""
    return [Select(placeholder, control, one_page(options, page_in(control.select, page)))] if options else []


def whose_select(
    control: CoverChoice | FormationChoice | ReactionsChoice, choices: Choices, who: Who, page: PageOf | None
) -> list[Row]:
    """The row for choosing whom the menu is for, if there is a choice."""
    options = [Option(name, write_who(each), chosen=each == who) for name, each in choices]
    return paged_select("Whose", control, options if len(options) > 1 else [], page)


def name_among(choices: Choices, who: Who) -> str:
    """The name of that fighter or group, in bold."""
    return bold(next(name for name, each in choices if each == who))


def members_of(view: View, who: Who) -> list[Fighter]:
    """The group's fighters, or the one fighter."""
    return view.fight.group_of(who.member) if isinstance(who, Group) else [view.encounter[who]]


def allies(view: View, who: Who) -> list[Fighter]:
    """The others on the fighter's side. For a group, its own members are among them."""
    side = view.encounter[fighter_id(who)].side
    return [other for other in view.encounter if other.side == side and other.id != who]


def allies_of(context: FightContext, character: Ref | None, friend: Fighter) -> list[Fighter]:
    """The caller's fighter or group that is to help the `friend`, without the friend and those who are down."""
    chosen = context.choose(character, lambda f: f.in_fight and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.in_fight and f.id != friend.id] or chosen[:1]


def whose_menu(context: FightContext, who: Who | None) -> tuple[Choices, Who]:
    """All whom the caller's menu can be for, and whom it is for: `who` if that is one of them, else the first."""
    require_unbenched(context.request, context.campaign)
    choices = context.choices(context.mine_or_refuse())
    return choices, next((each for _, each in choices if each == who), choices[0][1])
