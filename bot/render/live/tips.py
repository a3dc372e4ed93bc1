"""The sentences that explain an idea of the game to a member who meets it for the first time."""

from bot.fight.state import WAITING_FOR_STAKES, Topic
from bot.fight.visible import View

_TIPS: dict[Topic, str] = {
    "window": "Your answer lands first. If it drops the attacker, their blow never lands.",
    "cover": "Whoever covers an ally may strike first at anyone who interferes with them.",
    "plan": "Allies in formation attack together in one turn, each spending their own actions.",
    "stun": "Stun lowers health as damage does, but 1 wears off each round.",
    "lost-action": "Wounds take actions away until they heal.",
}
_TIPS_IF_IN_ORDER: dict[Topic, str] = _TIPS | {
    "window": "Interfering lets you act on an enemy's turn, right after the action that you answer.",
    "cover": "Whoever covers an ally may hit back at anyone who interferes with them.",
}


def line(view: View) -> str:
    """Returns the explanation to show with the present decision, in small print, or "" if there is none."""
    only_the_gm_is_awaited = view.fight.window and view.fight.window.waits.keys() == {WAITING_FOR_STAKES}
    tips = _TIPS_IF_IN_ORDER if view.encounter.in_order else _TIPS
    return f"-# 💡 {tips[view.fight.tip]}" if view.fight.tip and not only_the_gm_is_awaited else ""
