"""Random engine steps, with every invariant checked after each.

python -m benchmarks.soak [STEPS] [SEED]
"""

import sys
from random import Random

from tests.support.random_play import checked_step, fresh_fight, legal_command, wild_command

_STEPS_A_FIGHT = 200


def main(steps: int = 1_000_000, seed: int = 1) -> None:
    chance, accepted, exchanges = Random(seed), 0, 0
    for fight in range(steps // _STEPS_A_FIGHT):
        e = fresh_fight(chance, with_map=fight % 2 == 1)
        for _ in range(_STEPS_A_FIGHT):
            legal = legal_command(e, chance) if chance.random() < 0.5 else None
            before, e = e, checked_step(e, legal or wild_command(e, chance), chance, must_be_legal=legal is not None)
            accepted += e is not before
        exchanges += e.exchanges
    print(f"{steps:,} steps, {accepted:,} of them accepted, {exchanges:,} exchanges: every invariant held.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
