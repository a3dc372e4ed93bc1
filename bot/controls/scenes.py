"""The controls of scenes. A `scene` is its id, which for one of the ready-made adventure is below 0."""

from bot.controls.base import Control


class SceneMenuButton(Control, verb="scenes"):
    """Offers a GM the scenes to set in this lobby."""


class PlaySceneButton(Control, verb="play-scene"):
    """Sets the scene in this channel's lobby, or opens one with it."""

    scene: int


class SimulateSceneButton(Control, verb="try-scene"):
    """Simulates the scene against the campaign's party."""

    scene: int


class CopySceneButton(Control, verb="copy-scene"):
    """Makes a copy of the scene in the campaign."""

    scene: int


class UndoSceneButton(Control, verb="undo-scene"):
    """Takes back the scene's last change, if its setup still has this checksum."""

    scene: int
    checksum: int


class EditSceneButton(Control, verb="edit-scene"):
    """Opens the form with the scene's name, intro and notes."""

    scene: int
