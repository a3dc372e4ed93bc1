"""Who plays a fighter. It is stored, so a new field needs a default, and a default never changes."""

from dataclasses import dataclass
from typing import Literal

from rules import Fighter
from rules.model.value import Value
from rules.tactics.auto_actions import ReactionMode

Autoplay = Literal["off", "easy", "hard"]
"""Whether the bot plays a fighter, and how well."""


@dataclass(frozen=True)
class Seat(Value):
    """Who plays a fighter, and how. It outlasts the fighter, whose name the log still needs."""

    name: str
    user: int | None = None
    """With none, any GM plays it."""
    character: int | None = None
    """The player character that it claims."""
    template: int | None = None
    """The id of the campaign's sheet that it is a copy of: an NPC's, or in a spar or duel any."""
    ready_made: str | None = None
    """The name of the ready-made sheet that it is a copy of."""
    hidden: bool = False
    mode: ReactionMode = "ask"
    keep: int = 0
    group: str | None = None
    """The name that it shares with the copies of one sheet."""
    label: str | None = None
    """What its token says."""
    formerly: tuple[str, ...] = ()
    """The last few names that it has had."""
    owner: int | None = None
    """Whose character it is, whoever plays it."""
    taken_out_by: int | None = None
    """Who last took it out of the fight."""
    forgotten: bool = False
    """Its owner has had their data deleted, so its sheet goes as soon as the fight can spare it."""
    joined_with: int | None = None
    left_with: int | None = None
    outside: int = 0
    """These three are damage: see `carried_damage`."""
    autoplay: Autoplay = "off"
    portrait: str | None = None
    """The key of the picture on its token."""

    @property
    def is_an_npc(self) -> bool:
        """Whether it is nobody's character, and no copy of one."""
        return not (self.character or self.owner or self.forgotten)

    def named_as(self, fighter: Fighter) -> "Seat":
        """This seat under the fighter's present name. A copy's group is renamed along with its sheet."""
        if fighter.name == self.name:
            return self
        formerly = (*self.formerly[-2:], self.name)
        return self.but(name=fighter.name, formerly=formerly, group=self.group and fighter.sheet.name)
