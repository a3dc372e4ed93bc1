"""Mangled files for the readers, under a cap on memory and time. Each must be read, or refused.

python -m benchmarks.fuzz [FILES] [SEED]
"""

import gzip
import io
import json
import re
import resource
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice
from operator import methodcaller
from pathlib import Path
from random import Random

from bot.features.campaigns.unpacking import unpack
from bot.files.campaigns import campaign_file
from bot.files.sheets import sheet_files, sheet_workbook
from bot.runtime.uploads import UploadParts
from bot.workers import resume
from rules import Refusal

FIXTURES = Path(__file__).parent.parent / "tests" / "fixtures"
MEMORY, SECONDS_A_FILE = 1 << 30, 10
_AWKWARD = (
    b"9" * 5000, b"1e999", b"-1", b"0", b"NaN", b"null", b"true", b"[]", b"{}", b'""', b'"\\ud800"', b'"\\u0000"',
    b"\x00", b"\xff\xfe", b'"', b",", b";", b"\n", b"\r", b"=1+1", b"1/0", b"99999999999999999999", "½".encode(),
)  # fmt: skip

_CELL_PARTS = ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "content.xml")
_WORKBOOK_SHARE = 0.02
"""The share of the files that are workbooks. It is small, since each is read by a process of its own."""

Reader = Callable[[bytes], object]


def repacked(workbook: str, change: Callable[[bytes], bytes]) -> bytes:
    """A fixture whose cells' XML has been changed, in an archive that is still sound."""
    copy = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / workbook) as old, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name in _CELL_PARTS else old.read(name))
    return copy.getvalue()


def huge_workbooks() -> Iterator[bytes]:
    """Each is a few kilobytes, and would fill the memory."""
    for row, column in ((1048576, b"XFD"), (1048576, b"CA"), (200000, b"T")):
        far = b'<row r="%d"><c r="%s%d"><v>1</v></c></row></sheetData>' % (row, column, row)
        yield repacked("roster.xlsx", methodcaller("replace", b"</sheetData>", far))
    repeated = (
        b'<table:table-row table:number-rows-repeated="50000"><table:table-cell table:number-columns-repeated="1000" '
        b'office:value-type="string"><text:p>a</text:p></table:table-cell></table:table-row></table:table>'
    )
    yield repacked("roster.ods", lambda xml: xml.replace(b"</table:table>", repeated))
    yield repacked("roster.xlsx", lambda xml: xml + b" " * sheet_workbook.MAX_UNPACKED)


def monsters() -> Iterator[tuple[Reader, bytes]]:
    most, head = sheet_files.MAX_BYTES - 50, json.dumps({"format": campaign_file.FORMAT, "version": 1})[:-1].encode()
    for data in (
        b"[" * most,
        b'{"a":' * (most // 5),
        b'{"name":"A","health":' + b"9" * most + b"}",
        b"[" + b"{}," * (most // 3) + b"{}]",
    ):
        yield sheet_files.read, data
    for filler in (b"a", b",", b"\n", b'"', b"A\n", b"A,1\nB,1\n", b",,,Sword\n", "\u0301".encode()):
        yield sheet_files.read, b"name,health,speed,weapon\n" + filler * (most // len(filler))
        yield sheet_files.read, filler * (most // len(filler))
    yield sheet_files.read, b" " * (most * 2)
    yield sheet_files.read, b"name,health," + b",".join(b"x%d" % n for n in range(most // 9))
    yield sheet_files.read, b"[" + b",".join(b'{"name":"A","power":1,"x%d":1}' % n for n in range(most // 40)) + b"]"
    yield from ((sheet_files.read, data) for data in huge_workbooks())
    yield read_campaign, head + b',"name":' + b"[" * 4_000_000
    yield read_campaign, gzip.compress(b" " * (3 * campaign_file.MAX_UNPACKED))
    for key, item in ((b"encounters", b"{}"), (b"audit", b"0"), (b"gms", b"[]")):
        for size in (2_300_000, 11_000_000, campaign_file.MAX_UNPACKED):
            yield (
                read_campaign,
                gzip.compress(head + b',"%s":[' % key + (item + b",") * (size // 4) + item + b"]}", 1),
            )


def read_first_part(unpacked: bytes) -> None:
    read_campaign(gzip.compress(unpacked, 1), (FIXTURES / "campaign-2-of-2.jsonl.gz").read_bytes())


def read_campaign(*files: bytes) -> None:
    parts = UploadParts("", len(files))
    for number, data in enumerate(files, 1):
        parts.store(number, data)
    work = unpack(parts.files)
    ids = {character.id: character.id for character in resume(work, None).characters}
    while resume(work, ids):
        pass


def mangled_workbook(chance: Random) -> bytes:
    """Damaged in its cells' XML, or in the bytes of the file itself."""

    def damaged(data: bytes) -> bytes:
        start, end = chance.choice([match.span() for match in re.finditer(rb"\w+", data)])
        new = chance.choice((*_AWKWARD, chance.randbytes(end - start)))
        return data[:start] + new + data[end:]

    name = chance.choice(("roster.xlsx", "roster.ods", "roster.xls"))
    if name == "roster.xls" or chance.random() < 0.3:
        data = bytearray((FIXTURES / name).read_bytes())
        for _ in range(chance.randint(1, 8)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        return bytes(data)
    return repacked(name, damaged)


def mangled(chance: Random) -> Iterator[tuple[Reader, bytes]]:
    readers: dict[str, Reader] = {
        "roster.csv": sheet_files.read,
        "sheets.json": sheet_files.read,
        "1.1.0/roster.csv": sheet_files.read,
        "1.1.0/sheets.json": sheet_files.read,
        "1.1.0/campaign.json": read_campaign,
        "campaign.json": read_campaign,
    }
    samples = [(reader, (FIXTURES / name).read_bytes()) for name, reader in readers.items()]
    samples.append((read_first_part, gzip.decompress((FIXTURES / "campaign-1-of-2.jsonl.gz").read_bytes())))
    tokens = [[match.span() for match in re.finditer(rb'-?[\d.]+|"[^"]*"|[A-Za-z]+', data)] for _, data in samples]
    while True:
        if chance.random() < _WORKBOOK_SHARE:
            yield sheet_files.read, mangled_workbook(chance)
            continue
        n = chance.randrange(len(samples))
        reader, data = samples[n]
        for start, end in sorted(chance.sample(tokens[n], chance.randint(1, 3)), reverse=True):
            other = slice(*chance.choice(tokens[n]))
            data = (
                data[:start]
                + chance.choice((*_AWKWARD, *[samples[n][1][other]] * 10, b"", chance.randbytes(2)))
                + data[end:]
            )
        yield reader, data[: chance.randrange(len(data))] if chance.random() < 0.05 else data


def survives(reader: Reader, data: bytes) -> bool:
    """Returns whether the file was read. Any error other than a refusal that fits in a message is a crash."""
    try:
        reader(data)
    except Refusal as refusal:
        assert refusal.reason.encode()
        return False
    return True


def main(files: int = 100_000, seed: int = 1) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    tried, read, slowest = 0, 0, 0.0
    for cases in (monsters(), islice(mangled(Random(seed)), files)):
        for reader, data in cases:
            began = time.process_time()
            tried, read = tried + 1, read + survives(reader, data)
            slowest = max(slowest, time.process_time() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{tried:,} files: {read:,} read, the rest refused. Slowest {slowest:.1f} s; peak memory {peak:.0f} MiB.")
    return 0 if slowest <= SECONDS_A_FILE else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
