from dataclasses import fields

from rules import Encounter, Fighter
from tests.support.table import HIT, sheet

CHANGES = [
    ("gm order", {"character": "Bo", "position": 1}, "The turn order: Ash, Pip and Bo"),
    ("gm skip", {}, "It is Ash's turn, in round 1"),
    ("gm effect", {"character": "Bo", "name": "Dazed"}, "Bo: free of Dazed"),
    ("gm set", {"character": "Bo", "side": "Wild", "on_ground": True}, "side Wild → Foes · standing"),
    ("gm set", {"character": "Bo", "clinch": "Ash"}, "in no hold"),
    ("gm damage", {"character": "Bo", "stun": 12}, "stun 12 → 0 · no longer down · ready actions 0 → 3"),
    ("gm remove", {"character": "Bo"}, "Bo: back in the fight"),
    ("encounter add", {"character": "Wolf"}, "Wolf: out of the fight"),
    ("map paint", {"terrain": "water", "area": "A1:B2"}, "The terrain is as it was on 4 squares"),
    ("map place", {"character": "Bo", "square": "A1"}, "Bo: square A1 → "),
    ("map off", {}, "The map: none → 12 by 8"),
    ("cover", {"character": "Pip", "ally": "Ash"}, "Pip: covering nobody"),
    ("formation plan", {"character": "Pip", "leader": "Ash", "action": "quick"}, "Pip: formation plan as it was"),
    ("act", {"character": "Ash", "action": "stow"}, "ready actions 2 → 3"),
]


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


async def test_undo_tells_of_every_kind_of_change(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "map create")
    for command, options, told in CHANGES:
        await t.do("GM", command, **options)
        assert told in await t.do("GM", "gm undo"), command


def test_a_new_field_of_the_state_is_either_reported_by_undo_or_known_to_be_bookkeeping():
    """If this fails, add the field to `bot/fight/history/differences.py` and the first set, or to the second."""
    reported = {
        "name", "side", "sheet", "unused", "damage", "stun", "second_counter_used", "surprised", "on_ground",
        "covering", "plans", "evading", "cautious", "outreaching", "aiming", "drawn", "hold", "effects", "square",
        "fighters", "order", "phase", "round", "turn", "exchange", "formation", "grid", "dropped", "entrances",
        "manoeuvres_used", "out", "temper", "ward", "gives_up", "goals", "verdict",
    }  # fmt: skip
    bookkeeping = {
        "id", "used", "used_powerful", "used_second", "turns", "batch", "placed", "came_from", "brought", "exchanges",
        "leaders_target", "leader_done", "acted_this_round", "waited_this_round", "in_order", "absent", "had_turn",
        "left_in", "reserves", "hidden", "cover_is_the_bots", "may_surrender", "stops_when_decided",
    }  # fmt: skip
    told_to_the_gm_alone = {"triggers"}
    known = reported | bookkeeping | told_to_the_gm_alone
    assert {field.name for kind in (Fighter, Encounter) for field in fields(kind)} == known
