"""Running a generator in a process of its own, for work that is too long for a thread or cannot be stopped in one."""

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Generator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from rules import Refusal

Work = Generator[Any, Any, None]
Resume = Callable[[Any], Awaitable[Any]]
"""Sends a value into the work, the first time None, and gives what it yields next, or None once it has ended."""

_HEADER = 4
_PACKAGES = str(Path(__file__).parents[1])


def resume(work: Work, value: Any) -> Any:
    """As `Resume`, in this process."""
    with suppress(StopIteration):
        return work.send(value)
    return None


@asynccontextmanager
async def in_a_worker(begin: Callable[..., Work], *args: Any) -> AsyncIterator[Resume]:
    """Starts `begin(*args)` in a worker, which ends with the block. A refusal there is raised here."""
    secrets = ("DISCORD_TOKEN", "DATABASE_URL")
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", "from bot.workers import serve; serve()"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name not in secrets} | {"PYTHONPATH": _PACKAGES},
    )

    async def resume_there(value: Any) -> Any:
        assert worker.stdin and worker.stdout
        worker.stdin.write(pickle.dumps(value))
        try:
            size = int.from_bytes(await worker.stdout.readexactly(_HEADER))
            result = pickle.loads(await worker.stdout.readexactly(size))
        except asyncio.IncompleteReadError:
            raise RuntimeError(f"a worker ended with status {await worker.wait()}") from None
        if isinstance(result, Refusal):
            raise result
        return result

    try:
        assert worker.stdin
        worker.stdin.write(pickle.dumps((begin, args)))
        yield resume_there
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()


def cap_memory(most: int) -> None:
    """Has this worker raise `MemoryError` rather than take more bytes than that, where the system allows a cap."""
    if sys.platform != "win32":
        import resource

        # A host may have set a lower one.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def serve() -> None:
    """The worker's side. It ends by itself if the process that started it has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # With more workers than cores, the bot's answers still come first.
        os.nice(10)
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) > 1:
        # A host that rations CPU time pauses the whole machine once every core is busy, so one is left to the bot.
        with suppress(OSError):
            os.sched_setaffinity(0, cores - {min(cores)})
    with suppress(EOFError, BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as answers:
        begin, args = pickle.load(sys.stdin.buffer)
        work = begin(*args)
        while True:
            value = pickle.load(sys.stdin.buffer)
            try:
                result = pickle.dumps(resume(work, value))
            except Refusal as refusal:
                result = pickle.dumps(refusal)
            answers.write(len(result).to_bytes(_HEADER) + result)
            answers.flush()
