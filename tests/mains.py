"""What a test's real process can run, other than plain `mano run`."""

import os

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
    """Root may write anywhere. `os.access` goes by the real user, so imports still work."""
    if os.getuid() == 0:
        os.setreuid(65534, 0)
    return doctor()
