"""Reads a scene's JSON file, and says where in it an error is. `scene_format.py` defines the format."""

import base64
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from pydantic import ValidationError

from bot import names, refusals
from bot.fight import casting, scenes
from bot.fight.areas import one_square, read_areas
from bot.fight.npc import Npc
from bot.fight.scenes import Scene, Setup
from bot.fight.seat import Seat
from bot.fight.state import PARTY, Fight
from bot.files import pictures, ready_sheets
from bot.files.decoding import decode, parse_json
from bot.files.pictures import Picture, Use
from bot.files.scene_format import FILE, FORMAT, VERSION, SavedEvent, SavedGoal, SavedNpc, SavedScene
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from rules import Encounter, Invalid, Refusal
from rules.board.deployment import spread
from rules.flow.triggers import check_trigger
from rules.model.goals import Goal, Trigger
from rules.model.grid import Grid
from rules.model.sheet import Square
from rules.model.state import MAX_FIGHTERS
from rules.refusals import refuse

_NOT_A_SCENE = "That is not a scene's file, which /scene export writes. Sheets are read by /character import."
_CAUSES = {
    "unexpected_keyword_argument": "no scene has this key",
    "tuple_type": "this must be a list, in square brackets",
    "too_long": "this list holds at most {max_length} entries, and it has more",
}
"""Plainer words for some of pydantic's errors."""


class SharedScene(NamedTuple):
    """A scene read from a file, which is in no campaign yet, and the pictures that it uses."""

    scene: Scene
    pictures: list[Picture]
    notes: list[str]
    """Plain-text messages for the uploader about what was skipped or assumed."""
    keys: set[str]
    """The JSON keys that the file has at its top level and in its `map`."""

    def over(self, old: Scene) -> Scene:
        """Returns the imported scene, with whatever the file leaves out, such as the map, taken from `old`.

        Goals and events name the NPCs, so a file that has NPCs replaces them too.
        """
        scene, setup, was = self.scene, self.scene.setup, old.setup
        scene = scene.but(**{text: getattr(old, text) for text in ("intro", "notes") if text not in self.keys})
        if "npcs" not in self.keys:
            setup = setup.but(npcs=was.npcs, lurkers=was.lurkers)
            setup = setup if "goals" in self.keys else setup.but(goals=was.goals)
            setup = setup if "events" in self.keys else setup.but(triggers=was.triggers)
        if "map" not in self.keys:
            setup = setup.but(grid=was.grid, entrance=was.entrance, picture=was.picture)
        elif not setup.grid:
            setup = setup.with_each(lambda npc: npc.but(square=None))
            setup = setup.but(triggers=tuple(trigger for trigger in setup.triggers if not trigger.area))
        elif was.grid and (was.grid.width, was.grid.height) == (setup.grid.width, setup.grid.height):
            setup = setup.but(**{key: getattr(was, key) for key in ("entrance", "picture") if key not in self.keys})
        if setup != scene.setup:
            setup = _checked(scene.but(setup=setup), f"what it keeps of {old.name}")
        return scene.but(setup=setup)


def worker_job(data: bytes) -> Generator[SharedScene, None, None]:
    """Yields the scene read from the file. It is a generator so that `in_a_worker` can run it."""
    pictures.set_up_worker()
    yield read(data)


def read(data: bytes) -> SharedScene:
    """Reads a scene file, and checks that a fight can be set up from it. Raises `Invalid` at the first error."""
    try:
        text = (decoded := decode(data)).text
    except Refusal:
        is_a_scene = FORMAT.encode() in data.replace(b"\0", b"")
        raise Invalid("That scene cannot be read as text. Save it as UTF-8." if is_a_scene else _NOT_A_SCENE) from None
    document = parse_json(text) if FORMAT in text or text.lstrip().startswith("{") else None
    if isinstance(document, dict) and document.get("format") == "mano-a-mano/campaign":
        raise Invalid("That is a whole campaign, which /campaign import reads.")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Invalid(_NOT_A_SCENE)
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise Invalid(
            f"That scene is format version {version}, and this bot reads {VERSION}. Its host must upgrade it."
        )
    shared = from_document(document)
    if not decoded.is_unicode:
        note = f"The file is not Unicode, and was read as {decoded.encoding}. If names look wrong, save it as UTF-8."
        shared.notes.insert(0, note)
    return shared._replace(scene=shared.scene.but(setup=_checked(shared.scene, "the scene", numbered=True)))


def _checked(scene: Scene, place: str, *, numbered: bool = False) -> Setup:
    """Sets the scene up in a lobby, and returns it as read back. Refuses a goal or an event that cannot work there.

    An error is said to be at `place`, or with `numbered` at the goal's or event's own place in the file.
    """
    with _errors_at(place):
        fight = scenes.staged(scene)
    goals, triggers = fight.encounter.goals, fight.encounter.triggers
    for what, refusal in scenes.unworkable(fight):
        own = f"goals, {goals.index(what) + 1}" if isinstance(what, Goal) else f"events, {triggers.index(what) + 1}"
        raise _error_at(own if numbered else place, refusal.reason)
    return scenes.setup_of(fight)


def from_document(document: Mapping[str, Any]) -> SharedScene:
    """Builds a scene from a file's parsed JSON."""
    try:
        saved = FILE.validate_python(document)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        place = ", ".join(str(part + 1) if isinstance(part, int) else part[:40] for part in first["loc"])
        cause = _CAUSES.get(first["type"], "").format_map(first.get("ctx", {})) or first["msg"][:200]
        raise _error_at(place, f"{cause}.") from None
    reader = _SetupReader(saved)
    with _errors_at("name, intro or notes"):
        scene = Scene(names.clean_name(saved.name), scenes.clean_text(saved.intro), scenes.clean_text(saved.notes))
    with _errors_at("map"):
        reader.add_map()
    for number, npc in enumerate(saved.npcs, 1):
        with _errors_at(f"npcs, {number}"):
            reader.add(npc)
    reader.add_wards()
    for number, goal in enumerate(saved.goals, 1):
        with _errors_at(f"goals, {number}"):
            reader.add_goal(goal)
    for number, event in enumerate(saved.events, 1):
        with _errors_at(f"events, {number}"):
            reader.add_event(event)
    found, keys = list(dict.fromkeys(reader.pictures.values())), {*document, *(document.get("map") or ())}
    return SharedScene(scene.but(setup=reader.setup), found, reader.notes, keys)


class _SetupReader:
    def __init__(self, saved: SavedScene) -> None:
        self._saved, self.setup = saved, Setup()
        self.pictures: dict[tuple[str, Use], Picture] = {}
        self._wards: dict[int | None, str] = {}
        """The name of each guard's ward, by the guard's key."""
        with _errors_at("sheets"):
            own, self.notes = sheet_files.read_objects(saved.sheets) if saved.sheets else ([], [])
        if more := [entry.sheet.name for entry in own if entry != SheetEntry(entry.sheet)]:
            self.notes.append(
                f"Skipped the notes, damage, reactions or keep on the sheet of {names.short_list(more)}. "
                "Notes go on the scene, and the others on its npcs."
            )
        self._ready = {ready.sheet.name: ready.sheet for ready in ready_sheets.everyone()}
        self._sheets = self._ready | {entry.sheet.name: entry.sheet for entry in own}

    def add_map(self) -> None:
        if saved := self._saved.map:
            (grid := Grid(saved.rows)).check()
            grid.check_areas(entrance := read_areas(saved.entrance) if saved.entrance else ())
            self.setup = Setup(grid=grid, entrance=entrance, picture=self._picture(saved.picture, "map"))

    def add(self, saved: SavedNpc) -> None:
        everyone, sheet = self.setup.everyone, names.find(saved.sheet, self._sheets.items(), "sheet")
        if len(everyone) + saved.count > MAX_FIGHTERS:
            raise refusals.too_many_with_lurkers(MAX_FIGHTERS)
        if saved.ward and saved.temper not in ("wary", "guard"):
            raise Invalid(f"Only a guard has a ward, and its temper is {saved.temper}. Take out one of the two.")
        name = names.clean_name(saved.name or sheet.name)
        seat = Seat(
            name, ready_made=sheet.name if self._ready.get(sheet.name) == sheet else None, hidden=saved.hidden,
            mode=saved.reactions, keep=saved.keep, group=names.clean_name(saved.group or name),
            autoplay=saved.autoplay, portrait=self._picture(saved.portrait, "portrait"),
        )  # fmt: skip
        npc = Npc(
            seat, sheet, names.clean_name(saved.side), saved.damage, None, saved.surprised, saved.on_ground,
            saved.unused_actions, saved.second_weapon, saved.in_round,
            temper="guard" if saved.ward else saved.temper, gives_up=saved.gives_up,
        )  # fmt: skip
        called = casting.names_for(Fight("", 0), name, saved.count, everyone)
        if saved.count == 1 and saved.name and name not in (other.name for other in everyone):
            called = [name]
        copies = [npc.called(x).but(square=at) for x, at in zip(called, self._squares(saved), strict=True)]
        copies = [copy.but(key=-n) for n, copy in enumerate(copies, len(everyone) + 1)]
        self._wards |= {copy.key: saved.ward for copy in copies if saved.ward}
        kind = "lurkers" if saved.lurking or saved.in_round else "npcs"
        self.setup = self.setup.but(**{kind: (*getattr(self.setup, kind), *copies)})

    def add_wards(self) -> None:
        def guarding(npc: Npc) -> Npc:
            if npc.key not in self._wards:
                return npc
            with _errors_at(f"the ward of {npc.name}"):
                ward = self._npc(self._wards[npc.key])
                if ward == npc or ward.side != npc.side:
                    raise refuse("not-an-ally-to-guard", fighter=npc.name, side=npc.side)
            return npc.but(ward=ward.key)

        self.setup = self.setup.with_each(guarding)

    def add_goal(self, saved: SavedGoal) -> None:
        npc = None if saved.character is None else self._npc(saved.character)
        if npc in self.setup.lurkers:
            raise Invalid("Players can read the goals, so a goal cannot name a lurker. Let that NPC start in the open.")
        side = names.find(saved.side, ((side, side) for side in self.setup.sides), "side")
        if saved.kind != "protect" and any(x.side == side and x.kind != "protect" for x in self.setup.goals):
            raise Invalid(f"A side has one goal to win by, and {side} has one already. Take one of them out.")
        goal = Goal(side, saved.kind, npc.key if npc else None, saved.rounds)
        if goal in self.setup.goals:
            raise Invalid("That goal is there twice. Take one of them out.")
        self.setup = self.setup.but(goals=(*self.setup.goals, goal))

    def add_event(self, saved: SavedEvent) -> None:
        hurt, down = (None if name is None else self._npc(name).key for name in (saved.hurt, saved.down))
        area = () if saved.area is None else read_areas(saved.area)
        if area and self.setup.grid is None:
            raise Invalid("It has an area, and the file has no map. Give the event another cause, or give a map.")
        coming = dict.fromkeys(npc.key or 0 for name in saved.reveal for npc in self._lurkers(name))
        say = scenes.clean_event_text(saved.say)
        trigger = Trigger(saved.round, hurt, down, area, PARTY if area else "", say, tuple(coming), saved.damage)
        check_trigger(Encounter(grid=self.setup.grid), trigger)
        self.setup = self.setup.but(triggers=(*self.setup.triggers, trigger))

    def _npc(self, name: str) -> Npc:
        return names.find(name, ((npc.name, npc) for npc in self.setup.everyone), "NPC", "Add it under npcs.")

    def _lurkers(self, name: str) -> list[Npc]:
        """Returns the lurker with this name, or else the lurkers of the group with this name."""
        lurkers = self.setup.lurkers
        named = {npc.group: [other for other in lurkers if other.group == npc.group] for npc in lurkers}
        named |= {npc.name: [npc] for npc in lurkers}
        return names.find(name, named.items(), "lurker", "Set lurking on those whom it reveals.")

    def _squares(self, saved: SavedNpc) -> list[Square | None]:
        if saved.at is None or not saved.count:
            return [None] * saved.count
        if (grid := self.setup.grid) is None:
            raise Invalid("It has a square, and the scene has no map. Take out its at, or give a map.")
        grid.check_areas(areas := read_areas(saved.at))
        if saved.count == 1 and (square := one_square(areas)):
            return [square]
        return list(spread(grid, areas, saved.count, {npc.square for npc in self.setup.everyone}))

    def _picture(self, name: str | None, use: Use) -> str | None:
        """Loads the picture called `name` in the file, and returns the hash under which it will be stored."""
        if name is None:
            return None
        if (name, use) not in self.pictures:
            try:
                data = base64.b64decode(self._saved.pictures[name])
            except (KeyError, ValueError):
                raise Invalid("Its picture is missing from pictures, or is not in Base64.") from None
            self.pictures[name, use] = pictures.prepared(data, use)
        return self.pictures[name, use].key


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _error_at(place, refusal.reason) from None


def _error_at(place: str, what: str) -> Invalid:
    return Invalid(f"Nothing was imported. In that file, at {place}: {what}")
