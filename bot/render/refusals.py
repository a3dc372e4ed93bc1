"""Messages for refusals and errors."""

from bot.render.message import CONTENT_LIMIT, Button, Message
from bot.render.text import clip, escape
from rules import Refusal

FILE_TOO_LARGE = "Discord says that the file is too large to send. The host can get at the data with `mano backup`."
COULD_NOT_POST = (
    "Discord would not let the bot post here for a while, perhaps over its permissions or a locked thread. "
    "Nothing was lost, and it is posting what you missed."
)
CANNOT_POST = (
    "Discord does not let the bot post here by itself. In a private thread, add it by mentioning it in a message; "
    "elsewhere, let it view the channel and send messages. Until then it can post only for 14 minutes after a command "
    "or a press, and then play waits for the next."
)
RESTORED = "The host has restored a backup, which may have taken back the latest moves. This is where the fight stands."

HINTS = {
    "too-few-fighters": "Press Join, or use /encounter add.",
    "not-started": "It begins with the Start or Ready button on the channel's last message.",
    "no-order-yet": "Change it after /encounter start.",
    "exchange-open": "Close it with /gm resolve, or take it back with /gm undo.",
    "cover-or-plan": "Use /cover, or /formation plan for its next turn.",
    "not-the-opposition": "Use /cover to answer those who do.",
    "pass-instead": "To decline this window, use /pass.",
    "no-plan": "Make one with /formation plan.",
    "weapon-stowed": "Take it in hand with /act action:wield weapon:{weapon}.",
    "on-the-ground": "Stand up first, with /act action:stand.",
    "bow-not-drawn": "Use /act action:draw-bow first.",
    "draw-and-shoot": "Use /act action:draw-bow first, or style powerful to do both at once.",
    "gun-empty": "Use /act action:load.",
    "gun-full": "Shoot with /attack.",
    "gun-holds-nothing": "Use another weapon. /weapon edit gives it shots, and /gm sync-sheet brings them in.",
    "let-go": "Let go first, for free, with /act action:let-go.",
    "escape": "Try /grapple technique:escape.",
    "move-toward": "Move toward {heading} first, with /move.",
    "hemmed-in": "No square can be reached from here. Choose another action, or ask a GM for /map place.",
    "no-map": "A GM makes one with /map create.",
    "wall-on-a-fighter": "Move it with /map place before building there.",
    "nothing-declared": "For a lasting modifier, use /gm effect.",
    "no-such-effect": "See /status.",
    "too-hurt-to-stand": "Use /gm heal first.",
    "is-out": "It takes no more part, unless a GM brings it back with /gm set out:no.",
    "goals-clash": "Remove the other goal first, with /encounter goal kind:none character:{fighter}.",
    "too-many-goals": "Remove some first, with /encounter goal kind:none.",
    "too-many-events": "Remove one first, with /encounter event remove:True. /status or /scene show lists them.",
}
"""Advice that names a slash command. It replaces the engine's own advice in a refusal whose `way_out` is the key."""


class RefusalWithButton(Refusal):
    """A refusal with a button that lets the user fix the problem."""

    def __init__(self, reason: str, rule: str | None, button: Button) -> None:
        super().__init__(reason, rule)
        self.button = button


def refusal(refused: Refusal) -> Message:
    """Returns the refusal as a message. If `HINTS` has Discord-specific advice for it, that replaces its own advice."""
    hint = HINTS.get(refused.way_out or "")
    told = f"{refused.cause}. {hint.format_map(refused.values)}" if hint else refused.reason
    rule = f"\n-# The rule: /rules topic:{refused.rule}" if refused.rule else ""
    reason = "\n".join(map(escape, told.splitlines()))
    text = clip(reason, CONTENT_LIMIT - len(rule)) + rule
    return Message(text, rows=((refused.button,),) if isinstance(refused, RefusalWithButton) else ())


def failure(error_id: str, *, storage: bool, saved: bool, unsure: bool) -> Message:
    """Returns the message for an unexpected error, saying whether the change was saved.

    `unsure` means that the connection may have dropped during the commit, so the outcome is unknown.
    """
    if saved:
        what = "That was saved, but something went wrong afterwards. /status shows where things stand."
    elif unsure:
        what = "The database did not answer, so that was saved whole or not at all. Check /status before trying again."
    elif storage:
        what = "The database could not be reached or written, so nothing was changed. Try again in a moment."
    else:
        what = "Something went wrong in the bot. /status shows where things stand."
    return Message(f"{what} If it happens again, give the host this error id: `{error_id}`")


def file_not_sent(name: str) -> str:
    """Returns the notice that one of a reply's files could not be sent."""
    return f"Discord did not take {escape(name)}, so this is not complete. Use the command again."
