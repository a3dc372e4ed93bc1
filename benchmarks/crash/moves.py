"""Playing as people do: at random, and partly by what the channel shows, which may be out of date."""

from itertools import count
from random import Random
from typing import Literal, NamedTuple, get_args

from benchmarks.crash.tables import GROUP, HEROES, Table
from bot.features.moderation.undo_redo import WHAT_IS_DIFFERENT
from bot.features.play.turns import TURN_ENDS_AFTER_PLANS
from bot.fight.state import Fight
from bot.fight.who import WHOLE_GROUP
from bot.render.refusals import COULD_NOT_POST
from tests.support.seeding import GM, name, player, rival
from tests.support.stand_in.payloads import buttons_of, text_of
from tests.support.stand_in.server import StandIn
from tests.support.stand_in.world import Asked, Channel

Kind = Literal[
    "attack", "one tap", "improvise", "done", "strike", "pass", "damage", "heal", "undo", "resolve", "resume",
    "group order",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
DEED = "deed "
"""Begins each improvised action's description, which is unique."""


def was_acknowledged(asked: Asked) -> bool:
    """Whether the person was told that it was done.

    A `/done` that was deferred says so in its own words, as does a step in a channel that had locked the bot out.
    An undo whose post has to wait its turn may be answered with the GM's private account of it.
    """
    return asked.succeeded or asked.text in (TURN_ENDS_AFTER_PLANS, COULD_NOT_POST) or WHAT_IS_DIFFERENT in asked.text


class Move(NamedTuple):
    kind: Kind
    asked: Asked


class Players:
    def __init__(self, discord: StandIn, chance: Random) -> None:
        self._discord, self._chance, self._markers = discord, chance, count(1)

    async def move(self, channel: Channel, table: Table, fight: Fight | None) -> Move:
        """Given the stored `fight`, the players know whose turn it is and whether a window is open."""
        send, luck = self._discord.slash, self._chance.random()
        board, window = channel.tracker, channel.newest_with("Pass")
        last = channel.public[-1:]
        # A kill can leave an old window behind for good. People seldom scroll up to press one.
        if (window not in last or (fight and not fight.window)) and self._chance.random() < 0.9:
            window = None
        holder = next((n for n in table.order if board and f"{name(n)}'s turn" in text_of(board)), table.order[0])
        holder = (fight and fight.encounter.turn) or holder
        if luck < 0.04:
            return Move("undo", await send(channel, GM, "gm undo"))
        if luck < 0.12:
            kind: Kind = "damage" if luck < 0.08 else "heal"
            amount = self._chance.randint(1, 3)
            return Move(kind, await send(channel, GM, f"gm {kind}", character=name(holder), damage=amount))
        # An undo stops autoplay.
        if any("Resume" in buttons_of(shown) for shown in (board, *last) if shown) and luck < 0.9:
            return Move("resume", await send(channel, GM, "gm resume"))
        if window and luck < 0.75:
            attacked = rival(holder) if holder in HEROES or table.has_a_player(holder) else self._chance.choice(HEROES)
            who = player(attacked) if table.has_a_player(attacked) else GM
            kind = self._chance.choice(("strike", "pass"))
            return Move(kind, await self._discord.click(channel, who, window, kind.capitalize()))
        if (window or (fight and fight.window)) and luck < 0.9:
            return Move("resolve", await send(channel, GM, "gm resolve"))
        if table.grouped and holder not in HEROES:
            return await self.group_order(channel)
        # While the bot has the turn, someone who is impatient tries anyway.
        return await self._take_a_turn(channel, holder if table.has_a_player(holder) else self._chance.choice(HEROES))

    async def group_order(self, channel: Channel) -> Move:
        order = {"character": f"{GROUP} {WHOLE_GROUP}", "target": name(self._chance.choice(HEROES))}
        return Move("group order", await self._discord.slash(channel, GM, "attack", **order))

    async def _take_a_turn(self, channel: Channel, fighter: int) -> Move:
        send, luck, who, target = self._discord.slash, self._chance.random(), player(fighter), name(rival(fighter))
        turn = channel.newest_with("End turn")
        if turn and luck < 0.25 and (one_tap := [label for label in buttons_of(turn) if label.startswith("⚔")]):
            return Move("one tap", await self._discord.click(channel, who, turn, one_tap[0]))
        if luck < 0.45:
            return Move("attack", await send(channel, who, "attack", target=target))
        if luck < 0.75:
            deed = f"{DEED}{next(self._markers)}"
            return Move(
                "improvise", await send(channel, who, "improvise", description=deed, cost="quick", target=target)
            )
        return Move("done", await send(channel, who, "done"))
