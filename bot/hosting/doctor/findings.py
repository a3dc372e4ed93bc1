"""The result of a check, and a runner that keeps one check's failure from stopping the others."""

from collections.abc import AsyncIterator
from typing import Literal, NamedTuple

import discord

from bot.errors import HostError, in_one_line


class Finding(NamedTuple):
    """One line of the report. Only the verdict "MEND" (must be fixed) makes `mano doctor` fail."""

    verdict: Literal["ok", "note", "MEND"]
    subject: str
    text: str

    def __str__(self) -> str:
        # Anyone can name a server, so strip control characters before they reach the host's terminal.
        text = "".join(letter if letter.isprintable() else " " for letter in self.text)
        return f"{self.verdict:<4}  {self.subject}: {text}"


Findings = AsyncIterator[Finding]


async def run_checks(checks: dict[str, Findings]) -> Findings:
    """Runs the checks, which are keyed by name, and yields their findings. A crash is reported as a failed finding."""
    for subject, check in checks.items():
        try:
            async for finding in check:
                yield finding
        except HostError as error:
            yield Finding("MEND", subject, str(error))
        except discord.RateLimited as limited:
            yield Finding("MEND", subject, f"Discord asks for a pause. Try again in {limited.retry_after:.0f} s.")
        except Exception as error:
            yield Finding("MEND", subject, f"It could not be checked: {in_one_line(error)}")
