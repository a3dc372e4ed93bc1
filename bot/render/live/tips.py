"""The sentences that explain an idea of the game to a member who meets it for the first time."""

from bot.fight.state import Topic
from bot.fight.visible import View

_TIPS: dict[Topic, str] = {
    "window": "Your answer lands first. If it drops the attacker, their blow never lands.",
    "cover": "If you cover an ally, you may strike first at whoever interferes with them.",
    "plan": "In formation you attack on an ally's turn, together, paying with your own actions.",
    "stun": "Stun lowers health as damage does, but 1 wears off each round.",
    "lost-action": "Wounds take actions away until they heal.",
}
_TIPS_IF_IN_ORDER: dict[Topic, str] = _TIPS | {
    "window": "Interfering lets you act on an enemy's turn, right after the action that you answer.",
    "cover": "Covering an ally lets you hit back at whoever interferes with them.",
}


def line(view: View) -> str:
    """Returns the explanation to show with the present decision, in small print, or "" if there is none."""
    tips = _TIPS_IF_IN_ORDER if view.encounter.in_order else _TIPS
    return f"-# 💡 {tips[view.fight.tip]}" if view.fight.tip else ""
