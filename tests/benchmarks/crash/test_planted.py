import shutil
from pathlib import Path

import pytest

from benchmarks.crash.planted import checksum

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("benchmarks/crash/reckoning.py", True),
        ("tests/support/stand_in/server.py", True),
        ("tests/support/seeding.py", True),
        ("benchmarks/speed.py", False),
    ],
)
def test_the_checksum_changes_only_with_the_crash_runs_own_files(tmp_path, file, counts):
    for folder in ("benchmarks", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    assert checksum(tmp_path) == checksum()
    (tmp_path / file).write_bytes((ROOT / file).read_bytes() + b"\n")
    assert (checksum(tmp_path) != checksum()) == counts
