"""Draws a simulation's result as a bar chart."""

import io
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.render.maps.frame import font
from bot.render.message import ALT_LIMIT, Upload
from bot.render.simulated import Bar, Simulated, short_labels, summary
from bot.render.text import capital, clip

CHART = "simulation.png"
TIME_RAN_OUT = "The time limit came first. Give more seconds for more fights."
_ROW, _MARGIN, _BARS, _FIGURES = 44, 16, 380, 200
_MIN_LABEL_WIDTH = 230


class Section(NamedTuple):
    """A heading, and the bars below it."""

    title: str
    bars: list[Bar]
    colour: str


def sections(simulated: Simulated) -> list[Section]:
    """Returns the chart's sections: the sides' chances of winning, then the fighters' chances of being down."""
    played = [(f"{title}: " if title else "", totals) for title, totals in simulated.runs if totals.fights]
    kinds = ("chance to win", simulated.wins, "#1f5fbf"), ("down at the end", simulated.falls, "#c22f2f")
    return [
        Section(capital(f"{lead}{what}"), short_labels(bars(totals), latin=True), colour)
        for what, bars, colour in kinds
        for lead, totals in played
    ]


def footnotes(simulated: Simulated) -> list[str]:
    """Returns the lines below the bars."""
    lines = [
        f"{title}: " * bool(title)
        + (f"{totals.fights:,} fights, typically to round {totals.rounds_at(0.5)}" if totals.fights else "no fight")
        for title, totals in simulated.runs
    ]
    return [*lines, *[TIME_RAN_OUT] * simulated.timed_out]


def draw_chart(simulated: Simulated) -> Upload:
    """Draws the chart, with a bar for every side and every fighter."""
    parts, notes = sections(simulated), footnotes(simulated)
    left = 2 * _MARGIN + max(_MIN_LABEL_WIDTH, *(font(26).getlength(bar.label) for part in parts for bar in part.bars))
    rows = sum(len(part.bars) + 1.4 for part in parts) + 0.8 * len(notes) + 0.6
    picture = Image.new("RGB", (int(left + _BARS + _FIGURES), int(rows * _ROW)), "white")
    pen, y = ImageDraw.Draw(picture), _ROW * 0.7
    for title, bars, colour in parts:
        pen.text((_MARGIN, y), title, "black", font(32), "lm", stroke_width=0.6)
        for bar in bars:
            y += _ROW
            pen.text((_MARGIN, y), bar.label, "black", font(26), "lm")
            pen.rectangle((left, y - 14, left + _BARS, y + 14), "#ececec")
            pen.rectangle((left, y - 14, left + _BARS * bar.share, y + 14), colour)
            if bar.interval is not None:
                low, high = bar.interval
                pen.line((left + _BARS * low, y, left + _BARS * high, y), "black", 5)
            pen.text((left + _BARS + 12, y), bar.figure, "black", font(26), "lm")
        y += _ROW * 1.4
    for n, note in enumerate(notes):
        pen.text((_MARGIN, y + n * _ROW * 0.8), note, "#444", font(26), "lm")
    file = io.BytesIO()
    picture.save(file, "PNG")
    alt = [*[TIME_RAN_OUT] * simulated.timed_out, *filter(None, summary(simulated, short_labels))]
    return Upload(CHART, file.getvalue(), clip(" ".join(alt), ALT_LIMIT))
