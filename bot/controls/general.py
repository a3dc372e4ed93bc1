"""Buttons that several features show, and that work with no fight."""

from bot.controls.base import Control


class TutorialButton(Control, verb="guide"):
    """Shows the guided fight at that lesson."""

    lesson: int = 0


class OpenBuilderButton(Control, verb="build"):
    """Opens the builder on the character with this id. With 0 it offers a new one, and with -1 the caller's own."""

    character: int = 0
