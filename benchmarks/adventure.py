"""How often each scene of the ready-made adventure is won, by size of party, with good and with plain play.

python -m benchmarks.adventure [FIGHTS] prints the table. Each fight has another party of ready-made heroes.
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor

from bot.fight import lurking, scenes
from bot.fight.npc import Npc
from bot.fight.scenes import Scene
from bot.fight.seat import Seat
from bot.fight.state import PARTY
from bot.files import adventure, ready_sheets
from rules.policy.simulation import play_out

SIZES = range(1, 7)


def share_won(scene: Scene, size: int, fights: int, *, well: bool, seed: int = 0) -> float:
    """The share of fights that the party wins. The scene's NPCs, a lone hero's companion too, always play `hard`."""
    chance, won = random.Random(seed), 0
    for _ in range(fights):
        heroes = chance.sample(sorted(ready_sheets.HEROES), size)
        party = tuple(Npc(Seat(name), ready_sheets.HEROES[name].sheet, PARTY) for name in heroes)
        fight = scenes.staged(scene.but(setup=scene.setup.but(npcs=(*party, *scene.setup.npcs))))
        skilled = range(1 if well else size + 1, 100)
        outcome = play_out(fight.encounter, lambda: chance.randint(1, 6), chance.choice, skilled, lurking.waves(fight))
        won += outcome.winner == PARTY
    return won / fights


def _cell(id: int, size: int, fights: int) -> str:
    scene = adventure.fitted(id, size)
    return ", ".join(f"{share_won(scene, size, fights, well=well):.0%}" for well in (True, False))


if __name__ == "__main__":
    how_many = int(sys.argv[1]) if sys.argv[1:] else 200
    print("| scene | " + " | ".join(map(str, SIZES)) + " |")
    with ProcessPoolExecutor() as pool:
        for chapter in adventure.CHAPTERS.values():
            cells = pool.map(_cell, [chapter.id] * len(SIZES), SIZES, [how_many] * len(SIZES))
            print(f"| {chapter.name} | {' | '.join(cells)} |", flush=True)
