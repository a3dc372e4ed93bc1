"""What Discord knows of the application itself. A caller may change any of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tests.support.stand_in import payloads
from tests.support.stand_in.payloads import ALL_THAT_IS_NEEDED, APPLICATION, Json

_MOST_SERVERS_A_PAGE = 200


@dataclass
class Account:
    application: Json = field(default_factory=payloads.application)
    commands: list[Json] = field(default_factory=list)
    logins: Json = field(
        default_factory=lambda: {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    )
    recommended_shards: int = 1
    permissions: dict[int, int] = field(default_factory=dict)
    """The bot's permissions by server. A server that is not listed grants exactly what the bot needs."""

    def register(self, commands: list[Json]) -> None:
        """Discord gives a context menu's command an empty description."""
        added = {"id": "1", "application_id": str(APPLICATION), "version": "1"}
        self.commands = [{"description": ""} | _as_stored(command) | added for command in commands]

    def page_of(self, servers: Iterable[int], query: Mapping[str, str]) -> list[Json]:
        later = sorted(id for id in set(servers) if id > int(query.get("after", 0)))
        return [
            {"id": str(id), "name": f"Server {id}", "permissions": str(self.permissions.get(id, ALL_THAT_IS_NEEDED))}
            for id in later[: min(int(query.get("limit", _MOST_SERVERS_A_PAGE)), _MOST_SERVERS_A_PAGE)]
        ]


def _as_stored(node: Json) -> Json:
    """Discord does not give back `required: false`, or an empty list of options."""
    stored = node | {"options": [_as_stored(option) for option in node.get("options", ())]}
    return {key: value for key, value in stored.items() if value or key not in ("required", "options")}
