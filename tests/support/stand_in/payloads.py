"""Discord's JSON payloads."""

import time
from dataclasses import dataclass
from itertools import count
from typing import Any

Json = dict[str, Any]
APPLICATION = 900_000_000_000_000_001
ALL_THAT_IS_NEEDED = 309237697536
EPHEMERAL = 64
MOST_BYTES = 10 << 20
_EPOCH_MS = 1420070400000
_THEN = "2026-01-01T00:00:00+00:00"
_serial = count()


@dataclass(frozen=True)
class User:
    """The value of an option that names a person."""

    id: int


@dataclass(frozen=True)
class Attachment:
    id: int
    name: str
    size: int
    url: str

    def payload(self) -> Json:
        return {"id": str(self.id), "filename": self.name, "size": self.size, "url": self.url, "proxy_url": self.url}


_OPTION_TYPES = {bool: 5, int: 4, float: 10, str: 3, User: 6, Attachment: 11}


def snowflake() -> int:
    return (int(time.time() * 1000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def user(id: int) -> Json:
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None, "bot": id == APPLICATION}


def application() -> Json:
    blank = {"name": "Stand-in", "description": "", "icon": None, "verify_key": ""}
    link = {"scopes": ["applications.commands", "bot"], "permissions": str(ALL_THAT_IS_NEEDED)}
    installs: Json = {"flags": 0, "integration_types_config": {"0": {"oauth2_install_params": link}}}
    return (
        blank
        | installs
        | {"id": str(APPLICATION), "bot_public": False, "bot_require_code_grant": False, "owner": user(1)}
    )


def channel(id: int, server: int, parent: int | None = None) -> Json:
    """With a `parent`, it is a public thread that the bot opened."""
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _THEN, "locked": False}
    thread = {"type": 11, "parent_id": str(parent), "owner_id": str(APPLICATION), "thread_metadata": metadata}
    return {
        "id": str(id),
        "guild_id": str(server),
        "type": 0,
        "name": "arena",
        "position": 0,
        "permission_overwrites": [],
    } | (thread | {"message_count": 0, "member_count": 1} if parent else {})


def guild(id: int, channels: list[int]) -> Json:
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(ALL_THAT_IS_NEEDED)}
    return {
        "id": str(id),
        "name": "Server",
        "unavailable": False,
        "member_count": 20,
        "roles": [everyone],
        "channels": [channel(each, id) for each in channels],
    }


def message(id: int, channel: int) -> Json:
    """With nothing in it yet."""
    empty: Json = {key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")}
    flat = {"content": "", "timestamp": _THEN, "edited_timestamp": None, "tts": False, "mention_everyone": False}
    return (
        empty
        | flat
        | {
            "id": str(id),
            "channel_id": str(channel),
            "author": user(APPLICATION),
            "pinned": False,
            "type": 0,
            "flags": 0,
        }
    )


def _membership() -> Json:
    return {"roles": [], "flags": 0, "joined_at": _THEN, "permissions": str(ALL_THAT_IS_NEEDED)}


def command(name: str, options: Json, focused: str | None = None) -> Json:
    top, *below = name.split()
    given: list[Json] = []
    resolved: Json = {}
    for key, value in options.items():
        option = {"name": key, "type": _OPTION_TYPES[type(value)], "value": value}
        if isinstance(value, User):
            id = option["value"] = str(value.id)
            resolved.setdefault("users", {})[id] = user(value.id)
            resolved.setdefault("members", {})[id] = _membership()
        elif isinstance(value, Attachment):
            id = option["value"] = str(value.id)
            resolved.setdefault("attachments", {})[id] = value.payload()
        given.append(option | {"focused": True} if key == focused else option)
    for level, word in enumerate(reversed(below)):
        given = [{"name": word, "type": 2 if level else 1, "options": given}]
    return {"id": "1", "type": 1, "name": top, "options": given} | ({"resolved": resolved} if resolved else {})


def interaction(kind: int, server: int, where: int, who: int, data: Json, parent: int | None = None) -> Json:
    """With the server 0, it comes from a direct message."""
    id = snowflake()
    place: Json
    if server:
        member = _membership() | {"user": user(who)}
        place = {"context": 0, "guild_id": str(server), "channel": channel(where, server, parent), "member": member}
    else:
        place = {"context": 1, "channel": {"id": str(where), "type": 1, "recipients": [user(who)]}, "user": user(who)}
        data.get("resolved", {}).pop("members", None)
    return place | {
        "id": str(id),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"token-{id}",
        "version": 1,
        "channel_id": str(where),
        "app_permissions": str(ALL_THAT_IS_NEEDED),
        "attachment_size_limit": MOST_BYTES,
        "authorizing_integration_owners": {},
        "data": data,
    }


def text_of(shown: Json) -> str:
    embeds = (embed.get(part) for embed in shown["embeds"] for part in ("title", "description"))
    return "\n".join(filter(None, (shown["content"], *embeds)))


def buttons_of(shown: Json) -> dict[str, str]:
    """Custom ids by label."""
    return {
        item["label"]: item["custom_id"] for row in shown["components"] for item in row["components"] if "label" in item
    }
