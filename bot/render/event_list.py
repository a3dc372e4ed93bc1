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
    told = " · ".join(filter(None, effects)) or "nothing, as its lurkers have come in or gone"
    return f"{bold(f'When {when}:')} {told}"


def lines(triggers: Sequence[Trigger], names: Mapping[int, str]) -> list[str]:
    """Returns the events as a Markdown list."""
    return [f"- {described(trigger, names)}" for trigger in triggers]


def prepared(view: View, lead: str = "") -> list[Message]:
    """Returns the list of the fight's events."""
    listed = lines(view.encounter.triggers, names_in(view))
    heading = "Events, which players see only when they happen:" if listed else "No event is prepared now."
    return list(map(Message, pages([f"{lead} {heading}".strip(), *listed], CONTENT_LIMIT)))


def changes(old: View, new: View) -> list[str]:
    """Returns a line for each event that is in only one of the two states, or has happened in only one."""
    was, now = old.encounter.triggers, new.encounter.triggers
    gone, lines = [trigger for trigger in was if trigger not in now], []
    for trigger in (trigger for trigger in now if trigger not in was):
        earlier = next((x for x in gone if _without_ids(x) == _without_ids(trigger)), None)
        if earlier is None:
            lines.append(f"Event prepared again. {described(trigger, names_in(new))}")
            continue
        gone.remove(earlier)
        if earlier.happened != trigger.happened:
            lead = "Event put back" if trigger.happened else "Event waiting again"
            lines.append(f"{lead}. {described(trigger, names_in(new))}")
    return [*(f"Event removed. {described(trigger, names_in(old))}" for trigger in gone), *lines]


def _without_ids(trigger: Trigger) -> tuple[object, ...]:
    """Returns what stays the same in an event when a lurker that it names comes in, and so gets a new id."""
    return trigger.round, bool(trigger.hurt), bool(trigger.down), trigger.area, trigger.say, trigger.damage
