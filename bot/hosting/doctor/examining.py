"""Running every check, and printing the report."""

import discord
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot import settings
from bot.errors import HostError
from bot.hosting.doctor.application import check_gateway, check_install, check_intents
from bot.hosting.doctor.commands import check_commands
from bot.hosting.doctor.database import check_database
from bot.hosting.doctor.findings import Finding, Findings, guarded
from bot.hosting.doctor.servers import check_servers
from bot.hosting.logging_in import REJECTED
from bot.settings import HostSettings


async def examine() -> None:
    """Prints a line for each finding. Raises `HostError` at the end if anything must be mended."""
    try:
        chosen, first = settings.load(), Finding("ok", "settings", "They are usable.")
    except HostError as error:
        # The token and the database can be checked all the same.
        chosen = settings.load(shard_count=1, shard_ids=None, log_level="INFO")
        first = Finding("MEND", "settings", str(error))
    faults = 0
    async for finding in _findings(first, chosen):
        faults += finding.verdict == "MEND"
        print(_without_secrets(finding, chosen), flush=True)
    if faults:
        raise HostError(f"{faults} to mend: see the lines that begin with MEND.")
    print("Nothing to mend.")


async def _findings(first: Finding, chosen: HostSettings) -> Findings:
    yield first
    for subject, check in (("login", _check_discord(chosen)), ("database", check_database(chosen.database_url))):
        async for finding in guarded(subject, check):
            yield finding


async def _check_discord(chosen: HostSettings) -> Findings:
    if not chosen.token:
        raise HostError("DISCORD_TOKEN is not set. Put it in .env.")
    # Not the bot's own client, which would migrate and sync on logging in. This one never opens the gateway.
    async with discord.Client(intents=discord.Intents.none(), max_ratelimit_timeout=30) as client:
        try:
            await client.login(chosen.token)
        except (discord.LoginFailure, ValueError):
            raise HostError(REJECTED) from None
        application = client.application
        assert application is not None
        yield Finding("ok", "login", f"The token is that of {client.user}, application {application.id}.")
        checks = {
            "intents": check_intents(application),
            "install": check_install(application),
            "logins": check_gateway(client, chosen),
            "commands": check_commands(client, application.id),
            "servers": check_servers(client, application.id),
        }
        for subject, check in checks.items():
            async for finding in guarded(subject, check):
                yield finding


def _without_secrets(finding: Finding, chosen: HostSettings) -> Finding:
    """No check prints one, but a library's or a server's error might repeat it."""
    text = finding.text
    if finding.verdict == "MEND":
        # Only there, since a password may be an ordinary word, which blanks in other lines would give away.
        passwords = _passwords(chosen.database_url) if finding.subject == "database" else []
        for secret in filter(None, (chosen.token, *passwords)):
            text = text.replace(secret, "[secret]")
    return finding._replace(text=text)


def _passwords(address: str) -> list[str | None]:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        return []
    return [
        url.password,
        *(each for name in ("password", "sslpassword") for each in url.normalized_query.get(name, ())),
    ]
