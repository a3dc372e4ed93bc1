"""The practice table in Chromium, on a phone's screen."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.support.practice_page import CHROMIUM, REMATCH, Unreachable, open_browser, open_page, plain_move

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH")
MOST_GLANCES = 3000


@pytest.fixture(scope="module")
def browser():
    with open_browser() as chromium:
        yield chromium


def test_the_opening_scene_is_played_to_its_end_by_taps_on_buttons_in_view(browser):
    with open_page(browser) as table:
        assert table.viewers() == ["Player 1", "Player 2", "GM"] and table.buttons()[0] == "Ready"
        assert table.banner().startswith("You are Player 1, playing Duelist.")
        expect(table.page.locator("blockquote").first).to_be_in_viewport(ratio=1)
        expect(table.page.locator("button.component-button", has_text="Ready").first).to_be_in_viewport(ratio=1)
        for _ in range(MOST_GLANCES):
            if (move := plain_move(table.buttons())) == REMATCH:
                break
            # The bot may move on between the glance and the tap.
            with suppress(Unreachable):
                table.tap(move) if move else table.page.wait_for_timeout(200)
        assert table.banner().startswith("You are Player 1, and played Duelist.")
        box = table.page.locator("#channel-timeline").bounding_box()
        assert (box["y"], box["height"]) == (92, 700)
        expect(table.page.locator(".message-content").get_by_text("(edited)").first).to_be_visible()
        assert table.tap(REMATCH)["dispatched"]
        expect(table.page.locator("#practice-banner")).to_contain_text("playing Duelist")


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

        table.command("help")
        topic = table.open_select(table.selects()[0])[0]
        other.command("roll")
        assert table.pick(topic)["dispatched"]
        expect(rolls).to_have_count(5)


def test_in_the_second_channel_a_window_counts_down_and_runs_out_on_a_page_that_nobody_touches(browser):
    with open_page(browser) as table:
        table.go_to("yard")
        assert table.banner().startswith("You are Player 1, with no fight here.")
        table.switch_to("GM")
        table.say("<b>Try</b> </campaign settings:123>")
        table.page.locator(".mention", has_text="/campaign settings").tap()
        expect(table.page.locator(".command-context")).to_contain_text("/campaign settings")
        assert "<b>Try</b> /campaign settings" in table.text()
        table.page.get_by_label("Exit command mode").tap()
        table.command("campaign settings", window=5)
        table.switch_to("Player 1")
        table.command("spar", foe="Ogre")
        table.wait_for_text(re.compile(r"in [2-5] seconds"))
        table.wait_for_text(re.compile(r"in 1 second|\bnow\b"))
        expect(table.page.get_by_role("button", name="Pass", exact=True)).to_have_count(0, timeout=20_000)
        table.go_to("arena")
        assert "Ogre" not in table.text() and table.buttons()[0] == "Ready"


def test_a_whole_evening_is_played_on_a_phone(browser):
    with open_page(browser) as table:

        def tap(who, label):
            if table.viewer() != who:
                table.switch_to(who)
            table.page.locator("button.component-button", has_text=label).last.scroll_into_view_if_needed()
            assert table.tap(label)["dispatched"]

        def pick(select, option):
            table.open_select(select)
            table.pick(option)

        table.go_to("yard")
        table.command("character create", name="Maud", like="Healer")
        table.switch_to("GM")
        table.command("check", skill="Awareness", character="Party")
        tap("Player 1", "Roll")
        table.wait_for_text("of 1 succeeded")

        table.switch_to("GM")
        table.command("scene new", name="The ford")
        tap("GM", "Map")
        table.fill_form(map=["Clearing"])
        tap("GM", "Add foes")
        pick("Add a foe", "Bandit")
        tap("GM", "Done")
        tap("GM", "Play it here")
        tap("Player 1", "Join")
        tap("GM", "Start")
        for who, amount in (("Maud", "4"), ("Foes", "20")):
            tap("GM", "More…")
            tap("GM", "Wounds…")
            table.fill_form(who=[who], amount=[amount])

        for who, label in (("GM", "End the fight"), ("GM", "Share all the loot"), ("Player 1", "Take Hatchet")):
            tap(who, label)
        tap("Player 1", "Equip")
        table.wait_for_text("Maud now holds Hatchet")
        table.command("use", manoeuvre="First aid")
        table.switch_to("GM")
        table.command("campaign rest", weeks=1)
        table.wait_for_text(re.compile("Maud tends the wounded.*Maud heals 1", re.DOTALL))
