"""What a test's real process can run, other than plain `mano run`."""

import ctypes
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import discord

from bot import cli


def _sit_out_no_rate_limit():
    """discord.py raises `RateLimited` only for a pause of over 30 s, which a test cannot wait out."""
    begin = discord.http.HTTPClient.__init__

    def begin_impatient(http, *args, **options):
        begin(http, *args, **options)
        http.max_ratelimit_timeout = 0.01

    discord.http.HTTPClient.__init__ = begin_impatient


def run_impatiently():
    _sit_out_no_rate_limit()
    return cli.main(["run"])


def doctor():
    return cli.main(["doctor"])


def doctor_without_privileges():
    """Root gives up its right to write anywhere. It can still read everything, wherever the project is."""
    if sys.platform == "linux" and os.getuid() == 0:
        version_3, read_anywhere = 0x20080522, 1 << 2
        header, rights = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capget(header, rights) == 0
        effective, permitted = 0, 1
        rights[effective] &= read_anywhere
        rights[permitted] &= read_anywhere
        assert ctypes.CDLL(None).capset(header, rights) == 0
    return doctor()


def _mano(folder, arguments, settings, outputs):
    os.chdir(folder)
    os.environ.update({"BROWSER": "true"} | settings)
    for stream, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), stream)
    sys.exit(cli.main(arguments))


def run_forked(folder, arguments, settings):
    """Like `subprocess.run` of `mano`, but quicker: the process is a fork of one that has done the imports."""
    with TemporaryDirectory() as scratch:
        outputs = Path(scratch, "stdout"), Path(scratch, "stderr")
        context = multiprocessing.get_context("forkserver")
        process = context.Process(target=_mano, args=(folder, arguments, settings, outputs))
        process.start()
        process.join(120)
        process.kill()
        return subprocess.CompletedProcess(arguments, process.exitcode, *(file.read_text("utf-8") for file in outputs))
