"""Giving a new fighter its seat and its side, whether it is a player character or an NPC."""

from bot import names
from bot.fight.state import FOES, PARTY, Seat
from bot.refusals import refuse
from bot.render.counters import SIDE_SHAPES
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
