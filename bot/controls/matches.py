"""The controls of spars and duels."""

from bot.controls.base import Control


class SparButton(Control, verb="spar"):
    """Starts a spar in this channel, as /spar does with no options."""


class AcceptButton(Control, verb="accept"):
    """Accepts a challenge, with the caller's active character or else a ready-made hero."""


class DeclineButton(Control, verb="call-off"):
    """Declines a challenge. If the host presses it, cancels the spar or duel."""


class PickFighterButton(Control, verb="fight-as"):
    """Opens the menu of fighters to enter a spar or duel with."""


class YieldButton(Control, verb="yield"):
    """Gives up the spar or duel."""


class RematchButton(Control, verb="rematch"):
    """Opens the same spar or duel again."""


class NextSceneButton(Control, verb="next-scene"):
    """Opens the next scene of the ready-made adventure, after a win."""


class AdventureButton(Control, verb="adventure"):
    """Starts the ready-made adventure in this channel, as a spar."""


class DailyButton(Control, verb="daily"):
    """Starts today's daily fight."""


class RankedDuelButton(Control, verb="ranked"):
    """Challenges anyone to a ranked duel."""
