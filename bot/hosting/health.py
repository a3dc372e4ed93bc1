"""The health check: a running bot touches a file while all is well, and `mano health` looks at its age."""

import hashlib
import tempfile
import time
from pathlib import Path

from bot.errors import HostError
from bot.settings import HostSettings

BEAT, STALE_AFTER = 10, 45


def file_for(settings: HostSettings) -> Path:
    """The file that the bot with these settings touches."""
    name = hashlib.sha256(f"{Path.cwd()} {settings.database_url} {settings.shard_ids}".encode()).hexdigest()[:12]
    return settings.health_file or Path(tempfile.gettempdir()) / f"mano-{name}.alive"


def check(settings: HostSettings) -> None:
    """Raises `HostError` unless the bot has touched its file lately."""
    file = file_for(settings)
    if not file.exists() or time.time() - file.stat().st_mtime > STALE_AFTER:
        raise HostError("Not healthy: the bot is not running, or has lost Discord or its database. See its log.")
