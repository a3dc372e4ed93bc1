"""Streams a campaign's contents from an export, which is one JSON file (version 1) or several parts (version 2).

A part is gzipped JSON Lines. Its first line is a `Label`. Every other line is an object with one key, in this order:
one `campaign` (the version 1 document without the items that follow); each `picture` and `scene`; each `encounter`,
followed by each of its `step`s; and each `line` of the audit trail.
"""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from bot.fight.scenes import Scene
from bot.files.campaigns import campaign_file
from bot.files.campaigns.campaign_file import CampaignFile, SavedFight, SavedLine, SavedPicture, SavedStep
from bot.limits import MIB
from rules import Invalid

MAX_PARTS = 8
MAX_UNPACKED_PART = 256 * MIB
_LONGEST_LINE = 16 * MIB
_LONGEST_LABEL = 1000

Piece = CampaignFile | SavedPicture | Scene | SavedFight | SavedStep | SavedLine


@dataclass(frozen=True)
class Label:
    """A part's first line. `export` is a random id that all the parts of one export share."""

    format: Literal["mano-a-mano/campaign"]
    version: int
    export: Annotated[str, Field(max_length=64)]
    part: Annotated[int, Field(ge=1)]
    parts: Annotated[int, Field(ge=1, le=MAX_PARTS)]
    lines: int
    """The number of lines after the label, used to detect a truncated part."""


@dataclass(frozen=True)
class _Line:
    campaign: CampaignFile | None = None
    encounter: SavedFight | None = None
    step: SavedStep | None = None
    line: SavedLine | None = None
    picture: SavedPicture | None = None
    scene: Scene | None = None


_LABEL, _LINE = TypeAdapter(Label), TypeAdapter(_Line)


def label_of(data: bytes) -> Label | None:
    """Returns the file's first line, which says which part of an export it is, or None if the file is not a part."""
    try:
        first = zlib.decompressobj(wbits=31).decompress(data[: 2 * _LONGEST_LABEL], _LONGEST_LABEL).partition(b"\n")[0]
    except zlib.error:
        return None
    if not re.search(rb'"export"\s*:.*"part"\s*:', first):
        return None
    campaign_file.check_version(first.decode(errors="replace"), campaign_file.VERSION_IN_PARTS)
    label = campaign_file.parse(_LABEL, first)
    if label.part > label.parts:
        raise campaign_file.damaged("its part's number is out of range")
    return label


def pieces(files: Sequence[Path]) -> Iterator[Piece]:
    """Yields the campaign, its pictures, its scenes, each fight followed by its steps, and then the audit lines."""
    with files[0].open("rb") as first:
        is_in_parts = label_of(first.read(2 * _LONGEST_LABEL)) is not None
    found = _from_parts(files) if is_in_parts else [campaign_file.read(files[0].read_bytes())]
    for piece in found:
        yield from _flattened(piece)


def _flattened(piece: Piece) -> Iterator[Piece]:
    if isinstance(piece, CampaignFile):
        yield replace(piece, encounters=[], audit=[], pictures=(), scenes=())
        yield from piece.pictures
        yield from piece.scenes
        for fight in piece.encounters:
            yield from _flattened(fight)
        yield from piece.audit
    else:
        yield piece
        yield from piece.steps if isinstance(piece, SavedFight) else ()


def _from_parts(files: Sequence[Path]) -> Iterator[Piece]:
    for number, file in enumerate(files, 1):
        try:
            for text in _lines(file):
                line = campaign_file.parse(_LINE, text)
                if line.campaign:
                    campaign_file.check_head(line.campaign)
                yield from filter(None, (line.campaign, line.picture, line.scene, line.encounter, line.step, line.line))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise Invalid(
                f"That campaign's part {number} is cut short or has been changed, so nothing was imported. "
                "Download that part again and send it as it is."
            ) from None


def _lines(file: Path) -> Iterator[bytes]:
    with gzip.open(file) as unpacked:
        first = unpacked.readline(_LONGEST_LABEL)
        size, missing = len(first), campaign_file.parse(_LABEL, first).lines
        while text := unpacked.readline(_LONGEST_LINE):
            size, missing = size + len(text), missing - 1
            if size > MAX_UNPACKED_PART or not text.endswith(b"\n") or campaign_file.is_too_large(text):
                raise campaign_file.damaged("a part holds more than an export puts into one")
            yield text
    if missing:
        raise EOFError
