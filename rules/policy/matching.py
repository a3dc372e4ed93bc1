"""How evenly two sides are matched, going by their sheets alone."""

from collections.abc import Sequence

from rules.model.sheet import Sheet
from rules.policy.builds import build_of, threat

_LEAST = 1e-4


def advantage(ours: Sequence[Sheet], theirs: Sequence[Sheet]) -> float:
    """How many times as long they would need to beat us as we to beat them. At 1 it is an even fight."""
    return _strength(ours, theirs) / _strength(theirs, ours)


def _strength(side: Sequence[Sheet], against: Sequence[Sheet]) -> float:
    opponents = tuple(dict.fromkeys(map(build_of, against)))
    return len(side) * max(_LEAST, sum(threat(build_of(sheet), opponents) for sheet in side))
