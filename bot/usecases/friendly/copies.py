"""The unhurt copies that fight in a spar or duel: whose they are, and seating them."""

from typing import NamedTuple

from bot import names
from bot.fight.seat import Seat
from bot.fight.state import PARTY
from bot.files import ready_sheets
from bot.refusals import refuse
from bot.store.characters import Character
from bot.usecases.core import roster
from bot.usecases.core.seating import new_seat
from bot.usecases.core.step import FightStep
from rules import Sheet

_FIRST_HEROES = ("Duelist", "Shieldbearer", "Pikeman", "Berserker")
"""Given to those who have no character and name none: they are the simplest to play."""


class Offer(NamedTuple):
    """A character, or with an id of 0 a ready-made hero, and a line about it."""

    character: Character
    about: str | None = None


def offered_to(user: int, everyone: list[Character]) -> list[tuple[str, Offer]]:
    """By name, the user's own characters, and then the ready-made heroes whose names those have not taken."""
    own = [(c.name, Offer(c)) for c in everyone if c.owner == user]
    taken = {names.key(name) for name, _ in own}
    heroes = ((name, Offer(Character(hero.sheet), hero.about)) for name, hero in ready_sheets.HEROES.items())
    return own + [pair for pair in heroes if names.key(pair[0]) not in taken]


def character_for(step: FightStep, typed: str | None, everyone: list[Character]) -> Character:
    """The one that the caller names, else their active character, else a hero that is not in the fight yet."""
    user = step.request.user
    offers = offered_to(user, everyone)
    if typed is not None:
        others = [(c.name, c) for c in everyone if not c.npc and c.owner != user]
        if not names.matches(typed, offers) and (found := names.matches(typed, others)):
            raise refuse("joining-with-anothers", character=found[0][0])
        return names.find(typed, offers, "character of yours or ready-made hero").character
    present = {fighter.sheet.name for fighter in step.encounter}
    hero = min((*_FIRST_HEROES, *ready_sheets.HEROES), key=present.__contains__)
    return roster.active([c for c in everyone if c.owner == user]) or Character(ready_sheets.HEROES[hero].sheet)


def as_before(step: FightStep, name: str | None, everyone: list[Character]) -> Character:
    """The caller's character or the hero of exactly that name, as it is now. If it has gone, their usual one."""
    same = dict(offered_to(step.request.user, everyone)).get(name or "")
    return same.character if same else character_for(step, None, everyone)


def seat_caller(step: FightStep, character: Character) -> None:
    """Brings in a copy of the character for the caller. In a duel each is a side of its own."""
    user, friendly = step.request.user, step.fight.friendly
    assert friendly is not None
    name = free_name(step, character.sheet)
    seat = Seat(
        name, user, template=character.id or None, mode=character.reactions or "ask", keep=character.keep, owner=user
    )
    step.draft.apply(new_seat(step, seat, character.sheet, name if friendly.kind == "duel" else PARTY))
    step.draft.restart_clock()


def free_name(step: FightStep, sheet: Sheet) -> str:
    """The sheet's name, numbered if a fighter has it."""
    return names.unused(sheet.name, (fighter.name for fighter in step.encounter))
