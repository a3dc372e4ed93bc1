"""Formats a simulation's result as chart data, text and JSON."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from anyascii import anyascii

from bot.render.text import percent, shorten
from bot.simulating.totals import Totals
from rules import Encounter

_LONGEST_LABEL = 20
_UNDECIDED = "Undecided"


class Bar(NamedTuple):
    """One bar of the chart: a fraction of the fights, with an optional 95% interval."""

    label: str
    share: float
    interval: tuple[float, float] | None = None

    @property
    def figure(self) -> str:
        """The value as text, such as "62% (59-65)". The interval is rounded outward."""
        if self.interval is None:
            return percent(self.share)
        low, high = (round(100 * end, 6) for end in self.interval)
        return f"{percent(self.share)} ({math.floor(low)}-{math.ceil(high)})"


class Run(NamedTuple):
    """The totals of one batch of simulated fights, with a title for how they were played, such as "Good play"."""

    title: str
    totals: Totals


class Simulated(NamedTuple):
    """A finished simulation. `timed_out` means that the time limit came before all the fights were played."""

    encounter: Encounter
    runs: list[Run]
    timed_out: bool

    def wins(self, totals: Totals) -> list[Bar]:
        """Returns a bar for each side's wins, plus one for undecided fights if there were any."""
        sides = self._sides()
        outcomes: list[str | None] = [*sides, *([None] if totals.wins[None] else [])]
        return [Bar(side or _UNDECIDED, totals.wins[side] / totals.fights, totals.interval(side)) for side in outcomes]

    def falls(self, totals: Totals) -> list[Bar]:
        """Returns a bar for how often each fighter was down at the end, in the encounter's order."""
        return [Bar(fighter.name, totals.falls[fighter.id] / totals.fights) for fighter in self.encounter]

    def _sides(self) -> list[str]:
        return list(dict.fromkeys(fighter.side for fighter in self.encounter))

    def as_json(self) -> dict[str, Any]:
        """Returns the results of `runs[0]`, ready to be written as JSON."""
        totals = self.runs[0].totals
        return {
            "fights": totals.fights,
            "wins": {side: totals.wins[side] for side in self._sides()},
            "undecided": totals.wins[None],
            "margins": {side: round(totals.margin(side), 4) for side in self._sides()},
            "intervals": {side: [round(end, 4) for end in totals.interval(side)] for side in self._sides()},
            "median_rounds": totals.rounds_at(0.5),
            "down": {fighter.name: totals.falls[fighter.id] for fighter in self.encounter},
            "timed_out": self.timed_out,
        }


def short_labels(bars: list[Bar], *, latin: bool = False) -> list[Bar]:
    """Shortens the bars' labels, and numbers any that become identical. `latin` transliterates them to ASCII."""
    spelled = (anyascii(bar.label).strip() or "?" if latin else bar.label for bar in bars)
    labels = [shorten(label, _LONGEST_LABEL).replace("…", "..." if latin else "…") for label in spelled]
    alike, seen = Counter(labels), Counter[str]()
    for n, label in enumerate(labels):
        if alike[label] > 1:
            seen[label] += 1
            labels[n] = f"{label} ({seen[label]})"
    return [bar._replace(label=label) for bar, label in zip(bars, labels, strict=True)]


def summary(simulated: Simulated, relabel: Callable[[list[Bar]], list[Bar]] = list) -> Iterator[str]:
    """Yields the result as lines of plain text, with an empty line between runs."""
    for n, (title, totals) in enumerate(simulated.runs):
        yield from [""] * bool(n)
        lead = f"{title}, " if title else ""
        if not totals.fights:
            yield f"{lead}not one fight ended in time."
            continue
        yield f"{lead}{totals.fights:,} fights. Chance to win, with its 95% confidence interval:"
        yield from (f"{bar.label}: {bar.figure}" for bar in relabel(simulated.wins(totals)))
        short, typical, long = (totals.rounds_at(share) for share in (0.1, 0.5, 0.9))
        yield f"Typical length in rounds: {typical} (8 fights in 10 take {short} to {long})."
        falls = sorted(relabel(simulated.falls(totals)), key=lambda bar: -bar.share)
        yield "Down at the end: " + ", ".join(f"{bar.label} {bar.figure}" for bar in falls)
