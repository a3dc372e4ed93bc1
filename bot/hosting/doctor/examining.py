"""Runs every check of `mano doctor`, and prints the report."""

import discord
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot import settings
from bot.errors import HostError
from bot.hosting.doctor.application import check_gateway, check_install, check_intents
from bot.hosting.doctor.commands import check_commands
from bot.hosting.doctor.database import check_database
from bot.hosting.doctor.findings import Finding, Findings, run_checks
from bot.hosting.doctor.servers import check_servers
from bot.hosting.logging_in import TOKEN_REJECTED
from bot.settings import HostSettings


async def examine() -> None:
    """Prints a line for each finding. Raises `HostError` at the end if any finding is "MEND" (must be fixed)."""
    try:
        config, first = settings.load(), Finding("ok", "settings", "They are usable.")
    except HostError as error:
        # Use defaults for the settings that can be invalid, so that the token and the database still get checked.
        config = settings.load(shard_count=1, shard_ids=None, log_level="INFO")
        first = Finding("MEND", "settings", str(error))
    faults = 0
    async for finding in _findings(first, config):
        faults += finding.verdict == "MEND"
        print(_without_secrets(finding, config), flush=True)
    if faults:
        raise HostError(f"{faults} to mend: see the lines that begin with MEND.")
    print("Nothing to mend.")


async def _findings(first: Finding, config: HostSettings) -> Findings:
    yield first
    async for finding in run_checks({"login": _check_discord(config), "database": check_database(config.database_url)}):
        yield finding


async def _check_discord(config: HostSettings) -> Findings:
    if not config.token:
        raise HostError("DISCORD_TOKEN is not set. Put it in .env.")
    # A plain client that never opens the gateway. The bot's own would migrate and sync commands on login.
    async with discord.Client(intents=discord.Intents.none(), max_ratelimit_timeout=30) as client:
        try:
            await client.login(config.token)
        except (discord.LoginFailure, ValueError):
            raise HostError(TOKEN_REJECTED) from None
        application = client.application
        assert application is not None
        yield Finding("ok", "login", f"The token is that of {client.user}, application {application.id}.")
        checks = {
            "intents": check_intents(application),
            "install": check_install(application),
            "logins": check_gateway(client, config),
            "commands": check_commands(client, application.id),
            "servers": check_servers(client, application.id),
        }
        async for finding in run_checks(checks):
            yield finding


def _without_secrets(finding: Finding, config: HostSettings) -> Finding:
    """Redacts the token and database passwords, which an error from a library or server might include."""
    text = finding.text
    if finding.verdict == "MEND":
        # Redact only in errors: if a password is an ordinary word, blanking it in normal lines would reveal it.
        passwords = _passwords(config.database_url) if finding.subject == "database" else []
        for secret in filter(None, (config.token, *passwords)):
            text = text.replace(secret, "[secret]")
    return finding._replace(text=text)


def _passwords(address: str) -> list[str | None]:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        return []
    query = url.normalized_query
    return [url.password, *query.get("password", ()), *query.get("sslpassword", ())]
