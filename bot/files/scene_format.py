"""The format of a scene's JSON file, and writing one. `scene_file.py` reads it."""

import base64
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, with_config

from bot import limits, names
from bot.fight.npc import Npc
from bot.fight.scenes import Scene, Setup
from bot.fight.seat import Autoplay
from bot.fight.state import FOES, PARTY
from bot.files.pictures import Picture
from bot.files.sheets.sheet_fields import SheetEntry, to_fields
from rules import Sheet
from rules.model.goals import MAX_GOALS, MAX_TRIGGERS, GoalKind, Trigger
from rules.model.grid import area_names, square_name
from rules.model.sheet import MAX_SPEED
from rules.model.state import MAX_FIGHTERS, GivesUp, Temper
from rules.tactics.auto_actions import ReactionMode

FORMAT, VERSION = "mano-a-mano/scene", 2
"""Version 2 added goals, events, tempers, exits and hazards. A scene with none of them is written as version 1."""
_no_other_keys = with_config(ConfigDict(extra="forbid"))
_Text = Annotated[str, Field(max_length=1000)]


def _as_a_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


@_no_other_keys
@dataclass(frozen=True)
class SavedMap:
    """The file's `map`."""

    rows: tuple[str, ...]
    entrance: _Text | None = None
    picture: str | None = None


@_no_other_keys
@dataclass(frozen=True)
class SavedNpc:
    """An entry of `npcs`."""

    sheet: _Text
    name: _Text | None = None
    group: _Text | None = None
    count: Annotated[int, Field(ge=0, le=MAX_FIGHTERS)] = 1
    side: _Text = FOES
    at: _Text | None = None
    lurking: bool = False
    in_round: Annotated[int, Field(ge=limits.AMBUSH_ROUND.low, le=limits.AMBUSH_ROUND.high)] | None = None
    hidden: bool = False
    surprised: bool = False
    on_ground: bool = False
    autoplay: Autoplay = "off"
    reactions: ReactionMode = "ask-if-attacked"
    keep: Annotated[int, Field(ge=0, le=limits.KEEP.high)] = 0
    damage: Annotated[int, Field(ge=0, le=limits.MAX_DAMAGE)] = 0
    unused_actions: Annotated[int, Field(ge=0, le=MAX_SPEED)] | None = None
    second_weapon: Literal["unused", "used"] | None = None
    portrait: str | None = None
    temper: Temper = "wary"
    ward: _Text | None = None
    gives_up: GivesUp = "never"


@_no_other_keys
@dataclass(frozen=True)
class SavedGoal:
    """An entry of `goals`."""

    kind: GoalKind
    side: _Text = PARTY
    character: _Text | None = None
    rounds: int | None = None


@_no_other_keys
@dataclass(frozen=True)
class SavedEvent:
    """An entry of `events`."""

    round: int | None = None
    hurt: _Text | None = None
    down: _Text | None = None
    area: _Text | None = None
    say: str = ""
    reveal: Annotated[tuple[_Text, ...], BeforeValidator(_as_a_list), Field(max_length=MAX_FIGHTERS)] = ()
    damage: Annotated[int, Field(ge=0, le=limits.DAMAGE_DEALT.high)] = 0


@_no_other_keys
@dataclass(frozen=True)
class SavedScene:
    """The whole file, which embeds its sheets and pictures. The ready-made adventure is written this way too."""

    format: str
    version: int
    name: _Text
    intro: str = ""
    notes: str = ""
    map: SavedMap | None = None
    npcs: Annotated[tuple[SavedNpc, ...], Field(max_length=MAX_FIGHTERS)] = ()
    sheets: Annotated[tuple[Any, ...], Field(max_length=MAX_FIGHTERS)] = ()
    pictures: Mapping[str, str] = field(default_factory=dict)
    goals: Annotated[tuple[SavedGoal, ...], Field(max_length=MAX_GOALS)] = ()
    events: Annotated[tuple[SavedEvent, ...], Field(max_length=MAX_TRIGGERS)] = ()


FILE = TypeAdapter(SavedScene)


def write(scene: Scene, stored: Mapping[str, Picture]) -> bytes:
    """Returns the scene's file. `stored` has the scene's pictures by key; pictures missing from it are left out."""
    setup, sheets = scene.setup, dict[Sheet, str]()
    for npc in setup.everyone:
        sheets.setdefault(npc.sheet, names.unused(npc.sheet.name, sheets.values()))
    picture = setup.picture if setup.picture in stored else None
    has_tempers = any((npc.temper, npc.gives_up) != ("wary", "never") for npc in setup.everyone)
    has_new_terrain = setup.grid and (setup.grid.has("exit") or setup.grid.has("hazard"))
    version = VERSION if setup.goals or setup.triggers or has_tempers or has_new_terrain else 1
    saved = SavedScene(
        FORMAT, version, scene.name, scene.intro, scene.notes,
        SavedMap(setup.grid.rows, area_names(setup.entrance), picture) if setup.grid else None,
        tuple(_saved(npc, sheets[npc.sheet], setup, stored) for npc in setup.everyone),
        tuple(to_fields(SheetEntry(replace(sheet, name=name))) for sheet, name in sheets.items()),
        {key: base64.b64encode(each.data).decode() for key, each in stored.items()},
        saved_goals(setup), saved_events(setup),
    )  # fmt: skip
    document = FILE.dump_python(saved, mode="json", exclude_defaults=True)
    # An import keeps the old value for any missing key, so write the empty values too.
    lacking: dict[str, Any] = {"intro": "", "notes": "", "map": None, "npcs": []}
    document = dict.fromkeys(("format", "version", "name")) | lacking | document
    if document["map"]:
        document["map"].setdefault("picture", None)
    return json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"


def npc_fields(npc: Npc, setup: Setup) -> dict[str, Any]:
    """Returns the NPC as its entry in a scene file, with `sheet` and `portrait` left empty."""
    return asdict(_saved(npc, "", setup, {}))


def saved_goals(setup: Setup) -> tuple[SavedGoal, ...]:
    """Returns the goals as a scene file has them, with names in place of keys."""
    return tuple(SavedGoal(x.kind, x.side, setup.names.get(x.fighter or 0), x.rounds) for x in setup.goals)


def saved_events(setup: Setup) -> tuple[SavedEvent, ...]:
    """Returns the events as a scene file has them."""
    return tuple(saved_event(trigger, setup.names) for trigger in setup.triggers)


def saved_event(trigger: Trigger, called: Mapping[int, str]) -> SavedEvent:
    """Returns the event as a file has it. `called` has the names for the numbers in it."""
    return SavedEvent(
        trigger.round, called.get(trigger.hurt or 0), called.get(trigger.down or 0), area_names(trigger.area) or None,
        trigger.say, tuple(called[id] for id in trigger.reveal if id in called), trigger.damage,
    )  # fmt: skip


def _saved(npc: Npc, sheet: str, setup: Setup, stored: Mapping[str, Picture]) -> SavedNpc:
    seat, lurking = npc.seat, npc in setup.lurkers
    return SavedNpc(
        sheet, npc.name, None if npc.group == npc.name else npc.group, 1, npc.side,
        npc.square and square_name(npc.square), lurking, npc.round, seat.hidden, npc.surprised, npc.on_ground,
        seat.autoplay, seat.mode, seat.keep, npc.damage, npc.unused, npc.second_weapon,
        seat.portrait if seat.portrait in stored else None, npc.temper, setup.names.get(npc.ward or 0), npc.gives_up,
    )  # fmt: skip
