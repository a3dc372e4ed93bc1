"""Describes what a map shows as a hashable value. Equal plans give equal pictures, so drawing can be cached."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from bot.fight.npc import Npc
from bot.fight.visible import View, state_word
from bot.render.counters import HOLD_WORDS
from bot.render.maps.frame import Frame
from bot.render.message import ALT_LIMIT
from bot.render.text import clip, length
from rules import Encounter, Fighter
from rules.board.exits import ways_out, ways_out_for
from rules.board.movement import allowance, reachable, where_is
from rules.model.goals import GoalKind
from rules.model.grid import SYMBOLS, TERRAINS, Area, Grid, square_name, squares_in
from rules.model.sheet import Square

FULL_HEALTH = 24
"""How many steps a health ring has."""

Role = Literal["protect", "target", "must flee"]
"""What a goal makes of the fighter that it names, in the key's words."""
_ROLES: dict[GoalKind, Role] = {"protect": "protect", "defeat": "target", "escape": "must flee"}
"""A token has room for one mark, so a fighter that several goals name gets the first of these."""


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
    surrendered: bool = False
    """False again if it is knocked out afterwards."""
    role: Role | None = None

    @property
    def awake(self) -> bool:
        """Whether the fighter is conscious."""
        return self.health != 0

    @property
    def in_fight(self) -> bool:
        """Whether the fighter still takes part."""
        return self.health != 0 and not self.surrendered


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
    ways_out: tuple[Square, ...] = ()
    """While someone has to escape, the squares that it can flee from, nearest first."""
    events: tuple[Area, ...] = ()
    """The areas of the events to come, each from its top left corner. Empty except in a GM's view."""

    @property
    def open_edge(self) -> tuple[Square, ...]:
        """`ways_out` if they are the map's edge, for want of exits."""
        return self.ways_out if self.ways_out and self.grid.terrain(self.ways_out[0]) != "exit" else ()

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
    tokens, roles = [], _roles(encounter)
    for f in encounter:
        if f.square is None:
            continue
        label, colour, portrait = view.label(f.id), view.fight.colours[f.side], view.fight.seats[f.id].portrait
        health, has_turn = _health(view, f), f.id == encounter.turn and not f.out
        token = Token(
            f.square, label, colour, health, f.on_ground, has_turn, f.came_from, portrait,
            f.awake and f.out == "surrendered", roles.get(f.id),
        )  # fmt: skip
        tokens.append(token)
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
    exits, events = _ways_out(encounter, encounter.grid), _event_areas(encounter)
    alt = _alt_text(view, encounter.grid, exits, events)
    return MapPlan(
        encounter.grid, tuple(tokens), moves, lying, holds, alt, map_file_name(view),
        view.fight.picture, frozenset(square for areas in entrances for square in squares_in(areas)),
        tuple((npc.square, tag) for tag, npc in lurkers_by_tag(view).items() if npc.square), _arrow(view), in_lobby,
        exits, events,
    )  # fmt: skip


def _roles(encounter: Encounter) -> dict[int, Role]:
    named = {(goal.kind, goal.fighter) for goal in encounter.goals_in_play}
    return {id: role for kind, role in reversed(_ROLES.items()) for its, id in named if its == kind and id is not None}


def _ways_out(encounter: Encounter, grid: Grid) -> tuple[Square, ...]:
    """Returns the ways out for the fighter who has to escape. Of several, that is the one whose turn is soonest."""
    escapes = [goal for goal in encounter.goals_in_play if goal.kind == "escape"]
    if not escapes:
        return ()
    order = list(encounter)
    now = encounter.order.index(encounter.turn) if encounter.turn in encounter.order else 0
    for fighter in (*order[now:], *order[:now]):
        has_to = any(goal.fighter == fighter.id if goal.fighter else goal.side == fighter.side for goal in escapes)
        if has_to and fighter.in_fight and (here := fighter.square):
            squares = ways_out_for(encounter, fighter) or ways_out(grid)
            return tuple(sorted(squares, key=lambda square: (math.dist(here, square), square)))
    return ()


def _event_areas(encounter: Encounter) -> tuple[Area, ...]:
    areas = (area for trigger in encounter.triggers if not trigger.happened for area in trigger.area)
    return tuple(dict.fromkeys(((min(x, a), min(y, b)), (max(x, a), max(y, b))) for (x, y), (a, b) in areas))


def _health(view: View, fighter: Fighter) -> int | None:
    """Returns the steps on the fighter's ring. Any wound shows as a gap, and any health as a sliver."""
    if fighter.id in view.secret or not fighter.awake or not fighter.total_damage:
        return {"unhurt": FULL_HEALTH, "hurt": None, "down": 0}[state_word(fighter)]
    steps = round(FULL_HEALTH * (1 - fighter.total_damage / fighter.sheet.health))
    return max(1, min(steps, FULL_HEALTH - 1))


def _arrow(view: View) -> Arrow | None:
    """Returns the last blow's arrow, unless one of its fighters has left or fled, or both are on one square."""
    blow, fighters = view.fight.last_blow, view.encounter.fighters
    if blow is None or blow.attacker not in fighters or blow.target not in fighters:
        return None
    start, end = fighters[blow.attacker].square, fighters[blow.target].square
    return None if start is None or end is None or start == end else Arrow(start, end, blow.hit)


def _alt_text(view: View, grid: Grid, exits: tuple[Square, ...], events: tuple[Area, ...]) -> str:
    """Describes the fighters and terrain for screen readers. If cut to fit, a third of the room is kept for terrain."""
    holder = view.encounter.holder
    turn = f" {holder.name} has the turn." if holder and not holder.out else ""
    if blow := view.fight.last_blow:
        turn += f" Last blow: {view.name(blow.attacker)} {'hit' if blow.hit else 'missed'} {view.name(blow.target)}."
    if exits:
        turn += f" Nearest way out: {square_name(exits[0])}."
    lurking = (f"{npc.name} lurks on {square_name(npc.square)}" for npc in view.fight.lurkers if npc.square)
    places = "; ".join([*(_place_of(view, f) for f in view.encounter), *lurking, *weapons_lying(view.encounter)])
    who = f"A map of {grid.width} by {grid.height} squares.{turn} {places}".strip().removesuffix(".") + "."
    areas = f" Events: {', '.join(map(_area_in_words, events))}." if events else ""
    terrain = clip(terrain_in_words(grid) + areas, max(ALT_LIMIT // 3, ALT_LIMIT - length(who) - 1))
    return f"{clip(who, ALT_LIMIT - length(terrain) - 1)} {terrain}"


def _place_of(view: View, fighter: Fighter) -> str:
    if fighter.square is None:
        return f"{fighter.name} ({fighter.side}) has fled"
    state = ", down" if not fighter.awake else ", on the ground" if fighter.on_ground else ""
    if fighter.out:
        state += ", has surrendered"
    for goal in view.encounter.goals_in_play:
        if goal.fighter == fighter.id:
            state += ", must flee" if goal.kind == "escape" else f", for {goal.side} to {goal.kind}"
    hold = f", {HOLD_WORDS[fighter.hold.position]} {view.name(fighter.hold.partner)}" if fighter.hold else ""
    return f"{fighter.name} ({fighter.side}) on {square_name(fighter.square)}{_wounds(view, fighter)}{state}{hold}"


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
            areas[TERRAINS[symbol]].append(_area_in_words(((left, tops.pop((symbol, left, right))), (right, y - 1))))
        tops = {run: tops.get(run, y) for run in runs}
    told = (f"{terrain.capitalize()}: {', '.join(areas[terrain])}." for terrain in SYMBOLS if terrain in areas)
    return " ".join(told) or "All of it is open ground."


def _area_in_words(area: Area) -> str:
    return " to ".join(map(square_name, dict.fromkeys(area)))


def weapons_lying(encounter: Encounter) -> list[str]:
    """Returns plain text for each weapon on the ground, with its square if it has one."""
    return [
        f"{item.weapon.name} lies {f'at {square_name(item.square)}' if item.square else 'on the ground'}"
        for item in encounter.dropped
    ]
