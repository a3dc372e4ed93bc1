"""Sets up logging that redacts secrets, whichever library writes the line."""

import logging
import re

_IN_A_URL = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s'\"?]+|(://[^:/\s]+:)[^@/\s]+(?=@)")
_IN_A_PAYLOAD = re.compile(r"""(["']token["']: ?["'])[^"']+""")


class RedactingFormatter(logging.Formatter):
    """A formatter that redacts the bot's token, interaction tokens and passwords in URLs."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        """Formats the record, replacing each secret with "[secret]"."""
        line = super().format(record)
        line = line.replace(self._token, "[secret]") if self._token else line
        line = _IN_A_URL.sub(lambda match: f"{match[1] or match[2]}[secret]", line)
        return _IN_A_PAYLOAD.sub(r"\1[secret]", line)


def set_up(level: str, token: str = "") -> None:
    """Sends the log to standard error, with secrets redacted."""
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    for chatty in ("alembic", "aiosqlite", "PIL"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # Drop discord.py's warnings about voice support, which the bot does not use.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in str(record.msg))
