"""Buttons that several features show, and that work with no fight."""

from bot.controls.base import Control


class TutorialButton(Control, verb="guide"):
    """Shows one lesson of the tutorial."""

    lesson: int = 0


class OpenBuilderButton(Control, verb="build"):
    """Opens the builder for the character with this id. 0 offers a new character, and -1 opens the caller's own."""

    character: int = 0
