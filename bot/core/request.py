"""What a use case is given, and what it gives back."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace

from bot.delivery.publication import Publication
from bot.errors import Forbidden
from bot.fight.who import Who
from bot.render.message import Form, Message, Upload
from bot.runtime.app import App

WAITING_ITS_TURN = "Waiting for its turn…"


class AskFirst(Exception):
    """Stops a use case to ask for confirmation. It runs again with `Request.confirmed` set to `about`."""

    def __init__(self, question: str, about: str, label: str, files: tuple[Upload, ...] = ()) -> None:
        self.question, self.about, self.label, self.files = question, about, label, files


class AskWhich(Exception):
    """Stops a use case to ask which fighter is meant. It runs again with the choice, unless the moment has passed."""

    def __init__(self, choices: list[tuple[str, Who]], encounter_id: int, moment: int) -> None:
        self.choices, self.encounter_id, self.moment = choices, encounter_id, moment


@dataclass(frozen=True)
class Request:
    """Who asks, and from where."""

    app: App
    id: int | None
    """The interaction's id. None for a step that answers no interaction."""
    server_or_none: int | None
    channel: int
    parent: int | None
    """The channel that this one is a thread of."""
    user: int
    roles: frozenset[int] = frozenset()
    manages_server: bool = False
    missing_permissions: tuple[str, ...] = ()
    """Permissions that the bot needs in this channel, and lacks."""
    clicked: bool = False
    """It comes from a button, select or form, and not from a typed command."""
    has_channel: Callable[[int], bool] = lambda channel: False
    """Whether a channel is one of this server's."""
    has_role: Callable[[int], bool] = lambda role: True
    """False only for a role that this server is known not to have."""
    can_view: Callable[[int], bool] = lambda channel: False
    """Whether the caller is known to be able to read a channel."""
    made_thread: bool = False
    """This is a thread, and the caller started it."""
    encounter_id: int = 0
    moment: int = 0
    """What a button was made for. With 0, any will do."""
    confirmed: str | None = None
    """The `about` of the question that the caller has just said yes to."""
    progress: Callable[[str], None] = lambda text: None
    """Shows a line in private while the caller waits."""
    pressed: int | None = None
    """The message whose control was used, if it is one that the whole channel sees."""
    publications: list[Publication] | None = None
    """Gets each committed step's publication, so that whoever answers can release it, whatever happens next."""
    announcements: list[str] = field(default_factory=list)
    """What the channel must be told of a confirmed question, even if the use case then refuses or asks another."""

    @property
    def server(self) -> int:
        """The server's id. Refuses in a direct message."""
        if self.server_or_none is None:
            raise Forbidden("Fights and characters belong to a server. Use this in one of its channels.")
        return self.server_or_none

    def turn_to_read(self) -> AbstractAsyncContextManager[None]:
        """Waits for the server's turn at work that may take seconds. Refuses a caller who asks too often."""
        return self.app.reading.place(self.server_or_none, self.user)

    def without_answer(self) -> "Request":
        """The same request, for a side step whose messages must not be used to answer the interaction."""
        return replace(self, id=None, publications=None)

    def at_any_moment(self) -> "Request":
        """The same request, not tied to the moment that its button was made for."""
        return replace(self, moment=0)

    def confirm(self, question: str, about: str, label: str = "Confirm", files: tuple[Upload, ...] = ()) -> None:
        """Asks the question, unless the caller has just confirmed it.

        `about` says exactly what is agreed to, so that a yes does not count if that has changed meanwhile. It is
        stored with the question, so its form never changes.
        """
        if self.confirmed != about:
            raise AskFirst(question, about, label, files)


@dataclass(frozen=True)
class Reply:
    """What to answer the caller with.

    `private` takes the place of the private menu that was clicked, unless it is to stand `beside` it.
    """

    private: Message | None = None
    public: Message | None = None
    form: Form | None = None
    beside: bool = False
    if_nothing_else: str = "Done."
    """Told in private when a step gives nothing to answer with."""
    more: tuple[Message, ...] = ()
    """The rest of a `private` reply that is too long for one message."""

    def close_files(self) -> None:
        """Deletes its temporary files."""
        for message in filter(None, (self.private, *self.more)):
            for file in message.files:
                if file.stored:
                    file.stored.close()


def privately(text: str) -> Reply:
    """A reply that only the caller sees."""
    return Reply(Message(text))


def publicly(text: str) -> Reply:
    """A reply that the whole channel sees."""
    return Reply(public=Message(text))
