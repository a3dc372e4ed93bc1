"""Which of the caller's fighters a choice of cover, formation or reactions is for."""

from bot.render.intent_menus import Choices, Paged
from bot.render.message import page_asked
from bot.usecases.core.context import FightContext, Ref
from bot.usecases.core.permissions import require_unbenched
from rules import Fighter


def allies_of(context: FightContext, character: Ref | None, friend: Fighter) -> list[Fighter]:
    chosen = context.choose(character, lambda f: f.awake and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.awake and f.id != friend.id] or chosen[:1]


def whose_menu(context: FightContext, who: int) -> tuple[Choices, int]:
    require_unbenched(context.request, context.record.campaign)
    choices = context.choices(context.mine_or_refuse())
    return choices, who if any(ref == who for _, ref in choices) else choices[0][1]


def navigation(which: str, value: str) -> tuple[bool, Paged]:
    """Whether the choice only changes what the menu shows, and the page that it asks for."""
    page = page_asked(value)
    return page is not None or which in ("who", "leader", "target", "repeat"), None if page is None else (which, page)
