import io

import pytest
from PIL import Image

from bot import limits
from bot.render.maps.frame import Frame
from tests.support.pictures import LIME, PINK, noise, on_the_tracker, plain, saved, share_of, stored_pictures
from tests.support.situations import delete_data

pytestmark = pytest.mark.database


async def test_a_picture_lies_under_the_tracker_through_moves_a_restart_and_undo(t):
    await t.fight()
    await t.do("GM", "map create", image=plain(size=(300, 600)))
    assert [len(row) for row in (await t.export())["map"]] == [8] * 16
    await t.restart()
    await t.do("Ash", "done")
    assert await on_the_tracker(t, PINK) > 0.3
    await t.do("GM", "map paint", terrain="wall", area="A1:H2")
    await t.do("GM", "map create", image=plain(LIME, (300, 600), "WEBP"))
    assert await on_the_tracker(t, LIME) > 0.2 and (await t.export())["map"][0] == "#" * 8
    assert "picture is as it was" in await t.do("GM", "gm undo")
    assert await on_the_tracker(t, PINK) > 0.2
    await t.do("GM", "map off", only_image=True)
    assert await on_the_tracker(t, PINK) == 0 and "has no picture" in await t.refusal("GM", "map off", only_image=True)


async def test_terrain_differs_from_open_ground_over_any_picture(t):
    await t.open()
    for colour in ((0, 0, 0), (255, 255, 255), (63, 155, 232)):
        await t.do("GM", "map create", image=plain(colour, (400, 200)), **{} if any(colour) else {"width": 4})
        for terrain, square in (("wall", "B1"), ("water", "C1"), ("cliff", "D1")):
            await t.do("GM", "map paint", terrain=terrain, area=square)
        image = Image.open(io.BytesIO(await (await t.do("GM", "map show")).file())).convert("L")
        centres = (Frame(range(4), range(2), 96).centre((n, 0)) for n in range(4))
        squares = [image.crop((x - 38, y - 38, x + 38, y + 38)).getextrema() for x, y in centres]
        assert [high - low > 80 for low, high in squares] == [False, True, True, True]


async def test_replacing_a_pictured_map_asks_first_and_a_stretch_is_pointed_out(t):
    await t.fight()
    await t.do("GM", "map create", image=plain())
    assert "lose its picture" in await t.do("GM", "map create", width=5, height=20, image=plain(LIME))
    await t.restart()
    assert "stretched to fit 5 by 20" in await t.click("GM", "Confirm")
    assert await on_the_tracker(t, LIME) > 0.2


async def test_a_portrait_shows_on_the_sheet_and_at_once_on_the_token(t):
    await t.fight(wolves=2)
    await t.do("GM", "campaign settings", sheet_editing="gm")
    await t.do("GM", "map create", width=4, height=2)
    assert "keeps the old sheet" not in await t.do("Ash", "character edit", portrait=plain())
    await t.do("GM", "character edit", character="Wolf", portrait=plain(LIME))
    assert await on_the_tracker(t, LIME) > await on_the_tracker(t, PINK) > 0.01
    for answer in (await t.do("Bo", "character show", character="Ash"), await t.do("Bo", "status", character="Ash")):
        assert answer.messages[0].embeds[0].thumbnail.url and share_of(PINK, await answer.file()) == 1
    assert share_of(PINK, await (await t.do("Ash", "character export")).file(1)) == 1
    await t.do("Ash", "character edit", remove_portrait=True)
    assert await on_the_tracker(t, PINK) == 0 and len(await stored_pictures(t)) == 1


async def test_a_spars_copy_has_the_portrait(t):
    await t.do("Ash", "character create", name="Ash", like="Pikeman")
    await t.do("Ash", "character edit", portrait=plain())
    await t.do("Ash", "spar", arena="Clearing")
    assert await on_the_tracker(t, PINK) > 0


async def test_a_bad_picture_or_a_bad_number_beside_it_changes_nothing(t):
    await t.fight()
    assert "not a PNG" in await t.do("Ash", "character edit", health=9, portrait=("me.png", b"text"))
    assert "already has a Bo" in await t.do("Ash", "character edit", name="Bo", portrait=plain())
    assert "someone else's" in await t.do("Bo", "character edit", character="Ash", portrait=plain())
    assert "Only a GM" in await t.refusal("Ash", "map create", image=plain())
    assert "limit is 20 MiB" in await t.refusal("GM", "map create", image=("big.png", bytes(21 * limits.MIB)))
    assert "❤️12/12" in await t.do("Ash", "character show") and not await stored_pictures(t)


async def test_a_picture_is_stored_once_and_goes_with_the_last_thing_that_uses_it(t):
    await t.fight()
    await t.do("GM", "map create", image=plain(LIME))
    for who in ("Ash", "Bo"):
        await t.do(who, "character edit", portrait=plain())
    assert len(await stored_pictures(t)) == 2
    await t.confirm("GM", "encounter end")
    await t.confirm("Ash", "character delete")
    assert len(await stored_pictures(t)) == 1
    await t.confirm("Bo", "character delete")
    assert not await stored_pictures(t)


async def test_a_full_campaign_takes_no_more_until_room_is_made(t, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PICTURES_OF_A_CAMPAIGN", limits.MIB)
    first, second = (("noise.png", saved(noise((1000, 900), seed))) for seed in range(2))
    await t.open()
    await t.do("GM", "map create", image=first)
    assert "at most 1 MiB of pictures" in await t.refusal("GM", "map create", image=second)
    await t.do("GM", "encounter end")
    await t.open()
    assert not (await t.do("GM", "map create", image=second)).private


async def test_deleting_ones_data_erases_ones_pictures_and_not_anothers_portrait(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "map create", width=4, height=2, image=plain(LIME))
    await t.do("GM", "character edit", character="Ash", portrait=plain((0, 0, 0)))
    await t.do("GM", "character edit", character="Pip", portrait=plain())
    await delete_data(t, "Ash")
    assert len(await stored_pictures(t)) == 2
    await delete_data(t, "GM")
    shown = await (await t.do("Pip", "map show")).file()
    assert share_of(LIME, shown) == 0 < share_of(PINK, shown)
    assert [row.user_id for row in await stored_pictures(t)] == [None]
