"""Giving a new fighter its sheet, name, seat and side, whether it is a player character or an NPC."""

from itertools import count

from bot import names
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY
from bot.files import ready_sheets
from bot.refusals import refuse
from bot.render.counters import SIDE_SHAPES
from bot.store.characters import Character
from bot.usecases.core.context import FightContext
from bot.usecases.core.step import FightStep
from rules import Sheet
from rules.commands import Join


def side_named(context: FightContext, typed: str) -> str:
    """The side whose whole name is the text, or else the name for a new one."""
    name = names.clean_name(typed.strip().lstrip("".join(SIDE_SHAPES)) or typed)
    sides = dict.fromkeys(
        (*(fighter.side for fighter in (*context.encounter, *context.encounter.absent.values())), PARTY, FOES)
    )
    known = [(side, side) for side in sides]
    found = names.whole_matches(typed, known) or names.whole_matches(name, known)
    if len(found) > 1:
        raise refuse("ambiguous-name", typed=name, choices=", ".join(side for side, _ in found))
    return found[0][1] if found else names.clean_name(typed)


def new_seat(step: FightStep, seat: Seat, sheet: Sheet, side: str, **more: object) -> Join:
    """Adds the seat under the next id, and returns the command that brings its fighter in."""
    id = max(step.fight.seats, default=0) + 1
    step.draft.set(seats={**step.fight.seats, id: seat})
    return Join(id, sheet, side, seat.name, **more)  # type: ignore[arg-type]


def foes_of(sheets: list[Character]) -> list[tuple[str, Character]]:
    """The campaign's NPC sheets, then the ready-made ones whose names those have not taken."""
    own = [(c.name, c) for c in sheets if c.npc]
    taken = {names.key(name) for name, _ in own}
    ready = {**ready_sheets.FOES, **ready_sheets.HEROES}
    return own + [(name, Character(foe.sheet, npc=True)) for name, foe in ready.items() if names.key(name) not in taken]


def names_for(context: FightContext, base: str, how_many: int) -> list[str]:
    """Names for the copies. A lone one keeps the name, and once the fight is on no number is given out twice."""
    taken = {names.key(fighter.name) for fighter in context.encounter}
    kin = any(context.fight.seats[fighter.id].group == base for fighter in context.encounter)
    if how_many == 1 and not kin and names.key(base) not in taken:
        return [base]
    first = 2 if names.key(base) in taken else 1
    if context.encounter.phase != "setup":
        taken |= {names.key(fighter.name) for fighter in context.encounter.absent.values()}
    free = (name for n in count(first) if names.key(name := names.numbered(base, n)) not in taken)
    return [next(free) for _ in range(how_many)]
