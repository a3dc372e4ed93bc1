"""What a GM is told in private about an undo or a redo, when the channel's account of it leaves something out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from bot.fight.entries import Difference, Happening
from bot.fight.npc import Npc
from bot.fight.scenes import Setup
from bot.fight.visible import View
from bot.render.log.differences import difference_lines
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.replies.lurkers import described
from bot.render.text import bold, listing, pages
from bot.store.characters import Character

WHAT_IS_DIFFERENT = "What is different now, secrets included:"
NOT_UNDONE: dict[Happening, str] = {
    **dict.fromkeys(("hidden", "revealed"), "hiding"),
    **dict.fromkeys(("autoplay", "by-hand"), "autoplay"),
    **dict.fromkeys(("benched", "unbenched"), "benching"),
    **dict.fromkeys(("paused", "resumed"), "pausing"),
    "controller": "who plays a fighter",
    "settings": "the pace",
}
"""The changes that undo passes over, in words."""


def rewound(
    view: View, what: Literal["undo", "redo"], passed_over: Sequence[str], found: Iterable[Difference], more: list[str]
) -> list[Message]:
    """Every difference, hidden numbers included, and any `more` lines. `view` is a GM's."""
    lead = WHAT_IS_DIFFERENT
    if passed_over:
        lead = f"Undo does not change {listing(passed_over)}, so it took back the change before that.\n{lead}"
    changes = [f"> {line}" for line in (*difference_lines(view, found), *more)] or ["> Nothing."]
    way_back = ["If you did not mean that, /gm redo puts it back."] * (what == "undo")
    return [Message(page) for page in pages([lead, *changes, *way_back], CONTENT_LIMIT)]


def npc_changes(old: Sequence[Npc], new: Sequence[Npc], gone: str, back: str) -> Iterator[str]:
    """A line for the NPCs that only the `old` list has, and one for those that only the `new` one has."""
    for lead, these, others in ((gone, old, new), (back, new, old)):
        yield from (f"{lead}: {line}" for line in described([npc for npc in these if npc not in others]))


def sheet_changed(old: Character, new: Character) -> str:
    """Says that a manoeuvre's grant has been taken off the stored sheet too, or put back on it."""
    had, has = ([x.name for x in character.sheet.manoeuvres] for character in (old, new))
    lost, gained = [bold(x) for x in had if x not in has], [bold(x) for x in has if x not in had]
    change = f"no longer has {listing(lost)}" if lost else f"has {listing(gained) or 'its manoeuvres as they were'}"
    return f"The sheet of {bold(new.name)} {change}."


def scene_undone(old: Setup, new: Setup) -> str:
    """Names what an undo has changed in a scene."""
    parts = {"The map": old.grid != new.grid, "The entrance": old.entrance != new.entrance}
    parts["The map's picture"] = old.picture != new.picture
    changes = [
        *npc_changes(old.npcs, new.npcs, "Gone", "Back"),
        *npc_changes(old.lurkers, new.lurkers, "No longer lurking", "Lurking again"),
        *(f"{part} is as it was." for part, differs in parts.items() if differs),
    ]
    lead = "The last change to the NPCs or the map is taken back. The text stays as it is."
    return pages([lead, *(f"> {line}" for line in changes)], CONTENT_LIMIT)[0]
