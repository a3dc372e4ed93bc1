from pathlib import Path

from scripts import reference
from tests.support.table import nodes


def text_of(node):
    """What Discord counts toward a command's 8000 characters."""
    yield from (str(node[key]) for key in ("name", "description", "value") if key in node)
    for child in (*node.get("options", ()), *node.get("choices", ())):
        yield from text_of(child)


async def test_the_command_tree_is_within_discords_limits_and_all_described(t):
    tree = [command.to_dict(t.env.bot.tree) for command in t.env.bot.tree.get_commands()]
    assert len(tree) <= 100
    assert [(x["name"], x["type"]) for x in tree if x["type"] != 1] == [("Challenge to a duel", 2)]
    for command in (x for x in tree if x["type"] == 1):
        assert sum(map(len, text_of(command))) <= 8000
        for node in nodes(command):
            assert (
                len(node["name"]) <= 32
                and 1 < len(node["description"]) <= 100
                and not node["description"].endswith("…")
            )
            assert max(len(node.get("options", ())), len(node.get("choices", ()))) <= 25


async def test_the_generated_docs_are_up_to_date(t):
    for name, text in reference.pages(t.env.bot.tree).items():
        assert (Path(__file__).parents[2] / "docs" / name).read_text() == text, "run `make docs`"
