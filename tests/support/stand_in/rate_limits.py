"""Limits per route. Discord documents the headers, but not the numbers."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple


class Limit(NamedTuple):
    calls: int
    seconds: float


@dataclass(slots=True)
class Bucket:
    """The calls of one route for one channel or token, from the first until the reset."""

    name: str
    limit: int
    resets_at: float
    used: int = 0

    @property
    def overdrawn(self) -> bool:
        return self.used > self.limit

    @property
    def reset_after(self) -> float:
        return max(1, math.ceil((self.resets_at - time.time()) * 1000)) / 1000

    def headers(self) -> dict[str, str]:
        return {
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(max(0, self.limit - self.used)),
            "X-RateLimit-Reset": f"{self.resets_at:.3f}",
            "X-RateLimit-Reset-After": f"{self.reset_after:.3f}",
            "X-RateLimit-Bucket": self.name,
        }


class Buckets:
    def __init__(self) -> None:
        self._buckets: dict[tuple[str, str], Bucket] = {}

    def charge(self, name: str, major_parameter: str, limit: Limit) -> Bucket:
        """Counts one call."""
        now, bucket = time.time(), self._buckets.get((name, major_parameter))
        if bucket is None or bucket.resets_at <= now:
            bucket = self._buckets[name, major_parameter] = Bucket(name, limit.calls, now + limit.seconds)
        bucket.used += 1
        return bucket
