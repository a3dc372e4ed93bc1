"""The map's geometry: squares, lines of sight and shortest paths. Nothing here depends on fighters."""

import heapq
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_letters, ascii_uppercase
from typing import Literal, NamedTuple

from rules.model.sheet import Square
from rules.refusals import refuse

Terrain = Literal["open", "wall", "water", "cliff", "exit", "hazard"]
Area = tuple[Square, Square]
"""A rectangle, given by two opposite corners."""

MAX_SIDE = 52
SYMBOLS: dict[Terrain, str] = {"open": ".", "wall": "#", "water": "~", "cliff": "^", "exit": ">", "hazard": "!"}
TERRAINS: dict[str, Terrain] = {symbol: terrain for terrain, symbol in SYMBOLS.items()}
GROUND = ".>!"
"""The symbols of the terrain that is crossed on foot."""
HAZARD_DAMAGE = 2
SLACK = 1e-9
"""The tolerance for rounding errors when comparing distances."""
STEPS = [(dx, dy, math.hypot(dx, dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class Allowance(NamedTuple):
    """How many metres a fighter may move before an action, for each way of moving."""

    stride: float
    swimming: float
    flying: float
    climbing: float

    @property
    def furthest(self) -> float:
        """The longest possible charge. Climbing does not count."""
        return max(self.stride, self.swimming, self.flying)

    def times(self, factor: float) -> "Allowance":
        return Allowance(*(metres * factor for metres in self))

    def at_most(self, limit: float) -> "Allowance":
        return Allowance(*(min(metres, limit) for metres in self))

    def less(self, spent: float) -> "Allowance":
        return Allowance(*(max(0.0, metres - spent) for metres in self))


class Route(NamedTuple):
    """A path across the map, and its length in metres."""

    length: float
    path: tuple[Square, ...]
    """Every square on the way, including the start and the end."""

    @property
    def is_direct(self) -> bool:
        """Whether the route is as short as it would be on an empty map."""
        (x, y), (to_x, to_y) = self.path[0], self.path[-1]
        short, long = sorted((abs(to_x - x), abs(to_y - y)))
        return self.length <= long + short * (math.sqrt(2) - 1) + SLACK


@dataclass(frozen=True)
class Grid:
    """A map's terrain, in squares of 1 m."""

    rows: tuple[str, ...]
    """One string per row, with one of the `SYMBOLS` per square."""

    @classmethod
    def blank(cls, width: int, height: int) -> "Grid":
        return cls(("." * width,) * height)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def last(self) -> Square:
        """The bottom right corner."""
        return self.width - 1, self.height - 1

    def __contains__(self, square: Square) -> bool:
        return 0 <= square[0] < self.width and 0 <= square[1] < self.height

    def terrain(self, square: Square) -> Terrain:
        return TERRAINS[self.rows[square[1]][square[0]]]

    def has(self, terrain: Terrain) -> bool:
        return any(SYMBOLS[terrain] in row for row in self.rows)

    def squares(self) -> Iterator[Square]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def check(self) -> None:
        if not (self.rows and 2 <= self.width <= MAX_SIDE and 2 <= self.height <= MAX_SIDE):
            raise refuse("map-size", most=MAX_SIDE)
        if any(len(row) != self.width or set(row) - TERRAINS.keys() for row in self.rows):
            raise refuse("map-rows")

    def check_on_map(self, square: Square) -> None:
        if square not in self:
            last = self.last
            nearest = (max(0, min(square[0], last[0])), max(0, min(square[1], last[1])))
            raise refuse(
                "off-the-map", square=square_name(square), last=square_name(last), nearest=square_name(nearest)
            )

    def check_areas(self, areas: Iterable[Area]) -> None:
        for area in areas:
            for corner in area:
                self.check_on_map(corner)

    def painted(self, terrain: Terrain, one: Square, other: Square) -> "Grid":
        left, right = sorted((one[0], other[0]))
        top, bottom = sorted((one[1], other[1]))
        paint = SYMBOLS[terrain] * (right - left + 1)
        return Grid(
            tuple(
                row[:left] + paint + row[right + 1 :] if top <= y <= bottom else row for y, row in enumerate(self.rows)
            )
        )

    def side_by_side(self, one: Square, other: Square) -> bool:
        """Returns whether the squares touch at an edge, or at a corner that is not closed by two walls."""
        return max(abs(one[0] - other[0]), abs(one[1] - other[1])) <= 1 and self.in_sight(one, other)

    def in_sight(self, one: Square, other: Square) -> bool:
        """Returns whether no wall is between the centres. Grazing a corner is fine, unless two walls meet there."""
        (x, y), rows = one, self.rows
        across, down = abs(other[0] - x), abs(other[1] - y)
        dx, dy = (1 if other[0] > x else -1), (1 if other[1] > y else -1)
        gone_x = gone_y = 0
        while gone_x < across or gone_y < down:
            lead = (2 * gone_x + 1) * down - (2 * gone_y + 1) * across
            if lead == 0 and rows[y][x + dx] == "#" == rows[y + dy][x]:
                return False
            if lead <= 0:
                x, gone_x = x + dx, gone_x + 1
            if lead >= 0:
                y, gone_y = y + dy, gone_y + 1
            if rows[y][x] == "#":
                return False
        return True


def column_name(column: int) -> str:
    first, last = divmod(column, 26)
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


def square_name(square: Square) -> str:
    return f"{column_name(square[0])}{square[1] + 1}"


def area_names(areas: Iterable[Area]) -> str:
    """Formats the areas for display, such as `C3, F1:F9`."""
    return ", ".join(":".join(dict.fromkeys(map(square_name, area))) for area in areas)


def squares_in(areas: Iterable[Area]) -> list[Square]:
    """Returns the squares of the areas, area by area and row by row, without duplicates."""
    spans = ((range(min(x), max(x) + 1), range(min(y), max(y) + 1)) for x, y in (zip(*a, strict=True) for a in areas))
    return list(dict.fromkeys((x, y) for columns, rows in spans for y in rows for x in columns))


def is_inside(square: Square, areas: Iterable[Area]) -> bool:
    return any(all(min(ends) <= n <= max(ends) for n, *ends in zip(square, *area, strict=True)) for area in areas)


def overlap(one: Area, other: Area) -> bool:
    return all(min(a, b) <= max(c, d) and min(c, d) <= max(a, b) for a, b, c, d in zip(*one, *other, strict=True))


def parse_square(text: str) -> Square | None:
    """Parses a name such as `C4` or `ab12`. Returns None if the text is not in that form."""
    match = re.fullmatch(r"\s*([A-Za-z]{1,2})\s*([0-9]{1,3})\s*", text)
    if not match:
        return None
    column = 0
    for letter in match[1]:
        column = column * 26 + ascii_letters.index(letter) % 26 + 1
    return column - 1, int(match[2]) - 1


def routes(
    grid: Grid, start: Square, allowance: Allowance, blocked: frozenset[Square], *, one_square: bool = True
) -> Mapping[Square, Route]:
    """Returns the shortest route to each square within the allowance. Only fliers can pass `blocked` squares.

    With `one_square`, any allowance above 0 is enough to move one square.
    """
    stride, swimming, flying, climbing = allowance
    on_foot = dict.fromkeys(GROUND, stride) | {"~": swimming, "^": climbing, "#": 0}
    found = _search(grid, start, on_foot, blocked, one_square)
    if flying:
        flown = _search(grid, start, dict.fromkeys(TERRAINS, flying) | {"#": 0}, frozenset(), one_square)
        for square, route in flown.items():
            if square not in found or route.length < found[square].length:
                found[square] = route
    return found


def _search(
    grid: Grid, start: Square, limits: dict[str, float], blocked: frozenset[Square], one_square: bool
) -> dict[Square, Route]:
    # A longer path over faster ground may go on where a shorter one cannot, so a square is
    # visited again whenever a path gets there with a higher limit.
    across, squares, steps = _numbering(grid.width, grid.height)
    cells = "#" * (across + 1) + "##".join(grid.rows) + "#" * (across + 1)
    cell_limits = list(map(limits.__getitem__, cells))
    for x, y in blocked:
        cell_limits[(y + 1) * across + x + 1] = 0
    best_limit, queued = [0.0] * len(cells), [(math.inf, 0.0)] * len(cells)
    found: dict[Square, Route] = {}
    queue: list[tuple[float, float, tuple[Square, ...], int]] = [
        (0.0, math.inf, (start,), (start[1] + 1) * across + start[0] + 1)
    ]
    while queue:
        length, limit, path, here = heapq.heappop(queue)
        if best_limit[here] >= limit:
            continue
        if not best_limit[here]:
            found[path[-1]] = Route(length, path)
        best_limit[here] = limit
        for step, offset, beside, below in steps:
            there = here + offset
            slowest = limit if limit < cell_limits[there] else cell_limits[there]
            if best_limit[there] >= slowest:
                continue
            total, (rival_length, rival_limit) = length + step, queued[there]
            if (rival_length < total and rival_limit >= slowest) or cells[here + beside] == "#" == cells[here + below]:
                continue
            if total <= slowest + SLACK or (one_square and not length):
                queued[there] = total, slowest
                heapq.heappush(queue, (total, slowest, (*path, squares[there]), there))
    return found


@lru_cache(maxsize=16)
def _numbering(width: int, height: int) -> tuple[int, list[Square], list[tuple[float, int, int, int]]]:
    """Numbers the squares row by row, with a border of wall, because searching over integers is much faster.

    Returns the row length, the square for each number, and a tuple for each direction. The tuple has the metres of one
    step that way, what the step adds to a square's number, and the horizontal and vertical parts of that amount.
    """
    across = width + 2
    squares = [(x, y) for y in range(-1, height + 1) for x in range(-1, width + 1)]
    return across, squares, [(step, dy * across + dx, dx, dy * across) for dx, dy, step in STEPS]


@lru_cache(maxsize=16)
def walking_distances(grid: Grid, end: Square, passable: str) -> Mapping[Square, float]:
    """Returns each square's walking distance from `end`, crossing only the terrain symbols in `passable`."""
    rows, width, height = grid.rows, grid.width, grid.height
    found = {end: 0.0}
    queue = [(0.0, end)]
    while queue:
        length, (x, y) = heapq.heappop(queue)
        for dx, dy, step in STEPS:
            there = to_x, to_y = x + dx, y + dy
            if not (0 <= to_x < width and 0 <= to_y < height) or rows[to_y][to_x] not in passable:
                continue
            if length + step < found.get(there, math.inf) - SLACK and not rows[y][to_x] == "#" == rows[to_y][x]:
                found[there] = length + step
                heapq.heappush(queue, (length + step, there))
    return found
