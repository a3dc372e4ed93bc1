"""What a check found, and running one so that its failure stops no other."""

from collections.abc import AsyncIterator
from typing import Literal, NamedTuple

import discord

from bot.errors import HostError, in_one_line


class Finding(NamedTuple):
    """One line of the report. Only "MEND" makes the doctor fail."""

    verdict: Literal["ok", "note", "MEND"]
    subject: str
    text: str

    def __str__(self) -> str:
        # Strangers choose their servers' names, and must not steer the host's terminal with them.
        text = "".join(letter if letter.isprintable() else " " for letter in self.text)
        return f"{self.verdict:<4}  {self.subject}: {text}"


Findings = AsyncIterator[Finding]


async def guarded(subject: str, check: Findings) -> Findings:
    """The check's findings. If it cannot finish, the reason is the last of them."""
    try:
        async for finding in check:
            yield finding
    except HostError as error:
        yield Finding("MEND", subject, str(error))
    except discord.RateLimited as limited:
        yield Finding("MEND", subject, f"Discord asks for a pause. Try again in {limited.retry_after:.0f} s.")
    except Exception as error:
        yield Finding("MEND", subject, f"It could not be checked: {in_one_line(error)}")
