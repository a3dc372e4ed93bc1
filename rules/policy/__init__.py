"""The bot as a player. It picks among the engine's legal actions, and rolls no dice to think.

`easy` is plain play and `hard` good play. `hard` weighs its choices with `builds` (sheet against sheet), `outlook` (who
matters in this fight) and `ground` with `wayfinding` (squares), and takes them from `strikes`, `holds`, `manoeuvres`
and `readying`. What it announces ahead is in `teamwork`.
"""

from typing import Literal

Level = Literal["easy", "hard"]
