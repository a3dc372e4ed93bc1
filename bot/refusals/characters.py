"""Refusals about points, building, skills, gifts and granting manoeuvres."""

from bot.errors import Forbidden, Stale
from rules.errors import Illegal, Invalid, Wording

WORDINGS = {
    "over-budget": Wording(
        Illegal, "points", "That would put {character} {over} over the {most} points that it may cost"
    ),
    "manoeuvre-not-granted": Wording(
        Forbidden, "manoeuvres",
        "Only a GM grants or changes a manoeuvre, such as {manoeuvre} on {character}",
        "Leave it out, or ask one for /manoeuvre add.",
    ),
    "manoeuvre-name-taken": Wording(
        Invalid, None, "{character} already has {manoeuvre}", "Use another name, or /manoeuvre edit."
    ),
    "deed-has-no-sheet": Wording(
        Invalid, None, "The sheet of whoever did that deed is gone", "Use /manoeuvre add, and name another character."
    ),
    "deed-is-gone": Wording(Stale, None, "That deed has been taken back", "Use /manoeuvre add to grant it anyway."),
    "nobody-to-award": Wording(Invalid, "points", "There is no player character to award", "Make one first."),
    "awarding-nothing": Wording(
        Invalid, "points",
        "That would change nothing",
        "Give points above 0, or below 0 to take back some that were awarded.",
    ),
    "awarding-an-npc": Wording(
        Invalid, "points", "{character} is an NPC sheet, which has no budget", "Edit it freely."
    ),
    "awarded-meanwhile": Wording(
        Stale, None, "Points have been awarded since this menu was drawn", "To give more, use /campaign award."
    ),
    "loot-is-gone": Wording(
        Stale, None,
        "That weapon has been kept already, or has changed hands since this menu was drawn",
        "Press Awards and loot again to see what is left.",
    ),
    "fight-was-paid": Wording(
        Stale, None, "This fight has been paid already: {points} points each", "To give more, use /campaign award."
    ),
    "draft-is-over": Wording(
        Stale, None,
        "This builder is closed: it was saved, cancelled or left for an hour",
        "/character build opens another.",
    ),
    "draft-of-another-campaign": Wording(
        Stale, None, "This channel plays another campaign now", "/character build opens a builder for that one."
    ),
    "difficulty-and-opponent": Wording(
        Invalid, "skills", "A check is against a difficulty or against someone, not both", "Leave one out."
    ),
    "skill-with-no-opponent": Wording(
        Invalid, "skills", "The opponent's skill is given, but no opponent", "Name one with against."
    ),
    "checking-against-itself": Wording(Invalid, "skills", "{character} cannot be its own opponent", "Name another."),
    "skill-misspelled": Wording(
        Invalid, "skills", "{character} has no skill called {typed}", "Did you mean {close}? For a bare die, use /roll."
    ),
    "giver-not-named": Wording(
        Invalid, None,
        "There is no ready-made {gear}, but {character} has one",
        "To take it from that sheet, add character:{character}.",
    ),
    "giving-to-the-hidden": Wording(
        Forbidden, None, "{character}'s sheet is hidden during this fight", "Give it afterwards, or ask a GM."
    ),
    "giving-to-itself": Wording(Invalid, None, "{character} has that already", "Name someone else with to."),
    "giving-a-natural-weapon": Wording(
        Illegal, "weapons", "{weapon} is a natural weapon, and cannot be handed over", "Give something else."
    ),
    "giving-from-a-fight": Wording(
        Illegal, "weapons", "{character} is in a fight, and needs its gear there", "Give it afterwards, or ask a GM."
    ),
}  # fmt: skip

WAYS_OUT = {
    "improve-it": "Choose another name, or give it as character to improve that one.",
    "cheaper-or-award": "Make room for it in /character build, or ask a GM for an award.",
    "already-over": "It was over already, so it may change only in ways that cost nothing more.",
}
