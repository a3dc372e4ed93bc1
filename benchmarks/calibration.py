"""Whether a review's chances are right: positions that it rates near 70% should be won 65% to 75% of the time.

python -m benchmarks.calibration

Fights are played with random dice, and reviewed within the time that the bot allows. Each position then gets fresh
simulations, with other dice.
"""

import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import mean

from bot import content
from bot.features.review.positions import as_played
from bot.features.review.reviewing import seconds_for
from bot.fight import codec
from bot.fight.visible import visible
from bot.files import ready_sheets
from bot.simulating.reviewing import Position, Question, answer
from rules.policy.simulation import play_out
from tests.support.campaigns import ordinary_fight
from tests.support.seeding import player

FIGHTS, FRESH, NEAR, TARGET = 24, 100, 0.05, (0.65, 0.75)
RATED = 0.3, 0.5, 0.7
KINDS = "duels", "4 against 7"


def _fresh(position: Position, side: str, dice: Random) -> float:
    outcomes = (play_out(position.encounter, lambda: dice.randint(1, 6), dice.choice) for _ in range(FRESH))
    return mean(outcome.winner == side for outcome in outcomes)


def one_fight(kind: str, seed: int) -> tuple[list[tuple[float, float]], list[float]]:
    """Returns (rated near, won afresh) for each position, and what each piece of advice gains afresh."""
    dice = Random(f"fresh {seed}")
    arena = dice.choice(list(content.ARENAS)) if seed % 2 else None
    sides = dice.sample(list(ready_sheets.HEROES), 2) if kind == "duels" else None
    sides = sides or [", ".join(dice.sample(list(ready_sheets.HEROES), 4)), "Bandit*4, Wolf*2, Ogre"]
    stored = ordinary_fight(seed, arena, tuple(sides), for_review=True)
    fight, log = codec.load_fight(stored.row.state), [(x.seq, codec.load_entries(x.events)) for x in stored.steps]
    snapshots = {step.seq: step.snapshot for step in stored.steps if step.snapshot}
    played = as_played(fight, player(1), partial(visible, 0), log, snapshots)
    positions = [moment.position for moment in played.moments]
    *_, found = answer(Question(played.side, positions, played.decisions, seconds_for(fight), seed))
    near = ((n, rated) for n in found.known for rated in RATED if abs(found.chances[n].share - rated) <= NEAR)
    gains = []
    for advice in found.advice:
        decision = played.decisions[advice.decision]
        after = (decision.after(x, lambda: dice.randint(1, 6)) for x in (advice.better, decision.chosen))
        better, chosen = (mean(_fresh(position, played.side, dice) for _ in range(4)) for position in after)
        gains.append(better - chosen)
    return [(rated, _fresh(positions[n], played.side, dice)) for n, rated in near], gains


def main() -> int:
    is_met = True
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            won, gains = defaultdict(list), []
            for positions, gained in pool.map(partial(one_fight, kind), range(FIGHTS)):
                gains += gained
                for rated, fresh in positions:
                    won[rated].append(fresh)
            print(f"{FIGHTS} {kind}, half of them on an arena:")
            for rated in sorted(won):
                print(f"  {len(won[rated]):3} positions rated near {rated:.0%} are won {mean(won[rated]):.1%} afresh")
            if gains:
                real = sum(gain > 0 for gain in gains)
                print(f"  {real} of {len(gains)} better choices are better afresh, by {mean(gains):.0%} on average")
            is_met = is_met and TARGET[0] <= mean(won[0.7]) <= TARGET[1]
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
