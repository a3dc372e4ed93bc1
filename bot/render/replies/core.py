"""What any command may be answered with: a question, a welcome back, or the bare word that it is done."""

from collections.abc import Iterable
from dataclasses import replace

from bot import limits
from bot.controls.base import write_who
from bot.controls.general import CancelButton, ConfirmButton, FighterChoice
from bot.fight.entries import LogEntry
from bot.fight.visible import View
from bot.render.log.narration import narrate
from bot.render.menus.parts import Choices
from bot.render.message import CONTENT_LIMIT, OPTION_LIMIT, Button, Message, Option, Select
from bot.render.text import clip, escape

DONE = "Done."
FORM_TOO_LATE = "That took too long. Try again."
ANSWER_REFUSED = "Discord refused the bot's answer, perhaps for a word that the server blocks. /status shows the fight."
RESTARTING_CHOICE = "The bot is restarting. Try again in a few seconds."
WAITING_ITS_TURN = "Waiting for its turn…"
CANCELLED = "Cancelled. Nothing was changed."
CONFIRM = "Confirm"

FIRST_GM_QUESTION = "Nobody runs this campaign yet. The GM opens fights, plays the foes and sees their secrets."
FIRST_GM_BUTTON = "I am the GM"
FIRST_GM_AUDIT = "Became the campaign's first GM."


def confirmation(question: str, label: str, yes: ConfirmButton) -> Message:
    """The question, with a button of that label for yes, and one to cancel."""
    return Message(question, rows=((Button(label, yes, "danger"), Button("Cancel", CancelButton(yes.question))),))


def which_fighter(choices: Choices, answer: FighterChoice) -> Message:
    """Asks which of several fighters or groups a command is for."""
    options = [Option(name, write_who(who)) for name, who in choices]
    more = " For one that is not listed, use the character option." if len(options) > OPTION_LIMIT else ""
    select = Select("Choose a fighter", answer, tuple(options[:OPTION_LIMIT]))
    return Message(f"Which of your fighters?{more}", rows=(select,))


def with_welcome_back(message: Message) -> Message:
    """The message, after a line for someone who was away."""
    text = f"You were away, and are back: the fight waits for you again.\n{message.content}"
    return replace(message, content=clip(text.strip(), CONTENT_LIMIT))


def step_audit(view: View, entries: Iterable[LogEntry], more: Iterable[str], kind: str = "") -> str:
    """The audit trail's line for a step of a fight, or of another `kind` of thing. `view` is a GM's."""
    lines = [*filter(None, narrate(view, entries)), *more]
    return clip(f"In {kind}{escape(view.fight.name)}: " + "\n".join(lines), limits.MAX_AUDIT_LINE)
