"""Ways in which a use case stops short, besides the engine's own refusals. None of them changes anything."""

from rules import Refusal


class Forbidden(Refusal):
    """The caller lacks the right."""


class Stale(Refusal):
    """What the caller was answering is over."""


class AskFirst(Exception):
    """The use case runs again, with `Call.confirmed` set to `about`, once the caller presses the button."""

    def __init__(self, question: str, about: str, label: str = "Confirm") -> None:
        self.question, self.about, self.label = question, about, label


class AskWhich(Exception):
    """The use case runs again with `character` set to the chosen reference, if the moment has not passed."""

    def __init__(self, choices: list[tuple[str, int]], encounter: int, moment: int) -> None:
        self.choices, self.encounter, self.moment = choices, encounter, moment


class HostError(Exception):
    """Something the host has to put right, said in one line."""
