import re

from tests.support.table import HIT, MISS, sheet

STRONG = sheet(
    "Ogre", health=800, speed=9, power=30, agility=12, stride=7, reach=0.5,
    weapons=[{"name": "Club", "combat": 17, "power": 4, "sharpness": "sharp", "reach": 0.5}],
    armor=[{"name": "Hide", "cover": 6, "absorption": 1}],
)  # fmt: skip
WEAK = sheet(
    "Ogre", health=40, speed=5, power=1, agility=1, stride=3,
    weapons=[{"name": "Club", "combat": 1, "power": 3, "sharpness": "sharp", "reach": 2}],
)  # fmt: skip


async def all_that_a_player_sees(t, ogre, secret):
    t.enter(t.env)
    pike = {"name": "Pike", "combat": 3, "power": 6, "sharpness": "sharp", "reach": 2.5}
    await t.fight([sheet("Ash", speed=6, weapons=[pike])], (), start=False)
    await t.upload("GM", ogre, npc=True)
    await t.do("GM", "encounter add", character="Ogre", hidden=True)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm effect", character="Ogre", name="Enraged", attack=secret)
    seen = [(await t.click("Ash", "Attack")).text, (await t.click("Ash", "Formation")).text]
    await t.do("Ash", "attack", target="Ogre")
    t.load(MISS, MISS)
    await t.do("GM", "attack", target="Ash")
    await t.do("GM", "gm undo")
    await t.do("Ash", "attack", target="Ogre")
    t.load(HIT, HIT)
    await t.do("GM", "attack", target="Ash", modifier=secret % 2)
    await t.do("Ash", "grapple", target="Ogre", technique="throw")
    t.load(MISS)
    await t.do("GM", "pass")
    for command in ("gm damage", "gm heal"):
        await t.do("GM", command, character="Ogre", stun=secret)
    await t.do("GM", "gm set", character="Ogre", unused_actions=secret)
    await t.do("GM", "gm undo")
    await t.do("Ash", "done")
    await t.do("GM", "map create")
    for command, options in (
        ("status", {}),
        ("status", {"character": "Ogre"}),
        ("odds", {"target": "Ogre"}),
        ("map show", {}),
    ):
        await t.do("Ash", command, **options)
    for command, option in (("attack", "target"), ("status", "character"), ("character show", "character")):
        seen += await t.suggest("Ash", command, option)
    seen += await t.suggest("Ash", "attack", "weapon", character="Ogre")
    seen += await t.suggest("Ash", "move", "to", character="Ogre")
    files = [await (await t.do("Ash", command)).file() for command in ("encounter export", "encounter log")]
    files = [file.replace(str(t["GM"].id).encode(), b"GM") for file in files]
    files.append(await t.tracker.attachments[0].read())
    await t.confirm("GM", "encounter end")
    await t.do("Ash", "encounter log")
    return re.sub(r"<[@t][:\d]+R?>", "", "\n".join([*seen, t.shown("Ash")])), files


async def test_nothing_that_a_player_sees_depends_on_a_hidden_fighters_numbers(t):
    strong, weak = await all_that_a_player_sees(t, STRONG, 3), await all_that_a_player_sees(t, WEAK, 2)
    assert strong[0].splitlines() == weak[0].splitlines() and strong[1] == weak[1]
    assert "Ogre hits: 🎲6 + ? against" in strong[0] and "Ogre hurt" in strong[0]


async def test_the_gm_and_its_player_see_a_hidden_fighter_and_the_public_tracker_does_not(t):
    await t.fight()
    await t.do("GM", "gm set", character="Bo", hidden=True)
    for who, sees in (("GM", True), ("Bo", True), ("Ash", False)):
        assert ("❤️12/12" in await t.do(who, "status", character="Bo")) == sees
        assert ("❤️12/12" in await t.do(who, "character show", character="Bo")) == sees
    assert "Bo unhurt" in t.shown()
