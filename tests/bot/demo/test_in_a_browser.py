"""The practice table in Chromium, on a phone's screen."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from bot.demo.practice import HINT
from tests.support.practice_page import CHROMIUM, REMATCH, Unreachable, open_browser, open_page, plain_move

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH")
MOST_GLANCES = 3000


@pytest.fixture(scope="module")
def browser():
    with open_browser() as chromium:
        yield chromium


def test_the_opening_spar_is_played_to_its_end_by_taps_on_buttons_in_view(browser):
    with open_page(browser) as table:
        assert table.viewers() == ["Player 1", "Player 2", "GM"] and table.buttons()[0].startswith("⚔")
        for _ in range(MOST_GLANCES):
            if (move := plain_move(table.buttons())) == REMATCH:
                break
            # The bot may move on between the glance and the tap.
            with suppress(Unreachable):
                table.tap(move) if move else table.page.wait_for_timeout(200)
        assert re.search("(Party|Foes) won", table.text()) and re.search("Duelist (hits|misses)", table.text())
        expect(table.page.get_by_text(HINT)).to_be_in_viewport(ratio=1)
        assert table.tap(REMATCH)["dispatched"]
        table.wait_for_text("Round 1 · Duelist's turn")


def test_what_others_post_takes_nothing_from_the_hands_of_the_user(browser):
    with open_page(browser) as table:
        page, other = table.page, table.another_tab()
        other.switch_to("Player 2")
        rolls = page.locator(".channel-message", has_text="used /roll")

        table.type_command("roll", modifier=2)
        other.command("roll")
        expect(rolls).to_have_count(1)
        assert table.send()["dispatched"]

        table.command("character create", name="Ash")
        table.command("character edit")
        field = page.locator(".modal-dialog").get_by_role("textbox").first
        field.fill("Half writ")
        other.command("roll")
        expect(rolls).to_have_count(3)
        expect(field).to_have_value("Half writ")
        page.keyboard.press("Escape")

        table.scroll(-600)
        expect(page.locator("button.component-button").last).not_to_be_in_viewport()
        other.command("roll")
        expect(rolls).to_have_count(4)
        expect(rolls.last).not_to_be_in_viewport()
        table.scroll(100_000)

        # The roll has the tracker, and so the select, deleted and posted again.
        target = table.open_select("Attack a target")[0]
        other.command("roll")
        assert table.pick(target)["dispatched"]
        expect(rolls).to_have_count(5)


def test_a_window_counts_down_and_runs_out_on_a_page_that_nobody_touches(browser):
    with open_page(browser) as table:
        table.switch_to("GM")
        table.command("campaign settings", window=5)
        table.switch_to("Player 1")
        table.command("encounter leave")
        table.command("spar", foe="Ogre")
        table.wait_for_text(re.compile("ending (in 1 second|now)"))
        table.wait_for_text(re.compile(r"Ogre( hits| misses|'s \w+ on) Duelist"))
        assert "Pass" not in table.buttons()
