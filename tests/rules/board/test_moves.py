import math
import random

import pytest

from rules.board.moves import short_moves
from rules.model.grid import Allowance, Grid, routes

SIDE = 9
SQUARES = [(x, y) for x in range(SIDE) for y in range(SIDE)]


@pytest.mark.parametrize("seed", range(20))
def test_the_nearest_square_is_what_looking_at_every_square_finds(seed):
    chance = random.Random(seed)
    grid = Grid(tuple("".join(chance.choices(".#~^", (7, 2, 1, 1), k=SIDE)) for _ in range(SIDE)))
    start, enemy, ally, *targets = chance.sample([x for x in SQUARES if grid.terrain(x) != "wall"], 12)
    allowance = Allowance(chance.randint(1, 6), chance.randint(0, 3), chance.choice((0, 0, 4)), 1)
    moves = short_moves(grid, start, allowance, frozenset({enemy}), frozenset({enemy, ally}), True)
    ends = routes(grid, start, allowance, frozenset({enemy}))
    for target, metres in ((target, metres) for target in targets for metres in (1, 1.5, 3, 100)):
        near = {x for x in ends.keys() - {enemy, ally} if math.dist(x, target) <= metres and grid.in_sight(x, target)}
        assert moves.gets_within(metres, target) == bool(near)
        found = moves.nearest_within(metres, target)
        if near:
            assert found in near and ends[found].length == pytest.approx(min(ends[x].length for x in near))
        else:
            assert found is None
