"""Writing a control as a custom id, and reading it back.

An id is `prefix:verb:encounter:moment`, and then the control's own fields in order. Messages outlive releases, so an
old id must either mean what it did or not be readable at all, which gets a polite answer.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, dataclass_transform, get_args, get_origin

from bot.fight.who import Group, Who

Prefix = Literal["b", "s", "f"]
"""Button, select or form."""

_PLAIN_TYPES = (int, str, str | None, Who, Who | None)

_DRAWINGS = 4093
"""A prime of three hexadecimal digits, which is all that the longest id has room for."""
BY_VERB: dict[str, type["Control"]] = {}


@dataclass(frozen=True, kw_only=True)
class _Scope:
    encounter_id: int = 0
    """The only fight that the control works in. With 0, any will do."""
    moment: int = 0
    """The only moment that it works at. With 0, any will do."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Control(_Scope):
    """Each subclass is a frozen dataclass, and gives its verb: `class StrikeButton(Control, verb="strike")`.

    A field is an `int`, a `str`, a `Literal` or a `Who`, or has a class with its own `__str__` and `read`.
    On a select the last field is left out of the id, and is filled in by the option that is picked.
    """

    verb: ClassVar[str]
    own_fields: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, verb: str | None = None) -> None:
        dataclass(frozen=True)(cls)
        cls.own_fields = {each.name: each.type for each in fields(cls) if not each.kw_only}
        for name, annotation in cls.own_fields.items():
            if not (annotation in _PLAIN_TYPES or get_origin(annotation) is Literal or hasattr(annotation, "read")):
                raise TypeError(f"{cls.__name__}.{name} has a type that cannot be read back from an id")
        if verb:
            assert verb not in BY_VERB, f"two controls have the verb {verb}"
            cls.verb, BY_VERB[verb] = verb, cls

    def custom_id(self, prefix: Prefix) -> str:
        """The id for a component of that sort."""
        values = [getattr(self, name) for name in self.own_fields][: -1 if prefix == "s" else None]
        texts = (write_who(value) if isinstance(value, Group) else str(value) for value in values if value is not None)
        return ":".join((prefix, self.verb, str(self.encounter_id), str(self.moment), *texts))


class FormControl(Control):
    """A control on a form. `filled` is what was entered, by the key of each field."""

    filled: Mapping[str, str] = field(default_factory=dict, kw_only=True)


def redrawn(custom_id: str, drawing: int) -> str:
    """A select's id for another drawing of it. While a select keeps its id, a client will not send one pick twice."""
    return f"{without_drawing(custom_id)}#{drawing % _DRAWINGS:x}"


def value_mark(custom_id: str) -> str:
    """What the values of a `redrawn` select may begin with, to be new as well."""
    return custom_id.removeprefix(without_drawing(custom_id))


def without_drawing(custom_id: str) -> str:
    """The id as it was before `redrawn`."""
    return custom_id.partition("#")[0] if custom_id.startswith("s:") else custom_id


def parse(custom_id: str, *picked: str, **form: Mapping[str, str]) -> Control | None:
    """The control with this id, given a select's picked value or a form's `filled`. None if there is no such one."""
    try:
        _, verb, encounter_id, moment, *rest = without_drawing(custom_id).split(":")
        kind, parts = BY_VERB[verb], deque(rest)
        in_the_id = list(kind.own_fields.items())
        values = {}
        if picked:
            name, annotation = in_the_id.pop()
            values[name] = _read(annotation, deque(value.removeprefix(value_mark(custom_id)) for value in picked))
        values |= {name: _read(annotation, parts) for name, annotation in in_the_id if parts}
        return None if parts else kind(**values, **form, encounter_id=int(encounter_id), moment=int(moment))
    except (LookupError, TypeError, ValueError):
        return None


def _read(annotation: Any, parts: deque[str]) -> Any:
    """Takes one field's value off the front of `parts`."""
    if hasattr(annotation, "read"):
        return annotation.read(parts)
    text = parts.popleft()
    if get_origin(annotation) is Literal and text not in get_args(annotation):
        raise ValueError(text)
    if Group in get_args(annotation):
        return read_who(text)
    return int(text) if annotation is int else text


def write_who(who: Who) -> str:
    """In an id or an option's value, a group is its member's id with a minus sign."""
    return f"-{who.member}" if isinstance(who, Group) else str(who)


def read_who(text: str) -> Who:
    """Reads what `write_who` wrote."""
    return Group(int(text[1:])) if text.startswith("-") else int(text)
