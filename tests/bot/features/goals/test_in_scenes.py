import json

from tests.support.table import words

DEN = {"scene": "Den"}


async def a_den(t):
    await t.open()
    await t.do("GM", "scene new", name="Den")
    await t.do("GM", "map create", width=6, height=4, **DEN)
    await t.do("GM", "map paint", terrain="exit", area="F1", **DEN)
    await t.do("GM", "encounter add", character="Bandit", name="Chief", gives_up="flees", **DEN)
    await t.do("GM", "encounter add", character="Wolf", count=2, lurking=True, ward="Chief", **DEN)
    await t.do("GM", "encounter goal", kind="defeat", character="Chief", rounds=5, **DEN)
    await t.do("GM", "encounter event", hurt="Chief", say="To me!", reveal="Wolf", **DEN)
    return await t.do("GM", "encounter event", area="C2", damage=2, **DEN)


async def file_of(t, name="Den"):
    return json.loads(await (await t.do("GM", "scene export", name=name)).file())


async def send(t, document):
    return await t.do("GM", "scene import", file=("den.json", json.dumps(document).encode()))


async def test_a_scene_keeps_its_goals_events_and_tempers_when_copied_shared_and_played(t):
    card = await a_den(t)
    assert card.private and "must defeat Chief" in card and "guards Chief" in card and "reveals Wolf 1 and 2" in card
    written = await file_of(t)
    await t.do("GM", "scene copy", name="Den")
    await send(t, written | {"name": "Lair"})
    for name in ("Den (copy)", "Lair"):
        assert await file_of(t, name) == written | {"name": name}
    await t.do("GM", "encounter end")
    assert "To me!" in await t.do("GM", "encounter new", scene="Lair")
    await t.do("Ash", "character create", name="Ash")
    await t.do("Ash", "encounter join")
    await t.do("GM", "encounter start")
    assert "Defeat Chief within 5 rounds" in words(t.tracker) and "To me!" not in t.shown()
    assert "Out of hiding: Wolf 1 and Wolf 2" in await t.do("GM", "gm damage", character="Chief", damage=3)


async def test_an_import_over_a_scene_lists_what_goes_and_keeps_what_the_file_leaves_out(t):
    await a_den(t)
    written = await file_of(t)
    head = {key: written[key] for key in ("format", "version", "name")}
    asked = await send(t, head | {"goals": [{"kind": "survive", "rounds": 3}]})
    assert "loses (kind: defeat, side: Party, character: Chief, rounds: 5)" in asked and "Events" not in asked
    await t.click("GM", "Confirm")
    assert await file_of(t) == written | {"goals": [{"kind": "survive", "rounds": 3}]}
    assert "at what it keeps of Den: C2 is off the map" in await send(t, head | {"map": {"rows": ["..", ".."] * 2}})


async def test_a_change_that_would_spoil_a_goal_or_an_event_is_refused_until_that_is_removed(t):
    await a_den(t)
    for command, options, removing, how in (
        ("gm set", {"character": "Chief", "side": "Party"}, "encounter goal", {"kind": "none"}),
        ("map paint", {"terrain": "wall", "area": "C2"}, "encounter event", {"area": "C2", "remove": True}),
    ):
        refused = await t.do("GM", command, **options, **DEN)
        assert "That would spoil" in refused and f"/{removing}" in refused
        await t.do("GM", removing, **how, **DEN)
        assert "Saved" in await t.do("GM", command, **options, **DEN)
    assert "Imported" in await send(t, await file_of(t) | {"name": "Lair"})


async def test_removing_an_npc_says_that_its_goals_and_events_go_too_and_undo_brings_them_back(t):
    await a_den(t)
    written = await file_of(t)
    removed = await t.do("GM", "gm remove", character="Chief", **DEN)
    assert "are gone too" in removed and "To me!" not in removed and "defeat" not in removed
    assert "The events are as they were" in await t.do("GM", "gm undo", **DEN)
    assert await file_of(t) == written


async def test_saving_a_fight_leaves_out_what_could_not_work_again_and_lets_the_rest_happen_again(t):
    await t.fight(wolves=2)
    await t.do("GM", "encounter goal", kind="protect", character="Ash")
    await t.do("GM", "encounter goal", kind="defeat", character="Wolf 1")
    await t.do("GM", "encounter event", hurt="Wolf 2", say="A yelp")
    await t.do("GM", "gm damage", character="Wolf 2", damage=6)
    await t.do("GM", "gm set", character="Wolf 1", side="Party")
    saved = await t.do("GM", "scene save", name="Den")
    assert "leaves out" in saved and "🎯" not in saved and "A yelp" in saved and "has happened" not in saved


async def test_a_group_in_the_open_or_lurking_can_guard_one_of_its_own(t):
    await t.fight(wolves=2)
    await t.do("GM", "encounter add", character="Goblin", count=2, lurking=True)
    shown = t.shown()
    assert "Wolf 2: guards Wolf 1" in await t.do("GM", "gm set", character="Wolf (all)", ward="Wolf 1")
    assert "Goblin 2 · guards Goblin 1" in await t.do("GM", "gm set", character="Goblin (all)", ward="Goblin 1")
    assert t.shown() == shown
    for options, told in (({"ward": "Ash"}, "Name an ally"), ({"ward": "Bo", "temper": "bold"}, "Only a guard")):
        assert told in await t.refusal("GM", "gm set", character="Wolf 1", **options)
