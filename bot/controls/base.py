"""Serializes a control to a Discord custom id, and parses it back.

An id is `prefix:verb:encounter:moment`, followed by the control's own fields in order. Old messages stay clickable
after an upgrade, so an old id must either keep its meaning or fail to parse, which gets a polite reply.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Literal, dataclass_transform, get_args, get_origin

from bot.fight.who import Group, Who

Prefix = Literal["b", "s", "f"]
"""The first part of a custom id: button, select or form."""

_PLAIN_TYPES = (int, str, str | None, Who, Who | None)

_SUFFIX_MODULUS = 4093
"""Keeps the suffix from `with_redraw_suffix` to three hex digits, which is all that the longest id has room for."""
BY_VERB: dict[str, type["Control"]] = {}


@dataclass(frozen=True, kw_only=True)
class _Scope:
    encounter_id: int = 0
    """The only fight that the control works in. 0 matches any."""
    moment: int = 0
    """The only window or chance to act that the control works in, as the step that began it. 0 matches any."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Control(_Scope):
    """Base class for controls. A subclass becomes a frozen dataclass: `class StrikeButton(Control, verb="strike")`.

    A field's type is `int`, `str`, a `Literal`, `Who`, or a class with its own `__str__` and `read`. For a select, the
    last field is left out of the id, and comes from the option that is picked.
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
        """Returns this control's custom id. `prefix` is "b" for a button, "s" for a select or "f" for a form."""
        values = [getattr(self, name) for name in self.own_fields][: -1 if prefix == "s" else None]
        texts = (write_who(value) if isinstance(value, Group) else str(value) for value in values if value is not None)
        return ":".join((prefix, self.verb, str(self.encounter_id), str(self.moment), *texts))


class FormControl(Control):
    """A control for a form. `filled` maps each field's key to what the user entered."""

    filled: Mapping[str, str] = field(default_factory=dict, kw_only=True)


class Ticked(tuple[str, ...]):
    """The values that were ticked in a select that allows several."""

    @classmethod
    def read(cls, parts: deque[str]) -> "Ticked":
        """Takes all that is left of `parts`."""
        return cls(parts.popleft() for _ in range(len(parts)))


def with_redraw_suffix(custom_id: str, drawing: int) -> str:
    """Returns a select's id with a new `#` suffix, so that Discord lets the user pick the same option again."""
    return f"{without_redraw_suffix(custom_id)}#{drawing % _SUFFIX_MODULUS:x}"


def redraw_suffix(custom_id: str) -> str:
    """Returns the `#` suffix that `with_redraw_suffix` added to the id, or an empty string."""
    return custom_id.removeprefix(without_redraw_suffix(custom_id))


def without_redraw_suffix(custom_id: str) -> str:
    """Returns the id without the suffix that `with_redraw_suffix` added."""
    return custom_id.partition("#")[0] if custom_id.startswith("s:") else custom_id


def parse(custom_id: str, *picked: str, **form: Mapping[str, str]) -> Control | None:
    """Parses a custom id, with a select's picked value or a form's `filled`. Returns None if it is not valid."""
    try:
        _, verb, encounter_id, moment, *rest = without_redraw_suffix(custom_id).split(":")
        kind, parts = BY_VERB[verb], deque(rest)
        in_the_id = list(kind.own_fields.items())
        values = {}
        if picked:
            name, annotation = in_the_id.pop()
            values[name] = _read(annotation, deque(value.removeprefix(redraw_suffix(custom_id)) for value in picked))
        values |= {name: _read(annotation, parts) for name, annotation in in_the_id if parts}
        return None if parts else kind(**values, **form, encounter_id=int(encounter_id), moment=int(moment))
    except (LookupError, TypeError, ValueError):
        return None


def _read(annotation: Any, parts: deque[str]) -> Any:
    """Parses one field's value from the front of `parts`, and removes what it has read."""
    if hasattr(annotation, "read"):
        return annotation.read(parts)
    text = parts.popleft()
    if get_origin(annotation) is Literal and text not in get_args(annotation):
        raise ValueError(text)
    if Group in get_args(annotation):
        return read_who(text)
    return int(text) if annotation is int else text


def write_who(who: Who) -> str:
    """Serializes a fighter or group: "7" is fighter 7, and "-7" is the group that fighter 7 belongs to."""
    return f"-{who.member}" if isinstance(who, Group) else str(who)


def read_who(text: str) -> Who:
    """Parses the output of `write_who`."""
    return Group(int(text[1:])) if text.startswith("-") else int(text)
