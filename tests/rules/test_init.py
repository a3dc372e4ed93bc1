import doctest

import rules


def test_the_example_in_the_package_runs():
    outcome = doctest.testmod(rules)
    assert outcome.attempted and not outcome.failed
