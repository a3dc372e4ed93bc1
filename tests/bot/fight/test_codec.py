import json
import zlib

import pytest

from bot.fight import codec
from bot.fight.entries import Note
from bot.fight.history import undo
from bot.fight.state import Fight, Snapshot
from rules import Encounter
from rules import commands as c
from tests.bot.fight.sitting import GM, Sitting
from tests.rules.game import BLADE, FIELD, HIT, PISTOL, sheet


def midfight():
    s = Sitting([sheet("Ash", BLADE, PISTOL)], ["Bo", "Cy"], rows=FIELD, squares={"Bo": "C3"})
    s.to("Cy", c.Leave)
    s.set(passing=(3,), away={7: "gone"})
    s.order(["Ash"], "quick", "Bo", times=2)
    return s


def test_a_fight_in_the_middle_of_a_window_is_read_back_as_it_was():
    fight = midfight().fight
    written_by_another = codec.dump_fight(fight) + " "
    assert fight.open_exchange and codec.load_fight(written_by_another) == fight


def test_defaults_are_not_written():
    assert json.loads(codec.dump_fight(Fight("Brawl", GM))) == {"encounter": {}, "name": "Brawl", "gm": GM}
    assert json.loads(zlib.decompress(codec.dump_snapshot(Snapshot(Encounter())))) == {"encounter": {}}


def test_a_fight_that_was_just_written_is_not_parsed_again_until_it_is_replaced():
    old, new = Fight("Before", GM), Fight("After", GM)
    text = codec.dump_fight(old)
    assert codec.load_fight(text) is old
    codec.dump_fight(new, replacing=text)
    assert codec.load_fight(text) == old and codec.load_fight(text) is not old


def test_only_the_latest_fights_are_kept_in_memory():
    fights = [Fight(f"Brawl {n}", GM) for n in range(1000)]
    texts = [codec.dump_fight(fight) for fight in fights]
    assert [codec.load_fight(texts[n]) is fights[n] for n in (0, -2, -1)] == [False, True, True]


def test_every_entry_of_a_log_is_read_back_as_its_own_kind():
    s = midfight()
    s.act("Bo", "quick", "Ash", dice=HIT + HIT)
    s.rewind("undo")
    entries = (*(entry for _, step in s.log for entry in step), Note("paused"))
    assert codec.load_entries(codec.dump_entries(entries)) == entries


def test_a_snapshot_is_read_back_as_it_was():
    snapshot = undo.snapshot_of(midfight().fight)
    assert codec.load_snapshot(codec.dump_snapshot(snapshot)) == snapshot


@pytest.mark.parametrize("fight", [midfight().fight, Fight("Brawl", GM)], ids=["in a window", "empty"])
def test_a_snapshot_is_the_same_when_it_reuses_the_text_of_its_fight(fight):
    snapshot = undo.snapshot_of(fight)
    assert codec.load_snapshot(codec.dump_snapshot(snapshot, codec.dump_fight(fight))) == snapshot
