"""An NPC that is not in a fight yet. It is stored, so new fields need defaults, and defaults must never change."""

from dataclasses import dataclass
from typing import Literal

from bot import names
from bot.fight.seat import Seat
from rules import Fighter, Sheet
from rules.commands import Adjust, Command, Join, Return, SetTemper
from rules.model.sheet import Square
from rules.model.state import GivesUp, Temper
from rules.model.value import Value


@dataclass(frozen=True)
class Npc(Value):
    """An NPC before it joins. It has no id or label yet, since players could spot a lurker from a gap in those."""

    seat: Seat
    sheet: Sheet
    side: str
    damage: int = 0
    square: Square | None = None
    """If None, the NPC is placed with the rest of its side."""
    surprised: bool = False
    on_ground: bool = False
    unused: int | None = None
    second_weapon: Literal["unused", "used"] | None = None
    round: int | None = None
    """The round in which a lurker is revealed automatically."""
    fighter: int | None = None
    """The old fighter id of an NPC that left the fight to lurk. It returns as that fighter, with its wounds."""
    temper: Temper = "wary"
    ward: int | None = None
    """The `known_as` of the NPC that it guards, or the id of a fighter."""
    gives_up: GivesUp = "never"
    key: int | None = None
    """A negative number that stands in for its fighter id, if a goal, an event or a guard has to name it."""

    @classmethod
    def of(cls, fighter: Fighter, seat: Seat) -> "Npc":
        """Builds an NPC from the fighter's current state, dropping plans and effects and restoring lost weapons."""
        return cls(
            seat.but(label=None, formerly=(), taken_out_by=None, left_with=None), fighter.own_sheet, fighter.side,
            fighter.damage, fighter.square if fighter.placed else None, fighter.surprised,
            fighter.on_ground and fighter.awake, fighter.unused if fighter.used else None,
            "used" if fighter.second_weapon == "used" else None,
            temper=fighter.temper, ward=fighter.ward, gives_up=fighter.gives_up,
        )  # fmt: skip

    @property
    def known_as(self) -> int | None:
        """The number by which goals, events and guards name the NPC, if it has one."""
        return self.fighter or self.key

    @property
    def name(self) -> str:
        """The NPC's name."""
        return self.seat.name

    @property
    def group(self) -> str:
        """The name shared by all copies of this NPC: "Wolf" for "Wolf 2"."""
        return self.seat.group or self.name

    def called(self, name: str) -> "Npc":
        """Returns this NPC with a new name."""
        return self.but(seat=self.seat.but(name=name))

    def with_edited_sheet(self, sheet: Sheet) -> "Npc":
        """Returns this NPC with an edited sheet. It takes the sheet's new name, unless a GM gave it a custom one."""
        if self.group != self.sheet.name or sheet.name == self.group:
            return self.but(sheet=sheet)
        number = None if self.name == self.group else names.without_number(self.name)[1]
        name = sheet.name if number is None else names.numbered(sheet.name, number)
        return self.but(sheet=sheet, seat=self.seat.but(name=name, group=sheet.name))

    def entering(self, id: int, batch: int) -> list[Command]:
        """Returns the commands that add this NPC as fighter `id`, with no more actions than its sheet allows."""
        joining = Join(
            id, self.sheet, self.side, self.name, self.damage, batch, self.surprised, self.square,
            self.temper, self.ward, self.gives_up, self.known_as,
        )  # fmt: skip
        counters = self.sheet.speed - Fighter(id, self.name, self.side, self.sheet, 0, damage=self.damage).penalty
        unused = None if self.unused is None else min(self.unused, counters)
        second_weapon = self.second_weapon if self.sheet.second else None
        posture = Adjust(id, unused=unused, second_weapon=second_weapon, on_ground=self.on_ground or None)
        return [joining] if posture == Adjust(id) else [joining, posture]

    def returning(self, left: Fighter) -> list[Command]:
        """Returns the commands that bring back the absent fighter `left`, with any changes a GM made meanwhile."""
        was, now = Npc.of(left, self.seat), left.but(sheet=self.sheet, damage=self.damage)
        unused = None if self.unused in (None, was.unused) else min(self.unused or 0, self.sheet.speed - now.penalty)
        has_a_second = self.sheet.second and left.sheet.second
        posture = Adjust(
            left.id,
            surprised=None if self.surprised == was.surprised else self.surprised,
            unused=unused,
            second_weapon=self.second_weapon if has_a_second and self.second_weapon != was.second_weapon else None,
            on_ground=self.on_ground if now.awake and self.on_ground != was.on_ground else None,
            out="no" if left.out else None,
        )
        temper = SetTemper(left.id, self.temper, self.ward, self.gives_up)
        return [Return(left.id, self.sheet, self.side, self.name, self.damage, self.square), posture, temper]
