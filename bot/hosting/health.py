"""The health check: a healthy bot keeps touching a file, and `mano health` checks the file's age."""

import hashlib
import tempfile
import time
from pathlib import Path

from bot.errors import HostError
from bot.settings import HostSettings

TOUCH_EVERY, STALE_AFTER = 10, 45


def file_for(settings: HostSettings) -> Path:
    """Returns the file that a bot with these settings touches."""
    name = hashlib.sha256(f"{Path.cwd()} {settings.database_url} {settings.shard_ids}".encode()).hexdigest()[:12]
    return settings.health_file or Path(tempfile.gettempdir()) / f"mano-{name}.alive"


def check(settings: HostSettings) -> None:
    """Raises `HostError` unless the bot has touched its file lately."""
    file = file_for(settings)
    if not file.exists() or time.time() - file.stat().st_mtime > STALE_AFTER:
        raise HostError("Not healthy: the bot is not running, or has lost Discord or its database. See its log.")
