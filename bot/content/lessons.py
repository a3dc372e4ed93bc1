"""The script of the tutorial fight: its fighters, and each lesson's text, commands and fixed dice."""

from typing import NamedTuple

from rules import Action, Sheet, Weapon
from rules.commands import Command, Cover, Declare, EndTurn, Join, Pass, PlanAction

ASH, BANDIT, PIP = 1, 2, 3
HIT, MISS = (5, 2), (2, 4)


class Lesson(NamedTuple):
    """The text that the learner reads, and what pressing `button` does. The last lesson has no button."""

    text: str
    button: str = ""
    commands: tuple[Command, ...] = ()
    """The learner's command, then the other fighters' commands up to the learner's next choice."""
    dice: tuple[int, ...] = ()


def _joins(id: int, name: str, side: str, speed: int, weapon: str, reach: float) -> Join:
    return Join(id, Sheet(name, 12, speed, weapons=(Weapon(weapon, 4, 4, sharpness="sharp", reach=reach),)), side)


def _attacks(who: int, whom: int, style: str = "quick") -> Declare:
    return Declare(who, Action(style, whom))


CAST = (
    _joins(ASH, "Ash", "Party", 3, "Sabre", 1.5),
    _joins(BANDIT, "Bandit", "Foes", 2, "Axe", 1.2),
    _joins(PIP, "Pip", "Party", 2, "Knife", 1),
)
LESSONS = (
    Lesson(
        "You are **Ash**, and it is your turn. Each ● is an action. A quick attack costs one, and a powerful one two.",
        "Quick attack", (_attacks(ASH, BANDIT), Pass(BANDIT)), HIT,
    ),
    Lesson(
        "**The refill.** One action is used (○). Actions come back at the *end* of your own turn and never pile up, "
        "so there is no point in saving the other two.",
        "Powerful attack", (_attacks(ASH, BANDIT, "powerful"), Pass(BANDIT), _attacks(BANDIT, ASH), Pass(PIP)),
        MISS,
    ),
    Lesson(
        "**Interfering.** Your turn ended and you have all three back. Now the bandit attacks you. You may spend an "
        "action on *its* turn, and your blow lands first.",
        "Strike first", (_attacks(ASH, BANDIT), EndTurn(BANDIT)), HIT + MISS,
    ),
    Lesson(
        "**Cover.** Pip is next, and the bandit can interfere with Pip as you just did. Announce that you cover Pip. "
        "That is free.",
        "Cover Pip", (Cover(ASH, PIP), _attacks(PIP, BANDIT), _attacks(BANDIT, PIP)),
    ),
    Lesson(
        "The bandit does interfere. You are covering, so you answer last and land first of all.",
        "Give cover", (_attacks(ASH, BANDIT), EndTurn(PIP)), HIT + MISS + HIT,
    ),
    Lesson(
        "Your turn again, with one ● left: you spent the others on other people's turns. See the bandit's ✕? "
        "Wounds take actions away. End your turn to refill.",
        "End my turn", (EndTurn(ASH),),
    ),
    Lesson(
        "**Formation.** You can also act *with* an ally, if you plan it before that ally's turn begins.",
        "Plan to attack with Pip",
        (PlanAction(ASH, PIP, Action("quick")), EndTurn(BANDIT), _attacks(PIP, BANDIT), Pass(BANDIT)), HIT + HIT,
    ),
    Lesson(
        "Two blows in one exchange, and that is the game: act, interfere, cover. In a real fight the same choices are "
        "buttons on the channel's last message. /rules has the rest. "
        "Ready? **Spar**, or /spar in any channel of a server, starts a real one against the bot.",
    ),
)  # fmt: skip
