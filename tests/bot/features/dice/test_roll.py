import pytest


@pytest.mark.parametrize(
    ("options", "dice", "told"),
    [
        ({"modifier": 2, "difficulty": 5}, (5, 1), "Success: 🎲5 + 2 modifier = 7 against 🎲1 + 5 difficulty = 6"),
        ({}, (4, 4), "Failure"),
        ({"count": 3, "modifier": -1}, (1, 2, 6), "3d6: 1, 2, 6 − 1 = 8"),
    ],
)
async def test_rolls_are_spelled_out_in_public(t, options, dice, told):
    t.load(dice)
    await t.do("Ash", "roll", **options)
    assert told in t.shown()


async def test_a_secret_roll_is_private_and_dice_have_limits(t):
    assert (await t.do("Ash", "roll", secret=True, count=100, sides=20)).private
    assert "1 to 100" in await t.unchecked("Ash", "roll", count=101)
