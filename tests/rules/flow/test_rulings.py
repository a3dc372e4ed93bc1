import pytest

from rules import commands as c
from rules.events import Changed, Healed, Rolled, StakesSet, Wounded
from rules.model.grid import parse_square
from rules.model.state import Effect, Hold
from tests.rules.game import BLADE, FIELD, HIT, KNIFE, MISS, Game, held, lane, refused, ring, sheet


def test_a_clinch_moves_the_fighter_beside_the_other_and_placing_them_apart_ends_it():
    g = Game(["Ash"], ["Bo"], rows=FIELD, Ash="A3", Bo="J3")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    assert (g.square("Ash"), g.square("Bo")) == ("I3", "J3")
    g.to("Ash", c.Place, parse_square("H3"))
    assert g["Ash"].hold is None is g["Bo"].hold


def test_the_gm_wounds_and_heals_but_heals_no_more_than_there_is():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 2, 3)
    assert g.events == (Wounded(2, 2, 3),)
    g.to("Bo", c.Heal, 9, 1)
    assert (g.events, g.wounds("Bo")) == ((Healed(2, 2, 1),), (0, 2))


@pytest.mark.parametrize("command", [c.Damage, c.Heal])
@pytest.mark.parametrize("amounts", [(0, 0), (-1, 2), (2, -1)])
def test_a_wound_or_a_cure_needs_an_amount_above_nothing(command, amounts):
    with refused("no-amount"):
        Game(["Ash"], ["Bo"]).to("Bo", command, *amounts)


@pytest.mark.parametrize(("damage", "wounds", "pools"), [(7, (7, 1), (1, 0, 2)), (-3, (0, 1), (3, 0, 0))])
def test_damage_from_outside_replaces_the_damage_and_leaves_the_stun(damage, wounds, pools):
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 2, 1)
    g.to("Bo", c.SetDamage, damage)
    assert (g.wounds("Bo"), g.pools("Bo")) == (wounds, pools)


def test_the_gm_replaces_the_circumstances_of_one_declared_action():
    g = Game(["Ash"], ["Bo", "Cy"])
    with refused("nothing-declared", fighter="Ash"):
        g.to("Ash", c.SetCircumstances, -2)
    g.act("Ash", "quick", "Bo", modifier=2)
    g.act("Bo", "quick", "Ash")
    g.to("Ash", c.SetCircumstances, -1)
    assert g.told("circumstances", "Ash", number=-1)
    g.close(MISS + MISS)
    assert [rolled.attack.total - 1 for rolled in g.all_of(Rolled)] == [3, 2]


def test_stakes_are_set_once_and_only_for_a_deed_that_waits_for_them():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "improvise", description="Shouts")
    g.to("Bo", c.SetStakes, "-1")
    assert g.events == (StakesSet(2, "-1"),)
    for name in ("Ash", "Bo", "Cy"):
        with refused("no-stakes-asked", fighter=name):
            g.to(name, c.SetStakes, "stop")


def test_the_order_is_changed_only_after_the_start_and_to_a_place_that_it_has():
    g = Game(["Ash"], ["Bo"], start=False)
    with refused("no-order-yet"):
        g.to("Bo", c.Reorder, 1)
    g.start()
    for position in (0, 3):
        with refused("no-such-position", last=2):
            g.to("Bo", c.Reorder, position)
    g.to("Bo", c.Reorder, 1)
    assert g.told("position", "Bo", text="1")


def test_an_effect_replaces_one_of_the_same_name_and_ends_by_name():
    g = Game(["Ash"], ["Bo"])
    for name, attack in (("Blessed", 1), ("Slowed", -1), ("BLESSED", 2)):
        g.to("Bo", c.SetEffect, name, attack)
    assert g["Bo"].effects == (Effect("Slowed", -1), Effect("BLESSED", 2)) and g.told(
        "effect-set", "Bo", text="BLESSED"
    )
    g.to("Bo", c.EndEffect, "Slowed")
    assert g["Bo"].effects == (Effect("BLESSED", 2),) and g.told("effect-ended", "Bo", text="Slowed")
    with refused("no-such-effect", fighter="Bo", effect="Slowed"):
        g.to("Bo", c.EndEffect, "Slowed")


def test_a_fighter_has_at_most_ten_effects_and_each_lasts_a_round_or_more():
    g = Game(["Ash"], ["Bo"])
    with refused("too-few-rounds"):
        g.to("Bo", c.SetEffect, "Dazed", rounds=0)
    for n in range(10):
        g.to("Bo", c.SetEffect, f"Curse {n}")
    with refused("too-many-effects", most=10):
        g.to("Bo", c.SetEffect, "Dazed")


@pytest.mark.parametrize(
    ("field", "value", "what", "more"),
    [
        ("side", "Wolves", "side", {"text": "Wolves"}),
        ("surprised", True, "surprised", {}),
        ("surprised", False, "ready", {}),
        ("unused", 0, "actions-set", {"number": 0}),
        ("second_weapon", "used", "second-weapon-set", {"number": 0}),
        ("second_weapon", "unused", "second-weapon-set", {"number": 1}),
        ("on_ground", True, "laid-down", {}),
        ("on_ground", False, "stood-up", {}),
    ],
)
def test_an_adjustment_sets_one_thing_and_says_so(field, value, what, more):
    g = Game(["Ash"], [sheet("Bo", BLADE, KNIFE)])
    g.to("Bo", c.Adjust, **{field: value})
    assert getattr(g["Bo"], field) == value and g.events == (Changed(what, 2, **more),)


def test_actions_are_given_back_only_as_far_as_the_penalty_leaves_room():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 4)
    for unused in (1, 2):
        g.to("Bo", c.Adjust, unused=unused)
        assert g.pools("Bo") == (unused, 2 - unused, 1)
    for unused in (-1, 3):
        with refused("no-room-for-actions", fighter="Bo", most=2):
            g.to("Bo", c.Adjust, unused=unused)


def test_giving_back_the_second_weapons_counter_lifts_the_bar_at_speed_one():
    g = Game([sheet("Ash", BLADE, KNIFE, speed=1)], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS, weapon="Knife")
    g.to("Ash", c.Adjust, second_weapon="unused")
    g.alone("Ash", "powerful", "Bo", HIT)
    assert g.wounds("Bo") == (4, 0)


@pytest.mark.parametrize(
    ("name", "options", "code"),
    [
        ("Bo", {"second_weapon": "used"}, "no-second-weapon"),
        ("Cy", {"on_ground": False}, "too-hurt-to-stand"),
        ("Cy", {"clinch": 1}, "clinch-needs-two"),
        ("Ash", {"clinch": 3}, "clinch-needs-two"),
        ("Ash", {"clinch": 1}, "clinch-needs-two"),
        ("Ash", {"side": " "}, "name-empty"),
    ],
)
def test_not_even_the_gm_makes_a_fighter_what_it_cannot_be(name, options, code):
    g = ring()
    g.to("Cy", c.Damage, 12)
    with refused(code):
        g.to(name, c.Adjust, **options)


def test_a_clinch_is_neutral_and_ends_any_other_hold():
    g = held()
    g.to("Cy", c.Adjust, clinch=g.ids["Bo"])
    assert [fighter.hold for fighter in g.e] == [None, Hold(3, "neutral"), Hold(2, "neutral")]
    assert g.told("clinched", "Cy", "Bo")


def test_a_clinch_crosses_walls_but_needs_a_free_square():
    g = lane(".#", bo="D1")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    assert g.square("Ash") == "C1"
    with refused("no-room-for-a-hold", fighter="Ash", target="Bo"):
        lane(".#.#", bo="C1").to("Ash", c.Adjust, clinch=2)


def test_a_new_sheet_tells_the_old_name_and_whether_it_only_restored_the_weapons():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "stow")
    g.to("Ash", c.SyncSheet, sheet("Ash"))
    assert g.events == (Changed("weapons-restored", 1),)
    g.to("Ash", c.SyncSheet, sheet("Ashe"), "Ashe")
    assert g.events == (Changed("renamed", 1, text="Ash"), Changed("sheet-synced", 1))


def test_a_clinch_frees_the_former_partner_of_the_one_who_is_put_in_it():
    g = held()
    g.to("Ash", c.Adjust, clinch=g.ids["Cy"])
    assert g["Bo"].hold is None


def test_an_effect_needs_a_name_and_a_new_sheet_a_free_one():
    g = Game(["Ash"], ["Bo"])
    with refused("name-empty"):
        g.to("Ash", c.SetEffect, " ")
    with refused("name-taken"):
        g.to("Ash", c.SyncSheet, sheet("Bo"), "Bo")


def test_a_guard_guards_another_fighter_of_its_own_side():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Bo", c.SetTemper, "guard", g.ids["Cy"], "flees")
    assert (g["Bo"].temper, g["Bo"].ward, g["Bo"].gives_up) == ("guard", 3, "flees") and g.told("temper", "Bo")
    for name in ("Ash", "Bo"):
        with refused("not-an-ally-to-guard", side="Foes"):
            g.to("Bo", c.SetTemper, "guard", g.ids[name])


def test_a_guard_keeps_a_ward_who_has_left_when_the_rest_of_its_temper_changes():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Bo", c.SetTemper, "guard", g.ids["Cy"])
    g.to("Cy", c.Leave)
    g.to("Bo", c.SetTemper, "guard", g.ids["Cy"], "surrenders")
    assert (g["Bo"].ward, g["Bo"].gives_up) == (3, "surrenders")
