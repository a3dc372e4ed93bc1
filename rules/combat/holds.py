"""Keeps the two fighters in a hold side by side, and tracks the free escape after a failed grappling action."""

import math
from collections.abc import Iterator

from rules.combat.draft import EncounterDraft
from rules.combat.wounds import end_hold
from rules.events import Changed
from rules.model.grid import square_name
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter, Hold, Position

_OPPOSITE: dict[Position, Position] = {"dominant": "inferior", "inferior": "dominant", "neutral": "neutral"}


def are_together(e: Encounter, one: Fighter, other: Fighter) -> bool:
    """Returns whether the two are close enough for a hold. Always True with no map."""
    return not (e.grid and one.square and other.square) or e.grid.side_by_side(one.square, other.square)


def close_for_a_hold(draft: EncounterDraft, grappler: int, target: int) -> bool:
    """Puts the two side by side, by moving the grappler one square or pulling the target in. False if no room."""
    (x, y), (to_x, to_y) = (draft.e[id].square or (0, 0) for id in (grappler, target))
    one_step = max(abs(x - to_x), abs(y - to_y)) <= 2
    mover, anchor = (grappler, target) if one_step else (target, grappler)
    return bring_together(draft, mover, anchor, spared=grappler)


def bring_together(
    draft: EncounterDraft, mover: int, anchor: int, *, through_walls: bool = False, spared: int | None = None
) -> bool:
    """Moves `mover` beside `anchor`, or failing that `anchor` beside `mover`. Returns False if neither has room.

    The fighter `spared` is never moved onto a hazard.
    """
    e = draft.e
    if are_together(e, e[mover], e[anchor]):
        return True
    ways = [
        (one, other, square)
        for one, other in ((e[mover], e[anchor]), (e[anchor], e[mover]))
        for square in _free_squares_beside(e, other, one, through_walls)
        if not (one.id == spared and e.grid and e.grid.terrain(square) == "hazard")
    ]
    if not ways:
        return False
    moved, other, square = min(ways, key=lambda way: not _suits(e, way[0], way[2]))
    draft.change(moved.id, square=square, came_from=(moved.square,), placed=True)
    draft.emit(Changed("brought-together", moved.id, other.id, square_name(square)))
    return True


def _free_squares_beside(e: Encounter, anchor: Fighter, mover: Fighter, through_walls: bool) -> Iterator[Square]:
    assert e.grid and anchor.square and mover.square
    (x, y), start, taken = anchor.square, mover.square, {fighter.square for fighter in e}
    around = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    for square in sorted(around, key=lambda square: math.dist(square, start)):
        free = square in e.grid and square not in taken and e.grid.side_by_side(anchor.square, square)
        if free and (through_walls or e.grid.in_sight(start, square)):
            yield square


def _suits(e: Encounter, fighter: Fighter, square: Square) -> bool:
    """Returns whether the square is open ground and the fighter can walk, or is water and the fighter can swim."""
    assert e.grid is not None
    stride, swimming = fighter.sheet.stride, fighter.sheet.swimming
    return bool({"open": stride, "exit": stride, "water": swimming}.get(e.grid.terrain(square)))


def break_if_apart(draft: EncounterDraft, fighter: int) -> None:
    hold = draft.e[fighter].hold
    if hold and not are_together(draft.e, draft.e[fighter], draft.e[hold.partner]):
        end_hold(draft, fighter)
        draft.emit(Changed("hold-broken", fighter, hold.partner))


def resume_hold(draft: EncounterDraft, fighter: int, hold: Hold) -> None:
    """Restores the hold of a fighter who left and returned, if both are in the fight, free and side by side."""
    e, back, partner = draft.e, draft.e[fighter], draft.e.fighters.get(hold.partner)
    if partner and partner.in_fight and back.in_fight and not partner.hold and are_together(e, back, partner):
        draft.change(fighter, hold=Hold(partner.id, hold.position))
        draft.change(partner.id, hold=Hold(fighter, _OPPOSITE[hold.position]))
        draft.emit(Changed("hold-resumed", fighter, partner.id))


def offer_free_escape(draft: EncounterDraft, fighter: int) -> None:
    """Lets the fighter leave its hold for free, because its partner has just failed a grappling action."""
    hold = draft.e[fighter].hold
    if hold and hold.position != "dominant":
        draft.change(fighter, hold=hold.but(may_let_go=True, failed_in=draft.e.turns))
        draft.emit(Changed("may-let-go", fighter, hold.partner))


def withdraw_free_escapes(draft: EncounterDraft, *, but_for_turn: int | None = None) -> None:
    """Cancels the free escapes that were not taken, except any offered during turn number `but_for_turn`."""
    for fighter in draft.e.fighters.values():
        if fighter.hold and fighter.hold.may_let_go and fighter.hold.failed_in != but_for_turn:
            draft.change(fighter.id, hold=fighter.hold.but(may_let_go=False, failed_in=0))
