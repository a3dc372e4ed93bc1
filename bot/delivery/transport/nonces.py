"""Makes message nonces. Discord drops a post that repeats a nonce from the last few minutes."""

import hmac
from collections.abc import Callable

_LENGTH = 24


class Nonces:
    """Makes the same nonce from the same parts, even after a restart.

    The hash is keyed with `secret` because clients can see nonces. From a plain hash they could guess the step's
    number, which reveals how many secret steps the GM has taken.
    """

    def __init__(self, secret: Callable[[], str | None]) -> None:
        self._secret = secret

    def of(self, *parts: object) -> str:
        """Returns the nonce for the post that `parts` identify."""
        return hmac.digest((self._secret() or "").encode(), repr(parts).encode(), "sha256").hex()[:_LENGTH]
