"""All that the map's picture shows, as a value: equal plans give equal pictures, so nothing is drawn twice."""

from dataclasses import dataclass

from bot.fight.visible import View
from bot.render.message import ALT_LIMIT
from bot.render.text import clip
from rules import Encounter
from rules.grid import Grid, square_name
from rules.movement import allowance, reachable, where_is
from rules.sheet import Square

PICTURE = "map.png"


@dataclass(frozen=True)
class Token:
    """One fighter on the map. `side` is its side's colour."""

    square: Square
    tag: str
    side: int
    awake: bool
    on_ground: bool
    has_turn: bool
    came_from: tuple[Square, ...]


@dataclass(frozen=True)
class MapPlan:
    """What to draw, and the picture's alt text."""

    grid: Grid
    tokens: tuple[Token, ...]
    within_a_move: frozenset[Square]
    dropped: frozenset[Square]
    alt: str


def map_plan(view: View) -> MapPlan | None:
    """The plan of the fight's map, or None if it has no map."""
    encounter, holder = view.encounter, view.encounter.holder
    if encounter.grid is None:
        return None
    tokens = tuple(
        Token(
            where_is(f),
            view.label(f.id),
            view.fight.colours[f.side],
            f.awake,
            f.on_ground,
            f.id == encounter.turn,
            f.came_from,
        )
        for f in encounter
    )
    moves: frozenset[Square] = frozenset()
    # A partner's strength decides how far a pair moves, so a hidden partner hides that too.
    if holder and holder.awake and not view.secret & {holder.id, holder.hold and holder.hold.partner}:
        moves = frozenset(reachable(encounter, holder, allowance(encounter, holder)))
    places = "; ".join(
        f"{f.name} ({f.side}) on {square_name(where_is(f))}{'' if f.awake else ', down'}" for f in encounter
    )
    turn = f" {holder.name} has the turn." if holder else ""
    size = f"{encounter.grid.width} by {encounter.grid.height}"
    alt = clip(f"A map of {size} squares.{turn} {'; '.join([places, *weapons_lying(encounter)])}", ALT_LIMIT)
    return MapPlan(
        encounter.grid, tokens, moves, frozenset(item.square for item in encounter.dropped if item.square), alt
    )


def weapons_lying(encounter: Encounter) -> list[str]:
    """Plain text for each weapon on the ground, with its square if it has one."""
    return [
        f"{item.weapon.name} lies {f'at {square_name(item.square)}' if item.square else 'on the ground'}"
        for item in encounter.dropped
    ]
