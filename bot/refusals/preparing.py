"""Refusals about lurkers, scenes and pictures."""

from bot.errors import Stale
from rules.errors import Illegal, Wording

WORDINGS = {
    "still-lurking": Wording(
        Illegal, None,
        "{lurker} is lurking, and not in the fight yet",
        "/gm reveal brings it in. Until then it takes /gm set, /gm remove and /map place.",
    ),
    "nobody-lurks": Wording(
        Illegal, None,
        "Nobody is lurking in this fight",
        "/encounter add lurking:True adds a lurker. To show a hidden fighter's numbers, use /gm set hidden:False.",
    ),
    "not-lurking": Wording(
        Illegal, None,
        "{fighter} is in the fight already",
        "To show its numbers, use /gm set hidden:False. Lurking: {choices}.",
    ),
    "no-longer-lurking": Wording(Stale, None, "That one is no longer lurking", "/status shows a GM who is."),
    "only-npcs-lurk": Wording(
        Illegal, None, "{fighter} is someone's character, and only NPCs lurk", "/gm remove takes it out for now."
    ),
    "not-before-the-fight": Wording(
        Illegal, None,
        "Only someone who is in a fight can be given a player or put in a hold",
        "Leave controller and clinch out for now.",
    ),
    "too-many-with-lurkers": Wording(
        Illegal, None, "A fight holds at most {most} fighters, lurkers included", "Add fewer, or /gm remove some."
    ),
}  # fmt: skip
