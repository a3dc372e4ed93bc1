"""Campaign files on their way in, which wait in a temporary folder until all the parts of an export have come."""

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


class Parts:
    """The parts of one export so far. Its folder goes when nothing holds on to it any more."""

    def __init__(self, export: str, parts: int) -> None:
        self.export = export
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.files = [folder / str(number) for number in range(1, parts + 1)]
        self.missing = set(range(1, parts + 1))
        self.name: str | None = None
        """The last that was given for the campaign."""

    def store(self, number: int, data: bytes) -> None:
        """Writes that part, in place of any earlier copy."""
        self.missing.add(number)
        self.files[number - 1].write_bytes(data)
        self.missing.discard(number)
        # The sweep goes by the folder's time, which writing over a file does not change.
        os.utime(self.files[0].parent)


class Uploads:
    """By server and user, the one export that they are bringing in. A restart forgets them.

    Room for all its parts is set aside when the first comes. When there is none, the newcomer is refused.
    """

    def __init__(self) -> None:
        self._held: TTLCache[tuple[int, int], Parts] = TTLCache(math.inf, KEPT_FOR, clock.now)

    def require_room(self, server: int, user: int, parts: int) -> None:
        """Refuses unless an export in so many parts fits beside other people's. One in a single file always does."""
        if parts == 1:
            return
        others = [(key[0], len(held.files)) for key, held in self._held.items() if key != (server, user)]
        if parts + sum(count for where, count in others if where == server) > limits.MAX_WAITING_PARTS_OF_A_SERVER:
            raise _uploads_are_full("on this server")
        if parts + sum(count for _, count in others) > limits.MAX_WAITING_PARTS:
            raise _uploads_are_full("on this bot")

    def of(self, server: int, user: int, export: str, parts: int) -> Parts:
        """What the user has sent of that export. One in a single file is not kept."""
        if parts == 1:
            return Parts(export, parts)
        held = self._held.get((server, user))
        if held is None or (held.export, len(held.files)) != (export, parts):
            self.require_room(server, user, parts)
            held = Parts(export, parts)
        self._held[server, user] = held
        return held

    def drop(self, server: int | None, user: int) -> None:
        """Lets go of what the user has sent on that server, or with None on any."""
        for key in [key for key in self._held if key[1] == user and server in (None, key[0])]:
            self._held.pop(key, None)

    def sweep(self) -> None:
        """Deletes what has waited too long, and the folders that a killed process has left."""
        self._held.expire()
        for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - 1.5 * KEPT_FOR:
                    shutil.rmtree(folder)


def _uploads_are_full(where: str) -> Illegal:
    return Illegal(
        f"Too many imports {where} are waiting for their other parts, so this part was not kept. "
        "Send it again when they have finished. One that is left unfinished is dropped after an hour."
    )
