"""The buttons on the messages that everyone sees: the lobby, the tracker and the window."""

from bot.controls.base import Control
from bot.fight.who import Who
from rules.state import Stakes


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
    """Ends a turn. Its `moment` is the fight's `turn_mark`, so it works for the whole of that turn."""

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
