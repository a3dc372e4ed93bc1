"""Who plays a fighter. Seats are stored, so new fields need defaults, and defaults must never change."""

from dataclasses import dataclass
from typing import Literal

from rules import Fighter
from rules.model.value import Value
from rules.tactics.auto_actions import ReactionMode

Autoplay = Literal["off", "easy", "hard"]


@dataclass(frozen=True)
class Seat(Value):
    """Who plays a fighter, and how. The seat stays after the fighter leaves, because the log needs its name."""

    name: str
    user: int | None = None
    """If None, any GM plays the fighter."""
    character: int | None = None
    """The id of the player character that this seat reserves for the fight."""
    template: int | None = None
    """The id of the campaign sheet that the fighter was copied from: an NPC sheet, or any sheet in a match."""
    ready_made: str | None = None
    """The name of the ready-made sheet that the fighter was copied from."""
    hidden: bool = False
    mode: ReactionMode = "ask"
    keep: int = 0
    group: str | None = None
    """The name shared by copies of one sheet: "Wolf" for "Wolf 2"."""
    label: str | None = None
    """The text on the fighter's map token."""
    formerly: tuple[str, ...] = ()
    """The fighter's last few names."""
    owner: int | None = None
    """The user who owns the character, who may differ from the `user` playing it."""
    taken_out_by: int | None = None
    """The user who last removed the fighter from the fight."""
    forgotten: bool = False
    """The owner deleted their data, so the sheet is erased once the fight no longer needs it."""
    joined_with: int | None = None
    """The character's damage when it first joined."""
    left_with: int | None = None
    """The character's damage when it left, if it is out of the fight."""
    outside: int = 0
    """The net change to the character's damage from outside this fight, such as a rest. Undo leaves it alone."""
    autoplay: Autoplay = "off"
    portrait: str | None = None
    """The key of the picture on the fighter's token."""

    @property
    def is_an_npc(self) -> bool:
        """Whether the fighter is neither a player character nor a copy of one."""
        return not (self.character or self.owner or self.forgotten)

    def named_as(self, fighter: Fighter) -> "Seat":
        """Returns this seat with the fighter's current name. On a rename, any `group` is renamed after the sheet."""
        if fighter.name == self.name:
            return self
        formerly = (*self.formerly[-2:], self.name)
        return self.but(name=fighter.name, formerly=formerly, group=self.group and fighter.sheet.name)
