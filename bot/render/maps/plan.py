"""Describes what a map shows as a hashable value. Equal plans give equal pictures, so drawing can be cached."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bot.fight.npc import Npc
from bot.fight.visible import View
from bot.render.counters import HOLD_WORDS
from bot.render.message import ALT_LIMIT
from bot.render.text import clip, length
from rules import Encounter, Fighter
from rules.board.movement import allowance, reachable, where_is
from rules.model.grid import SYMBOLS, TERRAINS, Grid, square_name, squares_in
from rules.model.sheet import Square


class Token(NamedTuple):
    """One fighter on the map. `tag` is its label, and `side` is its side's colour index."""

    square: Square
    tag: str
    side: int
    awake: bool
    on_ground: bool
    has_turn: bool
    came_from: tuple[Square, ...]
    portrait: str | None = None


@dataclass(frozen=True)
class MapPlan:
    """What to draw, and the picture's alt text."""

    grid: Grid
    tokens: tuple[Token, ...]
    within_a_move: frozenset[Square]
    dropped: frozenset[Square]
    holds: frozenset[tuple[Square, Square]]
    alt: str
    file_name: str = "map.png"
    picture: str | None = None
    entrance: frozenset[Square] = frozenset()
    lurkers: tuple[tuple[Square, str], ...] = ()
    """Each lurker's square and label. Empty except in a GM's view."""

    @property
    def pictures(self) -> set[str]:
        """The keys of the stored pictures needed to draw the map."""
        return {key for key in (self.picture, *(token.portrait for token in self.tokens)) if key}


def map_file_name(view: View) -> str:
    """Returns "map.jpg" if the map has a background or portraits, else "map.png": whichever gives a smaller file."""
    seats = view.fight.seats
    return "map.jpg" if view.fight.picture or any(seats[id].portrait for id in view.encounter.order) else "map.png"


def lurkers_by_tag(view: View) -> dict[str, Npc]:
    """Returns the lurkers that have squares and that the viewer may see, by token label ("?1", "?2")."""
    return {f"?{n}": npc for n, npc in enumerate((npc for npc in view.fight.lurkers if npc.square), 1)}


def map_plan(view: View) -> MapPlan | None:
    """Returns the plan of the fight's map, or None if it has no map."""
    encounter, holder = view.encounter, view.encounter.holder
    if encounter.grid is None:
        return None
    tokens = []
    for f in encounter:
        label, colour, portrait = view.label(f.id), view.fight.colours[f.side], view.fight.seats[f.id].portrait
        has_turn = f.id == encounter.turn
        tokens.append(Token(where_is(f), label, colour, f.awake, f.on_ground, has_turn, f.came_from, portrait))
    moves: frozenset[Square] = frozenset()
    # In a hold, movement depends on the partner's strength, so hide the reachable squares if either is secret.
    if holder and holder.in_fight and not view.secret & {holder.id, holder.hold and holder.hold.partner}:
        moves = frozenset(reachable(encounter, holder, allowance(encounter, holder)))
    lying = frozenset(item.square for item in encounter.dropped if item.square)
    holds = frozenset(
        (where_is(f), where_is(encounter[f.hold.partner])) for f in encounter if f.hold and f.id < f.hold.partner
    )
    entrances = encounter.entrances.values() if encounter.phase == "setup" else ()
    return MapPlan(
        encounter.grid, tuple(tokens), moves, lying, holds, _alt_text(view, encounter.grid), map_file_name(view),
        view.fight.picture, frozenset(square for areas in entrances for square in squares_in(areas)),
        tuple((npc.square, tag) for tag, npc in lurkers_by_tag(view).items() if npc.square),
    )  # fmt: skip


def _alt_text(view: View, grid: Grid) -> str:
    """Describes the fighters and terrain for screen readers. If cut to fit, a third of the room is kept for terrain."""
    holder = view.encounter.holder
    turn = f" {holder.name} has the turn." if holder else ""
    lurking = (f"{npc.name} lurks on {square_name(npc.square)}" for npc in view.fight.lurkers if npc.square)
    places = "; ".join([*(_place_of(view, f) for f in view.encounter), *lurking, *weapons_lying(view.encounter)])
    who = f"A map of {grid.width} by {grid.height} squares.{turn} {places}".strip().removesuffix(".") + "."
    terrain = clip(terrain_in_words(grid), max(ALT_LIMIT // 3, ALT_LIMIT - length(who) - 1))
    return f"{clip(who, ALT_LIMIT - length(terrain) - 1)} {terrain}"


def _place_of(view: View, fighter: Fighter) -> str:
    state = ", down" if not fighter.awake else ", on the ground" if fighter.on_ground else ""
    hold = f", {HOLD_WORDS[fighter.hold.position]} {view.name(fighter.hold.partner)}" if fighter.hold else ""
    return f"{fighter.name} ({fighter.side}) on {square_name(where_is(fighter))}{state}{hold}"


@lru_cache(maxsize=32)
def terrain_in_words(grid: Grid) -> str:
    """Returns text such as "Wall: C3, F1 to F9. Water: A7 to B8." Each range is a rectangle."""
    areas: dict[str, list[str]] = defaultdict(list)
    tops: dict[tuple[str, int, int], int] = {}
    for y, row in enumerate((*grid.rows, "")):
        runs = {(run[1], run.start(), run.end() - 1) for run in re.finditer(r"([^.])\1*", row)}
        for symbol, left, right in sorted(tops.keys() - runs):
            corners = dict.fromkeys(((left, tops.pop((symbol, left, right))), (right, y - 1)))
            areas[TERRAINS[symbol]].append(" to ".join(map(square_name, corners)))
        tops = {run: tops.get(run, y) for run in runs}
    told = (f"{terrain.capitalize()}: {', '.join(areas[terrain])}." for terrain in SYMBOLS if terrain in areas)
    return " ".join(told) or "All of it is open ground."


def weapons_lying(encounter: Encounter) -> list[str]:
    """Returns plain text for each weapon on the ground, with its square if it has one."""
    return [
        f"{item.weapon.name} lies {f'at {square_name(item.square)}' if item.square else 'on the ground'}"
        for item in encounter.dropped
    ]
