"""The map's colours, and the one palette that holds them and the shades between them."""

from PIL import ImageColor

INK, PAPER = "#14161b", "#ffffff"
BORDER, LETTERING, KEY_TEXT = "#262a33", "#9aa3b2", "#eef0f4"
SIDE_COLOURS = ("#1f62d0", "#c62a2a", "#b85c00", "#7a3bb0", "#1b7a4b", "#4d4d4d")
HEALTHY, HURT, FAILING, LOST = "#5df06e", "#ffd43b", "#ff9470", "#30333c"
FALLEN, TURN, HIT, MISS = "#a3a5aa", "#ffe766", "#ff8a14", "#8fe8ff"
FLOORS = "#cfba8e", "#c5af81"
REACHED, REACHED_DOT = ("#eaeccb", "#e2e5bf"), "#5f8a3c"
BRICK, BRICK_TOP, MORTAR = "#737885", "#a0a5b1", "#353842"
WATER, DEEP, FOAM = "#4fa8e0", "#2a78b8", "#dcf3ff"
SCREE, ROCK, ROCK_SHADE, CRAG = "#a98458", "#e0bf8c", "#7a5734", "#47301a"
EXIT, DOORWAY = "#2f9e63", "#123524"
HAZARD, HAZARD_STRIPE, WARNING = "#d9622b", "#a83c1c", "#ffc92e"
EVENT = "#ff4fd8"
FADED_SIDES = ("#a5c0ec", "#e8aaaa", "#e3be99", "#cab1df", "#a4cab7", "#b8b8b8")
"""`SIDE_COLOURS`, mixed with white."""

_PLAIN = (
    BORDER, INK, PAPER, LETTERING, KEY_TEXT, *SIDE_COLOURS, HEALTHY, HURT, FAILING, LOST, FALLEN, TURN, HIT, MISS,
    *FLOORS, *REACHED, REACHED_DOT, BRICK, BRICK_TOP, MORTAR, WATER, DEEP, FOAM, SCREE, ROCK, ROCK_SHADE, CRAG,
    EXIT, DOORWAY, HAZARD, HAZARD_STRIPE, WARNING, EVENT, *FADED_SIDES,
)  # fmt: skip
_NEIGHBOURS = (
    *((INK, colour) for colour in (PAPER, *SIDE_COLOURS, HEALTHY, HURT, FAILING, FALLEN, TURN)),
    *((PAPER, colour) for colour in SIDE_COLOURS),
    (BORDER, LETTERING), (BORDER, KEY_TEXT), (REACHED[0], REACHED_DOT), (BRICK, MORTAR),
    (WATER, FOAM), (WATER, DEEP), (SCREE, CRAG), (ROCK, CRAG),
    (EXIT, PAPER), (DOORWAY, PAPER), (HAZARD, HAZARD_STRIPE), (HAZARD, INK), (WARNING, INK),
)  # fmt: skip
"""Colours that meet in a drawing. The palette has shades between them, which make the edges smooth."""
_STEPS = 5


def _shades(one: str, other: str) -> list[int]:
    ends = list(zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True))
    return [round(first + (last - first) * n / _STEPS) for n in range(1, _STEPS) for first, last in ends]


PALETTE = bytes(
    [part for colour in _PLAIN for part in ImageColor.getrgb(colour)]
    + [part for pair in _NEIGHBOURS for part in _shades(*pair)]
)
INDEXES = {colour: n for n, colour in enumerate(_PLAIN)}


def side_colour(side: int) -> str:
    """Returns the colour for a side's colour index."""
    return SIDE_COLOURS[side % len(SIDE_COLOURS)]


def faded_side_colour(side: int) -> str:
    """Returns the side's colour for a fighter that has surrendered."""
    return FADED_SIDES[side % len(FADED_SIDES)]
