"""Finding the button or select that was tapped, in a channel that has changed since the page drew it.

The page names a control by its message and its place there. By the time a tap arrives that place may hold another
control, and the one that was meant may be on a newer message. Only its custom id tells which it is.
"""

from collections.abc import Mapping
from typing import Any

from bot.controls.base import value_mark, without_drawing

Controls = dict[str, Mapping[str, Any]]
"""Buttons and selects in Discord's format, by the page's key for each, from the top of the channel down."""


def controls_in(snapshot: Mapping[str, Any]) -> Controls:
    """The buttons and selects in one of simcord's snapshots of the channel."""
    rows = (row for message in snapshot["messages"].values() for row in message["components"])
    return {item["control_key"]: item for row in rows for item in row.get("components", ()) if "custom_id" in item}


def places_of(control: Mapping[str, Any], present: Controls) -> list[str]:
    """The keys under which the channel has that control now, in any drawing of it."""
    meant = without_drawing(control["custom_id"])
    return [key for key, other in present.items() if without_drawing(other["custom_id"]) == meant]


def aim(tap: Mapping[str, Any], drawn: Controls, present: Controls) -> dict[str, Any] | None:
    """The tap on one of the `drawn` controls, as a tap on the same control now. None if the bot has taken it away."""
    key = str(tap.get("control_key"))
    if key not in drawn or not (places := places_of(drawn[key], present)):
        return None
    place = key if key in places else places[-1]
    aimed = {**tap, "control_key": place, "target_id": place.split(":")[1]}
    if "options" in present[place] and isinstance(picked := tap.get("values"), list):
        old, new = value_mark(drawn[key]["custom_id"]), value_mark(present[place]["custom_id"])
        values = {option["value"].removeprefix(new): option["value"] for option in present[place]["options"]}
        aimed["values"] = [values.get(str(value).removeprefix(old), value) for value in picked]
    return aimed
