"""A dataset whose text files went through Git, FTP or an editor is the same dataset."""

from pathlib import Path

import numpy as np
import pytest
from programs import info, snapshot, wavepatch
from stored import numbers, read
from wavepatch import write

RUN = Path("run.wvp")
MARK = b"\xef\xbb\xbf"
ATTRIBUTES = {"notes": "two\r\nlines\n"}
CHANGES = {
    "CRLF": lambda text: text.replace(b"\n", b"\r\n"),
    "a byte order mark": lambda text: MARK + text,
    "a final newline": lambda text: text + b"\n",
    "all three": lambda text: MARK + (text + b"\n").replace(b"\n", b"\r\n"),
}


@pytest.fixture(autouse=True)
def _three_steps(_in_empty_directory):
    for step in range(3):
        values = np.full((2, 3, 4), step, "f4")
        write(RUN, {"T": values}, mode="append", attributes=ATTRIBUTES, sync=False)
    np.save("T.npy", values)


def convert_text(change, suffixes=(".json", ".txt")):
    for file in RUN.rglob("*"):
        if file.suffix in suffixes:
            file.write_bytes(CHANGES[change](file.read_bytes()))


@pytest.mark.parametrize(
    ("change", "suffixes"),
    [*((change, (".json", ".txt")) for change in CHANGES), ("CRLF", (".txt",))],
)
def test_it_opens_anywhere_and_can_be_added_to(change, suffixes, serve):
    expected = info(RUN)
    convert_text(change, suffixes)
    before = snapshot(RUN)
    for location in RUN, f"{serve()}/{RUN}", f"{serve('max_ranges 0;')}/{RUN}":
        assert info(location) == expected
        wavepatch("verify", location)
    assert "needs no repair" in wavepatch("repair", RUN).stderr
    assert snapshot(RUN) == before
    wavepatch("convert", "T.npy", RUN, "--append")
    wavepatch("verify", RUN)
    assert numbers("run") == [0, 1, 2, 3] and (read("run", "T", "--step", 1) == 1).all()


def test_it_can_be_repaired():
    expected = info(RUN)
    convert_text("all three")
    (RUN / "manifest.json").unlink()
    wavepatch("repair", RUN)
    assert info(RUN) == expected


@pytest.mark.parametrize("pattern", ["manifest.json", "steps-*.txt", "steps/000001-*/step.json"])
def test_damage_is_still_found(pattern):
    convert_text("CRLF")
    (file,) = RUN.glob(pattern)
    text = bytearray(file.read_bytes())
    text[len(text) // 2] ^= 1
    file.write_bytes(text)
    said = wavepatch("verify", RUN, status=1).stderr
    assert said.count("is damaged") == 1 and f"{file}' is damaged" in said
