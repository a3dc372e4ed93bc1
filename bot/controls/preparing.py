"""The controls of the private messages that get people and sheets ready for a fight."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from dataclasses import dataclass
from typing import Literal

from bot.controls.base import Control, FormControl

_ROOM_FOR_A_SIDE = 42


@dataclass(frozen=True)
class SideName:
    """A side's name in an id, which has room for only so many bytes of it, and cannot hold its colons."""

    name: str

    def __str__(self) -> str:
        return urlsafe_b64encode(self.name.encode()[:_ROOM_FOR_A_SIDE]).decode()

    @classmethod
    def read(cls, parts: deque[str]) -> "SideName":
        """Takes the part that `__str__` wrote off the front of an id."""
        return cls(urlsafe_b64decode(parts.popleft()).decode(errors="ignore"))


class HeroChoice(Control, verb="hero"):
    """Makes the ready-made hero a character of that user, and brings it in on that side."""

    user: int
    side: SideName
    hero: str = ""


class FoeChoice(Control, verb="foe"):
    """A pick in the GM's menu of foes."""

    select: Literal["count", "autoplay", "add"]
    how_many: int
    autoplay: str | None = None
    """With none, as the campaign is set."""
    value: str = ""
    """The new count or level, a foe's name after an equals sign, or a `page_value`."""


class UseStrikeBackButton(Control, verb="strike-back"):
    """Sets the fighter's reactions to strike-back."""

    fighter: int


class EditSheetForm(FormControl, verb="edited"):
    """New numbers or a new name for a character."""

    character: int
    shown: str
    """What the form showed when it was opened."""
    notes: str
    """A checksum of the notes that it showed."""


class RevealButton(Control, verb="reveal"):
    """Brings in the lurkers of the group whose name has this `name_key`, or with 0 all of them."""

    group: int = 0


class SideMenuButton(Control, verb="sides"):
    """Offers the sides to join."""


class SideChoice(Control, verb="side"):
    """Joins on that side, or in a lobby goes over to it."""

    value: str = ""
    """Its name after an equals sign."""
