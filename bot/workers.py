"""Running a generator in a subprocess, for work that is too long for a thread or may have to be killed."""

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
"""Sends a value to the generator (None the first time). Returns what it yields next, or None once it has ended."""

_LENGTH_BYTES = 4
_PACKAGES = str(Path(__file__).parents[1])


def resume(work: Work, value: Any) -> Any:
    """Sends `value` to a generator in this process. Returns what it yields next, or None once it has ended."""
    with suppress(StopIteration):
        return work.send(value)
    return None


@asynccontextmanager
async def in_a_worker(begin: Callable[..., Work], *args: Any) -> AsyncIterator[Resume]:
    """Starts the generator `begin(*args)` in a subprocess, and yields the function that resumes it.

    The subprocess is killed when the block ends. A `Refusal` raised in the subprocess is raised again here.
    """
    secrets, job = ("DISCORD_TOKEN", "DATABASE_URL"), await asyncio.to_thread(pickle.dumps, (begin, args))
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", "from bot.workers import serve; serve()"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={name: value for name, value in os.environ.items() if name not in secrets} | {"PYTHONPATH": _PACKAGES},
    )

    async def resume_in_worker(value: Any) -> Any:
        assert worker.stdin and worker.stdout
        worker.stdin.write(pickle.dumps(value))
        try:
            size = int.from_bytes(await worker.stdout.readexactly(_LENGTH_BYTES))
            result = pickle.loads(await worker.stdout.readexactly(size))
        except asyncio.IncompleteReadError:
            raise RuntimeError(f"a worker ended with status {await worker.wait()}") from None
        if isinstance(result, Refusal):
            raise result
        return result

    try:
        assert worker.stdin
        worker.stdin.write(job)
        yield resume_in_worker
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()


def cap_memory(most: int) -> None:
    """Makes this process raise `MemoryError` beyond `most` bytes, if the operating system supports such a cap."""
    if sys.platform != "win32":
        import resource

        # This fails if the host has already set a lower cap.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def serve() -> None:
    """Runs the subprocess's main loop, which exits by itself if the parent process has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # Lower the priority, so that the bot still answers promptly with more workers than cores.
        os.nice(10)
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) > 1:
        # Leave one core to the bot: a host with a CPU quota pauses the whole machine once every core is busy.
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
            answers.write(len(result).to_bytes(_LENGTH_BYTES) + result)
            answers.flush()
