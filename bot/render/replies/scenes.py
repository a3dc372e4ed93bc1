"""What a GM is shown of scenes, always in private, and the audit trail's lines about them."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

from bot import limits
from bot.controls.scenes import (
    CopySceneButton,
    EditSceneButton,
    EditSceneForm,
    PlaySceneButton,
    SceneChoice,
    SimulateSceneButton,
    UndoSceneButton,
)
from bot.fight.scenes import Scene, Setup
from bot.files import adventure
from bot.render.message import (
    CARD_LIMIT,
    CONTENT_LIMIT,
    Button,
    Card,
    Form,
    FormField,
    Message,
    Option,
    Select,
    Upload,
    one_page,
)
from bot.render.replies.lurkers import described
from bot.render.text import bold, clip, escape, file_name, listing, pages, plural, quoted
from bot.store.characters import Character
from rules.model.grid import area_names
from rules.model.sheet import MAX_NAME

SAVED = "Saved."
HOW_TO_FILL = "Fill it with /encounter add, /map create, paint and place, and /gm set and remove, each with `scene`."
IS_SET = "The scene is set."
_ONLY_GMS = "Only GMs see this."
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
    card = Card(text, escape(scene.name), _OURS if scene.is_ready_made else _ONLY_GMS, picture and picture.name)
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


def how_to_refit(party: int) -> str:
    """The same, for a scene that has been set in a lobby."""
    return f"{fitted_to(party)} If another number join, press **Set a scene** before the start, and pick it again."


def chapter_detail(chapter: adventure.Chapter) -> str:
    """Plain text for a list of scenes."""
    return f"ready-made, {-chapter.id} of {len(adventure.CHAPTERS)}: {chapter.teaches}"


def menu(own: Sequence[tuple[str, int, str]], control: SceneChoice, page: int | None) -> Message:
    """Offers the campaign's scenes, given as name, id and summary, and then the adventure's."""
    options = [Option(name, str(id), about) for name, id, about in own]
    options += [Option(x.name, str(x.id), chapter_detail(x)) for x in adventure.CHAPTERS.values()]
    select = Select("Show a scene…" if control.then == "show" else "Set a scene…", control, one_page(options, page))
    if control.then == "play":
        return Message("A scene brings its NPCs and map into this lobby. Players do not see this list.", rows=(select,))
    lines = [f"{bold(name)} · {about}" for name, _, about in own] or ["This campaign has none. /scene new makes one."]
    ready = f"The list below also has the bot's own adventure, “{adventure.TITLE}”, to play or to copy."
    first, *more = pages(lines, CARD_LIMIT - 300)
    return Message(card=Card("\n".join([first, *["… and more."] * bool(more), "", ready]), "Scenes"), rows=(select,))


def edit_form(scene: Scene) -> Form:
    """The form with the scene's name, intro and notes, where they can have paragraphs."""
    fields = (
        FormField("name", "Name", scene.name, required=True, longest=MAX_NAME),
        FormField(
            "intro", "Intro, which the players are shown", scene.intro, longest=limits.MAX_SCENE_TEXT, lines=True
        ),
        FormField("notes", "Notes, which only GMs see", scene.notes, longest=limits.MAX_SCENE_TEXT, lines=True),
    )
    return Form(f"Edit {scene.name}", EditSceneForm(scene.id), fields)


def notes_for_play(scene: Scene) -> list[Message]:
    """The notes, for the GM who has just set the scene."""
    return list(map(Message, pages(["**Your notes**", *quoted(scene.notes)], CONTENT_LIMIT))) if scene.notes else []


def exported(scene: Scene, data: bytes) -> Message:
    """Hands over the scene's file."""
    told = f"{bold(scene.name)}, with its notes, sheets and pictures. /scene import reads it on any server."
    return Message(told, files=(Upload(file_name(scene.name, ".scene.json"), data),))


def with_new_sheets(done: str, new: Sequence[Character]) -> str:
    """Says what was done, and which NPC sheets came along."""
    return f"{done}." + (f" New NPC sheets: {listing([bold(each.name) for each in new])}." if new else "")


def name_of_a_copy(scene: Scene) -> str:
    """Its own name would hide a ready-made scene from the campaign's GMs."""
    return f"{scene.name[: MAX_NAME - 7].strip()} (copy)"


def save_over_question(name: str) -> str:
    """Asks before a scene takes this fight's NPCs and map."""
    return f"Replace the NPCs and map of {bold(name)} with this encounter's? Its intro and notes stay."


def set_over_question(scene: Scene) -> str:
    """Asks before a scene takes the place of what a lobby has."""
    return f"{bold(scene.name)} takes the place of this lobby's NPCs and map. Go on? /gm undo would bring them back."


def delete_question(scene: Scene) -> str:
    """Asks before a scene is deleted."""
    return f"Delete the scene {bold(scene.name)} for good? /scene export keeps a copy."


def deleted(scene: Scene) -> str:
    """Confirms that it is gone."""
    return f"The scene {bold(scene.name)} is deleted."


def audit(done: str, scene: Scene) -> str:
    """The trail's line, for a word such as Made."""
    return f"{done} the scene {bold(scene.name)}: {summary(scene.setup)}."


def undone_audit(scene: Scene) -> str:
    """The trail's line for an undo."""
    return f"Took back the last change to the scene {bold(scene.name)}."


def against(party: Iterable[Character], *, are_stand_ins: bool) -> str:
    """Says whom a scene was simulated against."""
    who = listing([escape(each.name) for each in party], 12)
    if are_stand_ins:
        return f"This campaign has no player characters yet, so these heroes stood in: {who}."
    return f"The party is each player's active character, with its damage: {who}."
