"""A campaign's settings.

To add one, add a field here and an option to `/campaign settings` in `cogs/campaign.py`. Storage, export, import,
display and auditing then include it automatically, and data saved without the field gets its default.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, TypeAdapter

from bot import durations, limits
from bot.fight.seat import Autoplay
from bot.fight.state import DEFAULT_WINDOW
from bot.fight.visible import Display
from rules.model.value import Value
from rules.tactics.auto_actions import ReactionMode

Resolution = Literal["interrupt", "in-order"]
SheetEditing = Literal["players", "gm"]


@dataclass(frozen=True)
class Setting:
    """Metadata for a field: its `label`, how to `read` the command option's value, and how to `show` it as text."""

    label: str
    read: Callable[[Any], Any] = lambda value: value
    show: Callable[[Any], str] = str


def _budget(points: int) -> int:
    limits.BUDGET.check(points)
    return points


@dataclass(frozen=True)
class CampaignSettings(Value):
    """One campaign's settings. Never rename a field: the names are stored in the database and in campaign files."""

    window_seconds: Annotated[
        int, Field(ge=durations.SHORTEST, le=durations.LONGEST), Setting("window", durations.parse, durations.describe)
    ] = DEFAULT_WINDOW
    resolution: Annotated[Resolution, Setting("resolution")] = "interrupt"
    npc_reactions: Annotated[ReactionMode, Setting("NPC reactions")] = "ask-if-attacked"
    sheet_editing: Annotated[SheetEditing, Setting("sheet editing by")] = "players"
    display: Annotated[Display, Setting("display")] = "brief"
    autoplay: Annotated[Autoplay, Setting("autoplay for new NPCs")] = "off"
    budget: Annotated[
        int, Field(ge=limits.BUDGET.low, le=limits.BUDGET.high), Setting("budget", _budget, lambda n: str(n or "none"))
    ] = 0

    def changed(self, options: Mapping[str, Any]) -> Self:
        """Returns a copy with `options` applied. They are keyed by field name, and None leaves a field as it is."""
        settings = self._settings()
        return self.but(**{name: settings[name].read(value) for name, value in options.items() if value is not None})

    def labelled(self) -> list[tuple[str, str]]:
        """Returns each setting's label and its value as text."""
        return [(setting.label, setting.show(getattr(self, name))) for name, setting in self._settings().items()]

    def _settings(self) -> dict[str, Setting]:
        return {each.name: note for each in fields(self) for note in get_args(each.type) if isinstance(note, Setting)}


CAMPAIGN_SETTINGS = TypeAdapter(CampaignSettings)
