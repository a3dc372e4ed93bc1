"""`Request` and `Reply`, the input and output of every use case, and the exceptions that ask the caller a question."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace

from bot.delivery.publication import Publication
from bot.errors import Forbidden
from bot.fight.who import Who
from bot.render.message import Form, Message, Upload
from bot.runtime.app import App

WAITING_ITS_TURN = "Waiting for its turn…"


class AskFirst(Exception):
    """Stops a use case to ask for confirmation. After a yes it runs again, with `Request.confirmed` set to `about`."""

    def __init__(self, question: str, about: str, label: str, files: tuple[Upload, ...] = ()) -> None:
        self.question, self.about, self.label, self.files = question, about, label, files


class AskWhich(Exception):
    """Stops a use case to ask which of the caller's fighters is meant. It runs again with the one they pick."""

    def __init__(self, choices: list[tuple[str, Who]], encounter_id: int, moment: int) -> None:
        self.choices, self.encounter_id, self.moment = choices, encounter_id, moment


@dataclass(frozen=True)
class Request:
    """Who sent a command or used a control, and where."""

    app: App
    id: int | None
    """The interaction's id. None for a step that answers no interaction."""
    server_or_none: int | None
    channel: int
    parent: int | None
    """The parent channel, if `channel` is a thread."""
    user: int
    roles: frozenset[int] = frozenset()
    manages_server: bool = False
    missing_permissions: tuple[str, ...] = ()
    """Permissions that the bot needs in this channel, and lacks."""
    clicked: bool = False
    """True for a button, select or form. False for a typed command."""
    has_channel: Callable[[int], bool] = lambda channel: False
    """Whether a channel belongs to this server."""
    has_role: Callable[[int], bool] = lambda role: True
    """False only for a role that this server is known not to have."""
    can_view: Callable[[int], bool] = lambda channel: False
    """Whether the caller is known to be able to read a channel."""
    made_thread: bool = False
    """Whether the channel is a thread that the caller started."""
    find_members: Callable[[int | str], Awaitable[dict[int, bool] | None]] = lambda who: asyncio.sleep(0)
    """Asks Discord for this server's members with an id, or with exactly a name. Hold no lock or transaction.

    Returns whether each is a bot, by id. Returns None if Discord does not answer.
    """
    user_name: str = ""
    """The caller's name on this server. It is never stored."""
    in_bots_thread: bool = False
    """Whether the channel is a thread that the bot started."""
    threads_go_in: int | None = None
    """The channel in which to open a public thread for the caller: this one or its parent. None if neither will do."""
    missing_for_a_thread: tuple[str, ...] = ()
    """Permissions that the bot needs to open a thread there and play in it, and lacks."""
    encounter_id: int = 0
    moment: int = 0
    """Which window or chance to act the control was made for, as the number of the step that began it. 0 for any."""
    confirmed: str | None = None
    """If the caller has just said yes to a question, the `about` that was passed to `confirm` for it."""
    progress: Callable[[str], None] = lambda text: None
    """Shows the caller an ephemeral progress line while they wait."""
    pressed: int | None = None
    """The id of the message whose control was used, unless that message is ephemeral."""
    publications: list[Publication] | None = None
    """What each committed step will post. The posts wait until the interaction is answered, even with an error."""
    announcements: list[str] = field(default_factory=list)
    """Lines to post publicly after a confirmed question, even if the use case then refuses or asks another."""

    @property
    def server(self) -> int:
        """The server's id. Refuses in a direct message."""
        if self.server_or_none is None:
            raise Forbidden("Fights and characters belong to a server. Use this in one of its channels.")
        return self.server_or_none

    def reading_slot(self) -> AbstractAsyncContextManager[None]:
        """Waits for a turn to do slow work, such as reading an upload. Refuses a caller who is over their quota."""
        return self.app.reading.place(self.server_or_none, self.user)

    def without_answer(self) -> "Request":
        """Returns a copy of the request for taking an extra step, whose messages must not be used as the reply."""
        return replace(self, id=None, publications=None)

    def at_any_moment(self) -> "Request":
        """Returns a copy that accepts the control even if it was made for an earlier window or chance to act."""
        return replace(self, moment=0)

    def confirm(self, question: str, about: str, label: str = "Confirm", files: tuple[Upload, ...] = ()) -> None:
        """Raises `AskFirst`, unless the caller has just said yes to this question.

        `about` identifies what is agreed to, such as "end 42", so that a yes does not count if that has changed since.
        It is stored with the question, so its format must never change.
        """
        if self.confirmed != about:
            raise AskFirst(question, about, label, files)


@dataclass(frozen=True)
class Update:
    """The new content of the message whose button was pressed.

    Make it while holding the lock on what it shows. If several people press at once, the latest `made_at` then stays.
    """

    message: Message
    made_at: int = field(default_factory=time.perf_counter_ns)


@dataclass(frozen=True)
class Reply:
    """What a use case sends back to the caller.

    `private` is ephemeral. It replaces the ephemeral menu that was clicked, or with `beside` is sent as a new message.
    """

    private: Message | None = None
    public: Message | None = None
    form: Form | None = None
    beside: bool = False
    if_nothing_else: str = "Done."
    """The ephemeral text to send when neither this reply nor the step has a message to respond with."""
    more: tuple[Message, ...] = ()
    """The rest of a `private` reply that is too long for one message."""
    update: Update | None = None
    """If set, `private` and `public` are sent as new messages."""

    def close_files(self) -> None:
        """Deletes the temporary files that are attached to the private messages."""
        for message in filter(None, (self.private, *self.more)):
            for file in message.files:
                if file.stored:
                    file.stored.close()


def privately(text: str) -> Reply:
    """Returns a reply that only the caller sees."""
    return Reply(Message(text))


def publicly(text: str) -> Reply:
    """Returns a reply that the whole channel sees."""
    return Reply(public=Message(text))
