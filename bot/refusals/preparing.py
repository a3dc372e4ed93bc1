"""Refusals about lurkers, scenes and pictures."""

from bot.errors import Stale
from rules.errors import Illegal, Invalid, Wording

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
    "not-a-picture": Wording(Invalid, None, "That file is not a PNG, JPEG or WebP picture", "Attach one that is."),
    "picture-in-another-format": Wording(
        Invalid, None,
        "That picture is in the format {format}, and the bot reads PNG, JPEG and WebP",
        "Save it as one of those, or attach a screenshot of it.",
    ),
    "picture-is-broken": Wording(
        Invalid, None, "That picture is cut short or damaged", "Save it again, or attach a screenshot of it."
    ),
    "picture-is-huge": Wording(
        Invalid, None,
        "That picture has {size} pixels, and the limit is {jpeg} million for a JPEG and {other} million otherwise",
        "Scale it down: 2,000 pixels across is all that the bot keeps.",
    ),
    "picture-is-slow": Wording(
        Invalid, None, "That picture takes too long to read", "Scale it down, or attach a screenshot of it."
    ),
    "pictures-are-full": Wording(
        Illegal, None,
        "A campaign keeps at most {most} MiB of pictures, and this one has {used:.1f}",
        "A GM makes room by deleting a scene that has pictures, or ending a fight that has.",
    ),
    "no-image": Wording(Illegal, None, "This map has no picture under it", "Leave only_image out to put the map away."),
    "portrait-and-none": Wording(
        Invalid, None, "That would both give a portrait and remove it", "Leave one of the two out."
    ),
}  # fmt: skip
