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


class MoreButton(Control, verb="more"):
    """Opens the private menu of all that the caller may do now."""


class EndTurnButton(Control, verb="end-turn"):
    """Ends a turn. It stays valid all turn, because its `moment` field holds the turn's number, not a moment's."""

    who: Who | None = None
    """None means whoever has the turn."""


class CoverAllyButton(Control, verb="cover-ally"):
    """Makes the fighter cover the ally."""

    fighter: int
    ally: int


class FollowAllyButton(Control, verb="follow-ally"):
    """Plans a quick attack for the ally's next turn, on the ally's target. With a time limit, plans all it can."""

    fighter: int
    ally: int


class AdvisedButton(Control, verb="advised"):
    """Takes the action that the goal or the ground calls for, such as running for an exit."""

    fighter: int


class StepInButton(Control, verb="step-in"):
    """Steps in for the ally under attack whom the side cannot afford to lose."""


class EndFightButton(Control, verb="end"):
    """Ends the encounter."""


class StrikeButton(Control, verb="strike"):
    """Answers the window with the best attack that costs one action."""


class OtherAnswerButton(Control, verb="other"):
    """Opens the action menu, showing everything that can answer the window."""


class PassButton(Control, verb="pass"):
    """Passes on the open window."""


class StakesMenuButton(Control, verb="ask-stakes"):
    """Shows the GM the `StakesButton`s in private, while the window's own buttons are for those who may answer."""


class StakesButton(Control, verb="stakes"):
    """Lets the GM rule what an improvised action does to the action that it answers: stop it, -2, -1 or nothing."""

    fighter: int
    stakes: Stakes


class OneTapButton(Control, verb="go"):
    """Takes the suggested action that `word` names, such as "quick". With no `word`, the bot picks one."""

    fighter: int
    target: int
    word: str = ""
    weapon: int = 0
    """The `name_key` of the weapon's name, or 0 for no weapon."""


class SpoilsButton(Control, verb="spoils"):
    """Opens the GM's menu for awarding points, loot and new manoeuvres after the fight with this id."""

    fight: int


class ReviewButton(Control, verb="review"):
    """Shows how the finished fight with this id turned."""

    fight: int


class DetailsButton(Control, verb="details"):
    """Shows a page of the dice and modifiers of the exchanges that ended in steps `first` to `last` of a fight.

    Secret steps are not counted. Anyone can read a custom id, and a skipped number would reveal that one happened.
    """

    fight: int
    first: int
    last: int
    page: int = 0


class SideMenuButton(Control, verb="sides"):
    """Offers the sides to join."""


def name_key(name: str | None) -> int:
    """Hashes a weapon's or group's name for use in a custom id. The name itself may be too long, or have colons."""
    return zlib.crc32(name.encode()) if name else 0


class OnlyIfAttackedButton(Control, verb="if-attacked"):
    """Stops windows from waiting for the caller's fighters until their next turn, unless attacked or giving cover."""


class SlipFreeButton(Control, verb="slip"):
    """Takes the free escape that a failed grapple has given the fighter."""

    fighter: int


class ResumeButton(Control, verb="resume"):
    """Resumes after the GM's pause, or restarts autoplay."""


class TakeOverButton(Control, verb="take-over"):
    """Ends autoplay for the fighter."""

    fighter: int
    """0 means all the caller's own fighters."""


class SkipSilentButton(Control, verb="skip-silent"):
    """Lets a GM end the turn of a player who has been silent for days."""


class AutoplaySilentButton(Control, verb="autoplay-silent"):
    """Lets a GM hand the fighter of a player who has been silent for days to the bot, until that player acts."""


class SimulateButton(Control, verb="simulate"):
    """Simulates the lobby's fight for a GM."""
