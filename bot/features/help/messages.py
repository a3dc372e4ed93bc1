"""The pages of /help and /rules, and the advice on what to do right now."""

from collections.abc import Sequence

from bot.content import topics
from bot.content.lessons import LESSONS
from bot.controls.base import Control
from bot.controls.general import TutorialButton
from bot.controls.matches import AdventureButton, SparButton
from bot.fight.history.grouping import GroupedEntries
from bot.fight.visible import View
from bot.render import counters
from bot.render.live.lobby import how_to_enter
from bot.render.live.turn_controls import has_a_next_scene
from bot.render.log.story import announced, story
from bot.render.message import Button, Card, Message, Option, Select
from bot.render.text import bold, escape, listing
from rules import Fighter
from rules.events import Called, Declared, Tally

RIGHT_NOW = "What you can do right now"
GUIDED_FIGHT = "Guided fight"

IN_A_DIRECT_MESSAGE = (
    "Fights happen in a server's channels. Here you can try the **Guided fight**, read /rules and /roll dice."
)
NO_FIGHT_FOR_A_GM = (
    "No fight is open here. **/encounter new** opens a lobby; from there, buttons do the rest. "
    "**/spar** and **/duel** need no GM."
)
NO_FIGHT_FOR_A_PLAYER = (
    "No fight is open here. When a GM opens one, press **Join**. Meanwhile, try the **Guided fight**, "
    "play the **Adventure**, fight the bot with **/spar**, or challenge someone with **/duel**. "
    "**/ladder** has the ratings and the daily fight."
)
IF_BURIED = "If chat has buried the fight's buttons, **/status** has them too."
BENCHED = "A GM has benched you. You can watch, read /status and /encounter log, or /encounter leave."

_SIDE_SHAPES = {"Party": "🔵", "Foes": "🟥"}
_TUTORIAL_ROW = (Button(GUIDED_FIGHT, TutorialButton(), "primary"), Button("Adventure", AdventureButton()))


class HelpTopicChoice(Control, verb="help"):
    """Opens a page of /help."""

    topic: str = ""


class RulesTopicChoice(Control, verb="rules"):
    """Opens a page of /rules."""

    topic: str = ""


def page(book: topics.Book, topic: str) -> Message:
    """Renders one page of /help or /rules, with a select of the other pages."""
    title, text = topics.pages_of(book)[topic]
    select = _topic_select(book, topic)
    return Message(card=Card(text, title), rows=(select, _TUTORIAL_ROW) if book == "help" else (select,))


def right_now(advice: str) -> Message:
    """Renders the first page of /help, which shows the `advice`."""
    return Message(card=Card(advice, RIGHT_NOW), rows=(_topic_select("help", None), _TUTORIAL_ROW))


def _topic_select(book: topics.Book, chosen: str | None) -> Select:
    options = tuple(Option(page.title, topic, chosen=topic == chosen) for topic, page in topics.pages_of(book).items())
    return Select("Read about…", HelpTopicChoice() if book == "help" else RulesTopicChoice(), options)


def in_a_fight(view: View, own: Sequence[Fighter], able: Sequence[Fighter], *, is_gm: bool) -> str:
    """Returns advice for someone in a channel with a fight. `able` are those of their `own` who may act now."""
    encounter, who = view.encounter, listing([bold(fighter.name) for fighter in able], 4)
    if has_a_next_scene(view.fight):
        return "You have won. Press **Next scene** to go on with the adventure."
    if view.fight.match_is_over:
        return "This fight is over. Press **Review** or **Rematch**, or start another with **/spar** or **/duel**."
    if encounter.phase == "setup":
        if view.fight.match:
            return how_to_enter(view.fight.match)
        if is_gm:
            return "The lobby is open. Press **Add foes** or **Set a scene**, let the players **Join**, and **Start**."
        if own:
            return "You are in. Wait for the GM to start, or prepare with /cover and /reactions."
        return "Press **Join** in the lobby."
    if view.fight.paused == "gm":
        return "Play is paused until a GM uses /gm resume. Cover, plans and reactions can still be set."
    if able and all(view.fight.autoplays(fighter.id) for fighter in able):
        return f"The bot is playing {who}. To play it yourself again, use **/autoplay** with level off."
    if able and encounter.exchange:
        return (
            f"{who} may react now, on the channel's last message. **Strike** spends an action to attack, "
            "**Other…** lists your other choices, and **Pass** keeps your actions."
        )
    if able:
        return (
            f"It is {who}'s turn. On the last message, press a ⚔️ button to attack, **More…** for everything else, "
            "or **End turn**."
        )
    if not own and view.fight.match:
        return f"A {view.fight.match.kind} is going on. **/spar** starts your own, in a thread."
    if not own and not is_gm:
        return "A fight is going on. /encounter join brings you in, last in the order."
    if not is_gm and all(fighter.out for fighter in own):
        return f"{bold(own[0].name)} has {own[0].out}, and takes no more part. You can watch, or read /encounter log."
    if view.fight.stopped:
        return "Autoplay has stopped. It goes on with **Resume**, on the channel's last message."
    turn = f"It is {escape(encounter.holder.name)}'s turn. " if encounter.holder else ""
    gm = " As GM you can also /gm skip, /gm resolve or /gm undo." if is_gm else ""
    return (
        f"{turn}You can prepare for other people's turns: /cover protects an ally, /formation plan has you attack "
        f"together with one, and /reactions can answer for you.{gm}"
    )


def lesson(view: View, told: GroupedEntries, number: int) -> Message:
    """Renders one lesson of the guided fight: what just happened, each fighter's state, and what to press next."""
    encounter, shown = view.encounter, LESSONS[number]
    # The last lesson announces the win itself, with no word of a GM.
    finished = (x for x in (*told.announcements, *told.finished, *told.later) if not isinstance(x, Called))
    declared = (f"{announced(view, [x])}." for x in told.open if isinstance(x, Declared))
    # Some clients do not render small print in an embed.
    happened = [*(line.removeprefix("-# ") for line in story(view, finished)), *declared]
    fighters = (_fighter_line(view, fighter) for fighter in encounter)
    text = "\n\n".join(filter(None, ("\n".join(happened), "\n".join(fighters), f"> {shown.text}")))
    control = TutorialButton(number + 1) if shown.button else SparButton()
    next_button = Button(shown.button or "Spar", control, "primary")
    title = f"{GUIDED_FIGHT}, {number + 1} of {len(LESSONS)}"
    return Message(card=Card(text, title, counters.key_to(text)), rows=((next_button,),))


def _fighter_line(view: View, fighter: Fighter) -> str:
    state = counters.summary(view, Tally.of(fighter)) if fighter.awake else counters.wounds_in_brief(view, fighter)
    return f"{'▶️' * (fighter.id == view.encounter.turn)}{_SIDE_SHAPES[fighter.side]} {bold(fighter.name)} {state}"
