"""The controls of spars and duels."""

from bot.controls.base import Control


class SparButton(Control, verb="spar"):
    """Starts a spar in this channel, as /spar does with no options."""


class AcceptButton(Control, verb="accept"):
    """Takes up a challenge, with the active character or else a ready-made hero."""


class DeclineButton(Control, verb="call-off"):
    """Turns a challenge down, or for whoever called for the spar or duel, calls it off."""


class PickFighterButton(Control, verb="fight-as"):
    """Opens the menu of fighters to enter a spar or duel with."""


class YieldButton(Control, verb="yield"):
    """Gives up."""


class RematchButton(Control, verb="rematch"):
    """Calls for the same spar or duel again."""


class NextSceneButton(Control, verb="next-scene"):
    """After a win in the ready-made adventure, calls for its next scene."""


class AdventureButton(Control, verb="adventure"):
    """Starts the ready-made adventure in this channel, as a spar."""
