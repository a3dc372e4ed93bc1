import pytest

from tests.support.channel_checks import told
from tests.support.situations import attacked

pytestmark = pytest.mark.database


@pytest.mark.parametrize(("window", "left"), [("30", 30), ("10m", 60)])
async def test_no_deadline_falls_while_the_bot_is_down_and_then_there_is_time_to_answer(t, window, left):
    await attacked(t, window=window)
    await t.restart(downtime=1800)
    await t.wait(left - 3)
    assert await t.phase() == "interference"
    await t.wait(4)
    assert await t.phase() == "turn" and told(t, "Ash", "misses")
