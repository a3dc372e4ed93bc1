"""The GM's tools in the `More…` menu."""

from typing import Literal

from bot.controls.base import Control


class GmMenuButton(Control, verb="gm"):
    """Shows the GM's tools in place of the menu of actions."""


class RewindButton(Control, verb="rewind"):
    """Does what /gm undo or /gm redo does."""

    what: Literal["undo", "redo"]


class SkipButton(Control, verb="skip"):
    """Ends the turn or closes the window, if `shown_at` is still the fight's `public_moment`.

    The button itself has no `moment`, so that its menu stays open as play goes on.
    """

    shown_at: int


class WoundsButton(Control, verb="wounds"):
    """Opens the form that wounds or heals fighters."""
