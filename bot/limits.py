"""The bot's limits on numbers, sizes and rates. The game's own limits are in `rules`."""

from typing import NamedTuple

from rules import Invalid
from rules.actions.improvising import MAX_DESCRIPTION
from rules.combat.modifiers import MAX_CIRCUMSTANCES
from rules.model.goals import LAST_ROUND
from rules.model.grid import MAX_SIDE
from rules.model.sheet import BOUNDS, MAX_SPEED
from rules.model.state import MAX_FIGHTERS

MIB = 1024 * 1024


class Range(NamedTuple):
    """The allowed range of a numeric option, both ends included. `what` names the option in a refusal."""

    what: str
    low: int
    high: int

    def allows(self, number: float) -> bool:
        """Checks whether the number is in the range."""
        return self.low <= number <= self.high

    def check(self, number: float | None) -> None:
        """Refuses a number outside the range. None (an omitted option) is accepted."""
        if number is not None and not self.allows(number):
            raise Invalid(f"That number is out of range. Choose {self.what} from {self.low} to {self.high}.")


# A server and its campaigns
MAX_CAMPAIGNS = 25
MAX_CAMPAIGNS_OF_A_MEMBER = 3
MAX_GMS = 25
MAX_CHARACTERS = 500
MAX_CHARACTERS_OF_A_PLAYER = 50
MAX_PLAYERS_IN_A_FILE = 50
MAX_AUDIT_LINE = 3000
MAX_FIGHTS_LISTED = 100
FIGHTS_TO_REVIEW = 1000
"""How many of a campaign's latest fights keep the snapshots that a review needs. They are most of an export."""
MAX_STASH = 100
MAX_PUBLIC_QUESTIONS, DAYS_OF_A_PUBLIC_QUESTION = 200, 30
"""How many party checks, gifts and requests for a manoeuvre a campaign keeps open, and for how long."""
# A large campaign is imported as several files of up to 8 MiB. This many may wait on disk for the rest to arrive.
MAX_WAITING_PARTS, MAX_WAITING_PARTS_OF_A_SERVER = 512, 16
WEEKS_OF_REST = Range("weeks", 1, 104)
DAYS_RESTED = Range("days rested in each week", 0, 7)

# A character
MAX_DAMAGE = 1_000_000
"""Far above any health, and small enough for an integer column."""
NOTES_LENGTH = Range("the notes' length", 0, 1000)
BUDGET = Range("a budget", 0, 100_000)
AWARD = Range("points", -10_000, 10_000)
MAX_AWARDED = 1_000_000
LEVEL = Range("a level", *BOUNDS["level"])
KEEP = Range("keep", 0, MAX_SPEED)

# Actions
TIMES = Range("times", 1, 20)
CIRCUMSTANCES = Range("a modifier", -MAX_CIRCUMSTANCES, MAX_CIRCUMSTANCES)
IMPROVISED_MODIFIER = Range("a modifier", -20, 99)
DIFFICULTY = Range("a difficulty", -20, 99)
DESCRIPTION_LENGTH = Range("a description's length", 0, MAX_DESCRIPTION)
MAX_MOVE_DESCRIPTION = 100
MAX_SPEECH, MAX_SAID_WITH_AN_ACTION = 1000, 200

# A GM's commands
COPIES = Range("a count", 1, MAX_FIGHTERS)
DAMAGE_DEALT = Range("damage", 0, 9999)
STUN_DEALT = DAMAGE_DEALT._replace(what="stun")
RULED_CIRCUMSTANCES = Range("an amount", -10, 10)
EFFECT_ATTACK = Range("attack", -20, 20)
EFFECT_DEFENCE = EFFECT_ATTACK._replace(what="defence")
EFFECT_ROUNDS = Range("rounds", 1, 999)
EFFECT_DAMAGE = Range("damage", *BOUNDS["damage"])
EFFECT_STUN = EFFECT_DAMAGE._replace(what="stun")
EFFECT_HEALING = EFFECT_DAMAGE._replace(what="heal")
MAP_WIDTH = Range("a width", 2, MAX_SIDE)
MAP_HEIGHT = MAP_WIDTH._replace(what="a height")
MAX_AREAS = 60
ROUND = Range("a round", 1, LAST_ROUND)
MAX_EVENT_TEXT = 500
AMBUSH_ROUND = ROUND
AMBUSH_ROUND_OR_NONE = AMBUSH_ROUND._replace(low=0)
SIMULATED_FIGHTS = Range("fights", 1, 100_000)
DEFAULT_SIMULATED_FIGHTS = 2000
SIMULATION_SECONDS = Range("seconds", 1, 60)

# Scenes
MAX_SCENES = 100
MAX_SCENE_TEXT = 2000
SCENE_UNDO_DEPTH = 10
MAX_SCENE_FILE = 8 * MIB
PARTY_SIZE = Range("a party", 1, 20)

# Pictures
MAX_PICTURE_FILE = 20 * MIB
# JPEGs may be larger because they can be decoded at 1/8 scale. Other formats must be decoded at full size.
MAX_JPEG_MEGAPIXELS, MAX_OTHER_MEGAPIXELS = 65, 50
MEMORY_FOR_A_PICTURE = 1024 * MIB
"""The memory cap of the process that decodes a picture. Only the largest WebP or AVIF needs most of it."""
# A campaign's pictures, in number and in bytes. The size leaves most of an export free for its fights.
MAX_PICTURES, MAX_PICTURES_OF_A_CAMPAIGN = 1000, 24 * MIB

# /spar and /duel
SPARRING_FOES = Range("a count", 1, MAX_FIGHTERS - 1)
RATED_DUELS_OF_A_PAIR = 3
"""How many duels between the same two members are rated in 24 hours."""
MAX_THREADS_WAITING = 100
"""How many of a server's spars and duels may wait at once for Discord to open their threads."""

# /roll
ROLL_MODIFIER = Range("a modifier", -999, 999)
ROLL_DIFFICULTY = ROLL_MODIFIER._replace(what="a difficulty")
DICE = Range("a count", 1, 100)
DIE_SIDES = Range("sides", 2, 1000)


class Rate(NamedTuple):
    """A token bucket for each member: it holds up to `capacity`, and refills by `per_second` every second."""

    capacity: float
    per_second: float


# Each member's quotas
SECONDS_OF_LONG_WORK = Rate(300, 1 / 5)
"""Time that a member may use on exports, imports, simulations and reviews. Deleting their data gets as much again."""
SECONDS_FOR_A_CAMPAIGN_FILE = 15
"""Taken from `SECONDS_OF_LONG_WORK` for each campaign export or import, on top of the time that it takes."""
SECONDS_OF_READING = Rate(30, 1 / 4)
"""Time that a member may use on reading logs, histories and sheet files."""
# How many slow requests one member, and one server, may have in a `WorkQueue` at once.
MAX_QUEUED_OF_A_MEMBER, MAX_QUEUED_OF_A_SERVER = 3, 12
CHALLENGES = Rate(10, 1 / 60)
SPARS = Rate(30, 1 / 10)
NEW_THREADS = Rate(10, 1 / 60)
SPEECH = Rate(10, 1 / 5)
PUBLIC_QUESTIONS = Rate(15, 1 / 20)
"""Party checks, gifts and requests for a manoeuvre, each of which notifies someone."""
