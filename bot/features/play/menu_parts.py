"""Parts that several menus have."""

from collections.abc import Sequence

from bot.controls.base import write_who
from bot.controls.paging import PageOf, page_in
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
