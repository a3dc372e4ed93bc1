"""What the ground does to a fighter: a hazard hurts whoever stops on it, and a trap whoever enters it."""

from collections.abc import Sequence
from itertools import pairwise

from rules.combat.draft import EncounterDraft
from rules.combat.wounds import store_wounded
from rules.events import Ticked, Triggered
from rules.model.grid import HAZARD_DAMAGE, is_inside
from rules.model.sheet import Square
from rules.model.state import Encounter, Fighter


def is_a_hazard(e: Encounter, fighter: Fighter, square: Square | None) -> bool:
    """Returns whether stopping on the square would hurt the fighter. A flier is above it, unless on the ground."""
    if e.grid is None or square is None or e.grid.terrain(square) != "hazard":
        return False
    return fighter.on_ground or not fighter.sheet.flying


def feel_the_hazard(draft: EncounterDraft, fighter: int) -> None:
    """Hurts the fighter if it is on a hazard."""
    if is_a_hazard(draft.e, draft.e[fighter], draft.e[fighter].square):
        _hurt(draft, fighter, "The hazard", HAZARD_DAMAGE)


def arrive_by(draft: EncounterDraft, fighter: int, path: Sequence[Square]) -> None:
    """Applies the ground to a fighter that has just moved, or been moved, along the path, which includes its start."""
    for trigger in draft.e.triggers:
        if trigger.happened or trigger.side != draft.e[fighter].side:
            continue
        inside = [is_inside(square, trigger.area) for square in path]
        if any(now and not before for before, now in pairwise(inside)):
            draft.set(triggers=tuple(x.but(happened=True) if x is trigger else x for x in draft.e.triggers))
            if trigger.say:
                draft.emit(Triggered(trigger.say))
            if trigger.damage:
                _hurt(draft, fighter, "The trap", trigger.damage)
    feel_the_hazard(draft, fighter)


def _hurt(draft: EncounterDraft, id: int, cause: str, damage: int) -> None:
    draft.emit(Ticked(id, cause, damage))
    store_wounded(draft, draft.e[id].but(damage=draft.e[id].damage + damage))
