"""Refusals while a fight is set up and played."""

from bot.errors import Forbidden, Stale
from rules.errors import Ambiguous, Illegal, Invalid, Wording

WORDINGS = {
    "no-manoeuvres": Wording(
        Illegal, "manoeuvres", "{fighter} has no manoeuvre", "A GM grants one with /manoeuvre add."
    ),
    "which-manoeuvre": Wording(
        Invalid, "manoeuvres", "That names no manoeuvre", "As the action, give one of: {choices}."
    ),
    "number-is-not-rolled": Wording(
        Invalid, "skills",
        "A sheet's {number} is not added to a die",
        "Check a skill, agility, power, grappling or swim skill. For any other number, use /roll.",
    ),
    "nothing-to-undo": Wording(
        Illegal, None, "There is nothing left to undo: it goes {depth} changes back", "Use /gm heal or /gm set."
    ),
    "nothing-to-redo": Wording(
        Illegal, None, "There is nothing to redo", "Redo only follows an undo, before anything new has happened."
    ),
    "times-in-a-window": Wording(Illegal, "exchange", "In a window each fighter has one action", "Leave times out."),
    "typed-too-late": Wording(
        Stale, "window",
        "The window that you began typing for has closed, so nothing was done",
        "Send it again to act now.",
    ),
    "where-too-long": Wording(
        Invalid, "movement", "That is too long for a move", "Say where in at most {most} characters."
    ),
    "channel-has-a-fight": Wording(
        Illegal, None, "This channel already holds {fight}", "Use another channel or thread, or as a GM /encounter end."
    ),
    "no-pace-given": Wording(Invalid, "window", "At present {pace}", "Give window or turn_limit to change that."),
    "nothing-set-aside": Wording(
        Invalid, None, "No fight of this channel's campaign is set aside", "After /gm pause, use /gm resume."
    ),
    "not-set-aside": Wording(Invalid, None, "No such fight is set aside", "Choose from: {choices}."),
    "move-without-where": Wording(
        Invalid, "formation", "On a map, a planned move needs a place", "Say where with to, or plan the action follow."
    ),
    "already-in-this-fight": Wording(
        Illegal, None, "{character} is already in this fight", "Name another character, or see /status."
    ),
    "in-another-fight": Wording(
        Illegal, None,
        "{character} is already in another fight",
        "Its player takes it out with /encounter leave, from any channel.",
    ),
    "joining-while-benched": Wording(Illegal, None, "That member is benched", "Use /gm unbench first."),
    "joining-with-anothers": Wording(
        Forbidden, None, "{character} is someone else's character", "Use one of your own, or /character create."
    ),
    "joining-with-an-npc": Wording(
        Invalid, None,
        "{character} is an NPC sheet",
        "Use /encounter add, and /gm set controller to hand it to a player.",
    ),
    "hero-menu-used": Wording(
        Illegal, None, "That menu has been used", "/encounter join with character adds another fighter."
    ),
    "no-earlier-party": Wording(Illegal, None, "No party has fought in this campaign yet", "Each player presses Join."),
    "earlier-party-unavailable": Wording(
        Illegal, None, "Everyone from last time is already in a fight, benched or deleted", "Use /encounter join."
    ),
    "adding-a-player-character": Wording(
        Invalid, None, "{character} is a player character, and no NPC sheet", "/encounter join brings it in."
    ),
    "nothing-to-leave": Wording(
        Illegal, None, "You have no fighter in any encounter", "A GM takes others out with /gm remove."
    ),
    "who-leaves": Wording(Ambiguous, None, "You have several fighters", "Name who leaves, with character: {choices}."),
    "not-a-square": Wording(
        Invalid, "map",
        "“{typed}” is not a square",
        "Write a column and a row, like C4. An area is like C4:F9, and several go with commas.",
    ),
    "too-many-areas": Wording(
        Invalid, "map", "That is more than {most} squares and areas", "Join them into areas like C4:F9, or go twice."
    ),
    "arena-with-a-size": Wording(
        Invalid, "map", "A ready-made arena has its own size", "Give either arena, or width and height."
    ),
    "no-action-to-answer-with": Wording(
        Illegal, "counters", "You have no action left to answer with", "They come back at the end of your own turn."
    ),
    "no-action-left": Wording(
        Illegal, "counters", "{fighter} has no action left", "They come back at the end of its own turn."
    ),
    "not-your-button": Wording(Forbidden, None, "That is for {fighter}, who is not yours to play"),
    "no-longer-a-target": Wording(
        Illegal, None, "{target} is no longer an enemy who is awake", "Choose another target."
    ),
    "weapon-has-gone": Wording(Illegal, None, "{fighter} no longer has that weapon", "Press Attack for the others."),
    "too-far-off": Wording(
        Illegal, None, "That attack of {fighter}'s does not reach {metres} m", "Choose another attack or distance."
    ),
    "no-way-at-it": Wording(
        Illegal, None,
        "{fighter} cannot attack {target} with what it has left, and no move would help",
        "Choose another target, or press Act or End turn.",
    ),
    "nothing-to-take-over": Wording(
        Illegal, None, "The bot plays nobody of yours", "A GM takes any fighter from it with /gm set autoplay:off."
    ),
    "no-longer-yours": Wording(Forbidden, None, "That fighter is no longer yours to play", "Open the menu again."),
    "not-a-whole-number": Wording(
        Invalid, None,
        "The {field} must be a whole number, or left empty",
        "Choose Improvise again. Your deed was: {description}",
    ),
    "stun-between-fights": Wording(
        Invalid, "healing", "Stun is gone between fights, so only damage counts", "Give an amount of damage."
    ),
    "fighting-elsewhere": Wording(
        Illegal, None, "That character is in a fight elsewhere", "Use this in that fight's channel."
    ),
    "already-paused": Wording(Illegal, None, "Play is already paused", "/gm resume goes on."),
    "no-declared-action": Wording(
        Illegal, "attacks", "No declared action is waiting", "For a modifier that lasts, use /gm effect."
    ),
    "not-paused": Wording(
        Illegal, None, "Play is not paused, so there is nothing to resume", "/status shows who is waited for."
    ),
    "nothing-to-set": Wording(
        Invalid, None,
        "That would change nothing",
        "Give at least one thing to set, such as side, hidden or unused_actions.",
    ),
    "sheet-deleted": Wording(
        Illegal, None,
        "{fighter}'s sheet has been deleted, so there is nothing to take over",
        "It fights on with the one that it has.",
    ),
    "one-side-to-simulate": Wording(
        Illegal, None, "A simulation needs someone awake on two sides", "Add foes with /encounter add."
    ),
    "simulation-running": Wording(Illegal, None, "This server has a simulation running", "Try again in {wait}."),
    "simulation-too-slow": Wording(
        Illegal, None, "Not one fight ended within the time limit", "Give more seconds, or try fewer fighters."
    ),
    "paused": Wording(Illegal, None, "The GM has paused play", "Wait for /gm resume."),
    "character-just-taken": Wording(
        Stale, None, "{character} has just joined another fight, or been deleted", "Try again."
    ),
    "bot-lacks-permissions": Wording(
        Forbidden, None,
        "The bot lacks {permissions} in this channel, so it cannot show a fight here",
        "Ask a server admin to allow that, or play in another channel.",
    ),
    "fight-just-went": Wording(Stale, None, "That fight has just ended or moved", "Try again."),
    "fight-is-gone": Wording(
        Stale, None, "That belongs to a fight that is no longer in this channel", "/status shows what is."
    ),
    "no-encounter": Wording(
        Illegal, None,
        "There is no encounter in this channel",
        "A GM opens one with /encounter new, and anyone with /spar.",
    ),
    "one-fighter-only": Wording(Invalid, None, "That takes one fighter, not a whole group", "Name one of them."),
    "not-yours": Wording(
        Forbidden, None, "{fighter} is not yours to play", "Leave character out to use your own fighter."
    ),
    "too-late": Wording(Stale, "window", "Too late: that moment has passed, and nothing was changed"),
    "no-fighter": Wording(Forbidden, None, "You have no fighter in this encounter"),
    "turn-is-over": Wording(
        Stale, "turns", "That turn is already over, and nothing was changed", "Use the channel's last message."
    ),
    "players-turn": Wording(
        Forbidden, "turns", "It is {holder}'s turn, which its player ends", "As GM you can end it with /gm skip."
    ),
    "passing-on-own-turn": Wording(
        Illegal, "turns",
        "Passing declines a window, and none is open",
        "It never ends a turn: for that, press End turn.",
    ),
    "odds-are-hidden": Wording(
        Illegal, None, "{target}'s numbers are hidden, and odds would give them away", "Only the dice will tell."
    ),
    "no-odds": Wording(
        Illegal, "costs",
        "{fighter} has no attack that it can pay for and that reaches {target} now",
        "Ask again once it is nearer, or has its actions back.",
    ),
}  # fmt: skip
