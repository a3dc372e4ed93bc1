"""Refusals about lurkers, scenes, pictures and uploads."""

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
    "scene-text-too-long": Wording(
        Invalid, None,
        "An intro or notes hold at most {most} characters, and that text has {length}",
        "Shorten it, or put some of it into the other.",
    ),
    "scene-name-taken": Wording(
        Invalid, None, "This campaign already has a scene called {scene}", "Choose another name, or use /scene edit."
    ),
    "too-many-scenes": Wording(
        Illegal, None, "A campaign holds at most {most} scenes", "Keep one with /scene export, and /scene delete it."
    ),
    "no-encounter-or-scene": Wording(
        Illegal, None,
        "There is no encounter in this channel",
        "A GM opens one with /encounter new, or gives the scene option to change a prepared scene.",
    ),
    "scene-has-no-map": Wording(Illegal, None, "{scene} has no map", "Use /map create, giving it the same scene."),
    "scene-has-no-foe": Wording(
        Illegal, None, "{scene} has nobody to fight", "Add foes with /encounter add, giving it that scene."
    ),
    "lurker-in-own-spar": Wording(
        Illegal, None,
        "You play in this spar, so its lurkers are kept from you too",
        "Add the foe in the open, or prepare a scene and play it with /spar.",
    ),
    "scene-is-gone": Wording(
        Stale, None, "That scene is no longer in this channel's campaign", "/scene list shows a GM those that are."
    ),
    "scene-is-ready-made": Wording(
        Illegal, None,
        "{scene} belongs to the ready-made adventure, which stays as it is",
        "/scene copy makes one of your own to change.",
    ),
    "scene-has-changed": Wording(
        Stale, None, "That scene has changed since, so nothing was undone", "Use /gm undo with its scene option."
    ),
    "nothing-to-undo-in-a-scene": Wording(
        Illegal, None,
        "{scene} has nothing left to undo: it goes {depth} changes back",
        "Put it right with /gm remove, /gm set or /map paint, each with scene.",
    ),
    "nothing-to-save": Wording(
        Illegal, None, "This encounter has no NPC and no map", "Add some first, or begin with /scene new."
    ),
    "scene-after-the-start": Wording(
        Illegal, None,
        "A scene can only be set before the fight starts",
        "Use another channel or thread, or as a GM /encounter end.",
    ),
    "party-for-an-own-scene": Wording(
        Invalid, None, "Only a scene of the ready-made adventure is fitted to a party", "Leave party out."
    ),
    "not-a-picture": Wording(
        Invalid, None, "That file is not a PNG, JPEG, WebP, GIF or AVIF picture", "Attach one that is."
    ),
    "picture-in-another-format": Wording(
        Invalid, None,
        "That picture is in the format {format}, and the bot reads PNG, JPEG, WebP, GIF and AVIF",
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
    "picture-needs-too-much-memory": Wording(
        Invalid, None, "That picture takes too much memory to read", "Scale it down, or save it as a JPEG."
    ),
    "pictures-are-full": Wording(
        Illegal, None,
        "A campaign keeps at most {most} MiB of pictures, or {count:,} of them, and this one has {used:.1f} MiB",
        "A GM makes room by deleting a scene that has pictures, or ending a fight that has.",
    ),
    "uploads-are-full": Wording(
        Illegal, None,
        "Too many imports {where} are waiting for their other parts, so this part was not kept",
        "Send it again when they have finished. One that is left unfinished is dropped after an hour.",
    ),
    "no-image": Wording(Illegal, None, "This map has no picture under it", "Leave only_image out to put the map away."),
    "portrait-and-none": Wording(
        Invalid, None, "That would both give a portrait and remove it", "Leave one of the two out."
    ),
}  # fmt: skip
