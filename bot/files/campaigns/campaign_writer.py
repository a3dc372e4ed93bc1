"""Writes a campaign export incrementally. Stored JSON is copied in without being parsed."""

import base64
import gzip
import json
import secrets
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import IO

from pydantic import TypeAdapter

from bot.fight.scenes import Scene
from bot.fight.subjects import Subject
from bot.files.campaigns import campaign_file
from bot.files.campaigns.campaign_file import FORMAT, MAX_BYTES, VERSION_IN_PARTS, CampaignFile
from bot.files.campaigns.campaign_parts import MAX_PARTS, MAX_UNPACKED_PART, Label
from bot.limits import MIB
from rules import Illegal

_SCENE = TypeAdapter(Scene)
_MARGIN = MIB // 2
"""Bytes kept free in each output file, for the compressor's buffer and one more line that is not a picture."""


class CampaignWriter:
    """Writes an export: one JSON file in memory if the campaign is small, or else several gzipped parts on disk."""

    def __init__(self, head: CampaignFile) -> None:
        self._head, self._export = head, secrets.token_hex(8)
        self._buffer: list[tuple[str, bytes]] = []
        self._size = len(campaign_file.head_text(head).encode()) + 100
        self._parts: list[IO[bytes]] = []
        self._lines_per_part: list[int] = []
        self._compressor = zlib.compressobj(wbits=31)

    def add_picture(self, data: bytes, user: int | None) -> None:
        """Adds a picture."""
        self._add("picture", json.dumps({"data": base64.b64encode(data).decode(), "user": user}))

    def add_scene(self, scene: Scene) -> None:
        """Adds a scene."""
        self._add("scene", _SCENE.dump_json(scene.but(id=0), exclude_defaults=True).decode())

    def add_fight(self, created_at: float, ended_at: float | None, seq: int, state: str) -> None:
        """Adds a fight. Add its steps next."""
        times = f'"created_at":{created_at},"ended_at":{json.dumps(ended_at)}'
        self._add("encounter", f'{{{times},"seq":{seq},"fight":{state},"steps":[]}}')

    def add_step(self, seq: int, at: float, user: int | None, events: str, snapshot: str | None) -> None:
        """Adds a step of the latest fight."""
        optional = (("user", user), ("events", None if events == "[]" else events), ("snapshot", snapshot))
        more = "".join(f',"{key}":{value}' for key, value in optional if value is not None)
        self._add("step", f'{{"seq":{seq},"at":{at}{more}}}')

    def add_line(self, at: float, user: int | None, text: str, about: Sequence[Subject] | None) -> None:
        """Adds a line of the audit trail."""
        line = {"at": at, "user": user, "text": text, "about": None if about is None else [asdict(x) for x in about]}
        self._add("line", json.dumps(line, ensure_ascii=False, separators=(",", ":")))

    def finish(self) -> bytes | list[IO[bytes]]:
        """Returns the bytes of the one JSON file, or else the parts, as temporary files that closing deletes."""
        if not self._parts and not campaign_file.is_too_large(whole := self._as_one_document()):
            return whole
        self._pack_buffer()
        self._parts[-1].write(self._compressor.flush())
        for number, (part, lines) in enumerate(zip(self._parts, self._lines_per_part, strict=True), 1):
            part.seek(0)
            part.write(self._label(number, len(self._parts), lines))
        return self._parts

    def discard(self) -> None:
        """Deletes the temporary files."""
        for part in self._parts:
            part.close()

    def _add(self, key: str, text: str) -> None:
        # Newlines in JSON are only whitespace, so removing them is safe.
        data = text.replace("\n", "").encode()
        if self._parts:
            self._pack(key, data)
            return
        self._buffer.append((key, data))
        self._size += len(data) + 1
        if self._size > MAX_BYTES:
            self._pack_buffer()

    def _as_one_document(self) -> bytes:
        fights: list[tuple[bytes, list[bytes]]] = []
        rest: dict[str, list[bytes]] = {"line": [], "picture": [], "scene": []}
        for key, data in self._buffer:
            if key == "encounter":
                fights.append((data.removesuffix(b"]}"), []))
            else:
                (fights[-1][1] if key == "step" else rest[key]).append(data)
        encounters = b",".join(b"%b%b]}" % (opening, b",".join(steps)) for opening, steps in fights)
        more = b"".join(
            b',"%bs":[%b]' % (key.encode(), b",".join(rest[key])) for key in ("picture", "scene") if rest[key]
        )
        return _document(self._head, encounters, b",".join(rest["line"]), more)

    def _pack_buffer(self) -> None:
        if not self._parts:
            self._begin_part()
            self._pack("campaign", _document(replace(self._head, version=VERSION_IN_PARTS), b"", b""))
        for key, data in self._buffer:
            self._pack(key, data)
        self._buffer.clear()

    def _pack(self, key: str, data: bytes) -> None:
        line = b'{"%b":%b}\n' % (key.encode(), data)
        packed = self._parts[-1].tell() + (len(line) if key == "picture" else 0)
        if packed > MAX_BYTES - _MARGIN or self._size + len(line) > MAX_UNPACKED_PART - _MARGIN:
            self._parts[-1].write(self._compressor.flush())
            self._begin_part()
        self._size += len(line)
        self._lines_per_part[-1] += 1
        self._parts[-1].write(self._compressor.compress(line))

    def _begin_part(self) -> None:
        if len(self._parts) == MAX_PARTS:
            raise Illegal(
                f"This campaign is more than an export holds: {MAX_PARTS} files, each of {MAX_BYTES // MIB} "
                f"MiB or {MAX_UNPACKED_PART // MIB} MiB unpacked. Its host can move it with mano backup."
            )
        # On Windows a plain TemporaryFile is not an io.IOBase, so discord.py would treat it as a path.
        self._parts.append(tempfile.SpooledTemporaryFile(max_size=1))  # noqa: SIM115
        self._parts[-1].write(self._label(1, 1, 0))
        self._lines_per_part.append(0)
        self._compressor, self._size = zlib.compressobj(wbits=31), 0

    def _label(self, part: int, parts: int, lines: int) -> bytes:
        """Returns a part's first line. Its length is fixed, so that `finish` can overwrite it with the final counts."""
        text = json.dumps(asdict(Label(FORMAT, VERSION_IN_PARTS, self._export, part, parts, lines)))
        return gzip.compress(f"{text:<159}\n".encode(), compresslevel=0)


def _document(head: CampaignFile, encounters: bytes, audit: bytes, more: bytes = b"") -> bytes:
    opening = campaign_file.head_text(head).encode().removesuffix(b"}")
    return b'%b,"encounters":[%b],"audit":[%b]%b}' % (opening, encounters, audit, more)
