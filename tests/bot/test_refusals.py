import ast
import re
from pathlib import Path

from discord import app_commands

import bot
from bot import content
from bot.content import manual
from bot.render.refusals import HINTS
from rules import refusals as engine

KINDS = {"Ambiguous", "Expired", "Forbidden", "Illegal", "Invalid", "NoEncounter", "Refusal", "Stale"}


def refusals_in_the_source():
    """The text of each refusal that the bot spells out, with {} for each value, and its topic of the manual."""
    for file in Path(bot.__file__).parent.rglob("*.py"):
        # The readers of files build their sentences from parts, and have tests of their own.
        for node in () if "files" in file.parts[-3:-1] else ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in KINDS:
                text, *topic = node.args
                parts = text.values if isinstance(text, ast.JoinedStr) else [text]
                yield (
                    "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts),
                    next((each.value for each in topic if isinstance(each, ast.Constant)), None),
                )


def test_each_hint_is_for_a_refusal_of_the_engine():
    assert not engine.WORDINGS.keys() & engine.WAYS_OUT.keys()
    assert set(HINTS) <= {*engine.WORDINGS, *engine.WAYS_OUT}


def test_each_refusal_goes_on_to_a_way_out_and_names_only_topics_that_exist():
    found = list(refusals_in_the_source())
    assert len(found) > 150
    assert [text for text, _ in found if not re.search(r"[.?] \S|^\{\}|at least.*at most", text)] == []
    assert {topic for _, topic in found} | {x.rule for x in engine.WORDINGS.values()} <= {None, *manual.rules()}


async def test_every_command_that_advice_or_the_manual_names_exists_with_those_options(t):
    tree = {c.qualified_name: c for c in t.env.bot.tree.walk_commands()}
    texts = [*HINTS.values(), *(text for text, _ in refusals_in_the_source())]
    texts += [content.text(name) for name in ("help.md", "rules.md", "privacy.md")]
    named = re.findall(r"(?<![\w/}])/([a-z]+)(?: ([a-z-]+)\b(?!:))?((?: \w+:[\w{}-]+)*)", "\n".join(texts))
    assert len(named) > 80
    for first, second, options in named:
        command = tree[first] if isinstance(tree[first], app_commands.Command) else tree[f"{first} {second}"]
        for option, value in re.findall(r"(\w+):(\S+)", options):
            choices = [choice.value for choice in command.get_parameter(option).choices]
            assert not choices or value in choices
