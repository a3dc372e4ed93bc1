"""How often a phone shows the last blow and every control together, in real fights on the practice table.

Spars, duels, the adventure and a GM's fights with a goal are played in Chromium at 390 by 844, with a map and without.
Every player taps one of the offered moves at random. At each decision after the first blow, with the channel scrolled
to its end, the page is asked whether the last blow's whole sentence and all of the buttons are inside the visible part
of the channel. That sentence is the blow's line in the story, or the "Last blow" line that repeats it.

python -m benchmarks.one_screen [--rounds 2] [--screenshots FOLDER]
"""

import argparse
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tests.support.practice_page import REMATCH, PracticePage, Unreachable, open_browser, open_page

TARGET = 0.95
_MOST_DECISIONS, _MOST_SECONDS = 14, 120
_ARENA = "Ruins"
_MEASURE = r"""() => {
    const channel = document.querySelector("#channel-timeline"), frame = channel.getBoundingClientRect();
    const fits = (box) => box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
    const messages = [...channel.querySelectorAll(".channel-message")];
    const lines = [];
    for (const message of messages) {
        const walker = document.createTreeWalker(message);
        let line = null;
        const add = (text, node, start) => {
            if (!line) lines.push(line = { text: "", range: new Range() }), line.range.setStart(node, start);
            line.text += text;
            line.range.setEnd(node, start + text.length);
        };
        for (let node; (node = walker.nextNode()); ) {
            if (node.nodeType === Node.TEXT_NODE) {
                let at = 0;
                node.data.split("\n").forEach((part, n) => {
                    if (n) line = null;
                    if (part) add(part, node, at);
                    at += part.length + 1;
                });
            } else if (node.tagName === "BR" || getComputedStyle(node).display === "block") line = null;
        }
    }
    const inView = (pattern) => {
        const found = lines.findLast((line) => pattern.test(line.text));
        return found ? fits(found.range.getBoundingClientRect()) : null;
    };
    const buttons = [...messages.at(-1).querySelectorAll("button.component-button")];
    return {
        story: inView(/[\d?]\sv\s\d/),
        blow: inView(/[\d?]\sv\s\d|Last blow:/),
        buttons: buttons.every((button) => fits(button.getBoundingClientRect())),
    };
}"""


class Fight(NamedTuple):
    """`heroes` are played by Player 1 and Player 2. In a spar the second is the bot's, and in a duel the foe."""

    kind: str
    heroes: tuple[str, ...]
    foe: str = ""
    foes: int = 0


FIGHTS = (
    Fight("spar", ("Pikeman",), "Goblin", 2),
    Fight("spar", ("Duelist", "Shieldbearer"), "Bandit", 4),
    Fight("spar", ("Berserker", "Archer"), "Wolf", 3),
    Fight("adventure", ("Duelist",)),
    Fight("duel", ("Quickblade", "Wrestler")),
    Fight("encounter", ("Shieldbearer", "Duelist"), "Bandit", 4),
    Fight("encounter", ("Ironclad", "Pistoleer"), "Skeleton", 2),
)


def _set_up(table: PracticePage, fight: Fight, *, with_a_map: bool) -> None:
    arena = {"arena": _ARENA} if with_a_map else {}
    table.go_to("yard")
    if fight.kind == "spar":
        ally = {"ally": fight.heroes[1]} if fight.heroes[1:] else {}
        table.command("spar", character=fight.heroes[0], foe=fight.foe, count=fight.foes, **ally, **arena)
        return
    if fight.kind == "adventure":
        table.command("spar", character=fight.heroes[0], scene="Slings" if with_a_map else "Hounds")
        table.scroll(100_000)
        table.tap("Ready")
        return
    if fight.kind == "duel":
        table.command("duel", opponent="Player 2", character=fight.heroes[0], **arena)
        table.switch_to("Player 2")
        table.tap("Fight as…")
        table.open_select(table.selects()[0])
        table.pick(fight.heroes[1])
        return
    table.switch_to("GM")
    table.command("encounter new")
    if with_a_map:
        table.command("map create", **arena)
    table.command("encounter add", character=fight.foe, count=fight.foes)
    for number, hero in enumerate(fight.heroes, 1):
        table.switch_to(f"Player {number}")
        table.command("encounter join", character=hero)
    table.switch_to("GM")
    table.command("encounter goal", kind="survive", rounds=9)
    table.command("encounter start")


def _who_decides(fight: Fight, message: str) -> str | None:
    if turn := re.search(r"@(GM|Player \d), your turn", message):
        return turn[1]
    found = re.search(r"^\W*(.+?) may (?:interfere|give cover)", message, re.MULTILINE)
    if found is None:
        return None
    first = re.split(r", | and ", found[1])[0]
    return f"Player {fight.heroes.index(first) + 1}" if first in fight.heroes else "GM"


def decisions(table: PracticePage, fight: Fight, chance: random.Random) -> Iterator[None]:
    """Plays the fight, pausing whenever the page shows a decision to the person who must make it."""
    made, give_up_at = 0, time.monotonic() + _MOST_SECONDS
    while made < _MOST_DECISIONS:
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"nobody seems to have a decision in: {table.last_message()}")
        if {REMATCH, "End the fight"} & set(table.buttons()):
            return
        viewer = _who_decides(fight, table.last_message())
        if viewer is None or not table.buttons():
            table.page.wait_for_timeout(200)
        elif viewer != table.viewer():
            table.switch_to(viewer)
        else:
            table.scroll(100_000)
            table.page.wait_for_function("() => [...document.images].every((image) => image.complete)")
            table.page.wait_for_timeout(400)
            buttons = table.buttons()
            moves = [label for label in buttons if label.startswith((*"⚔🛡🤝💨⚠", "Strike ", "Pass"))]
            if _who_decides(fight, table.last_message()) != viewer or not (moves or "End turn" in buttons):
                continue
            yield
            made, give_up_at = made + 1, time.monotonic() + _MOST_SECONDS
            try:
                table.tap(chance.choice(moves or ["End turn"]))
            except Unreachable:
                # A short window ran out meanwhile.
                continue


def main(rounds: int, screenshots: Path | None) -> int:
    chance, counts = random.Random(1), {with_a_map: Counter[str]() for with_a_map in (False, True)}
    with open_browser() as browser:
        for number, fight in enumerate(FIGHTS * rounds):
            for with_a_map, count in counts.items():
                with open_page(browser) as table:
                    _set_up(table, fight, with_a_map=with_a_map)
                    for n, _ in enumerate(decisions(table, fight, chance)):
                        seen = table.page.evaluate(_MEASURE)
                        if seen["blow"] is None:
                            continue
                        fits = seen["blow"] and seen["buttons"]
                        count.update(decisions=1, fits=fits, story=seen["story"] and seen["buttons"])
                        if screenshots:
                            name = f"{number}{'-map' * with_a_map}-{n}{'-too-long' * (not fits)}"
                            table.screenshot(screenshots / f"{name}.png")
                            (screenshots / f"{name}.txt").write_text(table.text()[-2000:], encoding="utf-8")
    for with_a_map, count in counts.items():
        share = count["fits"] / count["decisions"]
        print(
            f"{'ok    ' if share >= TARGET else 'MISSED'} {'with a map' if with_a_map else 'with no map'}: "
            f"{count['fits']} of {count['decisions']} decisions ({share:.0%}; target: {TARGET:.0%}). "
            f"Without counting the “Last blow” line: {count['story']}"
        )
    return 0 if all(count["fits"] >= TARGET * count["decisions"] for count in counts.values()) else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.one_screen", description=__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="how often to play each fight")
    parser.add_argument("--screenshots", type=Path, help="a folder for each decision's picture and text")
    arguments = parser.parse_args()
    sys.exit(main(arguments.rounds, arguments.screenshots))
