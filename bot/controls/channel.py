"""The controls on the messages that everyone sees: the lobby, the tracker, results and the window."""

import zlib

from bot.controls.base import Control
from bot.fight.who import Who
from rules.model.state import Stakes


class JoinButton(Control, verb="join"):
    """Joins with the active character, or offers a hero."""


class AddFoesButton(Control, verb="foes"):
    """Opens the GM's menu of foes."""


class StartButton(Control, verb="start"):
    """Starts the fight."""


class SamePartyButton(Control, verb="same-party"):
    """Brings in the player characters of the campaign's last fight."""


class AttackButton(Control, verb="attacks"):
    """Opens the action menu on attacks."""


class ActButton(Control, verb="acts"):
    """Opens the action menu on everything but attacks."""


class EndTurnButton(Control, verb="end-turn"):
    """Ends a turn. Its `moment` is the fight's `public_turn`, so it works for the whole of that turn."""

    who: Who | None = None
    """With none, whoever has the turn."""


class CoverButton(Control, verb="covers"):
    """Opens the cover menu."""


class FormationButton(Control, verb="plans"):
    """Opens the formation menu."""


class ReactionsButton(Control, verb="modes"):
    """Opens the reactions menu."""


class EndFightButton(Control, verb="end"):
    """Ends the encounter."""


class StrikeButton(Control, verb="strike"):
    """Answers the window with the best attack that one action buys."""


class OtherAnswerButton(Control, verb="other"):
    """Opens the action menu on everything that can answer the window."""


class PassButton(Control, verb="pass"):
    """Declines the window."""


class PassThisTurnButton(Control, verb="pass-turn"):
    """Declines this window and the turn's later ones."""


class StakesButton(Control, verb="stakes"):
    """The GM's ruling on what a fighter's improvised deed does if it succeeds."""

    fighter: int
    stakes: Stakes


class OneTapButton(Control, verb="go"):
    """Takes a suggested action against the target. With no `word` it is chosen only now, as for a hidden fighter."""

    fighter: int
    target: int
    word: str = ""
    weapon: int = 0
    """The `name_key` of its name, or 0 for none."""


class SpoilsButton(Control, verb="spoils"):
    """Opens the GM's menu of awards, loot and deeds for the fight with this id."""

    fight: int


class DetailsButton(Control, verb="details"):
    """Shows a page of the sums of the exchanges that ended in some steps of the fight with this id.

    `first` and `last` are the public numbers of those steps.
    """

    fight: int
    first: int
    last: int
    page: int = 0


class SideMenuButton(Control, verb="sides"):
    """Offers the sides to join."""


def name_key(name: str | None) -> int:
    """A number for the name of a weapon or a group, which may be too long for an id and may hold its colons."""
    return zlib.crc32(name.encode()) if name else 0


class TargetChoice(Control, verb="at"):
    """Makes the fighter's best attack on the target."""

    fighter: int
    target: int = 0


class OnlyIfAttackedButton(Control, verb="if-attacked"):
    """Stops windows waiting for the caller's fighters as bystanders, each until its own next turn."""


class SlipFreeButton(Control, verb="slip"):
    """Takes the free escape that a failed grapple has given the fighter."""

    fighter: int


class HaltButton(Control, verb="halt"):
    """Ends the turn, and drops what is left of the formation's plans."""


class ResumeButton(Control, verb="resume"):
    """Goes on after the GM's pause, or starts autoplay again."""


class TakeOverButton(Control, verb="take-over"):
    """Ends autoplay for the fighter."""

    fighter: int
    """With 0, for all the caller's own."""
