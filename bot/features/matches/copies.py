"""Picks the character that a player uses in a match, and seats an unhurt copy of it."""

from dataclasses import replace
from typing import NamedTuple

from bot import names, refusals
from bot.core import roster
from bot.core.seating import new_seat
from bot.core.step import FightStep
from bot.fight.seat import Seat
from bot.fight.state import PARTY, Chosen
from bot.files import ready_sheets
from bot.store.characters import Character
from rules import Fighter, Sheet, apply
from rules.commands import SyncSheet


class Offer(NamedTuple):
    """A character that a player can pick. A ready-made hero has an id of 0, and a description in `about`."""

    character: Character
    about: str | None = None


def offered_to(user: int, everyone: list[Character]) -> list[tuple[str, Offer]]:
    """Returns the user's own characters by name, then the ready-made heroes whose names are not taken."""
    own = [(c.name, Offer(c)) for c in everyone if c.owner == user]
    taken = {names.key(name) for name, _ in own}
    heroes = ((name, Offer(Character(hero.sheet), hero.about)) for name, hero in ready_sheets.HEROES.items())
    return own + [pair for pair in heroes if names.key(pair[0]) not in taken]


def character_for(step: FightStep, typed: str | None, everyone: list[Character]) -> Character:
    """Returns the character that the caller names, else their active one, else a hero that is not in the fight yet."""
    user = step.request.user
    if typed is None:
        return _by_default(step, user, everyone)
    offers, others = offered_to(user, everyone), [(c.name, c) for c in everyone if not c.npc and c.owner != user]
    if not names.matches(typed, offers) and (found := names.matches(typed, others)):
        raise refusals.not_yours_to_join_with(found[0][0])
    return names.find(typed, offers, "character of yours or ready-made hero").character


def _by_default(step: FightStep, user: int, everyone: list[Character]) -> Character:
    present = {fighter.sheet.name for fighter in step.encounter}
    hero = min((*ready_sheets.FIRST_HEROES, *ready_sheets.HEROES), key=present.__contains__)
    return roster.active([c for c in everyone if c.owner == user]) or Character(ready_sheets.HEROES[hero].sheet)


def chosen(character: Character) -> Chosen:
    """Returns the character's name and id, which a match stores in order to find the character again."""
    return Chosen(character.name, character.id or None)


def as_it_fought(fighter: Fighter, seat: Seat) -> Chosen:
    """Returns what a rematch needs to know of a player's fighter: its character and its reaction settings."""
    return Chosen(fighter.sheet.name, seat.template, (seat.mode, seat.keep))


def look_up(choice: Chosen | None, among: list[Character]) -> Character | None:
    """Returns the chosen character as it is now, or None if it is neither ready-made nor in `among`."""
    if choice is None:
        return None
    if choice.character:
        return next((character for character in among if character.id == choice.character), None)
    return next((Character(x.sheet) for x in ready_sheets.everyone() if x.sheet.name == choice.name), None)


def as_last_time(step: FightStep, user: int, everyone: list[Character]) -> Character:
    """Returns the user's character from the previous match, for a rematch. Falls back on their usual one."""
    assert step.fight.match is not None
    own = [character for character in everyone if character.owner == user]
    choice = step.fight.match.last_time.get(user)
    character = look_up(choice, own)
    if character and choice and choice.reactions:
        return replace(character, reactions=choice.reactions[0], keep=choice.reactions[1])
    return character or _by_default(step, user, everyone)


def seat_caller(step: FightStep, character: Character) -> None:
    """Adds a copy of the character as the caller's fighter. In a duel, each fighter is its own side."""
    user, match = step.request.user, step.fight.match
    assert match is not None
    name = free_name(step, character.sheet)
    seat = Seat(
        name, user, template=character.id or None, mode=character.reactions or "ask", keep=character.keep, owner=user,
        portrait=character.portrait,
    )  # fmt: skip
    step.draft.apply(new_seat(step, seat, character.sheet, name if match.kind == "duel" else PARTY))
    step.draft.restart_clock()


def free_name(step: FightStep, sheet: Sheet) -> str:
    """Returns the sheet's name, with a number added if a fighter already has that name."""
    return names.unused(sheet.name, (fighter.name for fighter in step.encounter))


def bring_up_to_date(step: FightStep, everyone: list[Character]) -> None:
    """Updates each copy in the lobby to its character's newest sheet."""
    sheets = {character.id: character.sheet for character in everyone}
    for fighter in step.encounter:
        if (sheet := sheets.get(step.fight.seats[fighter.id].template or 0)) and sheet != fighter.own_sheet:
            step.draft.set_encounter(apply(step.encounter, SyncSheet(fighter.id, sheet), step.draft.roll)[0])
