"""Refusals of any command: names, numbers, files and timing."""

from bot.errors import Forbidden, Stale
from rules.errors import Ambiguous, Invalid, Refusal, Wording

WORDINGS = {
    "not-in-a-server": Wording(
        Forbidden, None, "Fights and characters belong to a server", "Use this in one of its channels."
    ),
    "file-too-large": Wording(
        Invalid, None, "That file is {size:.1f} MiB, and the limit is {most} MiB", "Send a smaller one."
    ),
    "file-not-handed-over": Wording(Invalid, None, "Discord did not hand over that file", "Attach it again."),
    "restarting": Wording(
        Refusal, None, "The bot is restarting, and nothing was changed", "Try again in a few seconds."
    ),
    "asking-too-often": Wording(
        Refusal, None, "You have asked for a lot of that lately, and the bot is shared", "Try again in {wait}."
    ),
    "too-much-under-way": Wording(
        Refusal, None,
        "Several slow requests from here are still waiting their turn",
        "Try again when those have been answered, usually within a minute.",
    ),
    "deletion-unfinished": Wording(
        Refusal, None,
        "The database stopped answering, so only part of your data may be deleted",
        "Press Delete my data under /privacy again in a minute, to finish.",
    ),
    "not-a-time": Wording(
        Invalid, "window", "That is not a length of time", "Write it like 20, 30s, 10m or 1 h 30 min."
    ),
    "time-out-of-range": Wording(
        Invalid, "window", "That time is out of range", "Choose one from {shortest} to {longest}."
    ),
    "ambiguous-name": Wording(Ambiguous, None, "“{typed}” could be {choices}", "Type one of those."),
    "name-has-left": Wording(Invalid, None, "“{typed}” is no longer in this fight"),
    "unknown-name": Wording(Invalid, None, "There is no {what} called “{typed}”"),
    "question-is-over": Wording(
        Stale, None, "That question has been answered, has expired, or was not put to you", "Use the command again."
    ),
    "difficulty-for-plain-dice": Wording(
        Invalid, None,
        "A difficulty belongs to the success roll",
        "Leave it out for plain dice, or leave out count and sides.",
    ),
    "option-out-of-range": Wording(
        Invalid, None, "That number is out of range", "Choose {option} from {low} to {high}."
    ),
    "unknown-button": Wording(
        Stale, None, "This bot does not know that button", "/status shows the fight, with buttons that work."
    ),
    "unreadable-command": Wording(
        Invalid, None,
        "The bot could not read that command, which may have just been updated",
        "Reload Discord and try again.",
    ),
}  # fmt: skip
