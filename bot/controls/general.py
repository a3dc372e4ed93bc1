"""The controls that need no fight: answers to questions, and pages to read. Pages count from 0."""

from bot.controls.base import Control
from bot.fight.who import Who


class ConfirmButton(Control, verb="confirm"):
    """Says yes to a stored question."""

    question: int


class CancelButton(Control, verb="cancel"):
    """Says no to a stored question."""

    question: int


class FighterChoice(Control, verb="which"):
    """Answers a stored question about which of one's fighters is meant."""

    question: int
    who: Who = 0


class DeleteMyDataButton(Control, verb="forget"):
    """Deletes the user's own data, after asking."""


class HelpTopicChoice(Control, verb="help"):
    """Opens a page of /help."""

    topic: str = ""


class RulesTopicChoice(Control, verb="rules"):
    """Opens a page of /rules."""

    topic: str = ""


class TutorialButton(Control, verb="guide"):
    """Shows the guided fight at that lesson."""

    lesson: int = 0


class HistoryPageButton(Control, verb="history"):
    """Shows a page of the campaign's fights."""

    page: int = 0


class ReportChoice(Control, verb="report"):
    """Shows the report of the fight with this id."""

    fight: int = 0


class LogPageButton(Control, verb="log"):
    """Shows a page of the log of the fight with this id."""

    fight: int
    page: int = 0


class CharactersPageButton(Control, verb="characters"):
    """Shows a page of the campaign's characters."""

    page: int = 0


class AuditPageButton(Control, verb="audit"):
    """Shows a page of the audit trail: one user's part of it, or with 0 all of it."""

    user: int
    page: int = 0


class DetailsButton(Control, verb="details"):
    """Shows a page of the sums of the exchanges that ended in some steps of the fight with this id.

    `first` and `last` are the public numbers of those steps.
    """

    fight: int
    first: int
    last: int
    page: int = 0


class FightsPageButton(Control, verb="fights"):
    """Shows a page of the caller's fights."""

    page: int = 0
