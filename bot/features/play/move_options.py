"""Builds the options of the move select: suggested squares first, then every other square in reach."""

from collections.abc import Callable

from bot.controls.paging import page_value
from bot.fight.visible import View
from bot.render.message import OPTION_LIMIT, Option
from rules import Fighter
from rules.board.movement import allowance, reachable
from rules.model.grid import square_name
from rules.model.sheet import Square
from rules.tactics.likely_moves import Purpose, sensible_squares

_PURPOSES: dict[Purpose, str] = {
    "out-of-reach": "Back out of reach",
    "away-from": "Away from {}",
    "at-length": "At weapon's length from {}",
    "toward": "Toward {}",
    "beside": "Beside {}",
}
_SQUARES_PER_PAGE = OPTION_LIMIT - 2


def square_options(
    view: View, fighter: Fighter, price: str, value_of: Callable[[Square], str], page: int, first: list[Option]
) -> tuple[Option, ...]:
    """Returns one page of squares to move to. Page 0 starts with the options in `first`, then suggested squares."""
    encounter, grid = view.encounter, view.encounter.grid
    assert grid is not None
    routes = reachable(encounter, fighter, allowance(encounter, fighter))
    within = {square: route for square, route in routes.items() if route.length}

    def option(square: Square, purpose: str = "") -> Option:
        name, terrain = square_name(square), grid.terrain(square)
        details = price, purpose and f"to {name}", f"{within[square].length:.1f} m", terrain.replace("open", "")
        return Option(purpose or name, value_of(square), " · ".join(filter(None, details)))

    squares = [option(square) for square in sorted(within)]
    pages = [squares[start : start + _SQUARES_PER_PAGE] for start in range(0, len(squares), _SQUARES_PER_PAGE)]
    if 0 < page <= len(pages):
        onward = [Option("More…", page_value(page + 1), _range(pages[page]))] if page < len(pages) else []
        return (Option("Back…", page_value(0), "to the first choices"), *pages[page - 1], *onward)
    sensible: dict[Square, Option] = {}
    for square, purpose, other in sensible_squares(encounter, fighter, view.secret):
        sensible.setdefault(square, option(square, _PURPOSES[purpose].format(other and other.name)))
    leading = [*first, *sensible.values()]
    others = [each for each in squares if all(each.value != known.value for known in leading)]
    if len(leading) + len(others) <= OPTION_LIMIT:
        return (*leading, *others)
    stride = -(-len(pages) // (OPTION_LIMIT - len(leading)))
    jumps = (
        Option(f"Squares {_range([each for some in pages[n : n + stride] for each in some])}…", page_value(n + 1))
        for n in range(0, len(pages), stride)
    )
    return (*leading, *jumps)


def _range(options: list[Option]) -> str:
    return f"{options[0].label} to {options[-1].label}"
