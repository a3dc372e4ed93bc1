"""A simulation's result, in words and as a chart."""

import io
from collections.abc import Iterator

from anyascii import anyascii
from PIL import Image, ImageDraw

from bot.render.map_frame import font
from bot.render.message import ALT_LIMIT, Upload
from bot.render.text import clip, percent
from bot.simulating.totals import Totals
from rules import Encounter

CHART = "simulation.png"
_WIDTH, _ROW, _LABELS, _FIGURES = 800, 44, 250, 170
_MOST_BARS = 16

Bar = tuple[str, float, float | None]
"""A label, a share, and its margin of error."""


def _wins(encounter: Encounter, totals: Totals) -> list[Bar]:
    sides = list(dict.fromkeys(fighter.side for fighter in encounter))
    outcomes: list[str | None] = [*sides, *([None] if totals.wins[None] else [])]
    return [(side or "Undecided", totals.wins[side] / totals.fights, totals.margin(side)) for side in outcomes]


def _falls(encounter: Encounter, totals: Totals) -> list[Bar]:
    return sorted(((f.name, totals.falls[f.id] / totals.fights, None) for f in encounter), key=lambda bar: -bar[1])


def _figure(share: float, margin: float | None) -> str:
    return percent(share) + ("" if margin is None else f" ± {margin * 100:.1f}")


def summary(encounter: Encounter, totals: Totals) -> Iterator[str]:
    """The result as lines of plain text."""
    yield f"{totals.fights:,} fights. Chance to win, with its 95% margin of error:"
    yield from (f"{label}: {_figure(share, margin)}" for label, share, margin in _wins(encounter, totals)[:_MOST_BARS])
    short, typical, long = (totals.rounds_at(share) for share in (0.1, 0.5, 0.9))
    yield f"Typical length in rounds: {typical} (8 fights in 10 take {short} to {long})."
    yield "Down at the end: " + ", ".join(
        f"{name} {percent(share)}" for name, share, _ in _falls(encounter, totals)[:_MOST_BARS]
    )


def draw_chart(encounter: Encounter, totals: Totals) -> Upload:
    """The chances of winning and of falling, as a bar chart."""
    sections = {
        "Chance to win": (_wins(encounter, totals)[:_MOST_BARS], "#1f5fbf"),
        "Down at the end": (_falls(encounter, totals)[:_MOST_BARS], "#c22f2f"),
    }
    rows = sum(len(bars) + 1.4 for bars, _ in sections.values()) + 1.2
    picture = Image.new("RGB", (_WIDTH, int(rows * _ROW)), "white")
    pen, y, room = ImageDraw.Draw(picture), _ROW * 0.7, _WIDTH - _LABELS - _FIGURES
    for title, (bars, colour) in sections.items():
        pen.text((16, y), title, "black", font(32), "lm", stroke_width=0.6)
        for label, share, margin in bars:
            y += _ROW
            pen.text((16, y), clip(anyascii(label), 16).replace("…", "..."), "black", font(26), "lm")
            pen.rectangle((_LABELS, y - 14, _LABELS + room, y + 14), "#ececec")
            pen.rectangle((_LABELS, y - 14, _LABELS + room * share, y + 14), colour)
            if margin is not None:
                low, high = max(0.0, share - margin), min(1.0, share + margin)
                pen.line((_LABELS + room * low, y, _LABELS + room * high, y), "black", 5)
            pen.text((_WIDTH - _FIGURES + 12, y), _figure(share, margin), "black", font(26), "lm")
        y += _ROW * 1.4
    pen.text(
        (16, y), f"{totals.fights:,} fights; typical length in rounds: {totals.rounds_at(0.5)}", "#444", font(26), "lm"
    )
    file = io.BytesIO()
    picture.save(file, "PNG")
    return Upload(CHART, file.getvalue(), clip(" ".join(summary(encounter, totals)), ALT_LIMIT))
