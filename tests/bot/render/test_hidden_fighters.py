import re
from dataclasses import replace

from bot.features.play.action_menu_layout import action_menu
from bot.features.play.controls import ActionMenu
from rules import may_act
from tests.bot.render.random_fights import steps
from tests.support.table import HIT, MISS, sheet, words

STRONG = sheet(
    "Ogre", health=800, speed=9, power=30, agility=12, stride=7, reach=0.5,
    weapons=[{"name": "Club", "combat": 17, "power": 4, "sharpness": "sharp", "reach": 0.5}],
    armor=[{"name": "Hide", "cover": 6, "absorption": 1}],
)  # fmt: skip
WEAK = sheet(
    "Ogre", health=19, speed=5, power=1, agility=1, stride=3,
    weapons=[{"name": "Club", "combat": 1, "power": 3, "sharpness": "sharp", "reach": 2}],
)  # fmt: skip


async def all_that_a_player_sees(t, ogre, secret):
    t.enter(t.env)
    pike = {"name": "Pike", "combat": 3, "power": 6, "sharpness": "sharp", "reach": 2.5}
    await t.fight([sheet("Ash", speed=6, weapons=[pike]), sheet("Pip", weapons=[pike])], (), start=False)
    await t.upload("GM", ogre, npc=True)
    await t.do("GM", "encounter add", character="Ogre", hidden=True)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm effect", character="Ogre", name="Enraged", attack=secret)
    seen = [words(t.last), (await t.tap("Ash", "More…")).text, (await t.click("Ash", "Formation")).text]

    async def do(who, command, **options):
        """The next step takes the tracker and the buttons away, so they are read at once."""
        await t.do(who, command, **options)
        seen.append(words(t.last))

    await do("Ash", "attack", target="Ogre")
    t.load(MISS, MISS)
    await do("GM", "attack", target="Ash")
    await do("GM", "gm undo")
    await do("Ash", "attack", target="Ogre")
    t.load(HIT, HIT)
    await do("GM", "attack", target="Ash", modifier=secret % 2)
    await do("Ash", "grapple", target="Ogre", technique="throw")
    t.load(MISS)
    await do("GM", "pass")
    for command in ("gm damage", "gm heal"):
        await do("GM", command, character="Ogre", stun=secret)
    await do("GM", "gm set", character="Ogre", unused_actions=secret)
    await do("GM", "gm undo")
    await do("Ash", "done")
    await do("Pip", "reactions", mode="pass")
    await do("Pip", "attack", target="Ogre", style="powerful")
    t.load(HIT)
    await do("GM", "pass")
    await do("Pip", "done")
    await do("GM", "attack", target="Ash")
    seen.append((await t.tap("Ash", "Other…")).text)
    t.load(HIT, MISS)
    await t.tap("Ash", "Strike")
    await do("GM", "map create")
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
    assert all(x in strong[0] for x in ("[🛡️ Cover Pip]", "[Strike → Ogre ●]", "Last blow", "💡"))


def test_no_screen_or_menu_of_a_random_fight_changes_with_a_hidden_fighters_sheet_wounds_or_actions():
    def shown(step, hidden):
        e, seats = step.fight.encounter, step.fight.seats
        fight = step.fight.but(
            encounter=e.but(fighters=e.fighters | {hidden.id: hidden}),
            seats=seats | {hidden.id: seats[hidden.id].but(hidden=True)},
        )
        view, screen = step._replace(fight=fight).screen()
        able = [fighter.id for fighter in may_act(e) if fighter.id != hidden.id]
        return screen, able and action_menu(view, able, ActionMenu(), None)

    for n, step in enumerate(steps()[::5]):
        real = step.fight.encounter[step.fight.encounter.order[n % len(step.fight.encounter.order)]]
        weapons = tuple(x.but(combat=x.combat + 4, power=x.power + 9, reach=3) for x in real.sheet.weapons)
        tough = replace(
            real.sheet, health=real.sheet.health * 20, speed=9, slow=1, agility=12, armor=(), weapons=weapons
        )
        other = real.but(
            sheet=tough, damage=real.total_damage * 20 - (real.awake and real.damage > 0), stun=0, unused=7
        )
        assert shown(step, real) == shown(step, other)


async def test_the_gm_and_its_player_see_a_hidden_fighter_and_the_public_tracker_does_not(t):
    await t.fight()
    await t.do("GM", "gm set", character="Bo", hidden=True)
    for who, sees in (("GM", True), ("Bo", True), ("Ash", False)):
        assert ("❤️12/12" in await t.do(who, "status", character="Bo")) == sees
        assert ("❤️12/12" in await t.do(who, "character show", character="Bo")) == sees
    assert "Bo unhurt" in t.shown()
