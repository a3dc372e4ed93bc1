from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_folder_has_more_than_twenty_modules():
    tops = ("rules", "bot", "cogs", "tests", "benchmarks")
    modules = Counter(file.parent for top in tops for file in (ROOT / top).rglob("*.py"))
    crowded = {str(folder.relative_to(ROOT)): n for folder, n in modules.items() if n > 20}
    assert len(modules) > 50 and crowded == {}
