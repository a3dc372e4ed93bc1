"""Without U+FE0F after it, a symbol such as ▶ is a picture in one client and a letter in another."""

import ast
from pathlib import Path

import regex

ROOT = Path(__file__).parents[2]
BARE = regex.compile(r"[\p{Emoji}--\p{Emoji_Presentation}--\p{ASCII}](?!\ufe0f)", regex.VERSION1)


def texts(file):
    """All that a file could show. In Python that is its strings, less the patterns that match symbols."""
    source = file.read_text(encoding="utf-8")
    if file.suffix != ".py":
        return [source]
    tree = list(ast.walk(ast.parse(source)))
    patterns = (node for node in tree if isinstance(node, ast.Call) and ast.unparse(node.func) == "re.compile")
    in_patterns = {part for pattern in patterns for part in ast.walk(pattern)}
    return [str(node.value) for node in tree if isinstance(node, ast.Constant) and node not in in_patterns]


def test_only_a_symbol_that_is_text_by_default_needs_the_selector():
    assert BARE.findall("▶ ⚔ 🗡 🛡 ↩ ▶\ufe0f 💥 ● → 1 #") == list("▶⚔🗡🛡↩")


def test_every_such_symbol_has_it():
    packages = (file for package in ("bot", "cogs", "rules") for file in (ROOT / package).rglob("*"))
    files = [file for file in packages if file.suffix in (".py", ".md", ".json")]
    bare = {(file.name, symbol) for file in files for text in texts(file) for symbol in BARE.findall(text)}
    assert files
    assert bare == set()
