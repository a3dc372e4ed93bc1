"""What a GM is told about lurkers, always in private. Each `view` is a GM's."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.controls.base import Control
from bot.controls.channel import name_key
from bot.fight.npc import Npc
from bot.fight.state import FOES
from bot.fight.visible import View
from bot.fight.who import ALL_LURKERS
from bot.render.message import CONTENT_LIMIT, Button, Message, Row
from bot.render.scope import this_fight
from bot.render.text import bold, clip, escape, listing, shorten
from rules.model.grid import square_name

REVEALED = "Revealed."
PARTLY_SEEN = "Done. Players see only what the channel shows."
_MOST_BUTTONS = 4
_UNSEEN = "Players can see nothing of this."


class RevealButton(Control, verb="reveal"):
    """Brings in the lurkers of the group whose name has this `name_key`, or with 0 all of them."""

    group: int = 0


def described(npcs: Sequence[Npc]) -> list[str]:
    """A line for each run of NPCs that differ only in name and square."""
    lines = []
    for traits, run in groupby(npcs, lambda npc: (npc.group, *_traits(npc))):
        alike = list(run)
        who = bold(alike[0].name) if len(alike) == 1 else f"{bold(traits[0])} ×{len(alike)}"
        squares = [square_name(npc.square) for npc in alike if npc.square]
        lines.append(" · ".join([who + (f" on {listing(squares, 6)}" if squares else ""), *traits[1:]]))
    return lines


def _traits(npc: Npc) -> list[str]:
    seat = npc.seat
    traits = {
        f"side {escape(npc.side)}": npc.side != FOES,
        f"comes in round {npc.round}": npc.round,
        f"autoplay {seat.autoplay}": seat.autoplay != "off",
        "hidden": seat.hidden,
        "surprised": npc.surprised,
        "on the ground": npc.on_ground,
        f"damage {npc.damage}": npc.damage,
        f"unused actions {npc.unused}": npc.unused is not None,
        "second weapon used": npc.second_weapon == "used",
    }
    return [trait for trait, holds in traits.items() if holds]


def waiting(view: View, lead: str = _UNSEEN) -> Message:
    """Who lurks, with buttons that reveal them."""
    if not view.fight.lurkers:
        return Message(f"{lead}\nNobody is lurking now.")
    lines = [f"{lead} Lurking:", *(f"- {line}" for line in described(view.fight.lurkers))]
    return Message(clip("\n".join(lines), CONTENT_LIMIT), rows=_buttons(view))


def offer(view: View) -> Message:
    """For when the fight would be decided, but for them."""
    ways = f"Reveal a lurker, or finish with /gm remove `{ALL_LURKERS}`."
    return waiting(view, f"{bold(view.fight.name)} would be decided now. {ways}")


def by_direct_message(offered: Message, channel: int) -> Message:
    """The offer away from the fight's channel, where its buttons would not work."""
    return Message(clip(f"In <#{channel}>, /gm reveal is up to you.\n{offered.content}", CONTENT_LIMIT))


def _buttons(view: View) -> tuple[Row, ...]:
    groups, here = list(dict.fromkeys(npc.group for npc in view.fight.lurkers)), this_fight(view)
    each = [Button(f"Reveal {shorten(x, 24)}", RevealButton(name_key(x), **here), "danger") for x in groups]
    return ((*each[:_MOST_BUTTONS], *[Button("Reveal all", RevealButton(**here))] * (len(groups) > 1)),)


def renumbered(changes: Sequence[tuple[str, str]]) -> str:
    """Says that lurkers have come in under other numbers, given as pairs of old and new name."""
    told = listing([f"{escape(old)} as {bold(new)}" for old, new in changes], 6)
    return f"So that no gap in the numbers gives the others away, this brought in {told}."


def rewound(what: str, *, unseen: bool) -> str:
    """Leads the reply to an undo or a redo of a change to the lurkers alone."""
    told = f"The last change to the lurkers is {'taken' if what == 'undo' else 'put'} back."
    return f"{told} {_UNSEEN}" if unseen else told


def audit(lurkers: Sequence[Npc]) -> str:
    """The audit trail's text for a change to them."""
    return f"Lurking now: {'; '.join(described(lurkers)) or 'nobody'}."


def npc_changes(old: Sequence[Npc], new: Sequence[Npc], gone: str, back: str) -> Iterator[str]:
    """A line for the NPCs that only the `old` list has, and one for those that only the `new` one has."""
    for lead, these, others in ((gone, old, new), (back, new, old)):
        yield from (f"{lead}: {line}" for line in described([npc for npc in these if npc not in others]))
