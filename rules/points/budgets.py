"""What a character may spend: the campaign's budget plus its own awards. What a GM gave it is free."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.model.sheet import Sheet
from rules.model.value import Value
from rules.points.prices import points, price_list

NEW_CHARACTER = 300
"""Roughly the points that the game gives a new character."""


class Gift(NamedTuple):
    """Points that a GM gave for one item. If the GM raises health's price from 5 (`low`) to 32 (`high`), 27 are free.

    A gift is tied to its item, so removing the item frees no points to spend on anything else.
    """

    line: str
    low: int
    high: int


@dataclass(frozen=True)
class PointBalance(Value):
    """A character's points on top of the campaign's budget. It is stored, so a new field needs a default."""

    awarded: int = 0
    gifts: tuple[Gift, ...] = ()
    """The parts of the sheet's price that a GM made free. Their ranges never overlap."""
    released: int = 0
    """Points that were freed when a GM removed something. They pay first for whatever a GM adds later."""

    def given(self, sheet: Sheet) -> int:
        """Returns how much of the sheet's price is covered by gifts."""
        lines = price_list(sheet) if self.gifts else {}
        return sum(max(0, min(lines.get(line, 0), high) - low) for line, low, high in self.gifts)

    def left(self, sheet: Sheet, budget: int) -> int:
        """Returns the points left to spend. A negative number means that the sheet is over budget."""
        return budget + self.awarded + self.given(sheet) - points(sheet)

    def after_cuts(self, old: Sheet, new: Sheet) -> "PointBalance":
        """Returns the balance after a GM edits `old` into `new`. Gifts on a cheapened item shrink to fit."""
        before, now = price_list(old), price_list(new)
        cut = {line: now.get(line, 0) for line in before if now.get(line, 0) < before[line]}
        kept = (gift._replace(high=min(gift.high, cut.get(gift.line, gift.high))) for gift in self.gifts)
        return self.but(gifts=tuple(gift for gift in kept if gift.low < gift.high))

    def with_gift(self, old: Sheet | None, new: Sheet, amount: int) -> "PointBalance":
        """Returns the balance with up to `amount` more points made free, on items whose price rose in `new`."""
        before, gifts = price_list(old) if old else {}, list(self.gifts)
        for line, price in price_list(new).items():
            start = before.get(line, 0)
            for _, low, high in sorted([*(gift for gift in gifts if gift.line == line), Gift(line, price, price)]):
                if (part := min(amount, min(low, price) - start)) > 0:
                    gifts.append(Gift(line, start, start + part))
                    amount -= part
                start = max(start, high)
        return self.but(gifts=_joined(gifts))


def _joined(gifts: list[Gift]) -> tuple[Gift, ...]:
    joined: list[Gift] = []
    for gift in sorted(gifts):
        if joined and (joined[-1].line, joined[-1].high) == (gift.line, gift.low):
            gift = gift._replace(low=joined.pop().low)
        joined.append(gift)
    return tuple(joined)


EMPTY_BALANCE = PointBalance()
