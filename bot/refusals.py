"""Refusals that several modules raise. A refusal that is raised in only one place is written in that place."""

from bot.errors import Expired, Forbidden, Stale
from rules import Ambiguous, Illegal, Invalid

HOW_TO_MAKE_A_CHARACTER = "Make one with /character build, or press Join in a lobby for a ready-made hero."


def already_done() -> Stale:
    return Stale("That was already done, or something else got there first. Nothing more was changed.")


def ambiguous_name(typed: str, choices: str) -> Ambiguous:
    return Ambiguous(f"“{typed}” could be {choices}. Type one of those.")


def not_your_character(character: str) -> Forbidden:
    return Forbidden(f"{character} is someone else's character. Only its owner or a GM can do that.")


def character_name_taken(character: str) -> Invalid:
    return Invalid(f"This campaign already has a {character}. Choose another name, or use /character edit.")


def fight_is_gone() -> Expired:
    return Expired("That belongs to a fight that is no longer in this channel. /status shows what is.")


def match_is_over() -> Illegal:
    return Illegal("This fight is over. Press Rematch, or start another with /spar or /duel.")


def not_yours_to_join_with(character: str) -> Forbidden:
    return Forbidden(f"{character} is someone else's character. Use one of your own, or /character create.")


def no_manoeuvres(fighter: str) -> Illegal:
    return Illegal(
        f"{fighter} has no manoeuvre. Ask for one in /character build, or as a GM use /manoeuvre add.", "manoeuvres"
    )


def no_such_fight() -> Invalid:
    return Invalid("This campaign has no such fight for you to see. /campaign history lists those that it has.")


def spar_needs_autoplay() -> Illegal:
    return Illegal(
        "A spar has no GM to play that fighter. Choose easy or hard. "
        "A GM can give it to someone with /gm set controller."
    )


def not_challenged() -> Forbidden:
    return Forbidden("Only the one who is challenged answers. Call for a /spar or /duel of your own.")


def not_the_host() -> Forbidden:
    return Forbidden(
        "Only whoever called for this spar starts it or calls it off. Wait for them. /encounter leave takes you out."
    )


def not_your_fighter(fighter: str) -> Forbidden:
    return Forbidden(f"{fighter} is not yours to play. Leave character out to use your own fighter.")


def nothing_to_edit() -> Invalid:
    return Invalid("That would change nothing. Give at least one field to change.")


def scene_has_no_map(scene: str) -> Illegal:
    return Illegal(f"{scene} has no map. Use /map create, giving it the same scene.")


def scene_name_taken(scene: str) -> Invalid:
    return Invalid(f"This campaign already has a scene called {scene}. Choose another name, or use /scene edit.")


def still_lurking(lurker: str) -> Illegal:
    return Illegal(
        f"{lurker} is lurking, and not in the fight yet. /gm reveal brings it in. "
        "Until then it takes /gm set, /gm remove and /map place."
    )


def too_many_with_lurkers(most: int) -> Illegal:
    return Illegal(f"A fight holds at most {most} fighters, lurkers included. Add fewer, or /gm remove some.")
