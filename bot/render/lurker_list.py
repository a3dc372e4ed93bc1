"""Private messages that tell a GM about lurkers. Every `view` here must be a GM's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from bot.controls.base import Control
from bot.controls.channel import name_key
from bot.fight.npc import Npc
from bot.fight.state import FOES
from bot.fight.visible import View
from bot.fight.who import ALL_LURKERS
from bot.render.counters import health_left
from bot.render.event_list import names_in
from bot.render.message import CONTENT_LIMIT, Button, Message
from bot.render.scope import this_fight
from bot.render.text import bold, clip, escape, listing, shorten
from rules import Fighter
from rules.model.grid import square_name

REVEALED = "Revealed."
PARTLY_SEEN = "Done. Players see only what the channel shows."
_MOST_BUTTONS = 4
_UNSEEN = "Players can see nothing of this."


class RevealButton(Control, verb="reveal"):
    """Reveals one group of lurkers, or all of them if `group` is 0. `group` is a hash of the name, from `name_key`."""

    group: int = 0


class DropLurkersButton(Control, verb="no-lurkers"):
    """Removes all the lurkers, so that the fight can be decided."""


def described(npcs: Sequence[Npc], names: Mapping[int, str] = {}) -> list[str]:
    """Describes the NPCs in lines. Consecutive NPCs that differ only in name and square share a line.

    `names` has the names of their wards, by number.
    """
    lines = []
    for traits, run in groupby(npcs, lambda npc: (npc.group, *_traits(npc), *temper_of(npc, names))):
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
        health_left(npc.sheet.health, npc.damage, 0): npc.damage,
        f"actions ready {npc.unused}": npc.unused is not None,
        "second weapon's free attack spent": npc.second_weapon == "used",
    }
    return [trait for trait, holds in traits.items() if holds]


def temper_of(npc: Npc | Fighter, names: Mapping[int, str]) -> list[str]:
    """Returns how autoplay plays it, as in ["bold", "flees when beaten"]. The defaults are left out."""
    temper = f"guards {escape(names[npc.ward])}" if npc.ward and npc.ward in names else npc.temper
    return [*[temper] * (temper != "wary"), *[f"{npc.gives_up} when beaten"] * (npc.gives_up != "never")]


def tempers(view: View, fighters: Sequence[Fighter]) -> Message:
    """Tells the GM how the bot now plays these fighters, which the channel is not told."""
    now, names = [view.encounter[fighter.id] for fighter in fighters], names_in(view)
    lines = [f"{bold(f.name)}: {', '.join(temper_of(f, names)) or 'wary, and never gives up'}." for f in now]
    if any(view.fight.seats[fighter.id].autoplay == "off" for fighter in now):
        lines.insert(0, "This counts only while the bot plays a fighter. To have it do so, use /gm set autoplay.")
    return Message(clip("\n".join(lines), CONTENT_LIMIT))


def waiting(view: View, lead: str = _UNSEEN) -> Message:
    """Returns the list of lurkers, with buttons to reveal them."""
    if not view.fight.lurkers:
        return Message(f"{lead}\nNobody is lurking now.")
    lines = [f"{lead} Lurking:", *(f"- {line}" for line in described(view.fight.lurkers, names_in(view)))]
    return Message(clip("\n".join(lines), CONTENT_LIMIT), rows=(reveal_buttons(view),))


def reveal_buttons(view: View) -> tuple[Button, ...]:
    """Returns a Reveal button for each of the first few groups of lurkers, and if there are several, one for all."""
    groups, here = list(dict.fromkeys(npc.group for npc in view.fight.lurkers)), this_fight(view)
    each = [Button(f"Reveal {shorten(x, 24)}", RevealButton(name_key(x), **here), "danger") for x in groups]
    return (*each[:_MOST_BUTTONS], *[Button("Reveal all", RevealButton(**here))] * (len(groups) > 1))


def offer(view: View) -> Message:
    """Tells the GM that only the lurkers keep the fight from being decided, and asks to reveal or remove them."""
    lead = (
        f"Nobody in {bold(view.fight.name)} has an enemy left standing, but the fight is not over: a lurker is still "
        f"waiting to come in. Reveal it to play on, or finish without it."
    )
    asked = waiting(view, lead)
    return replace(asked, rows=(*asked.rows, (Button("Finish without them", DropLurkersButton(**this_fight(view))),)))


def by_direct_message(offered: Message, channel: int) -> Message:
    """Converts the `offer` message to a direct message, without the buttons, which only work in the channel."""
    lead = f"A fight in <#{channel}> needs you. Use /gm reveal there, or /gm remove `{ALL_LURKERS}`."
    return Message(clip(f"{lead}\n{offered.content}", CONTENT_LIMIT))


def renumbered(changes: Sequence[tuple[str, str]]) -> str:
    """Tells the GM that, say, Bandit 4 was revealed as Bandit 3. `changes` has (old, new) names.

    Lurkers are renumbered because a skipped number would tell the players that another bandit still lurks.
    """
    told = listing([f"{escape(old)} as {bold(new)}" for old, new in changes], 6)
    return f"So that no gap in the numbers gives the others away, this brought in {told}."


def rewound(what: str, *, unseen: bool) -> str:
    """Returns "The last change to the lurkers is taken back.", or "put back" if `what` is "redo"."""
    told = f"The last change to the lurkers is {'taken' if what == 'undo' else 'put'} back."
    return f"{told} {_UNSEEN}" if unseen else told


def audit(lurkers: Sequence[Npc]) -> str:
    """Returns the audit line for a change to the lurkers."""
    return f"Lurking now: {'; '.join(described(lurkers)) or 'nobody'}."


def npc_changes(old: Sequence[Npc], new: Sequence[Npc], gone: str, back: str) -> Iterator[str]:
    """Yields "<gone>: <NPC>" for the NPCs that are only in `old`, then "<back>: <NPC>" for those only in `new`."""
    old, new = ([npc.but(key=None, ward=None) for npc in npcs] for npcs in (old, new))
    for lead, these, others in ((gone, old, new), (back, new, old)):
        yield from (f"{lead}: {line}" for line in described([npc for npc in these if npc not in others]))
