"""What a run has found: its counts, and the checks that failed."""

from collections import Counter
from enum import StrEnum

FAILED = "Failed checks: "
"""The prefix of the last line that a failed run prints."""
_MOST_TOLD = 5


class Check(StrEnum):
    TRIAL = "trial"
    """An expectation of a single trial."""
    ANSWERS = "answers"
    """A step that was acknowledged is in the log, and one that was refused is not."""
    ONCE = "once"
    STATE = "state"
    SHOWN = "shown"
    REPEATS = "repeats"
    """A kill repeats at most one post in a channel, and nothing else repeats any."""
    CONTROLS = "controls"
    STUCK = "stuck"
    AUTOPLAY = "autoplay"
    INTEGRITY = "integrity"
    ENOUGH_STEPS = "enough-steps"
    STEPS_BETWEEN_KILLS = "steps-between-kills"
    EVERY_MOVE = "every-move"
    ERROR_IDS = "error-ids"
    TRACEBACKS = "tracebacks"
    SYNCED = "synced"
    SECRETS = "secrets"


class Verdict:
    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.failures: Counter[Check] = Counter()

    def expect(self, holds: object, otherwise: str, check: Check = Check.TRIAL) -> None:
        self.totals["checks"] += 1
        if not holds:
            self.failures[check] += 1
            if self.failures[check] <= _MOST_TOLD or check is Check.TRIAL:
                print(f"FAILED {check}: {otherwise}", flush=True)

    def __str__(self) -> str:
        totals = (f"  {what}: {n:,}" for what, n in sorted(self.totals.items()))
        ending = FAILED + " ".join(sorted(self.failures)) if self.failures else "Every check passed."
        return "\n".join(("Totals", *totals, f"  failures: {self.failures.total()}", ending))
