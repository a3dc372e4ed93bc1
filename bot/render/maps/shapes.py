"""The shape of each side's tokens, so that sides differ by more than their colour."""

import math

from bot.render.maps.frame import Point

POINTS = 120
"""How many points make up an outline."""


def outline(side: int, radius: float) -> list[Point]:
    """Returns the side's shape as `POINTS` points at even angles, clockwise from the top."""
    return [(x * radius, y * radius) for x, y in _SHAPES[side % len(_SHAPES)]]


def _traced(*corners: Point) -> list[Point]:
    """Returns the polygon's outline with a point at each of the circle's angles."""
    points = []
    for x, y in _CIRCLE:
        for (ax, ay), (bx, by) in zip(corners, (*corners[1:], corners[0]), strict=True):
            # The ray leaves through an edge if it passes between that edge's corners.
            if ax * y - ay * x >= -1e-9 and x * by - y * bx >= -1e-9:
                radius = (ax * by - ay * bx) / (x * (by - ay) - y * (bx - ax))
                points.append((x * radius, y * radius))
                break
    return points


def _rounded(power: float, size: float) -> list[Point]:
    """Returns a circle pushed out toward a square if `power` is over 2, or in toward a diamond if it is under."""
    radii = (size / (abs(x) ** power + abs(y) ** power) ** (1 / power) for x, y in _CIRCLE)
    return [(x * radius, y * radius) for (x, y), radius in zip(_CIRCLE, radii, strict=True)]


_CIRCLE = [(math.sin(2 * math.pi * n / POINTS), -math.cos(2 * math.pi * n / POINTS)) for n in range(POINTS)]
_ARM = (-0.58, -1), (0.58, -1), (0.58, -0.58), (1, -0.58), (1, 0.58), (0.58, 0.58)
_SHAPES = (
    _CIRCLE,
    _rounded(7, 0.95),
    _rounded(1.2, 1.04),
    _traced((-0.2, -1), (0.2, -1), (1, 0.6), (0.85, 0.9), (-0.85, 0.9), (-1, 0.6)),
    _traced(*((x * far, y * far) for (x, y), far in zip(_CIRCLE[:: POINTS // 10], [1.08, 0.74] * 5, strict=True))),
    _traced(*((sign * x, sign * y) for sign in (1, -1) for x, y in _ARM)),
)
"""Circle, square, diamond, triangle, star and cross, centred on the origin. They match the tracker's emoji."""
