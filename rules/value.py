"""The base of the engine's immutable values."""

from typing import Any, Self


class Value:
    def but(self, **changes: Any) -> Self:
        """A changed copy, as `dataclasses.replace` makes, in a tenth of the time: a simulation makes millions."""
        copy = object.__new__(self.__class__)
        fields = self.__dict__.copy()
        fields.update(changes)
        object.__setattr__(copy, "__dict__", fields)
        return copy
