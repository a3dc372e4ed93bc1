import unicodedata

from bot.render.counters import SIDE_SHAPES
from tests.bot.render.random_fights import steps

SPEAK_FOR_THEMSELVES = {"▶", *SIDE_SHAPES}


def signs(text):
    return {letter for letter in text if unicodedata.category(letter) == "So"} - SPEAK_FOR_THEMSELVES


def test_the_key_covers_every_sign_in_the_fighters_lines():
    seen = set()
    for step in steps():
        card = step.screen()[1].card
        used = signs("".join(line for line in card.text.splitlines() if not line.startswith(("🏁", "🎯"))))
        assert used <= signs(card.footer or ""), card
        seen |= used
    assert seen == set("●○✕❤🗡")
