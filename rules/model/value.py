"""The base of the engine's immutable values."""

from typing import Any, Self


class Value:
    def but(self, **changes: Any) -> Self:
        """A changed copy, as `dataclasses.replace` makes, in a tenth of the time: a simulation makes millions.

        Raises `TypeError` for a name that is not one of the fields.
        """
        fields = self.__dict__.copy()
        fields.update(changes)
        if len(fields) > len(self.__dict__):
            unknown = ", ".join(sorted(changes.keys() - self.__dict__.keys()))
            raise TypeError(f"{type(self).__name__} has no field {unknown}")
        copy = object.__new__(self.__class__)
        object.__setattr__(copy, "__dict__", fields)
        return copy
