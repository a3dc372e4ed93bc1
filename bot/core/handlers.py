"""The registry that maps each button, select and form to the use case that handles it."""

import inspect
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.controls.base import Control
from bot.core.request import Reply, Request

F = TypeVar("F", bound=Callable[..., Awaitable[Reply]])

Handler = Callable[[Request, Control], Awaitable[Reply]]

HANDLERS: dict[type[Control], Handler] = {}


def handles(kind: type[Control], **fixed: object) -> Callable[[F], F]:
    """Registers the decorated use case as the handler for this kind of control.

        @handles(SlipFreeButton)
        async def slip_free(request: Request, fighter: int) -> Reply: ...

    After the request, the use case gets the control's fields in order, and then any `fixed` keyword arguments. If its
    second parameter is annotated with the control's class, it gets the whole control in place of the fields.
    """

    def register(use_case: F) -> F:
        signature = inspect.signature(use_case)
        takes_the_control = any(each.annotation is kind for each in signature.parameters.values())
        # A use case that does not fit its control fails here, on import, and not when someone presses the button.
        signature.bind(Request, *([kind] if takes_the_control else kind.own_fields), **fixed)

        def handler(request: Request, control: Control) -> Awaitable[Reply]:
            arguments = [control] if takes_the_control else [getattr(control, name) for name in kind.own_fields]
            return use_case(request, *arguments, **fixed)

        assert kind not in HANDLERS, f"two use cases handle {kind.__name__}"
        HANDLERS[kind] = handler
        return use_case

    return register
