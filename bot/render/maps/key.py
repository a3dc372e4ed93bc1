"""Draws the key under the map. It explains only the signs that this picture uses."""

from collections.abc import Callable
from functools import lru_cache, partial

from PIL import Image

from bot.render.maps import areas, colours, marks, tiles, tokens
from bot.render.maps.arrow import draw_arrow
from bot.render.maps.canvas import Sprite, blank, lettering, width_of
from bot.render.maps.frame import WIDTH, Frame
from bot.render.maps.plan import FULL_HEALTH, MapPlan
from rules.model.grid import SYMBOLS

LINE = 32
"""The height of one line of the key. Like the other sizes here, it is for a picture that is `WIDTH` wide."""
_TEXT, _SIGN, _SPACE, _GAP, _MARGIN = 23, 27, 4, 12, 4
_HIT, _MISS = "last hit", "last miss"
_SIGNS: dict[str, Callable[[int], Sprite]] = {
    "health": lambda size: tokens.body(0, size, FULL_HEALTH * 2 // 3),
    "hurt": lambda size: tokens.body(1, size, None),
    "can move": lambda size: tiles.within_a_move(size, colours.REACHED[0]),
    "on the ground": marks.on_the_ground,
    "surrendered": partial(tokens.white_flag, pole=colours.KEY_TEXT),
    "protect": partial(marks.role, "protect"),
    "target": partial(marks.role, "target"),
    "must flee": partial(marks.role, "must flee"),
    "hold": marks.hold,
    "dropped weapon": marks.weapon,
    "entrance": marks.entrance,
    "lurker": marks.lurker,
    "event": areas.event_sign,
    "way out": marks.way_out,
    "wall": partial(tiles.tile, "wall"),
    "water": partial(tiles.tile, "water"),
    "cliff": partial(tiles.tile, "cliff"),
    "exit": partial(tiles.tile, "exit"),
    "hazard": partial(tiles.tile, "hazard"),
}

Key = tuple[tuple[str, ...], ...]
"""The words of each entry, line by line."""


def key_for(plan: MapPlan, frame: Frame) -> Key:
    """Returns the key to what the frame shows of the plan."""
    shown = [token for token in plan.tokens if token.awake and frame.shows(token.square)]
    ringed = [token for token in shown if token.in_fight]
    symbols = "".join(plan.grid.rows[y][frame.columns.start : frame.columns.stop] for y in frame.rows)
    blow = plan.last_blow if plan.last_blow and plan.last_blow.is_in(frame) else None
    used: dict[str, bool] = {
        _HIT if blow and blow.hit else _MISS: blow is not None,
        "health": any(token.health not in (None, FULL_HEALTH) for token in ringed),
        "hurt": any(token.health is None for token in ringed),
        "can move": any(map(frame.shows, plan.within_a_move)),
        "on the ground": any(token.on_ground for token in ringed),
        "surrendered": any(token.surrendered for token in shown),
        # A mark is on its fighter's token, or else on the pointer to it.
        **{str(token.role): True for token in plan.tokens if token.role and token.in_fight},
        "hold": any(all(map(frame.shows, pair)) for pair in plan.holds),
        "dropped weapon": any(map(frame.shows, plan.dropped)),
        "entrance": any(map(frame.shows, plan.entrance)),
        "lurker": any(frame.shows(square) for square, _ in plan.lurkers),
        "event": any(areas.shows_outline(frame, area) for area in plan.events),
        "way out": any(map(frame.shows, plan.open_edge)),
        **{str(terrain): symbol in symbols for terrain, symbol in SYMBOLS.items() if terrain != "open"},
    }
    return _in_lines(tuple(words for words, is_used in used.items() if is_used))


@lru_cache(maxsize=256)
def _in_lines(entries: tuple[str, ...]) -> Key:
    lines: list[tuple[str, ...]] = []
    for words in entries:
        if lines and _length((*lines[-1], words)) <= WIDTH - 2 * _MARGIN:
            lines[-1] += (words,)
        else:
            lines.append((words,))
    return tuple(lines)


def _length(line: tuple[str, ...]) -> float:
    return sum(_SIGN + _SPACE + width_of(words, _TEXT) + _GAP for words in line) - _GAP


@lru_cache(maxsize=64)
def draw_line(line: tuple[str, ...], width: int) -> Image.Image:
    """Returns one line of the key, centred in a strip of this width."""
    scale = width / WIDTH
    strip, sign, size = blank((width, int(LINE * scale))), int(_SIGN * scale), int(_TEXT * scale)
    x, y = (WIDTH - _length(line)) / 2 * scale, strip.height / 2
    for words in line:
        if words in (_HIT, _MISS):
            draw_arrow(strip, (x, y), (x + sign, y), int(sign * 1.8), words == _HIT)
        else:
            _SIGNS[words](sign).paste(strip, (x + sign / 2, y))
        text = lettering(words, size, colours.KEY_TEXT, colours.BORDER, size / 70)
        text.paste(strip, (x + sign + _SPACE * scale + text.image.width / 2, y - scale))
        x += (_length((words,)) + _GAP) * scale
    return strip
