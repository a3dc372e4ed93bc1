import json

from tests.bot.features.characters.helpers import PLAIN, campaign, stored
from tests.support.table import Answer, sheet, words

DEARER = [
    ("character edit", {"health": 13}),
    ("character create", {"name": "Giant", "health": 999, "speed": 12}),
    ("character create", {"name": "Knight", "like": "Black knight"}),
    ("character import", {"file": ("x.json", json.dumps(sheet("Ash", health=13)).encode())}),
    ("character import", {"file": ("x.json", json.dumps([sheet("Tim", health=5), sheet("Tom", health=13)]).encode())}),
    ("weapon add", {"name": "Longsword"}),
    ("weapon edit", {"name": "Blade", "combat": 4}),
    ("armor add", {"name": "Helmet"}),
    ("skill set", {"name": "Lore", "level": 1}),
    ("encounter join", {"character": "Duelist"}),
]


async def test_no_route_takes_a_player_over_the_budget(t):
    await campaign(t, "Ash", "Pip")
    await t.open()
    everyone = await (await t.do("GM", "character export", all=True)).file()
    for command, options in DEARER:
        assert f"over the {PLAIN} points" in await t.refusal("Ash", command, **options), command
    form = await t.do("Ash", "character edit")
    assert "over the" in Answer(await t["Ash"].submit_modal(form.result, {"name": "Ash", "numbers": "health: 13"}))
    assert "put Pip" in await t.refusal("Ash", "weapon give", name="Blade", to="Pip")
    assert await (await t.do("GM", "character export", all=True)).file() == everyone


async def test_what_a_gm_gives_is_free_and_buys_nothing_else(t):
    await campaign(t, "Ash")
    await t.do("GM", "campaign award", points=10)
    await t.do("GM", "armor give", name="Full plate", to="Ash")
    assert "10 left" in await t.do("Ash", "character show")
    assert "0 left" in await t.do("Ash", "skill set", name="Lore", level=2)
    assert "0 left" in await t.do("Ash", "armor remove", name="Full plate")
    assert "over the" in await t.refusal("Ash", "character edit", health=13)
    assert "10 left" in await t.do("Ash", "skill remove", name="lore")


async def test_points_spent_on_top_of_a_gift_come_back_and_a_gift_can_be_lent(t):
    await campaign(t, "Ash", "Pip")
    await t.do("GM", "campaign award", points=200)
    await t.do("GM", "skill set", name="Lore", level=4, character="Ash")
    await t.do("GM", "armor give", name="Mail", to="Ash")
    assert "180 left" in await t.do("Ash", "skill set", name="Lore", level=8)
    await t.do("Ash", "skill set", name="Lore", level=4)
    await t.gift("Ash", "armor", "Mail", "Pip")
    await t.gift("Pip", "armor", "Mail", "Ash")
    assert all(["200 left" in await t.do(name, "character show") for name in ("Ash", "Pip")])


async def test_what_a_gm_takes_away_and_puts_back_cancels_out_and_a_gift_that_is_taken_is_gone(t):
    await campaign(t, "Ash")
    await t.do("GM", "character edit", character="Ash", health=2)
    assert f"0 left (budget {PLAIN})" in await t.do("GM", "character edit", character="Ash", health=12)
    await t.do("GM", "armor give", name="Mail", to="Ash")
    await t.do("GM", "armor remove", name="Mail", character="Ash")
    assert "over the" in await t.refusal("Ash", "armor add", name="Mail")


async def test_a_gift_from_before_the_budget_is_free_under_it(t):
    await campaign(t, "Ash", budget=0)
    await t.do("GM", "manoeuvre add", character="Ash", name="Cleave")
    await t.do("GM", "armor give", name="Mail", to="Ash")
    await t.do("GM", "campaign settings", budget=PLAIN)
    assert "· 0 left" in await t.do("Ash", "character show")


async def test_a_sheet_that_was_over_already_is_marked_plays_and_gets_no_dearer(t):
    await campaign(t, "Ash", budget=PLAIN - 20)
    assert "20 over budget" in await t.do("Pip", "character show", character="Ash")
    assert "over budget" in await t.do("Ash", "character list")
    assert "over already" in await t.refusal("Ash", "character edit", health=13)
    assert "Saved" in await t.do("Ash", "character edit", name="Ashen", health=11)
    await t.open()
    await t.do("Ash", "encounter join")
    assert await t.of("Ashen", "health") == 11


async def test_with_no_budget_there_is_no_limit_and_npcs_never_have_one(t):
    await campaign(t, "Ash", budget=0)
    assert "Saved" in await t.do("Ash", "character edit", health=999)
    await t.do("GM", "campaign settings", budget=1)
    assert "budget" not in await t.do("GM", "character create", name="Titan", npc=True, health=999)


async def test_the_heroes_on_offer_are_those_within_the_budget(t):
    await campaign(t, budget=300)
    await t.open()
    offered = [int(x.split("(")[-1].split()[0]) for x in (await t.click("Ash", "Join")).text.split("\n") if x[0] == "<"]
    assert offered and max(offered) <= 300
    await t.do("GM", "campaign settings", budget=50)
    assert "No ready-made hero" in await t.click("Ash", "Join")
    assert "The budget is 50" in await t.click("Ash", "Build my own")


async def test_a_player_gains_a_manoeuvre_by_no_route_and_keeps_one_through_a_file(t):
    await campaign(t, "Ash", budget=0)
    assert "Only a GM grants" in await t.upload("Ash", sheet("Ash", manoeuvres=["Sweep"]))
    assert "Only a GM grants" in await t.refusal("Ash", "character create", name="Drake", like="Young dragon")
    await t.do("GM", "manoeuvre add", character="Ash", name="Sweep")
    own = await stored(t, "Ash")
    assert "[Confirm]" in await t.upload("Ash", own | {"health": 9})
    own["manoeuvres"][0]["power"] = 9
    assert "Only a GM grants" in await t.upload("Ash", own)


async def test_moving_gear_between_hands_and_pack_needs_no_gm_and_no_points(t):
    await campaign(t, "Ash")
    await t.do("GM", "weapon give", name="Longbow", to="Ash")
    await t.do("GM", "campaign settings", budget=1, sheet_editing="gm")
    shown = await t.do("Ash", "weapon edit", name="Longbow", slot="main")
    assert "Blade (stowed)" in shown and "Longbow (both hands)" in shown
    assert "only a GM writes" in await t.refusal("Ash", "weapon edit", name="Longbow", slot="main", power=1)


async def test_awards_gifts_notes_and_the_budget_go_through_a_campaign_file(t):
    await campaign(t, "Ash")
    await t.do("GM", "campaign award", points=15)
    await t.do("GM", "manoeuvre add", character="Ash", name="Net")
    await t.do("Ash", "character edit", notes="Owes the ferryman")
    before = (await t.do("Ash", "character show")).text
    file = await (await t.do("GM", "campaign export")).file()
    t.channel = t.guild.create_text_channel("elsewhere")
    forged = json.loads(file)
    forged["characters"][0]["purse"]["gifts"] = [["health", 0, 9], ["health", 5, 9]]
    assert "impossible points" in await t.do(
        "GM", "campaign import", file=("x.json", json.dumps(forged).encode()), name="Bad"
    )
    await t.do("GM", "campaign import", file=("x.json", file), name="Copy")
    assert (await t.do("Ash", "character show")).text == before and "15 left" in before


async def test_a_lobby_adds_up_each_side_and_tells_only_a_gm_of_one_with_secrets(t):
    await t.fight(["Ash", "Pip"], ["Bo"], start=False)
    assert f"Points: Party {2 * PLAIN} · Foes {PLAIN}" in words(t.last)
    await t.upload("GM", sheet("Shade"), npc=True)
    await t.do("GM", "encounter add", character="Shade", hidden=True)
    await t.do("GM", "encounter add", character="Shade", name="Lurker", lurking=True)
    assert f"Points: Party {2 * PLAIN} · Foes unknown" in await t.do("Ash", "status")
    assert f"Foes {2 * PLAIN} · lurking {PLAIN}" in await t.do("GM", "status") and "lurking" not in t.shown()
