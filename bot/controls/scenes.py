"""The controls of scenes. `scene` is a scene's id, which is negative for scenes of the ready-made adventure."""

from bot.controls.base import Control


class SceneMenuButton(Control, verb="scenes"):
    """Shows a GM the scenes that can be loaded into this lobby."""


class PlaySceneButton(Control, verb="play-scene"):
    """Loads the scene into this channel's lobby, or opens a lobby with it."""

    scene: int


class SimulateSceneButton(Control, verb="try-scene"):
    """Simulates the scene against the campaign's party."""

    scene: int


class CopySceneButton(Control, verb="copy-scene"):
    """Makes a copy of the scene in the campaign."""

    scene: int


class UndoSceneButton(Control, verb="undo-scene"):
    """Undoes the scene's last change. `checksum` is used to refuse if its NPCs or map have changed again since."""

    scene: int
    checksum: int


class EditSceneButton(Control, verb="edit-scene"):
    """Opens the form with the scene's name, intro and notes."""

    scene: int
