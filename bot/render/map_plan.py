"""All that the map's picture shows, as a value: equal plans give equal pictures, so nothing is drawn twice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

from anyascii import anyascii

from bot.fight.visible import View
from bot.render.text import clip
from rules import Fighter
from rules.grid import Grid, square_name
from rules.movement import allowance, reachable, where_is
from rules.sheet import Square

PICTURE = "map.png"
_ALT_LIMIT = 1024


@dataclass(frozen=True)
class Token:
    square: Square
    tag: str
    side: int
    awake: bool
    on_ground: bool
    has_turn: bool
    came_from: tuple[Square, ...]


@dataclass(frozen=True)
class MapPlan:
    grid: Grid
    tokens: tuple[Token, ...]
    within_a_move: frozenset[Square]
    dropped: frozenset[Square]
    alt: str


def map_plan(view: View) -> MapPlan | None:
    e, holder = view.e, view.e.holder
    if e.grid is None:
        return None
    tag = tags(view)
    tokens = tuple(
        Token(where_is(f), tag[f.id], view.sides.index(f.side), f.awake, f.on_ground, f.id == e.turn, f.came_from)
        for f in e
    )
    moves: frozenset[Square] = frozenset()
    # A partner's strength decides how far a pair moves, so a hidden partner hides that too.
    if holder and holder.awake and not view.secret & {holder.id, holder.hold and holder.hold.partner}:
        moves = frozenset(reachable(e, holder, allowance(e, holder)))
    places = "; ".join(f"{f.name} ({f.side}) on {square_name(where_is(f))}{'' if f.awake else ', down'}" for f in e)
    turn = f" {holder.name} has the turn." if holder else ""
    alt = clip(f"A map of {e.grid.width} by {e.grid.height} squares.{turn} {places}", _ALT_LIMIT)
    return MapPlan(e.grid, tokens, moves, frozenset(item.square for item in e.dropped if item.square), alt)


def tags(view: View) -> dict[int, str]:
    """Two or three Latin letters and digits for each token: any font has those, and the tracker gives the key."""
    given: dict[int, str] = {}
    for id, fighter in sorted(view.e.fighters.items()):
        taken = {tag.lower() for tag in given.values()}
        given[id] = next(tag for tag in _candidates(fighter) if tag.lower() not in taken)
    return given


def _candidates(fighter: Fighter) -> Iterator[str]:
    latin = anyascii(fighter.name)
    letters = re.sub(r"[^A-Za-z]", "", latin) or "X"
    first = letters[0].upper()
    number = re.search(r"\b(\d{1,2})$", latin)
    # The number goes first, or the tag would read as a square.
    numbered = [number[1] + first] if number else []
    return chain(numbered, (first + letter.lower() for letter in letters[1:]), (f"{n}{first}" for n in count(1)))
