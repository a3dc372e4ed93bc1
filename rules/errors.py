"""Why a command was refused. A refusal never changes anything."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple


class Refusal(Exception):
    """A refusal is data: a `code`, its `values`, and the code of its `way_out`.

    `cause` says what is wrong, with no full stop, and `reason` adds the way out. Both are plain text. `rule` names a
    topic of the manual. One that is made from a sentence, as `Refusal(reason, rule)`, has the code "other".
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
    """The command makes sense, and the rules forbid it now."""


class Ambiguous(Refusal):
    """The command could mean several things."""


class Wording(NamedTuple):
    """The words for one code. `{name}` in either text stands for the refusal's value of that name."""

    kind: type[Refusal]
    rule: str | None
    cause: str
    advice: str = ""
    """The usual way out, whose code is the refusal's own. Without one, a way out is named when refusing."""


class Catalogue(NamedTuple):
    """Refusals by code, and the ways out that depend on the situation."""

    wordings: Mapping[str, Wording]
    ways_out: Mapping[str, str]

    def refuse(self, code: str, way_out: str | None = None, /, **values: object) -> Refusal:
        """Makes the refusal with this code, for the caller to raise."""
        kind, rule, cause, advice = self.wordings[code]
        cause = cause.format_map(values)
        advice = (self.ways_out[way_out] if way_out else advice).format_map(values)
        refusal = kind(f"{cause}. {advice}", rule)
        refusal.code, refusal.values, refusal.way_out, refusal.cause = code, values, way_out or code, cause
        return refusal
