"""The bot as a player. It picks among the engine's legal actions, and rolls no dice to decide.

`player` is the way in. It applies the fighter's temper and the goals, with `keeping_safe` and `guarding`, and leaves
the rest to a level. `easy` follows a few fixed rules. `hard` scores every choice and takes the best. Its choices come
from `strikes`, `holds`, `manoeuvres` and `untargeted`. They are scored with `builds` (sheet against sheet), `outlook`
(this fight), and `positioning` and `wayfinding` (the map). `teamwork` adds its cover and formation plans.
"""

from typing import Literal

Level = Literal["easy", "hard"]
