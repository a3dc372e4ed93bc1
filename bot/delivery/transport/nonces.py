"""Nonces, by which Discord drops a second copy of a post for a few minutes."""

import hmac
from collections.abc import Callable

_LENGTH = 24


class Nonces:
    """Makes the same nonce from the same parts, even after a restart.

    Clients can see a nonce, and a step's number counts the GM's secret steps. A plain hash of a small number is
    soon guessed, so the hash is keyed with a `secret`.
    """

    def __init__(self, secret: Callable[[], str | None]) -> None:
        self._secret = secret

    def of(self, *parts: object) -> str:
        """The nonce of the post that these parts name."""
        return hmac.digest((self._secret() or "").encode(), repr(parts).encode(), "sha256").hex()[:_LENGTH]
