"""What a character may spend: the campaign's budget plus its own awards. What a GM gave it is free."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from rules.model.sheet import MAX_GEAR, Armor, Sheet, Weapon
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


Piece = Weapon | Armor


@dataclass(frozen=True)
class FreeGear:
    """A weapon or a piece of armor that a GM gave, and the gifts that pay for it. It is stored."""

    piece: Piece
    gifts: tuple[Gift, ...] = ()


def numbers_of(piece: Piece) -> Piece:
    """Returns the piece without what its owner may change for free: its name, and where it is carried."""
    return piece.but(name="", slot="main", fired=0, id="") if isinstance(piece, Weapon) else replace(piece, name="")


def with_piece(sheet: Sheet, piece: Piece) -> Sheet:
    """Returns the sheet with the piece added, without checking it."""
    if isinstance(piece, Weapon):
        return replace(sheet, weapons=(*sheet.weapons, piece))
    return replace(sheet, armor=(*sheet.armor, piece))


def without_piece(sheet: Sheet, piece: Piece) -> Sheet:
    """Returns the sheet less that piece, or else less one that has the same numbers, if it has one."""
    gear: list[Piece] = [*sheet.weapons, *sheet.armor]
    alike = (x for x in gear if numbers_of(x) == numbers_of(piece))
    if found := piece if piece in gear else next(alike, None):
        gear.remove(found)
    weapons, armor = (x for x in gear if isinstance(x, Weapon)), (x for x in gear if isinstance(x, Armor))
    return replace(sheet, weapons=tuple(weapons), armor=tuple(armor))


@dataclass(frozen=True)
class PointBalance(Value):
    """A character's points on top of the campaign's budget. It is stored, so a new field needs a default."""

    awarded: int = 0
    gifts: tuple[Gift, ...] = ()
    """The parts of the sheet's price that a GM made free. Their ranges never overlap."""
    released: int = 0
    """Points that were freed when a GM removed something. They pay first for whatever a GM adds later."""
    free_gear: tuple[FreeGear, ...] = ()
    """What a GM gave. It stays free when it is passed on, unless its numbers have been changed."""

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

    def paid_on(self, line: str, price: int) -> int:
        """Returns how much of a line's price no gift covers."""
        return sum(high - low for _, low, high in _less([Gift(line, 0, price)], self.gifts))

    def with_top_free(self, line: str, price: int, amount: int) -> "PointBalance":
        """Returns the balance with the top `amount` paid points of a line made free. Lowering it then frees nothing."""
        gifts = list(self.gifts)
        for _, low, high in sorted(_less([Gift(line, 0, price)], gifts), reverse=True):
            if (part := min(amount, high - low)) > 0:
                gifts.append(Gift(line, high - part, high))
                amount -= part
        return self.but(gifts=_joined(gifts))

    def is_free(self, piece: Piece) -> bool:
        """Whether a GM gave this character the piece."""
        return any(x.piece == numbers_of(piece) for x in self.free_gear)

    def with_free_gear(self, old: Sheet, piece: Piece, most: int | None = None) -> "PointBalance":
        """Returns the balance once the piece is added to `old` for free, or for at `most` that many free points."""
        new = with_piece(old, piece)
        price = self.left(old, 0) - self.left(new, 0)
        after = self.with_gift(old, new, max(0, price if most is None else min(price, most)))
        added = FreeGear(numbers_of(piece), _less(after.gifts, self.gifts))
        return after.but(free_gear=(*self.free_gear, added)[-4 * MAX_GEAR :])

    def passing_on(self, piece: Piece, left_with: Sheet) -> "PointBalance":
        """Returns the balance after a free piece is passed on. Its gifts go too, or each holder would keep a copy.

        Other free gear that those gifts happened to pay for, such as a second sword, stays free.
        """
        others = list(self.free_gear)
        others.remove(gone := next(x for x in reversed(others) if x.piece == numbers_of(piece)))
        balance = self.but(gifts=_less(self.gifts, gone.gifts), free_gear=())
        carried = self.but(free_gear=tuple(others)).keeping_only_gear_on(left_with).free_gear
        bare = reduce(without_piece, (other.piece for other in carried), left_with)
        for other in carried:
            balance = balance.with_free_gear(bare, other.piece, self.given(left_with) - balance.given(left_with))
            *earlier, added = balance.free_gear
            balance = balance.but(free_gear=(*earlier, replace(added, gifts=(*other.gifts, *added.gifts))))
            bare = with_piece(bare, other.piece)
        return balance

    def keeping_only_gear_on(self, sheet: Sheet) -> "PointBalance":
        """Returns the balance without the record of free gear that the sheet no longer has."""
        kept: list[FreeGear] = []
        for each in self.free_gear:
            if (lighter := without_piece(sheet, each.piece)) != sheet:
                sheet, kept = lighter, [*kept, each]
        return self.but(free_gear=tuple(kept))


def _less(gifts: Iterable[Gift], taken: Iterable[Gift]) -> tuple[Gift, ...]:
    """Returns the parts of `gifts` that lie outside all of `taken`."""
    for line, low, high in taken:
        split = (
            (x._replace(high=min(x.high, low)), x._replace(low=max(x.low, high))) if x.line == line else (x,)
            for x in gifts
        )
        gifts = [part for parts in split for part in parts if part.low < part.high]
    return tuple(gifts)


def _joined(gifts: list[Gift]) -> tuple[Gift, ...]:
    joined: list[Gift] = []
    for gift in sorted(gifts):
        if joined and (joined[-1].line, joined[-1].high) == (gift.line, gift.low):
            gift = gift._replace(low=joined.pop().low)
        joined.append(gift)
    return tuple(joined)


EMPTY_BALANCE = PointBalance()
