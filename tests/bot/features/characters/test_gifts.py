import pytest

from tests.bot.features.characters.helpers import PLAIN, campaign, carried, stored
from tests.support.table import labels, sheet, words


async def test_nothing_moves_until_the_receiver_says_yes_and_the_offer_says_what_it_costs(t):
    await campaign(t, "Ash", "Pip", budget=PLAIN + 50)
    offer = await t.do("Ash", "weapon give", name="Blade", to="Pip")
    assert "It would use 13 points of your budget" in offer and [user.id for user in t.last.mentions] == [t["Pip"].id]
    assert await carried(t, "Pip") == await carried(t, "Ash") == ["Blade"]
    await t.restart()
    await t.click("Pip", "Accept")
    assert "Ash gives Blade to Pip. It is now called Blade 2." in words(t.last) and labels(t.last) == []
    assert (await carried(t, "Ash"), await carried(t, "Pip")) == ([], ["Blade", "Blade 2"])
    assert "Pip now holds Blade 2" in await t.click("Pip", "Equip")


@pytest.mark.parametrize(("who", "told"), [("Pip", "declines"), ("Ash", "calls off"), ("GM", "calls off")])
async def test_an_offer_can_be_declined_or_taken_back(t, who, told):
    await campaign(t, "Ash", "Pip", budget=0)
    accept = (await t.do("Ash", "weapon give", name="Blade", to="Pip")).messages[0].components[0].children[0].custom_id
    await t.click(who, "Decline")
    assert f"{told} the gift of Blade" in words(t.last)
    assert "no longer open" in await t.press("Pip", accept) and await carried(t, "Ash") == ["Blade"]


@pytest.mark.parametrize(
    ("command", "options"),
    [("weapon edit", {"name": "Blade", "power": 30}), ("weapon remove", {"name": "Blade"}), ("character delete", {})],
)
async def test_an_offer_lapses_if_the_gear_has_changed_since(t, command, options):
    await campaign(t, "Ash", "Pip", budget=0)
    await t.do("Ash", "weapon give", name="Blade", to="Pip")
    if "[Confirm]" in await t.do("Ash", command, **options):
        await t.click("Ash", "Confirm")
    await t.click("Pip", "Accept")
    assert "has lapsed" in t.shown() and await carried(t, "Pip") == ["Blade"]


async def test_one_weapon_offered_to_two_reaches_only_the_first_to_accept(t):
    await campaign(t, "Ash", "Pip", "Cy", budget=0)
    first = (await t.do("Ash", "weapon give", name="Blade", to="Pip")).messages[0]
    await t.gift("Ash", "weapon", "Blade", "Cy")
    await t.click("Pip", "Accept", first)
    assert [len(await carried(t, who)) for who in ("Ash", "Pip", "Cy")] == [0, 1, 2]


async def test_a_player_moves_gear_between_their_own_characters_at_once(t):
    await campaign(t, "Ash", budget=0)
    await t.upload("Ash", sheet("Spare", weapons=[]))
    assert "Ash gives Blade to Spare" in await t.do("Ash", "weapon give", name="Blade", to="Spare", character="Ash")


@pytest.mark.parametrize(("gear", "name"), [("weapon", "Great axe"), ("armor", "Full plate")])
async def test_what_a_gm_gave_stays_free_as_it_goes_round_and_leaves_no_free_points_behind(t, gear, name):
    await campaign(t, "Ash", "Pip", "Cy")
    await t.do("GM", f"{gear} give", name=name, to="Ash")
    await t.do("Ash", f"{gear} edit", name=name, rename="Heirloom")
    await t.gift("Ash", gear, "Heirloom", "Pip")
    await t.gift("Pip", gear, "Heirloom", "Cy")
    assert "Heirloom" in str(await stored(t, "Cy")) and "over budget" not in await t.do("GM", "character list")
    for who in ("Ash", "Pip"):
        assert "over the" in await t.do(who, f"{gear} add", name=name)


async def test_a_gms_gift_cannot_be_copied_by_buying_its_like_and_passing_it_on(t):
    await campaign(t, "Ash", "Pip")
    await t.do("GM", "weapon give", name="Great axe", to="Ash")
    assert "Saved" in await t.do("Ash", "weapon add", name="Copy", like="Great axe")
    assert "would be over budget without them" in await t.do("Ash", "weapon give", name="Great axe", to="Pip")


async def test_of_two_like_gifts_the_one_that_is_kept_stays_free(t):
    await campaign(t, "Ash", "Pip")
    for name in ("Great axe", "Maul", "Great axe"):
        await t.do("GM", "weapon give", name=name, to="Ash")
    for name in ("Great axe", "Maul", "Great axe 2"):
        await t.gift("Ash", "weapon", name, "Pip")
        assert "over budget" not in await t.do("GM", "character list")
    assert len(await carried(t, "Pip")) == 4 and "over the" in await t.do("Ash", "character edit", health=13)


async def test_whoever_gives_away_the_weapon_in_hand_draws_another_and_is_told(t):
    await campaign(t, "Ash", "Pip", budget=0)
    await t.do("Ash", "weapon add", name="Hatchet")
    await t.gift("Ash", "weapon", "Blade", "Pip")
    assert "Ash now holds Hatchet" in t.shown() and (await stored(t, "Ash"))["weapons"][0]["slot"] == "main"
    await t.gift("Ash", "weapon", "Hatchet", "Pip")
    assert "Ash now holds nothing in the main hand" in t.shown()
