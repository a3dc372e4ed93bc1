"""A PostgreSQL engine that recovers from server restarts and from connections that stop responding."""

from contextlib import suppress
from typing import Any

import asyncpg  # type: ignore[import-untyped]
from sqlalchemy import URL, Dialect, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, InvalidatePoolError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.errors import HostError
from bot.store.connection.timeouts import Timeouts
from bot.store.connection.urls import for_asyncpg

_DRIVER_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_CLOSE_TIMEOUT = 0.25
# With these settings the server notices within a minute that the bot's machine is gone, and releases its locks.
_KEEPALIVES = {"tcp_keepalives_idle": 30, "tcp_keepalives_interval": 10, "tcp_keepalives_count": 3}


class _Connection(asyncpg.Connection):  # type: ignore[misc]
    async def close(self, *, timeout: float | None = None) -> None:  # noqa: ASYNC109
        """Closes with a short timeout and ignores errors, since the pool would log a traceback for each."""
        with suppress(OSError, *_DRIVER_ERRORS):
            await super().close(timeout=_CLOSE_TIMEOUT)


def postgres_engine(url: URL, timeouts: Timeouts, **options: Any) -> AsyncEngine:
    """Creates the engine. `connect_timeout` and `command_timeout` in the URL override `timeouts`."""
    url, arguments = for_asyncpg(url)
    timeouts = timeouts._replace(
        connect=arguments.get("timeout", timeouts.connect),
        statement=timeouts.statement and arguments.get("command_timeout", timeouts.statement),
    )
    # The driver's timeout is longer than the server's, so it only fires when the server stops responding.
    driver_timeout = timeouts.statement and timeouts.statement + timeouts.ping
    arguments |= {"timeout": timeouts.connect, "command_timeout": driver_timeout, "connection_class": _Connection}
    try:
        engine = create_async_engine(url, hide_parameters=True, connect_args=arguments, **options)
    except (ArgumentError, ValueError) as error:
        raise HostError(f"DATABASE_URL is not usable: {error}") from None
    event.listen(engine.sync_engine, "do_connect", _connect)
    event.listen(engine.sync_engine, "connect", lambda connection, _: _configure(connection, timeouts))
    event.listen(engine.sync_engine, "checkout", lambda connection, *_: _ping(connection, timeouts.ping))
    event.listen(engine.sync_engine, "handle_error", _translate)
    return engine


def _connect(dialect: Dialect, _: object, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    try:
        return dialect.connect(*arguments, **keywords)
    except TimeoutError:
        raise TimeoutError(f"PostgreSQL did not answer within {keywords['timeout']:g} s.") from None
    except FileNotFoundError:
        raise ConnectionError("A socket or certificate file that DATABASE_URL names is not there.") from None
    except OSError:
        raise
    except (ValueError, OverflowError) as error:
        raise HostError(f"DATABASE_URL is not usable: {error}") from None


def _configure(connection: Any, timeouts: Timeouts) -> None:
    """Applies the settings with SET, since connection poolers reject start-up parameters that they do not know."""
    limits = {
        "statement_timeout": timeouts.statement,
        "idle_in_transaction_session_timeout": timeouts.idle_in_transaction,
    }
    settings = _KEEPALIVES | {name: round(seconds * 1000) for name, seconds in limits.items() if seconds}
    script = ";".join(f"SET {name} = {value}" for name, value in settings.items())
    try:
        connection.run_async(lambda driver: driver.execute(script, timeout=timeouts.connect))
    except (TimeoutError, *_DRIVER_ERRORS) as error:
        raise _as_os_error(error) from None


def _ping(connection: Any, seconds: float) -> None:
    """Makes the pool replace all its connections if this one is dead. SQLAlchemy's own ping has no timeout."""
    try:
        connection.run_async(lambda driver: driver.execute("SELECT 1", timeout=seconds))
    except (OSError, *_DRIVER_ERRORS) as error:
        raise InvalidatePoolError(str(error)) from None


def _translate(context: ExceptionContext) -> OSError | None:
    """Turns the driver's errors into `OSError` where SQLAlchemy lets them through, as when streaming rows."""
    if not isinstance(error := context.original_exception, (OSError, *_DRIVER_ERRORS)):
        return None
    context.is_disconnect = context.invalidate_pool_on_disconnect = True
    return _as_os_error(error)


def _as_os_error(error: BaseException) -> OSError:
    if isinstance(error, TimeoutError):
        return TimeoutError("PostgreSQL has stopped answering.")
    return ConnectionError(f"The connection to PostgreSQL failed: {error}")
