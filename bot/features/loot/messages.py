"""The message that shows the stash, and its controls."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from bot.controls.base import Control, Ticked
from bot.render.live.action_labels import fitted
from bot.render.message import OPTION_LIMIT, Button, Card, Message, Option, Row, Select, one_page
from bot.render.sheets.facts import in_a_line
from bot.render.text import BELOW, bold, counted, escape, listing
from bot.store.stash import Item
from rules.points.budgets import Piece

_MOST_BUTTONS = 6
"""With more kinds of thing than this, the older ones are in a select."""
_MOST_TAKEN = 6
_HOW_TO_FIND_IT = "It is free to take. The rest waits here: see Stash under /campaign show."


class TakeButton(Control, verb="take"):
    """Takes this item of the stash, or one just like it."""

    item: int


class TakeChoice(Control, verb="take-other"):
    """Like `TakeButton`, for what has no button. The value is an item's id, or a `page_value`."""

    value: str = ""


class PutBackButton(Control, verb="put-back"):
    """Returns to the stash what the character took as `item`. `piece` is from `moving_gear.key_of`."""

    item: int
    character: int
    piece: int


class ThrowAwayChoice(Control, verb="throw-away"):
    """Lets a GM delete the ticked items of the stash, and all that are just like them."""

    items: Ticked = field(default_factory=Ticked)


def by_kind(items: Sequence[Item]) -> list[list[Item]]:
    """Groups the items that are still there and just alike, oldest first. The latest fight's groups come first."""
    kinds: dict[Piece, list[Item]] = {}
    for item in items:
        if item.taken_by is None:
            kinds.setdefault(item.piece, []).append(item)
    return sorted(kinds.values(), key=lambda alike: -(alike[-1].fight or 0))


def stash(items: Sequence[Item], names: Mapping[int, str], page: int = 0, *, to_tidy: bool = False) -> Message:
    """Shows the stash, with a button to take each thing. `names` has the characters' names, by id."""
    kinds = by_kind(items)
    first, others = kinds[:_MOST_BUTTONS], kinds[_MOST_BUTTONS:]
    lines = [f"{bold(counted(x[0].piece.name, len(x)))}{BELOW}{in_a_line(x[0].piece)}" for x in first]
    lines += [f"… and {sum(map(len, others))} more, in the list below."] * bool(others)
    lines = lines or ["It is empty. After a fight, a GM shares what the fallen carried."]
    taken = [f"{escape(names.get(x.taken_by, 'someone'))} took {escape(x.piece.name)}" for x in items if x.taken_by]
    lines += ["", f"{listing(taken[::-1], _MOST_TAKEN)}."] * bool(taken)
    buttons = [Button(label, TakeButton(x[0].id), "primary") for label, x in zip(_labels(first), first, strict=True)]
    rows: list[Row] = [row for row in (tuple(buttons[:3]), tuple(buttons[3:])) if row]
    if others:
        rows.append(Select("Take something else…", TakeChoice(), one_page(list(map(_option, others)), page)))
    if to_tidy and kinds:
        oldest = tuple(map(_option, kinds[::-1][:OPTION_LIMIT]))
        rows.append(Select("Throw away (GM)…", ThrowAwayChoice(), oldest, several=True))
    return Message(
        card=Card("\n".join(lines), "The party's stash", _HOW_TO_FIND_IT if kinds else None), rows=tuple(rows)
    )


def _labels(kinds: Sequence[list[Item]]) -> list[str]:
    """Returns "Take Sword" for each. Two of one name are told apart by their place in the list."""
    labels = [fitted("Take ", x[0].piece.name) for x in kinds]
    return [
        fitted("Take ", x[0].piece.name, f" (line {n})") if labels.count(label) > 1 else label
        for n, (label, x) in enumerate(zip(labels, kinds, strict=True), 1)
    ]


def _option(alike: list[Item]) -> Option:
    return Option(counted(alike[0].piece.name, len(alike)), str(alike[0].id), in_a_line(alike[0].piece))
