import re

from discord import app_commands

from bot import content, refusals
from bot.content import manual
from bot.render.refusals import HINTS


def test_no_two_refusals_share_a_code_and_each_has_a_way_out():
    books = (refusals.engine, refusals.general, refusals.play, refusals.campaign, refusals.friendly, refusals.preparing)
    books += (refusals.characters,)
    assert len(refusals.WORDINGS) == sum(len(book.WORDINGS) for book in books)
    assert not refusals.WORDINGS.keys() & refusals.WAYS_OUT.keys() and set(HINTS) <= {
        *refusals.WORDINGS,
        *refusals.WAYS_OUT,
    }
    assert {wording.rule for wording in refusals.WORDINGS.values()} <= {None, *manual.rules()}


async def test_every_command_that_advice_or_the_manual_names_exists_with_those_options(t):
    tree = {c.qualified_name: c for c in t.env.bot.tree.walk_commands()}
    texts = [*HINTS.values(), *refusals.WAYS_OUT.values(), *(wording.advice for wording in refusals.WORDINGS.values())]
    texts += [content.text(name) for name in ("help.md", "rules.md", "privacy.md")]
    named = re.findall(r"(?<![\w/])/([a-z]+)(?: ([a-z-]+)\b(?!:))?((?: \w+:[\w{}-]+)*)", "\n".join(texts))
    assert len(named) > 80
    for first, second, options in named:
        command = tree[first] if isinstance(tree[first], app_commands.Command) else tree[f"{first} {second}"]
        for option, value in re.findall(r"(\w+):(\S+)", options):
            choices = [choice.value for choice in command.get_parameter(option).choices]
            assert not choices or value in choices
