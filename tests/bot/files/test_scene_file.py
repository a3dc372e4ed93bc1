import json

import pytest

from bot.files import scene_file, scene_format
from rules import Refusal
from rules.model.grid import square_name
from tests.support.released import FIXTURES

BY_HAND = {
    "format": "mano-a-mano/scene",
    "version": 1,
    "name": "Café",
    "map": {"rows": ["....", "..#."]},
    "npcs": [{"sheet": "wolf", "count": 2, "at": "D1:D2"}, {"sheet": "Cook", "in_round": 3}, {"sheet": "Wolf"}],
    "sheets": [{"name": "Cook", "weapons": ["Knife"]}],
}


def read(**changes):
    return scene_file.read(json.dumps(BY_HAND | changes).encode()).scene


def test_a_file_written_by_hand_needs_few_keys():
    setup = read().setup
    assert [(npc.name, npc.square and square_name(npc.square)) for npc in setup.npcs] == [
        ("Wolf 1", "D1"), ("Wolf 2", "D2"), ("Wolf 3", None),
    ]  # fmt: skip
    assert (setup.lurkers[0].sheet.weapons[0].name, setup.lurkers[0].round) == ("Knife", 3) and setup.entrance


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_the_same_as_an_editor_may_have_saved_it(encoding):
    text = json.dumps(BY_HAND, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert scene_file.read(text.encode(encoding)).scene == read()


def test_a_file_of_version_1_has_wary_npcs_that_never_give_up_and_is_written_as_version_1():
    assert {(npc.temper, npc.gives_up) for npc in read().setup.everyone} == {("wary", "never")}
    assert json.loads(scene_format.write(read(), {}))["version"] == 1


def test_goals_and_events_written_by_hand_name_npcs_and_read_back_the_same():
    goals, events = [{"kind": "defeat", "character": "wolf 2"}], [{"down": "Wolf 1", "reveal": "Cook"}]
    scene = read(version=2, goals=goals, events=events)
    written = scene_format.write(scene, {})
    assert scene_file.read(written).scene == scene and json.loads(written)["version"] == 2
    assert json.loads(written)["events"] == [{"down": "Wolf 1", "reveal": ["Cook"]}]


def test_what_is_written_reads_back_the_same():
    assert scene_file.read(scene_format.write(read(), {})).scene == read()


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"version": 3}, "must upgrade"),
        ({"note": "x"}, "at note: no scene has this key"),
        ({"name": " "}, "at name"),
        ({"map": {"rows": ["..", "."]}}, "at map"),
        ({"map": {"rows": []}}, "at map"),
        ({"map": {"rows": ["..", ".."], "picture": "gone"}}, "picture is missing"),
        ({"map": {"rows": ["..", ".."], "picture": "x"}, "pictures": {"x": "AAAA"}}, "not a PNG"),
        ({"map": None}, "the scene has no map"),
        ({"npcs": [{"sheet": "Wolf", "count": -1}]}, "at npcs, 1, count"),
        ({"npcs": [{"sheet": "Wolff"}]}, "Did you mean Wolf"),
        ({"npcs": [{"sheet": "Wolf", "count": 8}]}, "at the scene"),
        ({"npcs": [{"sheet": "Wolf", "count": 31}] * 2}, "at most 60"),
        ({"sheets": [{"name": "Cook", "health": 0}]}, "at sheets: Sheet 1, health"),
        ({"npcs": [{"sheet": "Wolf", "ward": "Zed"}]}, "at the ward of Wolf: There is no NPC"),
        ({"npcs": [{"sheet": "Wolf", "temper": "bold", "ward": "Zed"}]}, "at npcs, 1: Only a guard"),
        ({"goals": {"kind": "escape"}}, "at goals: this must be a list"),
        ({"goals": [{"kind": "win"}]}, "at goals, 1, kind"),
        ({"goals": [{"kind": "escape", "side": "Foes"}, {"kind": "survive"}]}, "at goals, 2: .* Give rounds"),
        ({"goals": [{"kind": "survive", "rounds": 100}]}, "at goals, 1: .* 1 to 99"),
        ({"goals": [{"kind": "protect", "character": "Wolf 1"}] * 2}, "at goals, 2: That goal is there twice"),
        ({"goals": [{"kind": "defeat", "character": "Cook"}]}, "at goals, 1: .* cannot name a lurker"),
        ({"events": [{"round": n + 1, "say": "Oh"} for n in range(21)]}, "at events: this list holds at most 20"),
        ({"events": [{"round": 2, "say": "x" * 501}]}, "at events, 1: .* at most 500"),
        ({"events": [{"round": 2, "reveal": "Wolf 1"}]}, "at events, 1: There is no lurker"),
        ({"events": [{"area": "C2", "damage": 1}]}, "at events, 1: All of C2 is wall"),
        ({"events": [{"area": "A1", "damage": 1}], "map": None, "npcs": []}, "at events, 1: .* the file has no map"),
        (
            {"events": [{"hurt": "Wolf", "say": "Oh"}], "npcs": [{"sheet": "Wolf", "damage": 4}]},
            "at events, 1: Wolf is at half health",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place(changes, told):
    with pytest.raises(Refusal, match=told):
        read(**changes)


@pytest.mark.parametrize(
    ("name", "told"),
    [("campaign.json", "/campaign import"), ("sheets.json", "/character import"), ("roster.xlsx", "not a scene")],
)
def test_another_kind_of_file_is_sent_to_its_own_command(name, told):
    with pytest.raises(Refusal, match=told):
        scene_file.read((FIXTURES / name).read_bytes())


@pytest.mark.parametrize(("before", "after", "told"), [("// mine\n", "", "no comments"), ("[", "]", "not a scene")])
def test_a_scene_with_something_around_it_is_refused_for_that(before, after, told):
    with pytest.raises(Refusal, match=told):
        scene_file.read(f"{before}{json.dumps(BY_HAND)}{after}".encode())
