import json

import pytest

from bot import cli
from bot.files.sheets import sheet_files

ID = 123456789012345678


@pytest.mark.parametrize(
    ("text", "players", "notes"),
    [
        (f'name,player\nMaud,"=""{ID}"""\nPip,n/a\nBo,\'@ann\n', [ID, None, "ann"], []),
        ("name,player,weapon\nMaud,Ann,Club\n,Ann,Mace\nPip,,Club\n,Bob,Mace\n", ["Ann", "Bob"], []),
        ("name,health,player\nMaud,9,\n,,Bob\n", [None], ["Skipped the player “Bob”."]),
        ("name,health,Player,player\nMaud,9,Ann,Bob\n", ["Ann"], ["Skipped the column “player”."]),
        ("name,health,# player\nMaud,9,Ann\n", [None], []),
        (f'[{{"name": "Maud", "Player": {ID}}}, {{"name": "Pip", "player": null}}]', [ID, None], []),
        ('{"name": "Maud", "player": {"name": "Ann"}}', [None], ["Skipped the key “player”."]),
    ],
)
def test_each_character_has_its_own_player(text, players, notes):
    file = sheet_files.scan(text.encode())
    assert [cell and cell.who for cell in file.players] == players and file.read().notes == notes


def test_a_scenes_sheets_have_no_player():
    assert sheet_files.read_objects([{"name": "Cook", "player": "Ann"}]).notes == ["Skipped the key “player”."]


@pytest.mark.parametrize(("cell", "warns"), [(f"<@{ID}>", False), ("Ann Smith", False), ("1.23457E+17", True)])
def test_mano_check_prints_the_player_and_warns_only_of_a_damaged_id(tmp_path, capsys, cell, warns):
    (file := tmp_path / "party.csv").write_text(f"name,health,player\nMaud,9,{cell}\n")
    assert not cli.main(["check", str(file)])
    out, err = capsys.readouterr()
    assert json.loads(out)[0]["player"] == cell and bool(err) == warns
