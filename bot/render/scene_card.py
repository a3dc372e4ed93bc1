"""A scene as its GM sees it, always in private, and the audit trail's line about it."""

import zlib
from collections.abc import Iterator

from bot.controls.scenes import CopySceneButton, EditSceneButton, PlaySceneButton, SimulateSceneButton, UndoSceneButton
from bot.fight.scenes import Scene, Setup
from bot.files import adventure
from bot.render.lurker_list import described
from bot.render.message import CARD_LIMIT, CONTENT_LIMIT, Button, Card, Message, Upload
from bot.render.text import bold, clip, escape, pages, plural, quoted
from rules.model.grid import area_names

SAVED = "Saved."
HOW_TO_FILL = "Fill it with /encounter add, /map create, paint and place, and /gm set and remove, each with `scene`."
_OURS = f"From “{adventure.TITLE}”, which is the bot's own and not the game's authors'. Only GMs see this."


def checksum(setup: Setup) -> int:
    """A number that changes with the setup."""
    return zlib.crc32(repr(setup).encode())


def shown(scene: Scene, picture: Upload | None, lead: str = "") -> list[Message]:
    """All of the scene, on as many messages as that takes."""
    texts = (("To read aloud", scene.intro), ("Your notes", scene.notes))
    lines = [line for title, text in texts if text for line in (f"**{title}**", *quoted(text), "")]
    first, *more = pages([*lines, *_contents(scene.setup)], CARD_LIMIT)
    own = (
        Button("Copy", CopySceneButton(scene.id))
        if scene.is_ready_made
        else Button("Edit text", EditSceneButton(scene.id))
    )
    buttons = _play(scene), Button("Simulate", SimulateSceneButton(scene.id)), own
    return [_message(scene, lead, first, picture, buttons), *(Message(card=Card(page)) for page in more)]


def changed(scene: Scene, picture: Upload | None, lead: str) -> Message:
    """The scene's NPCs and map after a change."""
    undo = Button("Undo", UndoSceneButton(scene.id, checksum(scene.setup)))
    return _message(scene, lead, clip("\n".join(_contents(scene.setup)), CARD_LIMIT), picture, (_play(scene), undo))


def _play(scene: Scene) -> Button:
    return Button("Play it here", PlaySceneButton(scene.id), "primary")


def _message(scene: Scene, lead: str, text: str, picture: Upload | None, buttons: tuple[Button, ...]) -> Message:
    card = Card(
        text, escape(scene.name), _OURS if scene.is_ready_made else "Only GMs see this.", picture and picture.name
    )
    return Message(clip(lead, CONTENT_LIMIT), card, (buttons,), (picture,) if picture else ())


def _contents(setup: Setup) -> Iterator[str]:
    if not (setup.everyone or setup.grid):
        yield f"It has no NPC and no map yet. {HOW_TO_FILL}"
    for title, npcs in (("In the open", setup.npcs), ("Lurking", setup.lurkers)):
        if npcs:
            yield from (f"**{title}**", *(f"- {line}" for line in described(npcs)), "")
    if grid := setup.grid:
        entrance = area_names(setup.entrance[:8]) + ", …" * (len(setup.entrance) > 8)
        size = f"{grid.width} by {grid.height}"
        yield f"**Map** {size}. The party enters at {entrance} (to change it, /map place `Party`)."


def summary(setup: Setup) -> str:
    """Plain text on how much is in it."""
    parts = [plural(len(setup.npcs), "NPC"), *[f"{len(setup.lurkers)} lurking"] * bool(setup.lurkers)]
    return ", ".join([*parts, f"map {setup.grid.width} by {setup.grid.height}" if setup.grid else "no map"])


def fitted_to(party: int) -> str:
    """Says for how many a ready-made scene has been fitted."""
    return f"Fitted to a party of {party}."


def chapter_detail(chapter: adventure.Chapter) -> str:
    """Plain text for a list of scenes."""
    return f"ready-made, {-chapter.id} of {len(adventure.CHAPTERS)}: {chapter.teaches}"


def audit(done: str, scene: Scene) -> str:
    """The trail's line, for a word such as Made."""
    return f"{done} the scene {bold(scene.name)}: {summary(scene.setup)}."
