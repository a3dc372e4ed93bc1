"""A member's rating on the ladder, and how a duel changes it. openskill does the arithmetic."""

from dataclasses import dataclass

PROVISIONAL_BELOW = 5
"""A rating that rests on fewer duels than this is shown with a question mark."""
_DOUBT_ADDED_BY_A_DUEL = 15
_LUCK = 200
"""With a lead of this many points, a player is expected to win about two duels in three."""


@dataclass(frozen=True)
class Rating:
    """The best guess at a member's skill (`mu`), and how unsure it is (`sigma`). The defaults are a newcomer's."""

    mu: float = 1500
    sigma: float = 200
    duels: int = 0
    won: int = 0

    @property
    def shown(self) -> int:
        """The number on the ladder."""
        return round(self.mu)


def after_a_duel(one: Rating, other: Rating, score: float) -> tuple[Rating, Rating]:
    """Returns both new ratings. `score` is 1 if `one` won, 0 if `other` did, and 0.5 for a draw."""
    # Imported here, so that a server with no ladder does not pay for it in memory.
    from openskill.models import PlackettLuce

    model = PlackettLuce(beta=_LUCK, tau=_DOUBT_ADDED_BY_A_DUEL)
    teams = model.rate([[model.rating(x.mu, x.sigma)] for x in (one, other)], scores=[score, 1 - score])
    first, second = (
        Rating(round(new.mu, 2), round(new.sigma, 2), old.duels + 1, old.won + (points == 1))
        for old, (new,), points in zip((one, other), teams, (score, 1 - score), strict=True)
    )
    return first, second
