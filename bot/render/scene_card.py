"""The private messages that show a scene to a GM, and the audit line about a scene."""

import zlib
from collections.abc import Iterator

from bot.controls.scenes import (
    CopySceneButton,
    EditSceneButton,
    PlaySceneButton,
    SceneFoesButton,
    SceneTool,
    SceneToolButton,
    SimulateSceneButton,
    UndoSceneButton,
)
from bot.fight.scenes import Scene, Setup
from bot.files import adventure
from bot.render import event_list, goals
from bot.render.lurker_list import described
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message, Row, Upload
from bot.render.text import bold, clip, escape, pages, plural, quoted
from rules.model.grid import area_names

SAVED = "Saved."
_TOOLS: dict[SceneTool, str] = {"map": "Map", "paint": "Paint", "place": "Place", "goal": "Goal"}
_READY_MADE_FOOTER = f"From “{adventure.TITLE}”, which is the bot's own and not the game's authors'. Only GMs see this."


def checksum(setup: Setup) -> int:
    """Returns a checksum of a scene's NPCs and map, by which an Undo button detects later changes."""
    return zlib.crc32(repr(setup).encode())


def shown(scene: Scene, picture: Upload | None, lead: str = "") -> list[Message]:
    """Returns the messages that show the whole scene."""
    texts = (("To read aloud", scene.intro), ("Your notes", scene.notes))
    lines = [line for title, text in texts if text for line in (f"**{title}**", *quoted(text), "")]
    first, *more = pages([*lines, *_contents(scene.setup)], CARD_LIMIT)
    return [_message(scene, lead, first, picture), *(Message(card=Card(page)) for page in more)]


def changed(scene: Scene, picture: Upload | None, lead: str) -> Message:
    """Returns the reply to an edit: the scene's NPCs and map, with an Undo button."""
    undo = Button("Undo", UndoSceneButton(scene.id, checksum(scene.setup)))
    return _message(scene, lead, clip("\n".join(_contents(scene.setup)), CARD_LIMIT), picture, undo)


def _message(scene: Scene, lead: str, text: str, picture: Upload | None, *more: Button) -> Message:
    id, footer = scene.id, _READY_MADE_FOOTER if scene.is_ready_made else "Only GMs see this."
    playing = Button("Play it here", PlaySceneButton(id), "primary"), Button("Simulate", SimulateSceneButton(id))
    rows: tuple[Row, ...] = ((*playing, Button("Copy", CopySceneButton(id))),)
    if not scene.is_ready_made:
        tools = (Button(label, SceneToolButton(id, tool)) for tool, label in _TOOLS.items())
        removing = [Button("Remove", SceneToolButton(id, "remove"))] * bool(scene.setup.everyone)
        edits = Button("Edit text", EditSceneButton(id)), *removing, *more
        rows = (Button("Add foes", SceneFoesButton(id)), *tools), (*playing, *edits)
    card = Card(text, escape(scene.name), footer, picture and picture.name)
    return Message(clip(lead, CONTENT_LIMIT), card, rows, (picture,) if picture else ())


def _contents(setup: Setup) -> Iterator[str]:
    if not (setup.everyone or setup.grid):
        yield "It has no NPC and no map yet. Begin with **Add foes** or **Map**."
    yield from (f"🎯 {goals.in_full(goal, setup.names.__getitem__)}" for goal in setup.goals)
    for title, npcs in (("In the open", setup.npcs), ("Lurking", setup.lurkers)):
        if npcs:
            yield from (f"**{title}**", *(f"- {line}" for line in described(npcs, setup.names)), "")
    if setup.triggers:
        yield from ("**Events**", *event_list.lines(setup.triggers, setup.names), "")
    if grid := setup.grid:
        entrance = area_names(setup.entrance[:8]) + ", …" * (len(setup.entrance) > 8)
        size = f"{grid.width} by {grid.height}"
        yield f"**Map** {size}. The party enters at {entrance}."


def summary(setup: Setup) -> str:
    """Returns plain text such as "3 NPCs, 1 lurking, map 10 by 8"."""
    parts = [plural(len(setup.npcs), "NPC"), *[f"{len(setup.lurkers)} lurking"] * bool(setup.lurkers)]
    return ", ".join([*parts, f"map {setup.grid.width} by {setup.grid.height}" if setup.grid else "no map"])


def fitted_to(party: int) -> str:
    """Returns the note that one of the bot's ready-made scenes was scaled to this party size."""
    return f"Fitted to a party of {party}."


def chapter_detail(chapter: adventure.Chapter) -> str:
    """Describes one of the bot's ready-made scenes for a list: its number in the adventure, and what it teaches."""
    return f"ready-made, {chapter.place}: {chapter.teaches}"


def audit(done: str, scene: Scene) -> str:
    """Returns the audit line for a change to a scene. `done` is a verb such as "Made"."""
    return f"{done} the scene {bold(scene.name)}: {summary(scene.setup)}."
