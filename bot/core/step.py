"""One change to a fight: commands are applied to a draft, and the draft is committed to its destination."""

from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.context import FightContext, FightSource
from bot.core.request import Request
from bot.delivery.committed_step import CommittedStep
from bot.fight.draft import Draft
from bot.fight.state import Fight
from bot.render.message import Message
from rules.commands import Command, Join, MarkEntrance, Paint, PlaceGroup, SetMap

P = ParamSpec("P")
T = TypeVar("T")


class Destination(FightSource, Protocol):
    """Where a step's fight comes from and is saved: a `ChannelFight`, or a `SceneBeingEdited`."""

    def new_draft(self, request: Request) -> Draft:
        """Returns a draft for the next step."""

    async def save(self, step: "FightStep") -> CommittedStep | None:
        """Stores the step. Returns what to show in the channel, if anything."""


class FightStep(FightContext):
    """One change to a fight. Use cases get one from `take_step`, which also commits it."""

    def __init__(self, request: Request, destination: Destination) -> None:
        super().__init__(request, destination)
        self.destination, self.draft = destination, destination.new_draft(request)
        self.audited = False
        """Whether the step gets a line in the audit trail."""
        self.also_audit: list[str] = []
        self.also_write: list[Callable[[AsyncConnection], Awaitable[None]]] = []
        """Callbacks that make extra writes in the step's transaction."""
        self.also_post: list[Message] = []

    @property
    def fight(self) -> Fight:
        """The fight, with this step's changes so far."""
        return self.draft.fight

    async def apply(self, *commands: Command) -> None:
        """Calls `Draft.apply`, in a thread if that may be slow."""
        await self._apply(self.draft.apply, commands)

    async def apply_undoable(self, *commands: Command) -> None:
        """Calls `Draft.apply_undoable`, in a thread if that may be slow."""
        await self._apply(self.draft.apply_undoable, commands)

    async def run_in_thread(self, work: Callable[Concatenate[Draft, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls `work(draft, …)` in a thread. Use it to place fighters, since finding many squares is slow."""
        return await self.request.app.background.threads.run(self.campaign.server, work, self.draft, *args, **kwargs)

    async def commit(self) -> CommittedStep | None:
        """Saves the step to its destination. Returns what to show in the channel, if anything."""
        return await self.destination.save(self)

    async def _apply(self, apply: Callable[..., None], commands: tuple[Command, ...]) -> None:
        is_heavy = self.fight.is_heavy or any(
            isinstance(command, Join | SetMap | Paint | PlaceGroup | MarkEntrance) for command in commands
        )
        await self.request.app.background.work_out(self.campaign.server, is_heavy, apply, *commands)
