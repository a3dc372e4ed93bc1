import asyncio
import math

from benchmarks.measuring import Figure, answer_times, failed_commands, report
from tests.support.stand_in.payloads import EPHEMERAL
from tests.support.stand_in.world import Asked, Channel


def test_a_missed_time_is_printed_with_its_target_and_does_not_fail_the_run(capsys):
    assert report([Figure("99% within", "900 ms", "250 ms", met=False, is_a_time=True)]) == 0
    assert capsys.readouterr().out == "info   99% within: 900 ms; target: 250 ms (not met; times do not decide)\n"


def test_one_failed_command_fails_the_run_and_a_slow_one_does_not():
    assert report([failed_commands("load", [5.0] * 999 + [math.inf])]) == 1
    assert report([failed_commands("load", [5.0, 2900.0])]) == 0


async def test_a_command_that_was_deferred_is_judged_by_its_final_answer():
    asked = Asked({}, Channel(1, 9), took=2, kind=5, reply={"flags": EPHEMERAL, "content": "", "embeds": []})
    asked.answered.set()
    times = asyncio.create_task(answer_times([asked]))
    await asyncio.sleep(0)
    asked.reply["content"] = "Declared."
    asked.filled.set()
    assert await times == [2000]
