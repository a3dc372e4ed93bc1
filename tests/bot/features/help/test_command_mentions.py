import re

import pytest

from bot.content import manual
from bot.content.lessons import LESSONS
from bot.features.help.command_mentions import with_mentions
from bot.render.message import CARD_LIMIT, Button, Card, Message
from bot.render.text import length
from tests.support.table import Answer

IDS = {"encounter new": 7, "spar": 8, "act": 9}


async def registered(t):
    with t.env.time_context():
        return {command.name: command.id for command in await t.env.bot.tree.fetch_commands()}


def command_calls(t):
    return [request.method for request in t.env.http_requests if request.path.endswith("/commands")]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**/encounter new window:12h**", "**</encounter new:7> window:12h**"),
        ("/spar with /act, or /spar /act.", "</spar:8> with </act:9>, or </spar:8> </act:9>."),
        ("`/spar` and `x` /spar", "`/spar` and `x` </spar:8>"),
        ("health/spar, 1/2, https://spar, </spar:8>", None),
        ("/encounter, /encounter newer, /action, /act-up and /duel", None),
    ],
)
def test_only_a_whole_known_command_outside_code_is_a_mention(text, shown):
    assert with_mentions(Message(text), IDS).content == (shown or text)


def test_titles_footers_labels_and_a_text_with_no_room_stay_plain():
    full = Message("/spar " * 333, Card("/spar " * 682, "/spar", "/spar"), ((Button("/spar", None),),))
    assert with_mentions(full, IDS) == full


async def test_every_command_on_every_page_is_a_mention_with_discords_id(t):
    ids, calls, seen = await registered(t), command_calls(t), set()
    for book, pages in (("help", manual.help_pages()), ("rules", manual.rules())):
        for topic in pages:
            text = (await t.do("Ash", book, topic=topic)).messages[0].embeds[0].description
            assert length(text) <= CARD_LIMIT and not re.findall(r"(?<![\w<])/[a-z]+", text), topic
            seen |= set(re.findall(r"</([a-z -]+):(\d+)>", text))
    assert len(seen) > 40 and all(int(id) == ids[name.split()[0]] for name, id in seen)
    assert command_calls(t) == calls


async def test_the_tutorial_a_direct_message_and_the_plain_display_have_mentions_after_a_restart(t):
    await t.restart()
    ids = await registered(t)
    await t.do("Ash", "help", topic="Guided fight")
    for lesson in LESSONS[:-1]:
        last = await t.click("Ash", lesson.button)
    assert f"</rules:{ids['rules']}>" in last
    assert f"</roll:{ids['roll']}>" in Answer(await t.env.create_user("Someone").slash("help"))
    await t.open()
    await t.do("GM", "campaign settings", display="plain")
    assert f"</encounter new:{ids['encounter']}>" in (await t.do("Ash", "help", topic="start")).messages[0].content


async def test_if_the_ids_cannot_be_fetched_help_is_plain_until_they_can(t):
    t.env.inject_error("GET", "*/commands", status=403, times=2)
    await t.restart()
    for _ in range(2):
        assert "/encounter new opens" in await t.do("Ash", "help")
        await t.wait(301)
    assert "</encounter new:" in await t.do("Ash", "help")
    await t.wait(3600)
    assert command_calls(t) == ["PUT", "GET", "GET", "GET"]
