"""Which of the caller's fighters a choice of cover, formation or reactions is for."""

from bot.core.context import FightContext, Ref
from bot.core.permissions import require_unbenched
from bot.fight.who import Choices, Who
from rules import Fighter


def allies_of(context: FightContext, character: Ref | None, friend: Fighter) -> list[Fighter]:
    """The caller's fighter or group that is to help the `friend`, without the friend and those who are down."""
    chosen = context.choose(character, lambda f: f.in_fight and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.in_fight and f.id != friend.id] or chosen[:1]


def whose_menu(context: FightContext, who: Who | None) -> tuple[Choices, Who]:
    """All whom the caller's menu can be for, and whom it is for: `who` if that is one of them, else the first."""
    require_unbenched(context.request, context.campaign)
    choices = context.choices(context.mine_or_refuse())
    return choices, next((each for _, each in choices if each == who), choices[0][1])
