"""What a test's real process can run, other than plain `mano run`."""

import ctypes
import os
import sys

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
