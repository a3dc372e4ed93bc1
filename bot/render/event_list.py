"""Private text that tells a GM about the events that are prepared. Every `view` here must be a GM's."""

from collections.abc import Mapping, Sequence

from bot.fight.visible import View
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import bold, clip, escape, listing, numbered, pages
from rules.model.goals import Trigger
from rules.model.grid import area_names

_MOST_QUOTED = 60


def names_in(view: View) -> dict[int, str]:
    """Returns the names of the fighters and lurkers, by the numbers that events and guards know them by."""
    lurkers = {npc.known_as: npc.name for npc in view.fight.lurkers if npc.known_as}
    return {id: seat.name for id, seat in view.fight.seats.items()} | lurkers


def described(trigger: Trigger, names: Mapping[int, str]) -> str:
    """Returns a line such as "**When round 3 begins:** “The roof creaks.” · reveals Wolf 1 and 2"."""
    watched = names.get(trigger.hurt or trigger.down or 0, "someone who has gone")
    if trigger.area:
        when = f"{trigger.side} enters {area_names(trigger.area[:4])}{', …' * (len(trigger.area) > 4)}"
    elif trigger.round:
        when = f"round {trigger.round} begins"
    else:
        when = f"{watched} is {'at half health' if trigger.hurt else 'down'}"
    coming = escape(listing(numbered([names[id] for id in trigger.reveal if id in names]), 6))
    effects = (
        trigger.say and f"“{escape(clip(' '.join(trigger.say.split()), _MOST_QUOTED))}”",
        f"{trigger.damage} damage" if trigger.damage else "",
        coming and f"reveals {coming}",
        "has happened" if trigger.happened else "",
    )
    return f"{bold(f'When {when}:')} {' · '.join(filter(None, effects)) or 'nothing, as its lurkers have gone'}"


def lines(triggers: Sequence[Trigger], names: Mapping[int, str]) -> list[str]:
    """Returns the events as a Markdown list."""
    return [f"- {described(trigger, names)}" for trigger in triggers]


def prepared(view: View, lead: str = "") -> list[Message]:
    """Returns the list of the fight's events."""
    listed = lines(view.encounter.triggers, names_in(view))
    heading = "Events, which players see only when they happen:" if listed else "No event is prepared now."
    return list(map(Message, pages([f"{lead} {heading}".strip(), *listed], CONTENT_LIMIT)))
