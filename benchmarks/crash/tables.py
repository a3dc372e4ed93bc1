"""The kinds of fight that the run plays. Heroes have odd numbers, and foes even ones."""

import time
from functools import cache
from typing import NamedTuple

from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.seat import Autoplay, Seat
from bot.fight.state import Fight
from rules.commands import Join, Start
from rules.tactics.auto_actions import ReactionMode
from tests.support.seeding import GM, SHEET, name, player

WINDOW = 5
HEROES = (1, 3)
GROUP = "Guard"


class Table(NamedTuple):
    order: tuple[int, ...] = (1, 2, 3, 4)
    autoplay: Autoplay = "off"
    """How the bot plays the foes."""
    grouped: bool = False
    """The foes are a group of the GM's, which attacks by standing order."""
    reactions: ReactionMode = "ask-if-attacked"

    def has_a_player(self, fighter: int) -> bool:
        return fighter in HEROES or (self.autoplay == "off" and not self.grouped)


BY_HAND = Table()
EASY = Table(autoplay="easy")
HARD = Table(autoplay="hard")
PAIR = Table((1, 2, 4, 3), grouped=True)
"""Two grouped foes, whose standing order waits at each window."""
HORDE = Table((1, *range(2, 42, 2), 3), grouped=True, reactions="pass")
"""Twenty grouped foes, whose standing order runs for sixty exchanges without waiting for anyone."""
MIXED = (BY_HAND, EASY, BY_HAND, HARD, BY_HAND, PAIR, BY_HAND, HORDE)


@cache
def fight_at(table: Table) -> Fight:
    """A fight of this kind that has just started."""
    seats = {
        id: Seat(name(id), player(id), mode=table.reactions)
        if table.has_a_player(id)
        else Seat(name(id), mode=table.reactions, autoplay=table.autoplay, group=GROUP if table.grouped else None)
        for id in table.order
    }
    draft = Draft(Fight("Shaken", GM, seats=seats, window_seconds=WINDOW), 1, time.time(), lambda: 3)
    draft.apply(*(Join(id, SHEET, "Party" if id in HEROES else "Foes", name(id)) for id in table.order), Start())
    advance.finish_step(draft)
    return draft.fight
