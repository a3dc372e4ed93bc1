"""Why a command was refused. A refusal never changes anything."""


class Refusal(Exception):
    """`reason` gives the cause and the way out, as plain text; `rule` names a topic of the manual."""

    def __init__(self, reason: str, rule: str | None = None) -> None:
        self.reason = reason
        self.rule = rule

    def __str__(self) -> str:
        return self.reason

    @property
    def cause(self) -> str:
        """The first sentence alone, for when it is too late for the way out."""
        return self.reason.split(". ")[0].removesuffix(".")


class Invalid(Refusal):
    """The command makes no sense: an unknown name, a number out of range."""


class Illegal(Refusal):
    """The command makes sense, and the rules forbid it now."""


class Ambiguous(Refusal):
    """The command could mean several things."""
