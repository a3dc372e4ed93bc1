"""A sheet with as much on it as the limits allow, for checking that messages still fit."""

from tests.support.table import sheet


def long(n):
    return f"{n} " + "*" * 36


def fullest_sheet():
    return sheet(
        "Ash", weapons=[{"name": long(n)} for n in range(12)], skills={long(n): 1 for n in range(25)},
        armor=[{"name": long(n), "cover": 1, "absorption": 1} for n in range(12)], notes="_" * 1000,
        manoeuvres=[{"name": long(n), "like": "Fire breath", "effect": long(n)} for n in range(8)],
    )  # fmt: skip
