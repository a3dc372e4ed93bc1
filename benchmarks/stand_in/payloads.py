"""The shapes in which Discord says things."""

import time
from itertools import count
from typing import Any

Json = dict[str, Any]
APPLICATION = 900_000_000_000_000_001
ALL_THAT_IS_NEEDED = 274877959168
EPHEMERAL = 64
_EPOCH_MS = 1420070400000
_THEN = "2026-01-01T00:00:00+00:00"
_OPTION_TYPES = {bool: 5, int: 4, float: 10, str: 3}
_serial = count()


def snowflake() -> int:
    return (int(time.time() * 1000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def user(id: int) -> Json:
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None, "bot": id == APPLICATION}


def application() -> Json:
    blank = {"name": "Stand-in", "description": "", "icon": None, "verify_key": ""}
    return blank | {"id": str(APPLICATION), "bot_public": False, "bot_require_code_grant": False, "owner": user(1)}


def channel(id: int, server: int) -> Json:
    return {
        "id": str(id),
        "guild_id": str(server),
        "type": 0,
        "name": "arena",
        "position": 0,
        "permission_overwrites": [],
    }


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


def command(name: str, options: Json) -> Json:
    top, *below = name.split()
    given = [{"name": key, "type": _OPTION_TYPES[type(value)], "value": value} for key, value in options.items()]
    return {
        "id": "1",
        "type": 1,
        "name": top,
        "options": [{"name": below[0], "type": 1, "options": given}] if below else given,
    }


def interaction(kind: int, server: int, where: int, who: int, data: Json) -> Json:
    id = snowflake()
    member = {"user": user(who), "roles": [], "flags": 0, "joined_at": _THEN, "permissions": str(ALL_THAT_IS_NEEDED)}
    return {
        "id": str(id),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"token-{id}",
        "version": 1,
        "guild_id": str(server),
        "channel_id": str(where),
        "channel": channel(where, server),
        "member": member,
        "app_permissions": str(ALL_THAT_IS_NEEDED),
        "attachment_size_limit": 10 << 20,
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
