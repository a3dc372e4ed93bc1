"""The controls of scenes. `scene` is a scene's id, which is negative for scenes of the ready-made adventure."""

from typing import Literal

from bot.controls.base import Control

SceneTool = Literal["map", "paint", "place", "goal", "remove"]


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


class ShowSceneButton(Control, verb="show-scene"):
    """Shows the scene's card."""

    scene: int


class SceneFoesButton(Control, verb="scene-foes"):
    """Opens the menu of foes for the scene."""

    scene: int


class SceneToolButton(Control, verb="scene-tool"):
    """Opens the form that changes one part of the scene."""

    scene: int
    tool: SceneTool
