"""Checks the logs of the bot's processes for what must and must not be in them."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.crash.verdict import Check, Verdict
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.server import TOKEN, StandIn

_SYNCED = re.compile(r" INFO [\w.]+: Database: .*commits are synced\.$", re.MULTILINE)
_NOT_SYNCED = re.compile(r".*commits are NOT synced.*")
_TRACEBACK = re.compile(r"^(?:(.*)\n)?.*Traceback \(most recent call last\):\n(?: .*\n)*(.*)", re.MULTILINE)


class LoggedProcess(BotProcess):
    """A bot process that also keeps, for each start, what it logged before it was ready."""

    def __init__(self, discord: StandIn, folder: Path, main: Callable[[], int], /, **settings: str) -> None:
        super().__init__(discord, folder, main, **settings)
        self._made_with = discord, folder, main
        self.starts: list[str] = []

    def twin(self, **settings: str) -> "LoggedProcess":
        return LoggedProcess(*self._made_with, **self.settings | settings)

    async def start(self, *, forked: bool = True) -> None:
        earlier = len(self.log)
        await super().start(forked=forked)
        self.starts.append(self.log[earlier:])


def check_logs(verdict: Verdict, processes: Sequence[LoggedProcess]) -> None:
    log = "\n".join(process.log for process in processes)
    tracebacks = [" … ".join(found) for found in _TRACEBACK.findall(log)]
    verdict.expect(not tracebacks, "\n  ".join([f"{len(tracebacks)}, such as", *tracebacks[:3]]), Check.TRACEBACKS)
    verdict.expect(TOKEN not in log and "/token-" not in log, "a token reached the log", Check.SECRETS)
    starts = [said for process in processes for said in process.starts]
    silent = sum(not _SYNCED.search(said) for said in starts)
    verdict.expect(
        starts and not silent, f"{silent} of {len(starts)} starts did not say that commits are synced", Check.SYNCED
    )
    warnings = _NOT_SYNCED.findall(log)
    verdict.expect(not warnings, "".join(warnings[:1]), Check.SYNCED)
    verdict.totals["starts that became ready"] = len(starts)
