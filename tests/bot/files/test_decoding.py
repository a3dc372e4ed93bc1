import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.files.campaigns import campaign_file
from bot.files.decoding import decode
from bot.files.sheets import sheet_files
from rules import Refusal
from tests.support.released import FIXTURES

RUSSIAN = "name,health\nДобрыня,9\n"


def roster(name):
    return f"name,health,speed,weapon\n{name},9,2,Club\nRat,2,3,\n"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\x00`"), max_size=30))
@settings(max_examples=500, derandomize=True, database=None, deadline=None)
def test_sound_utf_8_is_read_as_itself(name):
    assert decode(roster(name).encode()) == (roster(name), "utf-8")


@pytest.mark.parametrize("name", ["Иван", "Jää", "Ã©", "Ðŷ"])
def test_a_file_of_one_short_name_is_not_guessed_at(name):
    (entry,), notes = sheet_files.read_with_notes(f"name,health\n{name},9\n".encode())
    assert (entry.sheet.name, notes) == (name, [])


def test_a_byte_order_mark_counts_for_more_than_the_option():
    assert decode(RUSSIAN.encode("utf-8-sig"), "cp1251").text == RUSSIAN


def test_what_the_text_says_of_its_own_encoding_is_not_believed():
    with pytest.raises(Refusal, match="encoding option"):
        decode('<?xml version="1.0" encoding="shift-jis"?>\n鬼、丸'.encode("shift-jis"))


def test_the_library_is_not_loaded_until_a_file_is_sent():
    program = "import sys, cogs.character, cogs.scene; sys.exit('bs4' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["Zoë", "鬼", "🐉", "★☆★", "™©®", "Добрыня"])
def test_unicode_is_read_without_a_word(name, encoding):
    (entry, _), notes = sheet_files.read_with_notes(roster(name).encode(encoding))
    assert (entry.sheet.name, notes) == (name, [])


@pytest.mark.parametrize("name", ["Zoë", "José", "Œuf", "D’Arc", "Þór"])
def test_windows_1252_is_read_and_named(name):
    (entry, _), (note,) = sheet_files.read_with_notes(roster(name).encode("cp1252"))
    assert entry.sheet.name == name and "Windows-1252" in note and "encoding option" in note


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("Windows-1251", "Добрыня"), ("shift-jis", "鬼丸"), ("cp1250", "Łoś"), ("utf-16-le", "鬼"), ("latin-1", "Zoë")],
)
def test_another_code_page_is_read_when_it_is_named(encoding, name):
    assert sheet_files.read(f"name\n{name}\n".encode(encoding), encoding)[0].sheet.name == name


@pytest.mark.parametrize(
    ("data", "encoding", "told"),
    [
        *((b"name\nA\n", name, "no text encoding") for name in ("klingon", "hex", "rot13", "punycode", "\x00", "é")),
        (RUSSIAN.encode("cp1251"), "utf-8", "not text in the encoding utf-8"),
        (RUSSIAN.encode("utf-16-le"), None, "encoding option, such as utf-16-le"),
        (b"\xef\xbb\xbf" + roster("Zoë").encode("cp1252"), None, "marked as utf-8"),
        (b"name\nAb\n", "utf-16", "encoding option"),
        (RUSSIAN.replace("9", "много").encode("cp1251"), None, "read as Windows-1252"),
        ("name\n鬼、丸\n".encode("shift-jis"), None, "encoding option"),
    ],
)
def test_a_refusal_over_an_encoding_says_so(data, encoding, told):
    with pytest.raises(Refusal, match=told):
        sheet_files.read(data, encoding)


def test_a_campaign_saved_again_in_a_code_page_is_refused():
    text = (FIXTURES / "campaign.json").read_text(encoding="utf-8").replace("Pip", "Пип")
    assert "Пип" in [character.sheet.name for character in campaign_file.read(text.encode()).characters]
    with pytest.raises(Refusal, match="no longer in UTF-8"):
        campaign_file.read(text.encode("cp1251", "replace"))
