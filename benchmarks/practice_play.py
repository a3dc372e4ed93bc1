"""Playing the practice table's fight from what its page says."""

import re

from benchmarks.practice_page import PracticePage

END_THE_FIGHT = "End the fight"
_PLAYED_BY = {"Duelist": "Player 1", "Shieldbearer": "Player 2", "Bandit": "GM"}
_FIGHTER = "|".join(_PLAYED_BY)
_DECIDES = re.compile(rf"({_FIGHTER})(?:(?: \d)?(?:'s turn| is up)|[^\n.:]* may (?:interfere|give cover|join in))")


def who_decides(page: PracticePage) -> str:
    """The viewer that the open window waits for, or whose turn it is, or the GM once the fight is decided."""
    if END_THE_FIGHT in page.buttons():
        return "GM"
    return _PLAYED_BY[_DECIDES.findall(page.text())[-1]]


def plain_move(buttons: list[str]) -> str | None:
    """Of these buttons, the one that gets on with the fight: an attack if there is one."""
    moves = (
        label for start in (END_THE_FIGHT, "⚔", "Pass", "End turn") for label in buttons if label.startswith(start)
    )
    return next(moves, None)
