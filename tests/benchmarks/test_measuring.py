import math

from benchmarks.measuring import Figure, failed_commands, report


def test_a_missed_time_is_printed_with_its_target_and_does_not_fail_the_run(capsys):
    assert report([Figure("99% within", "900 ms", "250 ms", met=False, is_a_time=True)]) == 0
    assert capsys.readouterr().out == "info   99% within: 900 ms; target: 250 ms (not met; times do not decide)\n"


def test_one_failed_command_fails_the_run_and_a_slow_one_does_not():
    assert report([failed_commands("load", [5.0] * 999 + [math.inf])]) == 1
    assert report([failed_commands("load", [5.0, 2900.0])]) == 0
