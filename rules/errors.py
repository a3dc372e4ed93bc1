"""The exceptions that the engine raises when it refuses a command. A refused command changes nothing."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Refusal(Exception):
    """A refused command.

    For programs, `code` says which refusal it is, `values` fill in its wording, and `way_out` is the code of its
    advice. For people, in plain text: `cause` says what is wrong, with no full stop, and `reason` adds the advice.
    `rule` names a topic of the manual. A refusal made directly, as `Refusal(reason, rule)`, has the code "other".
    """

    code = "other"
    values: Mapping[str, Any] = MappingProxyType({})
    way_out: str | None = None

    def __init__(self, reason: str, rule: str | None = None) -> None:
        self.reason, self.cause = reason, reason.removesuffix(".")
        self.rule = rule

    def __str__(self) -> str:
        return self.reason


class Invalid(Refusal):
    """The command makes no sense: an unknown name, a number out of range."""


class Illegal(Refusal):
    """The command makes sense, but the rules forbid it now."""


class Ambiguous(Refusal):
    """The command could mean several things."""


class Wording(NamedTuple):
    """The text for one refusal code. `{name}` in `cause` or `advice` is filled in from the refusal's values."""

    kind: type[Refusal]
    rule: str | None
    cause: str
    advice: str = ""
    """The default advice. If it is empty, the caller of `refuse` must name a `way_out`."""


class Catalogue(NamedTuple):
    """The wording of each refusal code, and the advice for each `way_out` code."""

    wordings: Mapping[str, Wording]
    ways_out: Mapping[str, str]

    def refuse(self, code: str, way_out: str | None = None, /, **values: object) -> Refusal:
        """Returns a refusal for the caller to raise. Pass `way_out` to replace the code's default advice."""
        kind, rule, cause, advice = self.wordings[code]
        cause = cause.format_map(values)
        advice = (self.ways_out[way_out] if way_out else advice).format_map(values)
        refusal = kind(f"{cause}. {advice}", rule)
        refusal.code, refusal.values, refusal.way_out, refusal.cause = code, values, way_out or code, cause
        return refusal
