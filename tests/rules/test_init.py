import doctest

import rules


def test_the_example_in_the_package_runs():
    outcome = doctest.testmod(rules)
    assert outcome.attempted and not outcome.failed


def test_every_public_name_of_the_releases_is_still_there():
    released = """Action Ambiguous Armor Encounter Fighter Illegal Invalid Manoeuvre Refusal Sheet Skill Weapon apply
    attacks commands events legal_targets may_act may_answer other_actions"""
    assert set(released.split()) <= set(rules.__all__) <= set(dir(rules))
