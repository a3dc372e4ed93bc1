"""Chooses the square to act from, since a fighter may move before each action."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rules.actions.grappling import pushed_to
from rules.actions.melee import RUN_UP, charge_bonus
from rules.actions.missiles import range_penalty
from rules.board.ground import is_a_hazard
from rules.board.movement import (
    NEARBY,
    NO_MOVE,
    Zone,
    allowance,
    charge_distance,
    reach_of,
    reachable,
    where_is,
    without_hazards,
)
from rules.model.grid import SLACK, Route
from rules.model.sheet import Square
from rules.model.state import Fighter
from rules.policy.builds import AttackOption
from rules.policy.outlook import PLUS_ONE, Outlook
from rules.policy.wayfinding import pace_of

CAUTION = 0.3
"""How much a square's exposure to enemy attacks counts against it, where 1 would be as much as harm dealt."""
_SQUARES_WEIGHED = 24
_SMALL_MAP = 400
"""The largest area, in squares, that is always searched in full."""
_CLOSE_FOR_THE_SECOND = 0.7
"""The bonus for a square from which the second weapon also reaches, as a fraction of that weapon's attack score."""
_STUCK_IN_IT = 2
"""A hazard may hurt a fighter twice: as it steps on it, and as its turn ends."""
_LONGEST_CHASE = 4
"""An attacker with more metres than this left to move is assumed to be able to follow anywhere."""


class Footing(NamedTuple):
    """A square to act from (None to stay), its score, and what it adds to a blow's roll (`margin`) and power."""

    square: Square | None = None
    worth: float = 0
    margin: int = 0
    power: int = 0


STAYING = Footing()


class _Threat(NamedTuple):
    square: Square
    worth: float
    reach: float
    pace: float
    actions: int
    shoots: bool


class Positioning:
    """Scores the squares that `outlook.me` can move to. On a large map, only nearby ones unless `all_of_them`."""

    def __init__(self, outlook: Outlook, *, all_of_them: bool = False) -> None:
        assert outlook.e.grid is not None
        self.outlook, self.me, self.grid, self.here = outlook, outlook.me, outlook.e.grid, where_is(outlook.me)
        self.metres = allowance(outlook.e, self.me)
        is_large = self.grid.width * self.grid.height > _SMALL_MAP
        self.is_partial = is_large and max(self.metres) > NEARBY and not all_of_them
        if self.is_partial:
            self.metres = self.metres.at_most(NEARBY)
        self._worths: dict[Square, float] = {}
        self._footings: dict[tuple[int, float, bool, bool], Sequence[Footing]] = {}

    @cached_property
    def within(self) -> Mapping[Square, Route]:
        """The route to each reachable square. A fighter in a hold does not consider moving."""
        if self.me.hold or self.metres == NO_MOVE:
            return {self.here: Route(0, (self.here,))}
        return reachable(self.outlook.e, self.me, self.metres)

    @cached_property
    def _to_fight_from(self) -> list[Square]:
        """The reachable squares, except hazards, and water where the fighter would fight worse than it does now."""
        squares = without_hazards(self.outlook.e, self.me, self.within)
        return [square for square in squares if self._water(square) >= self._water(self.here)] or [self.here]

    def footings(self, target: Fighter, attack: AttackOption) -> Sequence[Footing]:
        """Returns the squares worth attacking the target from, or none if it is out of reach.

        Of the squares that give the same roll modifier and charge bonus, only the best is kept.
        """
        metres = reach_of(attack.weapon) * (2 if attack.action_type.key == "powerful-throw" else 1)
        key = (target.id, metres, attack.action_type.contest == "missile", attack.second)
        if key not in self._footings:
            self._footings[key] = self._find_footings(target, metres, *key[2:])
        found = self._footings[key]
        return found if attack.action_type.contest == "melee" else [footing._replace(power=0) for footing in found]

    def _find_footings(self, target: Fighter, metres: float, missile: bool, second: bool) -> Sequence[Footing]:
        there, me = where_is(target), self.me
        if me.hold and me.hold.partner == target.id:
            return [STAYING]
        if math.dist(self.here, there) > metres + (0 if second else max(*self.metres, math.sqrt(2))) + SLACK:
            return []
        near = [x for x in ([self.here] if second else self._to_fight_from) if math.dist(x, there) <= metres + SLACK]
        spare = me.sheet.second if not second else None
        close = _CLOSE_FOR_THE_SECOND * self.outlook.rates(me, target).second if spare else 0
        best: dict[tuple[int, int], Footing] = {}
        for square in _sampled([x for x in _sampled(near, 8 * _SQUARES_WEIGHED) if self.grid.in_sight(x, there)]):
            distance = math.dist(square, there)
            margin = self._water(square) - self._water(self.here) + (range_penalty(distance, metres) if missile else 0)
            runs = not (missile or second) and self.within[square].length > RUN_UP
            power = charge_bonus(charge_distance(self.within[square], target)) if runs else 0
            worth = self.worth(square)
            if spare and spare.kind == "melee":
                was_close = math.dist(self.here, there) <= reach_of(spare)
                worth += close * ((distance <= reach_of(spare)) - was_close)
            if (margin, power) not in best or worth > best[margin, power].worth:
                best[margin, power] = Footing(None if square == self.here else square, worth, margin, power)
        return list(best.values())

    def _water(self, square: Square) -> int:
        sheet = self.me.sheet
        is_wet = self.grid.rows[square[1]][square[0]] == "~" and (self.me.on_ground or not sheet.flying)
        return min(0, sheet.swim_skill - 4) if is_wet else 0

    def worth(self, square: Square) -> float:
        """Returns how much safer the square is than the current one. A shorter route breaks ties."""
        if square == self.here:
            return 0
        if square not in self._worths:
            safer = CAUTION * (self._exposure_here - self._exposure(square)) + self.dodged(square)
            safer += self.outlook.hazard(self.me, self.here) - _STUCK_IN_IT * self.outlook.hazard(self.me, square)
            self._worths[square] = safer - 1e-6 * self.within[square].length
        return self._worths[square]

    @cached_property
    def _exposure_here(self) -> float:
        return self._exposure(self.here)

    def _exposure(self, square: Square) -> float:
        """Scores what the enemies could do in one round to the fighter on this square.

        An enemy counts for a little less if it must move first or step round a wall to shoot, and for much less if
        getting there costs it actions.
        """
        total = 0.0
        for there, worth, reach, pace, actions, shoots in self._threats:
            gap = math.dist(square, there) - reach
            if shoots and gap <= 0:
                total += worth if self.grid.in_sight(square, there) else 0.7 * worth
            elif gap <= SLACK:
                total += worth
            elif gap <= pace * actions:
                moves = math.ceil(gap / pace - SLACK) - 1
                total += worth * (0.9 - 0.7 * moves / actions - 0.2 * gap / (pace * actions))
        # The constant keeps the fighter out of water that it fights badly in, even when no enemy is near.
        return total - self._water(square) * (PLUS_ONE * total + 0.01)

    @cached_property
    def _threats(self) -> list[_Threat]:
        found = []
        for enemy in self.outlook.enemies:
            weapon, actions = enemy.sheet.at_hand[0], max(1, enemy.sheet.speed - enemy.penalty)
            worth = self.outlook.in_a_round(enemy, self.me)
            found.append(
                _Threat(where_is(enemy), worth, reach_of(weapon), pace_of(enemy.sheet), actions, weapon.kind != "melee")
            )
        return found

    def is_under_fire(self) -> bool:
        """Returns whether an enemy has a clear shot at the fighter."""
        return any(x.shoots and Zone("", x.square, x.reach).met_from(self.grid, self.here) for x in self._threats)

    def dodged(self, square: Square) -> float:
        """Returns the total score of the declared attacks that the fighter would escape by moving to the square."""
        return sum(
            worth
            for worth, metres, squares in self._pursuers
            if not any(math.dist(x, square) <= metres + SLACK and self.grid.in_sight(x, square) for x in squares)
        )

    @cached_property
    def _pursuers(self) -> list[tuple[float, float, list[Square]]]:
        """For each attack on the fighter: its score, its reach, and the squares that the attacker can still move to."""
        e, found = self.outlook.e, []
        for declaration, attempt in self.outlook.declared_on_me():
            assert attempt.action_type.zone is not None
            left = NO_MOVE if attempt.with_second_weapon else allowance(e, attempt.actor).less(declaration.moved)
            if max(left) <= _LONGEST_CHASE:
                squares = list(reachable(e, attempt.actor, left, one_square=not declaration.moved))
                # An attacker that can move at all may also step into the square that the fighter leaves.
                squares += [self.here] * (len(squares) > 1)
                found.append((self.outlook.worth_of(attempt), attempt.action_type.zone(attempt).metres, squares))
        return found

    def safest(self) -> Footing:
        """Returns the safest square for an action with no target.

        Unless it is dodging an attack, the fighter stays close enough to reach the nearest enemy with one more move.
        """
        weapon = self.me.sheet.at_hand[0]
        zone = Zone("", where_is(self.outlook.enemies[0]), reach_of(weapon) + pace_of(self.me.sheet))
        squares = _sampled(self._to_fight_from)
        if not self._pursuers:
            squares = [square for square in squares if zone.met_from(self.grid, square)]
        far = weapon.range if weapon.kind != "melee" else 0
        spoils = PLUS_ONE * self.outlook.rates(self.me, self.outlook.enemies[0]).powerful / 2

        def worth(square: Square) -> float:
            farther = range_penalty(math.dist(square, zone.square), far)
            return self.worth(square) + spoils * (farther - range_penalty(math.dist(self.here, zone.square), far))

        best = max([self.here, *squares], key=worth)
        return STAYING if best == self.here else Footing(best, worth(best))

    def toward(self, left: Mapping[Square, float], first_square: Square) -> Square | None:
        """Returns the safest square among those closest to a zone, or None. `left` maps squares to metres to go."""
        if self.here not in left:
            # No route exists, so get as near as possible in case the enemy comes closer.
            nearest = min(self._to_fight_from, key=lambda square: round(math.dist(square, first_square), 6))
            return None if nearest == self.here else nearest
        nearer = [square for square in self.within if left.get(square, math.inf) < left[self.here] - SLACK]
        if not nearer:
            return None
        nearer = list(without_hazards(self.outlook.e, self.me, nearer))
        # Any square within one move of the zone is near enough, since the next action includes that move.
        enough = max(min(left[square] for square in nearer) + 0.5, pace_of(self.me.sheet))
        return max(_sampled([square for square in nearer if left[square] <= enough]), key=self.worth)

    def to_push_onto_a_hazard(self, target: Fighter) -> dict[Square, Square]:
        """Returns the squares from which a push would put the target on a hazard, each with that hazard."""
        e, there, found = self.outlook.e, where_is(target), {}
        in_reach, taken = Zone("", there, self.me.sheet.reach + 1), {fighter.square for fighter in e}
        for square in (x for x in self._to_fight_from if in_reach.met_from(self.grid, x)):
            behind = pushed_to(there, square)
            is_free = behind in self.grid and behind not in taken and self.grid.in_sight(there, behind)
            if is_free and is_a_hazard(e, target, behind):
                found[square] = behind
        return found

    def shove(self, left: Mapping[Square, float]) -> tuple[Fighter, Square] | None:
        """Returns an unconscious fighter that blocks the way and a square to push it from, or None."""
        e, metres, found = self.outlook.e, self.me.sheet.reach + 1, []
        taken = {fighter.square for fighter in e if fighter.id != self.me.id}
        for body in e:
            if body.awake or body.out or left.get(there := where_is(body), math.inf) >= left.get(self.here, 0):
                continue
            for square in (x for x in self._to_fight_from if Zone("", there, metres).met_from(self.grid, x)):
                behind = pushed_to(there, square)
                if behind in self.grid and behind not in taken and self.grid.in_sight(there, behind):
                    # Prefer the body nearest the zone, and a push that moves it aside rather than ahead.
                    found.append((left[there], -left.get(behind, math.inf), body.id, square))
        return (e[min(found)[2]], min(found)[3]) if found else None


def _sampled(squares: list[Square], most: int = _SQUARES_WEIGHED) -> list[Square]:
    """Returns at most `most` evenly spaced squares, always including the first, which is the nearest."""
    return squares if len(squares) <= most else [squares[n * len(squares) // most] for n in range(most)]
