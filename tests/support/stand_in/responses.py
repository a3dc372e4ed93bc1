"""Discord's HTTP responses."""

import json
import math

from aiohttp import web


def as_json(body: object, status: int = 200) -> web.Response:
    return web.Response(body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"})


def too_many_requests(seconds: float, *, is_global: bool = False) -> web.Response:
    response = as_json({"message": "You are being rate limited.", "retry_after": seconds, "global": is_global}, 429)
    # Without Via, discord.py takes a 429 for a ban by Cloudflare.
    response.headers.update({"Via": "1.1 stand-in", "Retry-After": str(math.ceil(seconds))})
    response.headers["X-RateLimit-Scope"] = "global" if is_global else "user"
    if is_global:
        response.headers["X-RateLimit-Global"] = "true"
    return response


def error(status: int, code: int = 0) -> web.Response:
    """A 429 with the code -1 is a global one."""
    if status == 429:
        return too_many_requests(0.3, is_global=code == -1)
    return as_json({"code": code, "message": "The stand-in says no"}, status)
