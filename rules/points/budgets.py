"""What a character may spend: the campaign's budget and its own awards, with a GM's gifts left out of the count."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.model.sheet import Sheet
from rules.model.value import Value
from rules.points.prices import bill, points

NEW_CHARACTER = 300
"""About what the game gives one."""


class Gift(NamedTuple):
    """A stretch of one line of the bill that costs nothing. So giving a gift up buys nothing else."""

    line: str
    low: int
    high: int


@dataclass(frozen=True)
class PointBalance(Value):
    """A character's points beyond the budget. It is stored, so a new field needs a default."""

    awarded: int = 0
    gifts: tuple[Gift, ...] = ()
    """No two overlap."""
    released: int = 0
    """Points that came free because a GM took something away. They pay for what a GM puts back."""

    def given(self, sheet: Sheet) -> int:
        """How much of the sheet's price is gifts."""
        lines = bill(sheet) if self.gifts else {}
        return sum(max(0, min(lines.get(line, 0), high) - low) for line, low, high in self.gifts)

    def left(self, sheet: Sheet, budget: int) -> int:
        """The points that are still to spend. Below 0, the sheet is over the budget."""
        return budget + self.awarded + self.given(sheet) - points(sheet)

    def after_cuts(self, old: Sheet, new: Sheet) -> "PointBalance":
        """The purse without the gifts that a GM has taken away in making the new sheet."""
        before, now = bill(old), bill(new)
        cut = {line: now.get(line, 0) for line in before if now.get(line, 0) < before[line]}
        kept = (gift._replace(high=min(gift.high, cut.get(gift.line, gift.high))) for gift in self.gifts)
        return self.but(gifts=tuple(gift for gift in kept if gift.low < gift.high))

    def with_gift(self, old: Sheet | None, new: Sheet, amount: int) -> "PointBalance":
        """The purse with so many more points given, toward the lines that have got dearer."""
        before, gifts = bill(old) if old else {}, list(self.gifts)
        for line, price in bill(new).items():
            start = before.get(line, 0)
            for _, low, high in sorted([*(gift for gift in gifts if gift.line == line), Gift(line, price, price)]):
                if (part := min(amount, min(low, price) - start)) > 0:
                    gifts.append(Gift(line, start, start + part))
                    amount -= part
                start = max(start, high)
        return self.but(gifts=_joined(gifts))


def _joined(gifts: list[Gift]) -> tuple[Gift, ...]:
    """The gifts in order, with those that touch made one."""
    joined: list[Gift] = []
    for gift in sorted(gifts):
        if joined and (joined[-1].line, joined[-1].high) == (gift.line, gift.low):
            gift = gift._replace(low=joined.pop().low)
        joined.append(gift)
    return tuple(joined)


EMPTY_BALANCE = PointBalance()
