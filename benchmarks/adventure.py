"""Whether choices matter: how often a lone player wins default spars and the adventure's scenes, by how they play.

The part `alone` plays through the real bot with seeded dice, by pressing the buttons on the channel's last message. The
ready-made heroes take turns. There are four players:

  careless  ignores the lesson: only ⚔️ attacks, and Strike in a window. In scene 1, whose lesson that is, it passes.
  passive   only ⚔️ attacks, and always passes.
  guided    follows the hints: the first button of a turn, and in a window Strike, or Step in if Strike names no target.
            In scene 5, whose hint says so, it passes.
  hard      /autoplay hard.

The part `parties` is quicker, and has no target. It asks the simulator about parties of 1 to 6, at `hard` and `easy`.
"""

import argparse
import asyncio
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import cycle, islice

import discord
import simcord

from bot.client import Mano
from bot.demo.live import LiveEnv
from bot.demo.server import SimulatedServer, open_server
from bot.fight import lurking, scenes
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import PARTY
from bot.files import adventure, ready_sheets
from bot.store import fights as fight_store
from rules.policy.simulation import play_out

SPAR = 0
"""The number that stands for a /spar with no options, beside the scenes' own."""
SCENES = (SPAR, *(-id for id in adventure.CHAPTERS))
PLAYERS = ("careless", "passive", "guided", "hard")
SIZES = range(1, 7)

LEAST_WITH_A_WINDOW = 0.9
SCENES_WITH_TARGETS = (1, 2, 3)
WINS = {"careless": (0, 0.4), "guided": (0.65, 1), "hard": (0.7, 1)}
"""The least and the greatest share that a player may win, in the scenes that have targets."""

_MOST_GLANCES = 500
_SECONDS_BETWEEN_GLANCES = 3


def button_for(player: str, scene: int, offered: Sequence[str]) -> str | None:
    """Returns the button that the player presses, or None if these leave them nothing to decide."""

    def first(*starts: str) -> str | None:
        return next((label for start in starts for label in offered if label.startswith(start)), None)

    if player == "hard":
        return None
    if "Pass" in offered:
        # With its space, "Strike " is one that names a target.
        if player == "guided":
            return "Pass" if scene == 5 else first("Strike ", "🛡️ Step in", "Pass")
        return first("Strike ", "Pass") if player == "careless" and scene != 1 else "Pass"
    if "End turn" not in offered:
        return None
    return offered[0] if player == "guided" and offered[0] != "More…" else first("⚔", "End turn")


def _labels(message: discord.Message) -> list[str]:
    items = (item for row in message.components for item in getattr(row, "children", ()))
    return [item.label or "" for item in items if isinstance(item, discord.Button)]


class SoloTable(SimulatedServer):
    async def record(self) -> fight_store.FightRecord:
        assert isinstance(self.env.bot, Mano)
        async with self.env.bot.app.db.read() as conn:
            record = await fight_store.live_in(conn, self.channel.id)
        assert record is not None
        return record

    async def open_a_fight(self, number: int, hero: str, scene: int, player: str) -> simcord.MemberActor:
        """Each fight has a new member, so that no quota runs out, and a new channel, whose history is quick to read."""
        who, self.channel = self.member(f"Player {number}"), self.guild.create_text_channel(f"spar-{number}")
        await self.do(who, "spar", character=hero, **({} if scene == SPAR else {"scene": str(scene)}))
        if player == "hard":
            await self.do(who, "autoplay", level="hard")
        if scene != SPAR:
            await self.click(who, "Ready")
        return who

    async def play(self, who: simcord.MemberActor, scene: int, player: str) -> Counter[str]:
        """Plays the channel's fight to its end, and says whether it was won and whether the player had a window."""
        had_a_window = False
        for _ in range(_MOST_GLANCES):
            last = self.channel.history(viewer=self.gm)[-1]
            if "Rematch" in (offered := _labels(last)):
                return Counter(won=(await self.record()).fight.party_has_won, windows=had_a_window)
            if label := button_for(player, scene, offered):
                had_a_window |= "Pass" in offered
                await who.click(last, label=label)
            else:
                await self.env.advance_time(_SECONDS_BETWEEN_GLANCES)
        print(f"Unfinished, {_name(scene)}, {player}: {last.content} {offered}", file=sys.stderr)
        return Counter(unfinished=1, windows=had_a_window)


async def play_alone(scene: int, player: str, fights: int, seed: int = 1) -> Counter[str]:
    """Counts the fights `won`, those with `windows`, and those `unfinished`. All players meet the same line-ups."""
    dice, counts = random.Random(f"{seed} {scene}"), Counter[str]()
    # A `LiveEnv` that never goes live keeps simulated time, and is quick to notice that the bot has finished.
    async with open_server(SoloTable, lambda: dice.randint(1, 6), LiveEnv) as table:
        table.env.settle_timeout = 60
        for number, hero in enumerate(islice(cycle(ready_sheets.HEROES), fights)):
            counts.update(await table.play(await table.open_a_fight(number, hero, scene, player), scene, player))
        table.env.raise_errors()
    return counts


def _in_a_loop(scene: int, player: str, fights: int, seed: int) -> Counter[str]:
    return asyncio.run(play_alone(scene, player, fights, seed))


def misses(scene: int, counts: dict[str, Counter[str]], fights: int) -> list[str]:
    """Returns a few words for each target that the players' counts miss."""
    found = []
    if counts["careless"]["windows"] / fights < LEAST_WITH_A_WINDOW:
        found.append(f"a window in under {LEAST_WITH_A_WINDOW:.0%}")
    if unfinished := sum(count["unfinished"] for count in counts.values()):
        found.append(f"{unfinished} unfinished")
    for player, (least, most) in WINS.items() if scene in SCENES_WITH_TARGETS else ():
        if not least <= counts[player]["won"] / fights <= most:
            found.append(f"{player} wins " + (f"under {least:.0%}" if least else f"over {most:.0%}"))
    return found


def alone(pool: Executor, chosen: Sequence[int], fights: int, seed: int) -> bool:
    print(f"Won alone through the bot, of {fights} fights each, and the careless player's fights with a window:")
    _row("", *PLAYERS, "window", "targets")
    runs = {(scene, x): pool.submit(_in_a_loop, scene, x, fights, seed) for scene in chosen for x in PLAYERS}
    missed = []
    for scene in chosen:
        counts = {player: runs[scene, player].result() for player in PLAYERS}
        figures = [*(count["won"] for count in counts.values()), counts["careless"]["windows"]]
        missed.append(misses(scene, counts, fights))
        verdict = f"MISSED: {', '.join(missed[-1])}" if missed[-1] else "ok"
        _row(_name(scene), *(f"{figure / fights:.0%}" for figure in figures), verdict)
    return not any(missed)


def share_won(scene: int, size: int, fights: int, *, well: bool, seed: int = 1) -> float:
    """The share of simulated fights won, each by another party of ready-made heroes. NPCs always play `hard`."""
    chance, won = random.Random(seed), 0
    for _ in range(fights):
        sheets = tuple(ready_sheets.HEROES[name].sheet for name in chance.sample(sorted(ready_sheets.HEROES), size))
        fitted, party = adventure.fitted(-scene, sheets), (Npc(Seat(sheet.name), sheet, PARTY) for sheet in sheets)
        fight = scenes.staged(fitted.but(setup=fitted.setup.but(npcs=(*party, *fitted.setup.npcs))))
        skilled = range(1 if well else size + 1, 100)
        outcome = play_out(fight.encounter, lambda: chance.randint(1, 6), chance.choice, skilled, lurking.waves(fight))
        won += outcome.winner == PARTY
    return won / fights


def _cell(scene: int, size: int, fights: int, seed: int) -> str:
    return ", ".join(f"{share_won(scene, size, fights, well=well, seed=seed):.0%}" for well in (True, False))


def parties(pool: Executor, chosen: Sequence[int], fights: int, seed: int) -> bool:
    print(f"Won in the simulator by size of party, of {fights} fights each, at hard and at easy:")
    _row("", *map(str, SIZES))
    runs = {x: [pool.submit(_cell, x, size, fights, seed) for size in SIZES] for x in chosen if x != SPAR}
    for scene, cells in runs.items():
        _row(_name(scene), *(cell.result() for cell in cells))
    return True


def _name(scene: int) -> str:
    return "default spar" if scene == SPAR else f"{scene}. {adventure.CHAPTERS[-scene].name}"


def _row(name: str, *cells: str) -> None:
    print(f"| {name:27} | " + " | ".join(f"{cell:10}" for cell in cells) + " |", flush=True)


def main() -> int:
    parts: dict[str, Callable[[Executor, Sequence[int], int, int], bool]] = {"alone": alone, "parties": parties}
    parser = argparse.ArgumentParser(
        "python -m benchmarks.adventure", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fights", nargs="?", type=int, default=10 * len(ready_sheets.HEROES), help="for each figure")
    parser.add_argument("scenes", nargs="*", type=int, help=f"by default all. {SPAR} is the default spar")
    parser.add_argument("--part", choices=parts, help="by default both")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes; by default one for each core")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.fights < 1 or not set(args.scenes) <= set(SCENES):
        parser.error(f"fights is at least 1, and a scene is from {SCENES[0]} to {SCENES[-1]}")
    with ProcessPoolExecutor(args.jobs) as pool:
        named = [args.part] if args.part else parts
        met = [parts[name](pool, args.scenes or SCENES, args.fights, args.seed) for name in named]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
