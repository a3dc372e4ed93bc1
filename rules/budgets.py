"""What a character may spend: the campaign's budget and its own awards, with a GM's gifts left out of the count."""

from dataclasses import dataclass

from rules.prices import bill, points
from rules.sheet import Sheet
from rules.value import Value

NEW_CHARACTER = 300
"""About what the game gives one."""


@dataclass(frozen=True)
class Purse(Value):
    """A character's points beyond the budget. It is stored, so a new field needs a default."""

    awarded: int = 0
    gifts: tuple[tuple[str, int], ...] = ()
    """By line of the sheet's bill, how much of it a GM gave. So a gift cannot be sold to buy something else."""

    @property
    def given(self) -> int:
        return sum(amount for _, amount in self.gifts)

    def left(self, sheet: Sheet, budget: int) -> int:
        """The points that are still to spend. Below 0, the sheet is over the budget."""
        return budget + self.awarded + self.given - points(sheet)

    def after(self, old: Sheet | None, new: Sheet) -> "Purse":
        """The purse once its sheet has changed. Where a line has got cheaper, the gift goes first."""
        if not self.gifts:
            return self
        before, now = bill(old) if old else {}, bill(new)
        kept = ((line, amount - max(0, before.get(line, 0) - now.get(line, 0))) for line, amount in self.gifts)
        return self.but(gifts=tuple((line, amount) for line, amount in kept if amount > 0))

    def with_gift(self, old: Sheet | None, new: Sheet, amount: int) -> "Purse":
        """The purse with so many points given, toward the lines that have got dearer."""
        before, gifts = bill(old) if old else {}, dict(self.gifts)
        for line, price in bill(new).items():
            if (part := min(amount, price - before.get(line, 0))) > 0:
                gifts[line], amount = gifts.get(line, 0) + part, amount - part
        return self.but(gifts=tuple(gifts.items()))


NO_PURSE = Purse()
