"""Undo says all that it does, loses nothing that happened elsewhere, and never jams."""

from dataclasses import fields

import pytest

from rules import Encounter, Fighter
from tests.table import HIT, sheet


async def test_undoing_a_change_made_in_a_window_tells_of_the_wounds_that_followed(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm damage", character="Pip", damage=1)
    t.load(HIT)
    await t.do("Bo", "pass")
    undone = await t.do("GM", "gm undo")
    for told in ("Pip: damage 1 → 0", "Bo: damage 2 → 0", "quick attack on Bo still to land", "is open again"):
        assert told in undone
    redone = await t.do("GM", "gm redo")
    assert "Bo: damage 0 → 2" in redone and "No window is open" in redone


async def test_a_long_undo_leaves_nobody_out_and_counts_the_actions_that_it_does_not_name(t):
    await t.fight([sheet("Ash", health=99)], (), wolves=30)
    await t.do("GM", "gm damage", character="Wolf (all)", damage=1)
    undone = await t.do("GM", "gm undo")
    assert all(f"Wolf {n}" in undone for n in range(1, 31))
    await t.do("Ash", "reactions", mode="pass")
    await t.do("Ash", "done")
    await t.do("GM", "attack", character="Wolf (all)", target="Ash")
    assert "and 54 more" in await t.do("GM", "gm undo")


CHANGES = [
    ("gm order", {"character": "Bo", "position": 1}, "The turn order: Ash, Pip and Bo"),
    ("gm skip", {}, "It is Ash's turn, in round 1"),
    ("gm effect", {"character": "Bo", "name": "Dazed"}, "Bo: free of Dazed"),
    ("gm set", {"character": "Bo", "side": "Wild", "on_ground": True}, "side Wild → Foes · standing"),
    ("gm set", {"character": "Bo", "clinch": "Ash"}, "in no hold"),
    ("gm damage", {"character": "Bo", "stun": 12}, "stun 12 → 0 · awake · unused actions 0 → 3"),
    ("gm remove", {"character": "Bo"}, "Bo: back in the fight"),
    ("encounter add", {"character": "Wolf"}, "Wolf: out of the fight"),
    ("map paint", {"terrain": "water", "area": "A1:B2"}, "The terrain is as it was on 4 squares"),
    ("map place", {"character": "Bo", "square": "A1"}, "Bo: square A1 → "),
    ("map off", {}, "The map: none → 12 by 8"),
    ("cover", {"character": "Pip", "ally": "Ash"}, "Pip: covering nobody"),
    ("formation plan", {"character": "Pip", "leader": "Ash", "action": "quick"}, "Pip: formation plan as it was"),
    ("act", {"character": "Ash", "action": "stow"}, "unused actions 2 → 3"),
]


async def test_undo_tells_of_every_kind_of_change(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "map create")
    for command, options, told in CHANGES:
        await t.do("GM", command, **options)
        assert told in await t.do("GM", "gm undo"), command


def test_a_new_field_of_the_state_is_either_reported_by_undo_or_known_to_be_bookkeeping():
    """When this fails, add the field to `bot/fight/differences.py` and to the first set, or else to the second."""
    reported = {
        "name", "side", "sheet", "unused", "damage", "stun", "second_counter_used", "surprised", "on_ground",
        "covering", "plans", "evading", "cautious", "outreaching", "aiming", "drawn", "hold", "effects", "square",
        "fighters", "order", "phase", "round", "turn", "exchange", "formation", "grid", "dropped",
    }  # fmt: skip
    bookkeeping = {
        "id", "used", "used_powerful", "used_second", "turns", "batch", "placed", "came_from", "brought", "exchanges",
        "leaders_target", "leader_done", "acted_this_round", "waited_this_round", "in_order", "absent", "had_turn",
        "left_in",
    }  # fmt: skip
    assert {field.name for kind in (Fighter, Encounter) for field in fields(kind)} == reported | bookkeeping


async def test_undo_goes_past_a_fighter_whose_character_has_been_deleted(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Pip", "encounter leave")
    await t.confirm("Pip", "character delete")
    assert "Pip's sheet has been deleted" in await t.do("GM", "gm undo")
    await t.do("GM", "gm undo")
    assert (await t.of("Bo", "damage"), await t.of("Pip", "damage")) == (0, 0)
    await t.confirm("GM", "encounter end")
    assert "Pip" not in await t.do("GM", "character list")


async def test_undo_goes_past_a_character_that_is_in_another_fight_and_leaves_it_there(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Pip", "encounter leave")
    arena, t.channel = t.channel, t.guild.create_text_channel("cellar")
    await t.open()
    await t.do("Pip", "encounter join")
    cellar, t.channel = t.channel, arena
    for _ in range(2):
        assert "Pip stays out" in await t.do("GM", "gm undo")
    assert [(f["name"], f["damage"]) for f in (await t.export())["fighters"]] == [("Ash", 0), ("Bo", 0)]
    t.channel = cellar
    assert await t.of("Pip", "damage") == 0


@pytest.mark.parametrize(("command", "after"), [("gm damage", [7, 4, 7]), ("gm heal", [0, 0, 0])])
async def test_what_was_done_to_a_sheet_outside_the_fight_survives_every_undo_and_redo(t, command, after):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Pip", damage=3)
    await t.do("Pip", "encounter leave")
    await t.do("GM", command, character="Pip", damage=4)
    for rewind, damage in zip(("gm undo", "gm undo", "gm redo"), after, strict=True):
        await t.do("GM", rewind)
        assert await t.of("Pip", "damage") == damage
    await t.do("GM", "gm redo")
    assert ("damage 7" in await t.do("Pip", "character show")) == bool(after[0])


async def test_undoing_a_join_takes_back_the_wounds_that_came_with_it(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Ash", "attack", target="Bo")
    await t.upload("Cy", sheet("Cy", damage=1))
    await t.do("Cy", "encounter join", side="Foes")
    await t.do("Cy", "attack", target="Ash")
    await t.do("Bo", "pass")
    t.load(HIT)
    await t.do("Pip", "attack", target="Cy")
    assert await t.of("Cy", "damage") == 3
    await t.do("GM", "gm undo")
    assert "damage 1" in await t.do("Cy", "character show")


async def test_undo_gives_a_renamed_fighter_and_its_group_their_old_names(t):
    await t.fight(wolves=2)
    await t.do("GM", "character edit", character="Wolf", name="Warg")
    assert "Wolf 2 is now called Warg 2" in await t.do("GM", "gm sync-sheet", character="Wolf (all)")
    assert "Warg 2" in await t.do("GM", "gm damage", character="Warg (all)", damage=1)
    await t.do("GM", "gm undo")
    assert "name Warg 1 → Wolf 1" in await t.do("GM", "gm undo")
    assert "Wolf 2" in await t.do("GM", "gm damage", character="Wolf (all)", damage=1)
