"""Finds the button or select that the user tapped, even if the channel has changed since the page was drawn.

The page identifies a control by its message and position. When the tap arrives, that position may hold another control,
and the intended one may be on a newer message. Only its custom id identifies it reliably.
"""

from collections.abc import Mapping
from typing import Any

from bot.controls.base import redraw_suffix, without_redraw_suffix

Controls = dict[str, Mapping[str, Any]]
"""Buttons and selects as Discord's JSON, top to bottom. The keys are simcord's, and name a message and position."""


def controls_in(snapshot: Mapping[str, Any]) -> Controls:
    """Returns the buttons and selects in one of simcord's snapshots of the channel."""
    rows = (row for message in snapshot["messages"].values() for row in message["components"])
    return {item["control_key"]: item for row in rows for item in row.get("components", ()) if "custom_id" in item}


def current_keys_of(control: Mapping[str, Any], present: Controls) -> list[str]:
    """Finds the controls in `present` with the same custom id, and returns their keys. Ignores redraw suffixes."""
    meant = without_redraw_suffix(control["custom_id"])
    return [key for key, other in present.items() if without_redraw_suffix(other["custom_id"]) == meant]


def retarget(tap: Mapping[str, Any], drawn: Controls, present: Controls) -> dict[str, Any] | None:
    """Rewrites a tap made on an older page (`drawn`) for the current one (`present`). None if its control is gone."""
    key = str(tap.get("control_key"))
    if key not in drawn or not (places := current_keys_of(drawn[key], present)):
        return None
    place = key if key in places else places[-1]
    retargeted = {**tap, "control_key": place, "target_id": place.split(":")[1]}
    if "options" in present[place] and isinstance(picked := tap.get("values"), list):
        old, new = redraw_suffix(drawn[key]["custom_id"]), redraw_suffix(present[place]["custom_id"])
        values = {option["value"].removeprefix(new): option["value"] for option in present[place]["options"]}
        retargeted["values"] = [values.get(str(value).removeprefix(old), value) for value in picked]
    return retargeted
