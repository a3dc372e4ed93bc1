"""Actions in a row on the practice table's page, on a busy machine. Fails if one is lost or the page locks.

python -m benchmarks.practice_table [--actions 500] [--seed 1]

An action is lost if the page was touched and the bot never heard of it. A tap that is refused because the bot had just
taken that control away, as when its window ran out, is counted apart, as too late.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from random import Random
from typing import Any

from playwright.sync_api import Error as PageError
from playwright.sync_api import Request

from bot.demo.taps import controls_in, current_keys_of
from tests.support.practice_page import (
    REMATCH,
    Locked,
    NotSent,
    PracticePage,
    Unreachable,
    open_browser,
    open_page,
    plain_move,
)

_WINDOW = 5
_LONGEST_THOUGHT = 0.4
_MOST_MISSES_IN_A_ROW = 20


class Done(Exception):
    """Enough actions have been made."""


class Player:
    """Plays spar after spar at an uneven pace, does other things in between, and counts how each action fares."""

    def __init__(self, table: PracticePage, actions: int, chance: Random) -> None:
        self.table, self._actions, self._chance = table, actions, chance
        self.made: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self._misses = 0
        self._polls: deque[Request] = deque(maxlen=30)
        self._last_action: Request | None = None
        table.page.on("requestfinished", self._overhear)

    def _overhear(self, request: Request) -> None:
        if request.url.endswith(("/api/state", "/api/pages")):
            self._polls.append(request)
        elif request.url.endswith("/api/action"):
            self._last_action = request

    def play(self) -> None:
        with suppress(Done):
            self._switch_to("GM")
            self._command("encounter settings", window=_WINDOW)
            while True:
                self._take_a_turn()

    def _take_a_turn(self) -> None:
        table, chance = self.table, self._chance
        first, second = table.channels()
        self._switch_to("Player 1")
        self._go_to(first)
        table.scroll(100_000)
        move = plain_move(table.buttons())
        if chance.random() < 0.1:
            self._switch_to(chance.choice(table.viewers()))
            self._command("roll", modifier=chance.randint(1, 3))
        elif chance.random() < 0.05:
            self._go_to(second)
            self._command("help")
            self._act("picks", lambda: self._pick_from(table.selects()[0]))
        elif move is None:
            self._wait(_LONGEST_THOUGHT)
        else:
            self.counts["fights"] += move == REMATCH
            if move.startswith("Strike") and chance.random() < 0.25:
                self.counts["dawdled"] += 1
                self._wait(chance.uniform(_WINDOW - 2, _WINDOW))
            self._wait(chance.uniform(0, _LONGEST_THOUGHT))
            self._act("taps", lambda: table.tap(move))

    def _pick_from(self, select: str) -> dict[str, Any]:
        options = self.table.open_select(select)
        self._wait(self._chance.uniform(0, _LONGEST_THOUGHT))
        return self.table.pick(options[0])

    def _switch_to(self, viewer: str) -> None:
        while self.table.viewer() != viewer:
            self._act("switches", lambda: self.table.switch_to(viewer))

    def _go_to(self, channel: str) -> None:
        while self.table.channel() != channel:
            self._act("switches", lambda: self.table.go_to(channel))

    def _command(self, name: str, /, **options: object) -> None:
        self._act("commands", lambda: self.table.command(name, **options), insist=True)

    def _wait(self, seconds: float) -> None:
        self.table.page.wait_for_timeout(seconds * 1000)

    def _act(self, kind: str, action: Callable[[], dict[str, Any]], *, insist: bool = False) -> None:
        """Makes an action and counts it. With `insist`, makes it again until it arrives."""
        viewer, channel = self.table.viewer(), self.table.channel()
        while self.made.total() < self._actions:
            outcome = self._outcome_of(kind, action)
            self.counts[outcome] += 1
            self.made[kind] += outcome != "untouched"
            if outcome != "untouched" and self.made.total() % 25 == 0:
                print(f"{self.made.total()} actions", file=sys.stderr)
            self._misses = 0 if outcome == "arrived" else self._misses + 1
            if self._misses > _MOST_MISSES_IN_A_ROW:
                raise RuntimeError(f"play is stuck at:\n{self.table.last_message()}")
            if outcome == "arrived" or not insist:
                return
            self._switch_to(viewer)
            self._go_to(channel)
        raise Done

    def _outcome_of(self, kind: str, action: Callable[[], dict[str, Any]]) -> str:
        try:
            receipt = action()
        except Unreachable:
            return "untouched"
        except (Locked, NotSent, PageError) as error:
            self.counts["locks"] += isinstance(error, Locked)
            return self._lose(kind, repr(error))
        if receipt.get("dispatched") or (kind == "switches" and receipt.get("settlement") == "settled"):
            return "arrived"
        if kind in ("taps", "picks") and self._was_taken_away():
            return "too late"
        return self._lose(kind, str([item["code"] for item in receipt.get("diagnostics", ())] or receipt))

    def _lose(self, kind: str, why: str) -> str:
        print(f"Action {self.made.total() + 1}, one of the {kind}, was lost: {why[:300]}", flush=True)
        self.table.page.reload()
        self.table.wait_until_ready()
        return "lost"

    def _was_taken_away(self) -> bool:
        """Whether the control that was last used is nowhere in the channel's next snapshot."""
        assert self._last_action is not None
        tap, snapshots = json.loads(self._last_action.post_data or ""), []
        for poll in list(self._polls):
            # Chromium keeps only so many bodies, and none from before a reload.
            with suppress(PageError):
                if (response := poll.response()) and response.status == 200:
                    snapshots.append(response.json())
        drawn = next((each for each in snapshots[::-1] if each["publishedRevision"] == tap["published_revision"]), None)
        if drawn is None:
            return False
        return not current_keys_of(controls_in(drawn)[tap["control_key"]], controls_in(snapshots[-1]))


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    """Keeps that many processes spinning. Each also ends by itself if this one is killed."""
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100_000))"
    with ExitStack() as stack:
        for _ in range(count):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])).kill)
        yield


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--actions", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1, help="for the player's choices; the dice are the bot's own")
    args = parser.parse_args()
    cores = os.cpu_count() or 1
    with open_browser() as browser, open_page(browser) as table, busy_cores(cores):
        player, began = Player(table, args.actions, Random(args.seed)), time.monotonic()
        player.play()
    made, counts = player.made, player.counts
    print(f"{made.total()} actions in {time.monotonic() - began:.0f} s, with {cores} cores kept busy:")
    print(", ".join(f"{count} {kind}" for kind, count in made.most_common()) + f"; {counts['fights']} spars ended.")
    print(f"{counts['dawdled']} taps were put off until about the end of their window.")
    print(f"{counts['untouched']} controls were gone or out of view, and not touched. {counts['too late']} too late.")
    print(f"Lost: {counts['lost']}. Locks: {counts['locks']}.")
    return 1 if counts["lost"] or counts["locks"] else 0


if __name__ == "__main__":
    sys.exit(main())
