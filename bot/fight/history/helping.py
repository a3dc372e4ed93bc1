"""What a character has had of helping manoeuvres between two fights."""

from dataclasses import dataclass

from rules.model.value import Value


@dataclass(frozen=True)
class Helping(Value):
    """The names of the manoeuvres that it has `used`, and `received` the healing of, once for each time.

    A fight or a rest clears both. It is stored, so a new field needs a default.
    """

    used: tuple[str, ...] = ()
    received: tuple[str, ...] = ()


NO_HELPING = Helping()
