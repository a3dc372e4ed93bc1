"""Parses DATABASE_URL, including the libpq form that hosting services give out."""

import math
import ssl
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.errors import HostError

_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg", "postgres": "postgresql+asyncpg"}
# fmt: off
# SQLAlchemy passes these parameters to asyncpg as keyword arguments.
_KEYWORDS = {
    "host", "port", "user", "password", "passfile", "database", "service", "servicefile", "ssl", "direct_tls",
    "target_session_attrs", "krbsrvname", "gsslib", "prepared_statement_cache_size",
}
# asyncpg reads these parameters only from a DSN string.
_IN_THE_DSN = {
    "dbname", "application_name", "options", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl",
    "sslnegotiation", "ssl_min_protocol_version", "ssl_max_protocol_version",
}
# asyncpg does not support these parameters, so they are ignored.
_IGNORED = {
    "channel_binding", "gssencmode", "client_encoding", "fallback_application_name", "keepalives", "keepalives_idle",
    "keepalives_interval", "keepalives_count", "tcp_user_timeout", "sslcompression", "sslsni", "load_balance_hosts",
}
# fmt: on
_SECONDS = {"connect_timeout": "timeout", "command_timeout": "command_timeout"}


def parse_url(text: str | URL) -> URL:
    """Parses the URL and sets its driver to the one that the bot uses. Raises `HostError` if it is unusable."""
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise HostError(
            "DATABASE_URL must look like sqlite:///mano.db or postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() == "sqlite":
        if url.database in (None, "", ":memory:"):
            raise HostError("DATABASE_URL must name a file, as in sqlite:///mano.db.")
        return url
    if find_spec("asyncpg") is None:
        raise HostError("PostgreSQL needs its driver. Install this package with the extra [postgres].")
    if url.port is not None and not 0 < url.port < 65536:
        raise HostError("In DATABASE_URL, the port must be from 1 to 65535.")
    if "sslmode" in url.query:
        url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": _parameters(url)["sslmode"]})
    for name, value in _parameters(url).items():
        _check_parameter(name, value)
    return url


def sqlite_file(url: URL) -> Path | None:
    """Returns the path of the SQLite file, or None for PostgreSQL."""
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def for_asyncpg(url: URL) -> tuple[URL, dict[str, Any]]:
    """Splits a PostgreSQL URL into a URL that SQLAlchemy accepts and extra arguments for `asyncpg.connect`."""
    given = _parameters(url)
    arguments: dict[str, Any] = {
        keyword: seconds for name, keyword in _SECONDS.items() if (seconds := float(given.get(name, 0))) > 0
    }
    if given.get("sslrootcert") == "system":
        # In libpq this means: trust the system's CAs and verify the host name. asyncpg would treat it as a path.
        arguments["ssl"] = context = ssl.create_default_context()
        if "sslcert" in given:
            context.load_cert_chain(given["sslcert"], given.get("sslkey"), given.get("sslpassword"))
    if in_the_dsn := {name: value for name, value in given.items() if name in _IN_THE_DSN}:
        arguments["dsn"] = f"postgresql://?{urlencode(in_the_dsn)}"
    return url.difference_update_query(given.keys() - _KEYWORDS), arguments


def ignored_parameters_warning(url: URL) -> str | None:
    """Returns a warning that lists the URL's ignored parameters, or None if there are none."""
    names = sorted(name for name, value in _parameters(url).items() if name in _IGNORED and value != "disable")
    if not names:
        return None
    advice = " To be sure of the server, use sslmode=verify-full with sslrootcert." * ("channel_binding" in names)
    return f"Left out of DATABASE_URL, since the PostgreSQL driver has no such setting: {', '.join(names)}.{advice}"


def _parameters(url: URL) -> dict[str, str]:
    return {name: values[-1] for name, values in url.normalized_query.items()}


def _check_parameter(name: str, value: str) -> None:
    if name not in {*_KEYWORDS, *_IN_THE_DSN, *_IGNORED, *_SECONDS} or (name, value) == ("gssencmode", "require"):
        raise HostError(f"DATABASE_URL has the parameter {name!r}, which the bot cannot use. Take it out.")
    if name in _SECONDS:
        try:
            is_a_number = math.isfinite(float(value))
        except ValueError:
            is_a_number = False
        if not is_a_number:
            raise HostError(f"In DATABASE_URL, {name} must be a number of seconds.")
