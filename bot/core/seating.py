"""Gives a new fighter its sheet, seat, side and square, whether it is a player character or an NPC."""

from collections.abc import Sequence

from bot import names, refusals
from bot.core.context import FightContext
from bot.core.step import FightStep
from bot.fight.casting import require_room
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY
from bot.files import ready_sheets
from bot.render.counters import SIDE_SHAPES
from bot.store.characters import Character
from rules import Sheet
from rules.board.deployment import spread
from rules.commands import Join
from rules.model.grid import Area
from rules.model.sheet import Square
from rules.refusals import refuse


def side_named(context: FightContext, typed: str) -> str:
    """Returns the existing side whose full name is the text, or else the cleaned text as a new side's name."""
    name = names.clean_name(typed.strip().lstrip("".join(SIDE_SHAPES)) or typed)
    fighters = *context.encounter, *context.encounter.absent.values()
    sides = dict.fromkeys((*(fighter.side for fighter in fighters), PARTY, FOES))
    known = [(side, side) for side in sides]
    found = names.whole_matches(typed, known) or names.whole_matches(name, known)
    if len(found) > 1:
        raise refusals.ambiguous_name(name, ", ".join((side for side, _ in found)))
    return found[0][1] if found else names.clean_name(typed)


def existing_side(context: FightContext, typed: str) -> str:
    """Returns the side that the text names. Before the start, Party and Foes count even with nobody on them."""
    fight = context.view.fight
    sides = [fighter.side for fighter in fight.encounter] + [npc.side for npc in fight.lurkers]
    sides += [PARTY, FOES] if fight.encounter.phase == "setup" else []
    text = typed.strip().lstrip("".join(SIDE_SHAPES)) or typed
    return names.find(text, ((side, side) for side in dict.fromkeys(sides)), "side")


def new_seat(step: FightStep, seat: Seat, sheet: Sheet, side: str, **more: object) -> Join:
    """Adds the seat under the next free id, and returns the `Join` command for its fighter."""
    require_room(step.fight, 1)
    id = max(step.fight.seats, default=0) + 1
    step.draft.set(seats={**step.fight.seats, id: seat})
    return Join(id, sheet, side, seat.name, **more)  # type: ignore[arg-type]


def foes_of(sheets: list[Character]) -> list[tuple[str, Character]]:
    """Returns the campaign's NPC sheets by name, then the ready-made sheets whose names are not taken."""
    own = [(c.name, c) for c in sheets if c.npc]
    taken = {names.key(name) for name, _ in own}
    ready = {**ready_sheets.FOES, **ready_sheets.HEROES}
    return own + [(name, Character(foe.sheet, npc=True)) for name, foe in ready.items() if names.key(name) not in taken]


def source_of(seat: Seat, stored: list[Character]) -> Character | None:
    """Returns the character that the seat was made from, preferring an NPC sheet to a ready-made one of that name."""
    own = (c for c in stored if c.id in (seat.character, seat.template) or (c.npc and c.name == seat.ready_made))
    ready = (Character(x.sheet, npc=True) for x in ready_sheets.everyone() if x.sheet.name == seat.ready_made)
    return next(own, None) or next(ready, None)


def on_newest_sheet(npc: Npc, stored: list[Character]) -> Npc:
    """Returns the NPC with its current sheet and portrait, or unchanged if the sheet has been deleted."""
    source = source_of(npc.seat, stored)
    return npc.but(seat=npc.seat.but(portrait=source.portrait)).with_edited_sheet(source.sheet) if source else npc


async def squares_for(step: FightStep, areas: tuple[Area, ...], count: int, besides: Sequence[Npc]) -> list[Square]:
    """Picks `count` free squares in `areas` for NPCs yet to join, avoiding the squares of the NPCs in `besides`."""
    encounter, grid = step.encounter, step.encounter.grid
    if grid is None:
        raise refuse("no-map")
    staying = (fighter for fighter in encounter if fighter.placed or encounter.phase != "setup")
    taken = {*(fighter.square for fighter in staying), *(npc.square for npc in besides)}
    return await step.run_in_thread(lambda _: spread(grid, areas, count, taken))
