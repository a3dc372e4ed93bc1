"""Describes what a map shows as a hashable value. Equal plans give equal pictures, so drawing can be cached."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bot.fight.npc import Npc
from bot.fight.visible import View, state_word
from bot.render.counters import HOLD_WORDS
from bot.render.maps.frame import Frame
from bot.render.message import ALT_LIMIT
from bot.render.text import clip, length
from rules import Encounter, Fighter
from rules.board.movement import allowance, reachable, where_is
from rules.model.grid import SYMBOLS, TERRAINS, Grid, square_name, squares_in
from rules.model.sheet import Square

FULL_HEALTH = 24
"""How many steps a health ring has."""


class Token(NamedTuple):
    """One fighter on the map. `tag` is its label, and `side` is its side's colour index."""

    square: Square
    tag: str
    side: int
    health: int | None
    """What is left, from 0 (down) to `FULL_HEALTH`. None if it is hurt and the viewer may not know how badly."""
    on_ground: bool
    has_turn: bool
    came_from: tuple[Square, ...]
    portrait: str | None = None

    @property
    def awake(self) -> bool:
        """Whether the fighter is conscious."""
        return self.health != 0


class Arrow(NamedTuple):
    """The last blow, from the attacker's square to the target's."""

    start: Square
    end: Square
    hit: bool

    def is_in(self, frame: Frame) -> bool:
        """Whether the frame shows either end."""
        return frame.shows(self.start) or frame.shows(self.end)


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
    last_blow: Arrow | None = None
    in_lobby: bool = False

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
        health, has_turn = _health(view, f), f.id == encounter.turn
        tokens.append(Token(where_is(f), label, colour, health, f.on_ground, has_turn, f.came_from, portrait))
    moves: frozenset[Square] = frozenset()
    # In a hold, movement depends on the partner's strength, so hide the reachable squares if either is secret.
    if holder and holder.in_fight and not view.secret & {holder.id, holder.hold and holder.hold.partner}:
        moves = frozenset(reachable(encounter, holder, allowance(encounter, holder))) - {where_is(holder)}
    lying = frozenset(item.square for item in encounter.dropped if item.square)
    holds = frozenset(
        (where_is(f), where_is(encounter[f.hold.partner])) for f in encounter if f.hold and f.id < f.hold.partner
    )
    in_lobby = encounter.phase == "setup"
    entrances = encounter.entrances.values() if in_lobby else ()
    return MapPlan(
        encounter.grid, tuple(tokens), moves, lying, holds, _alt_text(view, encounter.grid), map_file_name(view),
        view.fight.picture, frozenset(square for areas in entrances for square in squares_in(areas)),
        tuple((npc.square, tag) for tag, npc in lurkers_by_tag(view).items() if npc.square), _arrow(view), in_lobby,
    )  # fmt: skip


def _health(view: View, fighter: Fighter) -> int | None:
    """Returns the steps on the fighter's ring. Any wound shows as a gap, and any health as a sliver."""
    if fighter.id in view.secret or not fighter.awake or not fighter.total_damage:
        return {"unhurt": FULL_HEALTH, "hurt": None, "down": 0}[state_word(fighter)]
    steps = round(FULL_HEALTH * (1 - fighter.total_damage / fighter.sheet.health))
    return max(1, min(steps, FULL_HEALTH - 1))


def _arrow(view: View) -> Arrow | None:
    """Returns the last blow's arrow, unless one of its fighters has left or both are on one square."""
    blow, fighters = view.fight.last_blow, view.encounter.fighters
    if blow is None or blow.attacker not in fighters or blow.target not in fighters:
        return None
    start, end = where_is(fighters[blow.attacker]), where_is(fighters[blow.target])
    return None if start == end else Arrow(start, end, blow.hit)


def _alt_text(view: View, grid: Grid) -> str:
    """Describes the fighters and terrain for screen readers. If cut to fit, a third of the room is kept for terrain."""
    holder = view.encounter.holder
    turn = f" {holder.name} has the turn." if holder else ""
    if blow := view.fight.last_blow:
        turn += f" Last blow: {view.name(blow.attacker)} {'hit' if blow.hit else 'missed'} {view.name(blow.target)}."
    lurking = (f"{npc.name} lurks on {square_name(npc.square)}" for npc in view.fight.lurkers if npc.square)
    places = "; ".join([*(_place_of(view, f) for f in view.encounter), *lurking, *weapons_lying(view.encounter)])
    who = f"A map of {grid.width} by {grid.height} squares.{turn} {places}".strip().removesuffix(".") + "."
    terrain = clip(terrain_in_words(grid), max(ALT_LIMIT // 3, ALT_LIMIT - length(who) - 1))
    return f"{clip(who, ALT_LIMIT - length(terrain) - 1)} {terrain}"


def _place_of(view: View, fighter: Fighter) -> str:
    state = ", down" if not fighter.awake else ", on the ground" if fighter.on_ground else ""
    hold = f", {HOLD_WORDS[fighter.hold.position]} {view.name(fighter.hold.partner)}" if fighter.hold else ""
    return f"{fighter.name} ({fighter.side}) on {square_name(where_is(fighter))}{_wounds(view, fighter)}{state}{hold}"


def _wounds(view: View, fighter: Fighter) -> str:
    if state_word(fighter) != "hurt":
        return ""
    health = fighter.sheet.health
    return ", hurt" if fighter.id in view.secret else f", {health - fighter.total_damage} of {health} health left"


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
