"""What the stand-in remembers: servers, messages, and how each interaction was answered."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.support.stand_in import payloads
from tests.support.stand_in.payloads import EPHEMERAL, Json

NONCE_LIFE = 120
"""How long a nonce is remembered. Discord says "the past few minutes", so this is the shortest reading."""


def has_the_tracker(message: Json) -> bool:
    """Whether it is a public message with the state of a fight that has begun."""
    is_public = not message["flags"] & EPHEMERAL
    return is_public and any(embed.get("title", "").startswith("Round ") for embed in message["embeds"])


@dataclass
class Channel:
    id: int
    server: int
    parent: int | None = None
    """Set for a thread that the bot opened."""
    messages: dict[int, Json] = field(default_factory=dict)
    nonces: dict[str, tuple[float, Json]] = field(default_factory=dict)
    """For each nonce, when it expires and the message that it posted."""
    nonce_life: float = NONCE_LIFE
    dropped_copies: list[Json] = field(default_factory=list)
    """The messages that were sent again, and that only their nonce kept from appearing twice, as they were then."""
    last_post: float = 0
    """When the latest public post arrived, even if it was dropped as a copy."""
    refuses: tuple[int, int] | None = None
    """The status and code with which every call fails."""
    archived: bool = False
    tracker_left: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when a public message is deleted or loses the tracker, which is the last thing that a step leads to."""

    def post(self, body: Json) -> Json:
        """A nonce that is remembered posts nothing, even if its message has been deleted since."""
        if not (body.get("flags") or 0) & EPHEMERAL:
            self.last_post = time.monotonic()
        until, earlier = self.nonces.get(body.get("nonce", ""), (0, {}))
        if body.get("enforce_nonce") and time.monotonic() < until:
            self.dropped_copies.append(dict(earlier))
            return earlier
        id = payloads.snowflake()
        self.messages[id], self.archived = payloads.message(id, self.id), False
        if "nonce" in body:
            self.nonces[body["nonce"]] = time.monotonic() + self.nonce_life, self.messages[id]
        return self.edit(id, body)

    def edit(self, id: int, body: Json) -> Json:
        shown = self.messages[id]
        had_the_tracker = has_the_tracker(shown)
        shown |= {
            key: body[key] or type(shown[key])() for key in ("content", "embeds", "components", "flags") if key in body
        }
        if "attachments" in body or "uploaded" in body:
            named = {str(each["id"]) for each in body.get("attachments", shown["attachments"]) or ()}
            kept = [each for each in shown["attachments"] if each["id"] in named]
            shown["attachments"] = kept + body.get("uploaded", [])
        if had_the_tracker and not has_the_tracker(shown):
            self.tracker_left.set()
        return shown

    def delete(self, id: int) -> None:
        if not self.messages.pop(id)["flags"] & EPHEMERAL:
            self.tracker_left.set()

    @property
    def public(self) -> list[Json]:
        return [shown for shown in self.messages.values() if not shown["flags"] & EPHEMERAL]

    @property
    def tracker(self) -> Json | None:
        """The newest message that has the tracker."""
        return next(filter(has_the_tracker, reversed(self.messages.values())), None)

    def newest_with(self, label: str) -> Json | None:
        return next((shown for shown in reversed(self.messages.values()) if label in payloads.buttons_of(shown)), None)


@dataclass
class Asked:
    """One interaction."""

    payload: Json
    channel: Channel
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    sent_at: float = field(default_factory=time.perf_counter)
    took: float = 0
    kind: int | None = None
    """The type of its first response."""
    reply: Json | None = None
    answers: int = 0
    followups: list[Json] = field(default_factory=list)
    choices: list[Json] | None = None
    """The answer to an autocomplete."""
    filled: asyncio.Event = field(default_factory=asyncio.Event)
    """It has an answer that is more than a deferral."""

    @property
    def id(self) -> int:
        return int(self.payload["id"])

    @property
    def text(self) -> str:
        return payloads.text_of(self.reply) if self.reply else ""

    @property
    def succeeded(self) -> bool:
        """Whether the user would see success: a public answer, a silent one, or a private confirmation."""
        if self.reply and self.reply["flags"] & EPHEMERAL:
            return self.text.startswith(("Declared.", "Passed.", "Done.", "Turn ended."))
        return self.kind is not None and self.choices is None

    @property
    def refused(self) -> bool:
        return bool(self.text) and not self.succeeded

    async def wait(self, seconds: float = 10) -> "Asked":
        async with asyncio.timeout(seconds):
            await self.answered.wait()
        return self

    async def wait_until_filled(self, seconds: float = 10) -> "Asked":
        """Like `wait`, but after a deferral also until the original is edited or deleted, or a follow-up comes."""
        async with asyncio.timeout(seconds):
            await self.filled.wait()
        return self
