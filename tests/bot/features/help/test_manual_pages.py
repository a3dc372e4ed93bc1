from bot.content import manual
from rules.actions import ACTION_TYPES
from tests.support.table import Answer


async def test_help_says_what_one_can_do_right_now(t):
    assert "</encounter new:" in await t.do("Ash", "help")
    await t.fight()
    assert "It is Ash's turn. On the last message" in await t.do("Ash", "help")
    await t.do("Ash", "attack", target="Bo")
    assert "Bo may react now" in await t.do("Bo", "help")
    assert "mentions whoever must act" in await t.choose("Bo", "Read about", "Playing by post")


async def test_a_refusal_names_a_rule_that_can_be_looked_up(t):
    await t.fight()
    assert "/rules topic:turns" in await t.refusal("Bo", "attack", target="Ash")
    for topic, page in manual.rules().items():
        assert page.title in await t.do("Bo", "rules", topic=topic)
    assert "strategic attack (powerful)" in await t.do("Bo", "rules", topic="Melee")


async def test_a_direct_message_is_told_where_fights_happen(t):
    user = t.env.create_user("Someone")
    for command, options in (("attack", {"target": "Bo"}), ("character list", {}), ("encounter new", {})):
        assert "belong to a server" in Answer(await user.slash(command, **options))
    assert "Guided fight" in Answer(await user.slash("help"))


async def test_every_topic_title_and_action_opens_a_page_in_either_book(t):
    for command, own in (("help", manual.help_pages()), ("rules", manual.rules())):
        for topic, page in {**manual.help_pages(), **manual.rules(), **own}.items():
            for typed in (topic, page.title):
                answer = await t.do("Ash", command, topic=typed)
                assert answer.messages[0].embeds[0].title == page.title, (command, typed)
        for label in await t.suggest("Ash", command, "topic"):
            assert (await t.do("Ash", command, topic=label)).messages[0].embeds[0].title in label
    for deed in ACTION_TYPES.values():
        assert (await t.do("Ash", "help", topic=deed.name)).messages[0].embeds, deed.name
    for typed, title in (("/gm undo", "Running the table"), ("Guided fight", "1 of 8"), ("choke", "Grappling")):
        assert title in await t.do("Ash", "help", topic=typed)
