"""The files that releases wrote, which are in `tests/fixtures` and never change."""

import json
from pathlib import Path

from discord import app_commands

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASES = sorted(folder.name for folder in FIXTURES.iterdir() if folder.is_dir())
"""The releases after 1.0.0. Each has a folder of its own."""


def fixture(name):
    return json.loads((FIXTURES / name).read_bytes())


def shape_of(tree):
    return {
        command.qualified_name: {
            option.name: [option.type.name, option.required, [choice.value for choice in option.choices]]
            for option in command.parameters
        }
        for command in tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }


def holds_all_of(new, old):
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old
