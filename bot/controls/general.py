"""Buttons that several features show, and that work with no fight."""

from bot.controls.base import Control


class TutorialButton(Control, verb="guide"):
    """Shows one lesson of the tutorial."""

    lesson: int = 0


class OpenBuilderButton(Control, verb="build"):
    """Opens the builder on the character with this id, on a new one for 0, or on the caller's only one for -1."""

    character: int = 0


class StashButton(Control, verb="stash"):
    """Shows the party's stash in private."""
