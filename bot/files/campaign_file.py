"""A whole campaign in one file. Fights are in their stored form, so whatever opens a database opens them too."""

import gzip
import json
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import orjson
from pydantic import BeforeValidator, FailFast, Field, PlainSerializer, TypeAdapter, ValidationError

from bot import durations, limits, names
from bot.campaign_settings import CAMPAIGN_SETTINGS, CampaignSettings
from bot.fight.state import Fight, Snapshot, StoredEntries
from bot.limits import MIB
from rules import Encounter, Illegal, Invalid, Refusal, Sheet
from rules.sheet import check_sheet
from rules.soundness import flaws
from rules.tactics import Mode

FORMAT: Literal["mano-a-mano/campaign"] = "mano-a-mano/campaign"
VERSION = 1
MAX_BYTES = 8 * MIB
MAX_UNPACKED = 32 * MIB
_MOST_CONTAINERS, _MOST_VALUES = 600_000, 3_000_000

Id = Annotated[int, Field(ge=0, lt=2**63)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Time = Annotated[float, Field(ge=0, le=10**11)]


def _has_first_settings(settings: Any) -> Any:
    """Every release has written these four, so a file without one is damaged. Later settings may be missing."""
    for name in ("window_seconds", "resolution", "npc_reactions", "sheet_editing"):
        if isinstance(settings, dict) and name not in settings:
            raise ValueError(f"{name} is missing")
    return settings


@dataclass(frozen=True)
class SavedCharacter:
    """A character in the file. Its `id` means something only inside the file."""

    id: Count
    sheet: Sheet
    npc: bool
    owner: Id | None
    active: bool
    damage: Count
    reactions: Mode | None
    keep: Count


@dataclass(frozen=True)
class SavedStep:
    """One row of a fight's log in the file."""

    seq: Count
    at: Time
    user: Id | None = None
    events: StoredEntries = ()
    snapshot: Snapshot | None = None


@dataclass(frozen=True)
class SavedFight:
    """A fight in the file, with its whole log."""

    created_at: Time
    ended_at: Time | None
    seq: Count
    fight: Fight
    steps: Annotated[list[SavedStep], FailFast()]


@dataclass(frozen=True)
class SavedLine:
    """One line of the audit trail in the file."""

    at: Time
    user: Id | None
    text: Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$")]


@dataclass(frozen=True)
class CampaignFile:
    """The whole file. Its fields are the keys of the JSON."""

    format: Literal["mano-a-mano/campaign"]
    version: int
    name: str
    # Written whole, though the rest of the file leaves defaults out.
    settings: Annotated[
        CampaignSettings, BeforeValidator(_has_first_settings), PlainSerializer(CAMPAIGN_SETTINGS.dump_python)
    ]
    gms: Annotated[list[Id], Field(max_length=100, fail_fast=True)]
    gm_roles: Annotated[list[Id], Field(max_length=100, fail_fast=True)]
    benched: Annotated[list[Id], Field(max_length=5000, fail_fast=True)]
    channels: Annotated[list[Id], Field(max_length=5000, fail_fast=True)]
    characters: Annotated[list[SavedCharacter], Field(max_length=limits.MAX_CHARACTERS, fail_fast=True)]
    encounters: Annotated[list[SavedFight], FailFast()]
    audit: Annotated[list[SavedLine], FailFast()]


_FILE = TypeAdapter(CampaignFile)


def write(saved: CampaignFile) -> tuple[bytes, str]:
    """The file's data, and the ending for its name. It is compressed only if it has to be."""
    data = _FILE.dump_json(saved, exclude_defaults=True)
    if len(data) <= MAX_BYTES:
        return data, ".json"
    packed = gzip.compress(data, 6)
    if len(packed) > MAX_BYTES or _is_too_much(data):
        raise Illegal(
            f"This campaign is past what one file holds ({MAX_BYTES // MIB} MiB, or {MAX_UNPACKED // MIB} unpacked). "
            "Its host can move it with mano backup."
        )
    return packed, ".json.gz"


def _is_too_much(data: bytes) -> bool:
    """Whether parsing would take too much memory, which goes by the value and not by the byte."""
    containers = data.count(b"{") + data.count(b"[")
    return len(data) > MAX_UNPACKED or containers > _MOST_CONTAINERS or data.count(b",") > _MOST_VALUES


def is_campaign(data: bytes) -> bool:
    """Whether the data looks like a campaign file, without parsing it."""
    return data.startswith(b"\x1f\x8b") or FORMAT.encode() in data.replace(b"\x00", b"").replace(b"\\/", b"/")


def read(data: bytes) -> CampaignFile:
    """The campaign in the file. Refuses one that is too large, from a newer release, or unsound."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"That file is larger than the limit of {MAX_BYTES // MIB} MiB for a campaign.")
    if not is_campaign(data):
        raise Invalid("That is not a campaign file. /campaign export writes one; sheets are read by /character import.")
    if _is_too_much(data := _unpacked(data)):
        raise Invalid(f"That file holds more than a campaign can: the limit is {MAX_UNPACKED // MIB} MiB unpacked.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise _damaged("it is no longer in UTF-8") from None
    # Looked at first, since a newer file would otherwise be blamed on some field that this release does not know.
    version = re.search(r'"version"\s*:\s*([0-9]{1,9})', text)
    if version and int(version[1]) != VERSION:
        raise Invalid(
            f"That file is format version {version[1]}, and this bot reads version {VERSION}. Its host must upgrade it."
        )
    try:
        # Not validate_json, which would copy the whole document into each error.
        saved = _FILE.validate_python(orjson.loads(text))
    except orjson.JSONDecodeError as error:
        raise _damaged(f"line {error.lineno}, column {error.colno} is not valid JSON") from None
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        raise _damaged(f"{'.'.join(map(str, first['loc']))[:100] or 'the file'}: {first['msg'][:200]}") from None
    with blaming_the_file():
        flaw = next(_flaws(saved), None)
    if flaw:
        raise _damaged(flaw)
    return saved


@contextmanager
def blaming_the_file() -> Iterator[None]:
    """Refuses the file as damaged if the block, which works on what was read from it, fails."""
    try:
        yield
    except Refusal as refusal:
        raise _damaged(refusal.cause) from None
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):
        raise _damaged("one of its fights cannot be shown") from None


def _damaged(cause: str) -> Invalid:
    return Invalid(f"That campaign file is damaged ({cause}), so nothing was imported. Export it again.")


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    unpacker = zlib.decompressobj(wbits=31)
    try:
        unpacked = unpacker.decompress(data, MAX_UNPACKED + 1)
    except zlib.error:
        raise _damaged("it cannot be unpacked") from None
    if len(unpacked) <= MAX_UNPACKED and not unpacker.eof:
        raise _damaged("it is cut short")
    return unpacked


def _flaws(saved: CampaignFile) -> Iterator[str]:
    names.clean_name(saved.name)
    for character in saved.characters:
        check_sheet(character.sheet)
        if character.sheet.name != names.clean(character.sheet.name) or character.npc == (character.owner is not None):
            yield "a character has an unreadable name or the wrong owner"
    for unique in ({c.id for c in saved.characters}, {(c.npc, names.key(c.sheet.name)) for c in saved.characters}):
        if len(unique) < len(saved.characters):
            yield "two characters share a name or an id"
    for found in saved.encounters:
        yield from _fight_flaws(found)


def _fight_flaws(found: SavedFight) -> Iterator[str]:
    fight, numbers = found.fight, [step.seq for step in found.steps]
    snapshots = {step.seq: step.snapshot for step in found.steps if step.snapshot}
    if (
        numbers != sorted(set(numbers))
        or max([*numbers, fight.moment, fight.turn_mark, fight.scene_key, fight.pruned, fight.reminded]) > found.seq
    ):
        yield "a fight's steps are out of order"
    if any(
        point.snapshot not in snapshots or not 0 <= point.since <= found.seq for point in (*fight.undo, *fight.redo)
    ):
        yield "an undo point is missing"
    if fight.ended != (found.ended_at is not None) or not math.isfinite(fight.since) or min(fight.pruned, fight.gm) < 0:
        yield "a fight's times do not agree"
    times = (fight.window_seconds, durations.LONGEST), (fight.turn_limit or durations.SHORTEST, durations.LONGEST_TURN)
    if not all(durations.SHORTEST <= seconds <= longest for seconds, longest in times):
        yield "a fight's window is out of range"
    if (friendly := fight.friendly) and not (
        all(0 <= user < 2**63 for user in (friendly.host, friendly.invited or 0))
        and limits.COPIES.allows(friendly.count or 1)
    ):
        yield "a spar or duel is out of range"
    if not all(
        0 < id < 10**6
        and all(0 <= (user or 0) < 2**63 for user in (seat.user, seat.owner))
        and limits.KEEP.allows(seat.keep)
        for id, seat in fight.seats.items()
    ):
        yield "a fighter's seat is out of range"
    for seat in fight.seats.values():
        damages = (seat.joined_with or 0, seat.left_with or 0, abs(seat.outside))
        if not re.fullmatch("[0-9A-Za-z]{1,5}", "X" if seat.label is None else seat.label) or not all(
            0 <= n <= 10**9 for n in damages
        ):
            yield "a fighter's label or damage is out of range"
    if any(name != names.clean_name(name) for name in (fight.name, *(seat.name for seat in fight.seats.values()))):
        yield "a fight has an unreadable name"
    for state in (Snapshot(fight.encounter, fight.scene), *snapshots.values()):
        yield from _encounter_flaws(state.encounter, fight)
        if not fight.ended and bool(state.scene) != bool(state.encounter.exchange):
            yield "an open exchange has no record"


def _encounter_flaws(encounter: Encounter, fight: Fight) -> Iterator[str]:
    yield from flaws(encounter)
    if {*encounter.fighters, *encounter.absent} - fight.seats.keys():
        yield "a fighter has no seat"
