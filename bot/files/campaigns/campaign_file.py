"""The file format of `/campaign export`. A fight is the same JSON as in the database, and the same code reads it.

Version 1 is a single JSON document. A larger campaign is split into the parts of version 2: see `campaign_parts`.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, TypeVar

import orjson
from pydantic import BeforeValidator, FailFast, Field, PlainSerializer, TypeAdapter, ValidationError

from bot import limits, names
from bot.campaign_settings import CAMPAIGN_SETTINGS, CampaignSettings
from bot.fight.history.helping import NO_HELPING, Helping
from bot.fight.scenes import Scene
from bot.fight.state import Fight, Snapshot, StoredEntries
from bot.fight.subjects import Subject
from bot.files.decoding import decode
from bot.files.pictures import KEY
from bot.files.sheets import values
from bot.limits import MIB
from rules import Invalid, Refusal, Sheet
from rules.model.sheet import check_sheet
from rules.points.budgets import EMPTY_BALANCE, Piece, PointBalance, with_piece
from rules.points.repricing import PRICE_LIST
from rules.tactics.auto_actions import ReactionMode

FORMAT: Literal["mano-a-mano/campaign"] = "mano-a-mano/campaign"
VERSION, VERSION_IN_PARTS = 1, 2
MAX_BYTES = 8 * MIB
MAX_UNPACKED = 32 * MIB
_MAX_CONTAINERS, _MAX_VALUES = 600_000, 3_000_000
_SEND_AS_IT_CAME = "Send each file just as /campaign export gave it: a .json, or a .jsonl.gz that is still packed."

T = TypeVar("T")
Id = Annotated[int, Field(ge=0, lt=2**63)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Time = Annotated[float, Field(ge=0, le=10**11)]


def _require_original_settings(settings: Any) -> Any:
    """Requires the four settings that every release has written. Settings added later may be missing."""
    for name in ("window_seconds", "resolution", "npc_reactions", "sheet_editing"):
        if isinstance(settings, dict) and name not in settings:
            raise ValueError(f"{name} is missing")
    return settings


@dataclass(frozen=True)
class SavedCharacter:
    """A character in the file. Its `id` is only used for references within the file."""

    id: Count
    sheet: Sheet
    npc: bool
    owner: Id | None
    active: bool
    damage: Count
    reactions: ReactionMode | None
    keep: Count
    portrait: Annotated[str, Field(pattern=f"^{KEY}$")] | None = None
    notes: Annotated[str, Field(max_length=limits.NOTES_LENGTH.high)] = ""
    purse: PointBalance = EMPTY_BALANCE
    helping: Helping = NO_HELPING


@dataclass(frozen=True)
class SavedPicture:
    """A picture in the file, in Base64, and its uploader. Its key is not saved, since it is a hash of the bytes."""

    data: Annotated[str, Field(max_length=2 * MIB)]
    user: Id | None = None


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
    about: Annotated[tuple[Subject, ...], Field(max_length=2 * limits.MAX_CHARACTERS, fail_fast=True)] | None = None


@dataclass(frozen=True)
class CampaignFile:
    """The whole file. Its fields are the keys of the JSON."""

    format: Literal["mano-a-mano/campaign"]
    version: int
    name: str
    # Every setting is written, although the rest of the file omits default values.
    settings: Annotated[
        CampaignSettings, BeforeValidator(_require_original_settings), PlainSerializer(CAMPAIGN_SETTINGS.dump_python)
    ]
    gms: Annotated[list[Id], Field(max_length=100, fail_fast=True)]
    gm_roles: Annotated[list[Id], Field(max_length=100, fail_fast=True)]
    benched: Annotated[list[Id], Field(max_length=5000, fail_fast=True)]
    channels: Annotated[list[Id], Field(max_length=5000, fail_fast=True)]
    characters: Annotated[list[SavedCharacter], Field(max_length=limits.MAX_CHARACTERS, fail_fast=True)]
    encounters: Annotated[list[SavedFight], FailFast()]
    audit: Annotated[list[SavedLine], FailFast()]
    pictures: Annotated[tuple[SavedPicture, ...], FailFast()] = ()
    scenes: Annotated[tuple[Scene, ...], FailFast()] = ()
    stash: Annotated[tuple[Piece, ...], Field(max_length=limits.MAX_STASH, fail_fast=True)] = ()
    season: Annotated[int, Field(ge=1, le=10**9)] = 1
    prices: Annotated[int, Field(ge=1, le=PRICE_LIST)] = 1
    """The number of the price list that the characters' points were counted by."""


_FILE = TypeAdapter(CampaignFile)


def is_too_large(data: bytes) -> bool:
    """Returns whether parsing the JSON would take too much memory, judging by its size and its number of values."""
    containers = data.count(b"{") + data.count(b"[")
    return len(data) > MAX_UNPACKED or containers > _MAX_CONTAINERS or data.count(b",") > _MAX_VALUES


def is_campaign(data: bytes) -> bool:
    """Returns whether the data looks like a campaign file, without parsing it."""
    return data.startswith(b"\x1f\x8b") or FORMAT.encode() in data.replace(b"\x00", b"").replace(b"\\/", b"/")


def read(data: bytes) -> CampaignFile:
    """Reads a single-file export, or refuses it if too large or damaged. The caller must validate its fights."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"That file is larger than the limit of {MAX_BYTES // MIB} MiB for a campaign.")
    if data.startswith(b"PK\x03\x04"):
        raise Invalid(f"That is a zip file, not a campaign file. {_SEND_AS_IT_CAME}")
    if b"mano-a-mano/scene" in data[:200]:
        raise Invalid("That is one scene, which /scene import reads.")
    if not is_campaign(data):
        raise Invalid("That is not a campaign file. /campaign export writes one; sheets are read by /character import.")
    if is_too_large(data := _unpacked(data)):
        raise Invalid(f"That file holds more than a campaign can: the limit is {MAX_UNPACKED // MIB} MiB unpacked.")
    text = _text(data)
    check_version(text, VERSION)
    saved = parse(_FILE, text)
    check_head(saved)
    return saved


def _text(data: bytes) -> str:
    with suppress(Refusal):
        if (decoded := decode(data)).is_unicode:
            return decoded.text
    raise damaged("it is no longer in UTF-8")


def check_version(text: str, expected: int) -> None:
    """Refuses any other format version. Call it before `parse`, which would report a newer file as damaged."""
    found = re.search(r'"version"\s*:\s*([0-9]{1,9})', text)
    if found and int(found[1]) != expected:
        if int(found[1]) == VERSION_IN_PARTS:
            raise Invalid(f"That is a part of an export, in version 2, but it has been unpacked. {_SEND_AS_IT_CAME}")
        raise Invalid(
            f"That file is format version {found[1]}, and this bot reads up to version {VERSION_IN_PARTS}. "
            "Its host must upgrade it."
        )


def parse(shape: TypeAdapter[T], text: str | bytes) -> T:
    """Parses and validates the JSON as `shape`. Raises a refusal that says where the file is damaged."""
    try:
        # Not validate_json, which would copy the whole document into each error.
        return shape.validate_python(orjson.loads(text))
    except orjson.JSONDecodeError as error:
        raise damaged(f"line {error.lineno}, column {error.colno} is not valid JSON") from None
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        raise damaged(f"{'.'.join(map(str, first['loc']))[:100] or 'the file'}: {first['msg'][:200]}") from None


def check_head(saved: CampaignFile) -> None:
    """Refuses the file if the campaign's name, any character or anything in its stash is invalid."""
    refuse_if_flawed(_flaws(saved))


def refuse_if_flawed(flaws: Iterator[str]) -> None:
    """Refuses the file as damaged if `flaws` yields anything, citing the first flaw."""
    with errors_as_damaged_file():
        flaw = next(flaws, None)
    if flaw:
        raise damaged(flaw)


def head_text(saved: CampaignFile) -> str:
    """Returns the campaign's JSON without fights or audit trail. Pictures and scenes are omitted when empty."""
    return _FILE.dump_json(saved, exclude={"encounters", "audit"}, exclude_defaults=True).decode()


@contextmanager
def errors_as_damaged_file() -> Iterator[None]:
    """Turns a refusal or data error raised in the block into a refusal that says the file is damaged."""
    try:
        yield
    except Refusal as refusal:
        # Drop the refusal's advice, which is meant for a user who typed the value.
        raise damaged(refusal.cause if refusal.way_out else refusal.cause.partition(". ")[0]) from None
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):
        raise damaged("one of its fights cannot be shown") from None


def damaged(cause: str) -> Invalid:
    """Returns the refusal for a damaged campaign file."""
    return Invalid(f"That campaign file is damaged ({cause}), so nothing was imported. Export it again.")


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    unpacker = zlib.decompressobj(wbits=31)
    try:
        unpacked = unpacker.decompress(data, MAX_UNPACKED + 1)
    except zlib.error:
        raise damaged("it cannot be unpacked") from None
    if len(unpacked) <= MAX_UNPACKED and not unpacker.eof:
        raise damaged("it is cut short")
    return unpacked


def _flaws(saved: CampaignFile) -> Iterator[str]:
    names.clean_name(saved.name)
    for character in saved.characters:
        check_sheet(character.sheet)
        if character.sheet.name != names.clean(character.sheet.name) or character.npc == (character.owner is not None):
            yield "a character has an unreadable name or the wrong owner"
        if character.notes != values.notes(character.notes) or not _is_valid_balance(character.purse):
            yield "a character has unreadable notes or impossible points"
    for piece in saved.stash:
        check_sheet(with_piece(Sheet("Stash"), piece))
        if piece.name != names.clean(piece.name):
            yield "something in the stash has an unreadable name"
    for unique in ({c.id for c in saved.characters}, {(c.npc, names.key(c.sheet.name)) for c in saved.characters}):
        if len(unique) < len(saved.characters):
            yield "two characters share a name or an id"


def _is_valid_balance(balance: PointBalance) -> bool:
    gifts = (*balance.gifts, *(gift for each in balance.free_gear for gift in each.gifts))
    in_range = (
        all(0 <= low < high < 2**31 for _, low, high in gifts) and max(len(gifts), len(balance.free_gear)) < 10_000
    )
    disjoint = all(one.line != other.line or one.high <= other.low for one, other in pairwise(sorted(balance.gifts)))
    return in_range and disjoint and 0 <= balance.awarded <= limits.MAX_AWARDED and balance.released >= 0
