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
        "You are **Ash**, and it is your turn. ❤️12/12 shows how much of your health is left, and each ● is an "
        "action that is ready. A quick attack costs one action. A powerful one costs two, and hits twice as hard.",
        "⚔️ Quick attack ●", (_attacks(ASH, BANDIT), Pass(BANDIT)), HIT,
    ),
    Lesson(
        "You hit, and one action is spent (○). Your actions come back at the *end* of your own turn and never pile "
        "up, so spend the other two now.",
        "⚔️ Powerful attack ●●",
        (_attacks(ASH, BANDIT, "powerful"), Pass(BANDIT), _attacks(BANDIT, ASH), Pass(PIP)), MISS,
    ),
    Lesson(
        "**Interfering.** Your turn ended, so all three actions are ready again. Now the bandit attacks you. Press "
        "**Strike** to interfere: you spend an action on *its* turn, and your blow lands first.",
        "Strike", (_attacks(ASH, BANDIT), EndTurn(BANDIT)), HIT + MISS,
    ),
    Lesson(
        "**Cover.** Your friend Pip is next, and the bandit can interfere with Pip in the same way. If you cover Pip, "
        "you may strike whoever does. It costs nothing until you strike.",
        "🛡️ Cover Pip", (Cover(ASH, PIP), _attacks(PIP, BANDIT), _attacks(BANDIT, PIP)),
    ),
    Lesson(
        "The bandit does interfere with Pip. You are covering Pip, so you may strike, and your blow lands before both "
        "of theirs.",
        "Strike", (_attacks(ASH, BANDIT), EndTurn(PIP)), HIT + MISS + HIT,
    ),
    Lesson(
        "It is your turn again, with one action ready: you spent the others on other people's turns. The bandit's ✕ "
        "is an action lost to wounds. End your turn to get your actions back.",
        "End turn", (EndTurn(ASH),),
    ),
    Lesson(
        "**Formation.** You can also attack *together* with an ally, on the ally's turn. Plan it before that turn "
        "begins. It costs one of your actions when it happens.",
        "🤝 Attack with Pip",
        (PlanAction(ASH, PIP, Action("quick")), EndTurn(BANDIT), _attacks(PIP, BANDIT), Pass(BANDIT)), HIT + HIT,
    ),
    Lesson(
        "You both hit, and the bandit is down. That is the game: act, interfere, cover. In a real fight the buttons "
        "are on the channel's last message. Each ⚔️ attack shows its cost and its chance to hit, and **More…** has "
        "every other choice. /rules has the rest. Press **Spar**, or use /spar in a server, to fight the bot.",
    ),
)  # fmt: skip
