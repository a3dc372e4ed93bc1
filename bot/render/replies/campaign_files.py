"""Replies about exporting and importing a campaign."""

from collections.abc import Collection
from typing import IO

from bot.render.message import Message, Upload
from bot.render.text import bold, file_name, listing, plural
from bot.store.campaigns import Campaign

IMPORTED_AUDIT = "Imported the campaign from a file."
_WHOLE = "The whole campaign, secrets included. /campaign import reads it on any server or host."


def exported(campaign: Campaign, written: bytes | list[IO[bytes]]) -> list[Message]:
    """Hands over the campaign's file, or each of its parts in a message of its own."""
    if isinstance(written, bytes):
        return [Message(_WHOLE, files=(Upload(file_name(campaign.name, ".json"), written),))]
    if (count := len(written)) == 1:
        return [Message(_WHOLE, files=(Upload(file_name(campaign.name, ".jsonl.gz"), stored=written[0]),))]
    first = f"{_WHOLE} It is in {count} parts: keep them all as they are, and give it one after another.\n"
    return [
        Message(
            f"{first * (n == 1)}Part {n} of {count}.",
            files=(Upload(file_name(campaign.name, f"-{n}-of-{count}.jsonl.gz"), stored=part),),
        )
        for n, part in enumerate(written, 1)
    ]


def so_far(doing: str, fights: int) -> str:
    """Shown while the caller waits."""
    return f"{doing}: {plural(fights, 'fight')} so far…"


def part_kept(number: int, count: int, missing: Collection[int]) -> str:
    """Says that a part has come, and which are still needed."""
    rest = f"{'parts' if len(missing) > 1 else 'part'} {listing(list(map(str, sorted(missing))))}"
    return (
        f"That is part {number} of {count}. Nothing is imported until all have come, and the bot does not have {rest} "
        f"of this export. Give /campaign import {'those' if len(missing) > 1 else 'that'} within an hour."
    )


def replace_question(old: Campaign) -> str:
    """Asks before an import takes the place of a campaign of the same name."""
    return (
        f"This server already has {bold(old.name)}. Replace it, and lose its characters, scenes and fights? "
        "To keep both, cancel and import with another name."
    )


def imported(name: str, characters: int, scenes: int, fights: int, unfinished: int, bound_here: bool) -> str:
    """Says what an import has brought, and what to do next."""
    sentences = [
        f"Imported {bold(name)}: {plural(characters, 'character')} and {plural(fights, 'fight')}.",
        *([f"It has {plural(scenes, 'scene')}."] if scenes else []),
        "You are one of its GMs.",
        "This channel now plays it." if bound_here else "Bind a channel with /campaign use.",
        *([f"/encounter resume takes up its {plural(unfinished, 'unfinished fight')}."] if unfinished else []),
    ]
    return " ".join(sentences)
