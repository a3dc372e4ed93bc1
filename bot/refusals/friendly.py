"""Refusals about spars and duels."""

from bot.errors import Forbidden, Stale
from rules.errors import Illegal, Invalid, Wording

WORDINGS = {
    "channel-has-a-friendly": Wording(Illegal, None, "This channel is in use, for {fight}"),
    "friendly-is-over": Wording(Illegal, None, "This one is decided", "Press Rematch, or call for a /spar or /duel."),
    "friendly-has-begun": Wording(
        Stale, None,
        "This {kind} has already begun",
        "Wait for its end, or call for a /spar or /duel in another channel or thread.",
    ),
    "ending-a-friendly": Wording(
        Forbidden, None,
        "Only a GM who is not duelling ends a fight, and a {kind} needs no ending",
        "Its players leave it with /encounter leave, and once it is decided the next fight takes its place.",
    ),
    "gm-in-own-duel": Wording(
        Forbidden, None,
        "Only a GM who is not in this duel can do that",
        "Fight it out, or leave it with /encounter leave.",
    ),
    "no-rematch-yet": Wording(Stale, None, "This fight is not decided", "/status shows it, with buttons that work."),
    "not-in-the-friendly": Wording(Forbidden, None, "You are not in this {kind}"),
    "not-challenged": Wording(Forbidden, None, "Only the one who is challenged answers"),
    "not-the-host": Wording(
        Forbidden, None,
        "Only whoever called for this spar starts it or calls it off",
        "Wait for them. /encounter leave takes you out.",
    ),
    "already-in-the-spar": Wording(Illegal, None, "You are in already", "To change your fighter, press Join as…."),
    "nobody-to-spar": Wording(Illegal, None, "Nobody is in this spar", "Press Join first."),
    "duel-not-accepted": Wording(
        Illegal, None, "A duel begins when it is accepted", "Wait for the answer, or press Decline to take it back."
    ),
    "duel-with-a-bot": Wording(Invalid, None, "A bot cannot accept a duel", "To fight this one, use /spar."),
    "duel-with-oneself": Wording(
        Invalid, None, "You cannot duel yourself", "Challenge another member, or use /spar with your character as foe."
    ),
    "duel-with-the-benched": Wording(
        Illegal, None, "That member is benched, and cannot duel", "Challenge another, or use /spar."
    ),
    "opponent-has-gone": Wording(
        Illegal, None, "Your opponent has gone", "Press Decline if it is there, and challenge someone with /duel."
    ),
    "joining-for-another": Wording(
        Forbidden, None, "Everyone enters a spar or duel for themselves", "Leave player and side out."
    ),
    "scene-with-foes": Wording(
        Invalid, None, "A scene brings its own foes and map", "Leave out foe, count and arena, or leave out scene."
    ),
    "no-next-scene": Wording(Stale, None, "The next scene comes after a win", "Press Rematch, or use /spar."),
    "gms-own-scene": Wording(
        Forbidden, None, "Only a GM calls for a scene of the campaign's own", "Ask one to press, or call for a /spar."
    ),
    "nobody-else-to-play-it": Wording(
        Illegal, None,
        "A spar has no GM to play that fighter",
        "Choose easy or hard. A GM can give it to someone with /gm set controller.",
    ),
}  # fmt: skip

WAYS_OUT = {
    "yield-or-wait": "Its players can press Yield{gm}. It makes way once it is decided, or after {wait} more of "
    "silence. Any other channel or thread will do meanwhile.",
    "call-it-off": "Whoever called for it can take that back with its buttons{gm}. It makes way after {wait} more of "
    "silence. Any other channel or thread will do meanwhile.",
    "accept": "Press Accept to take up the challenge.",
    "call-your-own": "Call for a /spar or /duel of your own.",
    "watch-or-call-your-own": "Watch, or call for a /spar or /duel in another channel or thread.",
    "wait-for-the-answer": "Wait for them, or press Decline to take it back.",
}
