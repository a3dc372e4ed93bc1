"""The messages of /campaign import."""

from collections.abc import Collection, Sequence

from bot import names
from bot.render import replace_question
from bot.render.message import Message
from bot.render.text import bold, listing, plural
from bot.store.campaigns import Campaign
from bot.store.characters import Character

_NO_NAME = (
    "It will keep the name in the file, unless you give `name` with the next part. "
    "The bot forgets parts, and any `name` sent with them, after an hour or a restart."
)


def part_kept(number: int, count: int, missing: Collection[int], name: str | None) -> str:
    """Says which file of a multi-file export has arrived, which are missing, and what the campaign will be called."""
    rest = f"{'parts' if len(missing) > 1 else 'part'} {listing(list(map(str, sorted(missing))))}"
    return (
        f"That is part {number} of {count}. Nothing is imported until all have come, and the bot does not have {rest} "
        f"of this export. Give /campaign import {'those' if len(missing) > 1 else 'that'} within an hour.\n"
    ) + (f"It will be called {bold(name)}." if name else _NO_NAME)


def losses(
    stored: Sequence[Character], in_the_file: Sequence[Character], scenes: Sequence[str], fights: int
) -> replace_question.Changes:
    """Lists what an existing campaign would lose if the file replaced it: characters, scenes and fights."""
    new = {(c.npc, names.key(c.name)): c for c in in_the_file}
    pairs = [(c, new.get((c.npc, names.key(c.name)))) for c in stored]
    return [
        ("Characters that go", [old.name for old, successor in pairs if not successor]),
        *((old.name, replace_question.character_changes(old, successor)) for old, successor in pairs if successor),
        ("Scenes that give way to the file's", scenes),
        ("Fights that give way to the file's", [str(fights)] * bool(fights)),
    ]


def confirmation(old: Campaign, lost: replace_question.Changes, *, is_named: bool) -> Message:
    """Asks whether the import may replace the campaign that has the same name."""
    why = "" if is_named else "The bot has no `name` for this import, so it takes the one in the file. "
    return replace_question.question(
        f"{why}This server already has {bold(old.name)}. Replace it, with its settings, GMs and audit trail?",
        lost,
        "To keep both, cancel and send the same file again with another `name`.",
    )


def imported(name: str, characters: int, scenes: int, fights: int, unfinished: int, bound_here: bool) -> str:
    """Says what was imported, and what to do next."""
    sentences = [
        f"Imported {bold(name)}: {plural(characters, 'character')} and {plural(fights, 'fight')}.",
        *([f"It has {plural(scenes, 'scene')}."] if scenes else []),
        "You are one of its GMs.",
        "This channel now plays it." if bound_here else "Bind a channel with /campaign use.",
        *([f"/encounter resume takes up its {plural(unfinished, 'unfinished fight')}."] if unfinished else []),
    ]
    return " ".join(sentences)
