"""Keeps uploaded campaign files in a temporary folder until every part of the export has arrived."""

import math
import os
import shutil
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path

from cachetools import TTLCache

from bot import clock, limits
from rules import Illegal

KEPT_FOR = 3600
_PREFIX = "mano-upload-"


class UploadParts:
    """The files received so far of a campaign export in several parts. They are deleted when this object is freed."""

    def __init__(self, export: str, parts: int) -> None:
        self.export = export
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.files = [folder / str(number) for number in range(1, parts + 1)]
        self.missing = set(range(1, parts + 1))
        self.name: str | None = None
        """The campaign name that the user gave most recently."""

    def store(self, number: int, data: bytes) -> None:
        """Writes part `number` to disk, replacing any earlier copy."""
        self.missing.add(number)
        self.files[number - 1].write_bytes(data)
        self.missing.discard(number)
        # `Uploads.sweep` checks the folder's modification time, which overwriting a file does not update.
        os.utime(self.files[0].parent)


class Uploads:
    """The campaign export that each user is part-way through uploading, per server. All are lost on a restart.

    Room for all of an export's parts is reserved when the first arrives. If there is no room, that part is refused.
    """

    def __init__(self) -> None:
        self._held: TTLCache[tuple[int, int], UploadParts] = TTLCache(math.inf, KEPT_FOR, clock.now)

    def require_room(self, server: int, user: int, parts: int) -> None:
        """Raises `Illegal` if there is no room for an export of that many parts. A single file always fits."""
        if parts == 1:
            return
        others = [(key[0], len(held.files)) for key, held in self._held.items() if key != (server, user)]
        on_server = parts + sum(count for where, count in others if where == server)
        server_is_full = on_server > limits.MAX_WAITING_PARTS_OF_A_SERVER
        if server_is_full or parts + sum(count for _, count in others) > limits.MAX_WAITING_PARTS:
            raise Illegal(
                f"Too many imports on this {'server' if server_is_full else 'bot'} are waiting for their other parts, "
                "so this part was not kept. Send it again when they have finished. "
                "One that is left unfinished is dropped after an hour."
            )

    def of(self, server: int, user: int, export: str, parts: int) -> UploadParts:
        """Returns the parts of that export that the user has sent so far. A single-file export is not remembered."""
        if parts == 1:
            return UploadParts(export, parts)
        held = self._held.get((server, user))
        if held is None or (held.export, len(held.files)) != (export, parts):
            self.require_room(server, user, parts)
            held = UploadParts(export, parts)
        self._held[server, user] = held
        return held

    def drop(self, server: int | None, user: int) -> None:
        """Discards the user's uploads on that server, or on every server if `server` is None."""
        for key in [key for key in self._held if key[1] == user and server in (None, key[0])]:
            self._held.pop(key, None)

    def sweep(self) -> None:
        """Deletes expired uploads, and any folders left behind by a killed process."""
        self._held.expire()
        for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - 1.5 * KEPT_FOR:
                    shutil.rmtree(folder)
