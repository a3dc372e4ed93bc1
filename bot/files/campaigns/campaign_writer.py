"""Writing a campaign's file piece by piece. The stored JSON goes in as it is, without being parsed."""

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
"""Room for what the packer still holds, and for one more line that is not a picture."""


class CampaignWriter:
    """Keeps a small campaign in memory, for version 1. Past that it packs it into the parts of version 2, on disk."""

    def __init__(self, head: CampaignFile) -> None:
        self._head, self._export = head, secrets.token_hex(8)
        self._held: list[tuple[str, bytes]] = []
        self._size = len(campaign_file.head_text(head).encode()) + 100
        self._parts: list[IO[bytes]] = []
        self._lines_in: list[int] = []
        """By part."""
        self._packer = zlib.compressobj(wbits=31)

    def add_picture(self, data: bytes, user: int | None) -> None:
        """Adds a picture."""
        self._add("picture", json.dumps({"data": base64.b64encode(data).decode(), "user": user}))

    def add_scene(self, scene: Scene) -> None:
        """Adds a scene."""
        self._add("scene", _SCENE.dump_json(scene.but(id=0), exclude_defaults=True).decode())

    def add_fight(self, created_at: float, ended_at: float | None, seq: int, state: str) -> None:
        """Adds a fight, whose steps come next."""
        ended = json.dumps(ended_at)
        self._add(
            "encounter", f'{{"created_at":{created_at},"ended_at":{ended},"seq":{seq},"fight":{state},"steps":[]}}'
        )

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
        """The one file of version 1, or the parts, which are gone once they are closed."""
        if not self._parts and not campaign_file.is_too_much(whole := self._as_one_document()):
            return whole
        self._pack_what_is_held()
        self._parts[-1].write(self._packer.flush())
        for number, (part, lines) in enumerate(zip(self._parts, self._lines_in, strict=True), 1):
            part.seek(0)
            part.write(self._label(number, len(self._parts), lines))
        return self._parts

    def discard(self) -> None:
        """Deletes what has been written."""
        for part in self._parts:
            part.close()

    def _add(self, key: str, text: str) -> None:
        # A line break in JSON is never part of a value.
        data = text.replace("\n", "").encode()
        if self._parts:
            self._pack(key, data)
            return
        self._held.append((key, data))
        self._size += len(data) + 1
        if self._size > MAX_BYTES:
            self._pack_what_is_held()

    def _as_one_document(self) -> bytes:
        fights: list[tuple[bytes, list[bytes]]] = []
        rest: dict[str, list[bytes]] = {"line": [], "picture": [], "scene": []}
        for key, data in self._held:
            if key == "encounter":
                fights.append((data.removesuffix(b"]}"), []))
            else:
                (fights[-1][1] if key == "step" else rest[key]).append(data)
        encounters = b",".join(b"%b%b]}" % (opening, b",".join(steps)) for opening, steps in fights)
        more = b"".join(
            b',"%bs":[%b]' % (key.encode(), b",".join(rest[key])) for key in ("picture", "scene") if rest[key]
        )
        return _completed(self._head, encounters, b",".join(rest["line"]), more)

    def _pack_what_is_held(self) -> None:
        if not self._parts:
            self._begin_part()
            self._pack("campaign", _completed(replace(self._head, version=VERSION_IN_PARTS), b"", b""))
        for key, data in self._held:
            self._pack(key, data)
        self._held.clear()

    def _pack(self, key: str, data: bytes) -> None:
        line = b'{"%b":%b}\n' % (key.encode(), data)
        packed = self._parts[-1].tell() + (len(line) if key == "picture" else 0)
        if packed > MAX_BYTES - _MARGIN or self._size + len(line) > MAX_UNPACKED_PART - _MARGIN:
            self._parts[-1].write(self._packer.flush())
            self._begin_part()
        self._size += len(line)
        self._lines_in[-1] += 1
        self._parts[-1].write(self._packer.compress(line))

    def _begin_part(self) -> None:
        if len(self._parts) == MAX_PARTS:
            raise Illegal(
                f"This campaign is more than an export holds: {MAX_PARTS} files, each of {MAX_BYTES // MIB} "
                f"MiB or {MAX_UNPACKED_PART // MIB} MiB unpacked. Its host can move it with mano backup."
            )
        # On Windows a plain TemporaryFile is no io.IOBase, and discord.py would take it for a path.
        self._parts.append(tempfile.SpooledTemporaryFile(max_size=1))  # noqa: SIM115
        self._parts[-1].write(self._label(1, 1, 0))
        self._lines_in.append(0)
        self._packer, self._size = zlib.compressobj(wbits=31), 0

    def _label(self, part: int, parts: int, lines: int) -> bytes:
        """It is always as long, so that it can be written over once its numbers are known."""
        text = json.dumps(asdict(Label(FORMAT, VERSION_IN_PARTS, self._export, part, parts, lines)))
        return gzip.compress(f"{text:<159}\n".encode(), compresslevel=0)


def _completed(head: CampaignFile, encounters: bytes, audit: bytes, more: bytes = b"") -> bytes:
    opening = campaign_file.head_text(head).encode().removesuffix(b"}")
    return b'%b,"encounters":[%b],"audit":[%b]%b}' % (opening, encounters, audit, more)
