"""Refusals about campaigns, their people and their characters."""

from bot.errors import Forbidden, Stale
from rules.errors import Illegal, Invalid, Wording

WORDINGS = {
    "import-name-taken": Wording(
        Invalid, None, "This server already has a campaign called {campaign}", "Give the import another name with name."
    ),
    "character-in-two-fights": Wording(
        Invalid, None, "The file has one character in two fights, so nothing was imported", "Export it again."
    ),
    "campaign-too-large": Wording(
        Illegal, None,
        "This campaign is more than an export holds: {parts} files, each of {packed} MiB or {unpacked} MiB unpacked",
        "Its host can move it with mano backup.",
    ),
    "import-too-slow": Wording(
        Illegal, None,
        "That import took longer than Discord waits, so nothing was imported",
        "Try again at a quieter time, or ask the host to move it with mano backup.",
    ),
    "too-many-campaigns": Wording(
        Illegal, None, "A server holds at most {most} campaigns", "A GM can delete one with /campaign delete."
    ),
    "too-many-own-campaigns": Wording(
        Illegal, None, "A member without Manage Server can make at most {most} campaigns", "Delete one first."
    ),
    "rebinding-in-a-fight": Wording(
        Illegal, None,
        "A fight is going on here, so the channel cannot change campaign",
        "End it, or use another channel.",
    ),
    **{
        code: Wording(
            Forbidden, None,
            f"This channel {claim}, so only a GM of {{campaign}} or someone with Manage Server can change its campaign",
            "Use another channel, or start a thread of your own.",
        )
        for code, claim in (
            ("channel-was-played-in", "has been played in"), ("channel-is-claimed", "has been bound to a campaign")
        )
    },
    "campaign-name-taken": Wording(
        Invalid, None,
        "This server already has a campaign called {campaign}",
        "Choose another name, or /campaign use it.",
    ),
    "campaign-has-a-fight": Wording(
        Illegal, None, "{fight} is still going on in {campaign}", "End it first: /campaign history says where."
    ),
    "resting-in-a-fight": Wording(Illegal, "healing", "{character} is in a fight", "End that first."),
    "no-such-fight": Wording(
        Invalid, None, "This campaign has no such fight for you to see", "/campaign history lists those that it has."
    ),
    "not-a-gm": Wording(
        Invalid, None, "That member or role is not one of this campaign's GMs", "/campaign show lists them."
    ),
    "last-gm": Wording(Illegal, None, "That would leave the campaign with no GM", "Add another first."),
    "too-many-gms": Wording(Illegal, None, "A campaign has at most {most} GMs", "Give a role the right instead."),
    "no-gm-named": Wording(
        Invalid, None, "Nobody is named to add or to remove", "Give a member or role. /campaign show lists the GMs."
    ),
    "benching-a-gm": Wording(
        Illegal, None, "A GM cannot be benched", "Remove them, or take their GM role away, first: see /campaign gm."
    ),
    "already-benched": Wording(Illegal, None, "That member is already benched", "/gm unbench lifts it."),
    "not-benched": Wording(Illegal, None, "That member is not benched", "/campaign show lists those who are."),
    "no-gm-yet": Wording(
        Forbidden, None,
        "Only a GM can do that, and this campaign has none yet",
        "/encounter new lets you become it, in a channel with no fight going on.",
    ),
    "no-gm-left": Wording(
        Forbidden, None,
        "Only a GM can do that, and the campaign {campaign} has none left",
        "Someone with Manage Server appoints one with /campaign gm.",
    ),
    "gms-only": Wording(
        Forbidden, None,
        "Only a GM of the campaign {campaign} can do that",
        "Ask one (see /campaign show), or ask someone with Manage Server to appoint you with /campaign gm.",
    ),
    "benched": Wording(
        Forbidden, None, "A GM has benched you, so you cannot act in this campaign", "Ask one for /gm unbench."
    ),
    "already-done": Wording(
        Stale, None, "That was already done, or something else got there first", "Nothing more was changed."
    ),
    "too-many-characters": Wording(
        Illegal, None, "A campaign holds at most {most} characters, and has {present}", "Delete some first."
    ),
    "too-many-own-characters": Wording(
        Illegal, None, "A player has at most {most} characters in a campaign", "Delete some first, or ask a GM."
    ),
    "no-room-for-a-gift": Wording(
        Illegal, None, "That member, or this campaign, has many characters already", "Ask a GM to hand it over."
    ),
    "owner-has-not-agreed": Wording(
        Forbidden, None,
        "{character} belongs to someone who has never joined a fight of yours, and you made yourself the GM here",
        "Ask its owner to do that, or to join one of your fights. Or have someone with Manage Server name you in "
        "/campaign gm.",
    ),
    "anothers-character": Wording(
        Forbidden, None, "{character} is someone else's character", "Only its owner or a GM can do that."
    ),
    "gm-writes-sheets": Wording(
        Forbidden, None, "In this campaign only a GM writes sheets", "Ask one, or take a ready-made hero as it is."
    ),
    "no-character": Wording(Invalid, None, "You have no character in this campaign"),
    "weapon-name-taken": Wording(
        Invalid, None, "{character} already has a {weapon}", "Use another name, or /weapon edit."
    ),
    "nothing-to-edit": Wording(Invalid, None, "That would change nothing", "Give at least one field to change."),
    "character-name-taken": Wording(
        Invalid, None, "This campaign already has a {character}", "Choose another name, or use /character edit."
    ),
    "importing-over-anothers": Wording(
        Forbidden, None, "Someone else's character is already called {character}", "Change the name in the file."
    ),
    "using-anothers": Wording(
        Forbidden, None, "{character} is not a character of your own", "/character give hands one over."
    ),
    "character-is-gone": Wording(
        Stale, None, "That character is no longer in this channel's campaign", "/character list shows who is."
    ),
    "renaming-to-a-taken-name": Wording(
        Invalid, None, "This campaign already has a {character}", "Choose another name."
    ),
    "sheet-is-hidden": Wording(
        Forbidden, None, "The GM keeps {character}'s numbers hidden during this fight", "/status shows what is known."
    ),
    "sparring-with-the-hidden": Wording(
        Forbidden, None,
        "{character}'s numbers are hidden in another fight, and a spar would show them",
        "Choose someone else, or wait until that fight is over.",
    ),
    "giving-an-npc": Wording(
        Illegal, None, "{character} is an NPC sheet", "To hand over a fighter, a GM uses /gm set controller."
    ),
    "giving-in-a-fight": Wording(
        Illegal, None,
        "{character} is in a fight, and can be given once it has left",
        "To hand over a fighter, a GM uses /gm set controller.",
    ),
    "deleting-in-a-fight": Wording(
        Illegal, None,
        "{character} is in a fight",
        "Its player first uses /encounter leave, or a GM /gm remove in that fight's channel.",
    ),
}  # fmt: skip
