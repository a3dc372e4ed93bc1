import ast
import re
from pathlib import Path

from bot import usecases

END_OF_A_SENTENCE = re.compile(r"\w \w.*[.?!](\s|$)")


def test_use_cases_leave_their_sentences_to_render():
    found = []
    for file in Path(usecases.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        found += [(file.name, text.value) for text in texts if END_OF_A_SENTENCE.search(str(text.value))]
    assert found == []
