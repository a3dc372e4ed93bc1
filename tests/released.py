"""The files that releases wrote, which are in `tests/fixtures`."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


def fixture(name):
    return json.loads((FIXTURES / name).read_bytes())
