"""NRRD files as Teem reads them, and MetaImage files."""

import gzip
import os
import resource
import zlib
from pathlib import Path

import numpy as np
import pytest
from converting import converted, refusal, stored_grid
from programs import wavepatch

VALUES = (np.arange(24, dtype="<i2") * 3).reshape(2, 3, 4)
DATA = VALUES.tobytes()
TEXT = " ".join(map(str, VALUES.ravel())).encode()
NRRD = "NRRD0004\ntype: short\ndimension: 3\nsizes: 4 3 2\nendian: little\n"
META = "NDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\n"


def nrrd(lines="", encoding="raw", data=DATA, start=NRRD):
    Path("a.nrrd").write_bytes(f"{start}{lines}encoding: {encoding}\n\n".encode() + data)
    return "a.nrrd"


def mha(lines="", data=DATA):
    Path("a.mha").write_bytes(f"{META}{lines}ElementDataFile = LOCAL\n".encode() + data)
    return "a.mha"


FORMS = {
    "newline after the data": ("", "raw", DATA + b"\n"),
    "other data around": ("byte skip: 4\n", "raw", b"head" + DATA + b"tail"),
    "counted from the end": ("byte skip: -3\n", "raw", b"head" + DATA + b"12"),
    "gzip with a newline after": ("", "gzip", gzip.compress(DATA + b"\n") + b"\r\n"),
    "gzip members": ("", "gz", b"".join(map(gzip.compress, (DATA[:7], b"", DATA[7:])))),
    "gzip with skips": (
        "line skip: 1\nbyte skip: 3\n",
        "gzip",
        b"a\n" + gzip.compress(b"abc" + DATA),
    ),
    "gzip from the end": ("byte skip: -1\n", "gzip", gzip.compress(b"abc" + DATA)),
    "text with a skip": ("byte skip: 5\n", "ascii", b"title" + TEXT),
    "text with commas": ("", "txt", TEXT.replace(b" ", b", ", 9).replace(b"6 ", b"6 , ")),
    "text with a footer": ("", "text", TEXT + b"\n# made in 1999\n"),
    "the user's keys": ("a:b:=c: d\nspacings:=1,5\n", "raw", DATA),
}


@pytest.mark.parametrize("name", FORMS)
def test_nrrd_data_is_found(name):
    np.testing.assert_array_equal(converted(nrrd(*FORMS[name])), VALUES, strict=True)


@pytest.mark.parametrize(
    ("lines", "origin", "spacing"),
    [
        ("axis mins: 0 0 0\naxis maxs: 4 6 -1\n", [0.5, 1, -0.25], [1, 2, -0.5]),
        ("axis mins: 0 0 0\naxis maxs: 6 6 6\ncenters: node cell ???\n", [0, 1, 1.5], [2, 2, 3]),
        ("axis mins: 0 nan 1\nspacings: 2 3 nan\n", [1, 0, 1.5], [2, 3, 1]),
    ],
)
def test_nrrd_axes_hold_cells_unless_they_say_node(lines, origin, spacing):
    wavepatch("convert", nrrd(lines), "out.wvp")
    assert (stored_grid()["origin"], stored_grid()["spacing"]) == (origin, spacing)


HUGE = NRRD.replace("4 3 2", "100000 100000 100000")
BAD = {
    "huge text": (lambda: nrrd("", "ascii", TEXT, HUGE), "too few for the 1000000000000000"),
    "huge gzip": (lambda: nrrd("", "gzip", gzip.compress(DATA), HUGE), "too few for"),
    "huge raw": (lambda: nrrd(start=HUGE), "has 24 values"),
    "more data": (lambda: nrrd(data=DATA * 2), "'byte skip: 0'"),
    "shifted data": (lambda: nrrd(data=b"\n" + DATA), "24.5 values"),
    "more gzip": (lambda: nrrd("", "gzip", gzip.compress(DATA) * 2), "has 48 values"),
    "more text": (lambda: nrrd("", "ascii", TEXT + b" 1"), "has 25 values"),
    "comma in text": (lambda: nrrd("", "ascii", TEXT + b",5"), "decimals with a point"),
    "comma in spacings": (lambda: nrrd("spacings: 0,5 1 1\n"), "decimals with a point"),
    "spacings as a vector": (lambda: nrrd("spacings: (1,5) 2\n"), "'spacings' must be 3"),
    "uneven vectors": (
        lambda: nrrd("space dimension: 3\nspace directions: (1,0,0,0) (1,0) (0,0,1)\n"),
        "3 vectors of 3 numbers",
    ),
    "components last": (
        lambda: nrrd("space dimension: 2\nspace directions: (1,0) (0,1) none\n"),
        "axis 2 has no direction",
    ),
    "too few centers": (lambda: nrrd("centers: node\n"), "each of the 3 axes"),
    "unknown center": (lambda: nrrd("centers: node point node\n"), "'point'"),
    "misspelt field": (lambda: nrrd("spacing: 2 2 2\n"), "'spacing: 2 2 2'"),
    "no separator": (lambda: mha("ElementSpacing 2 2 2\n"), "'ElementSpacing 2 2 2'"),
    "too few numbers": (lambda: mha("Offset = 1 2\n"), "'Offset' must be 3"),
    "more zlib": (lambda: mha("CompressedData = True\n", zlib.compress(DATA * 2)), "48 values"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_volume_is_refused(name):
    make, cause = BAD[name]
    assert cause in refusal(make())


def test_meta_image_lines_count_after_the_data_file_and_with_colons():
    Path("a.raw").write_bytes(DATA + b"\r\n")
    Path("a.mhd").write_text(
        META + "Offset: 1 2 3\nElementDataFile = a.raw\nElementSpacing = 4 5 6"
    )
    np.testing.assert_array_equal(converted("a.mhd"), VALUES)
    assert (stored_grid()["origin"], stored_grid()["spacing"]) == ([1, 2, 3], [4, 5, 6])


@pytest.mark.parametrize("ranks", [2, 7])
def test_each_rank_unpacks_the_rows_of_its_patches(ranks):
    values = np.random.default_rng(0).integers(0, 99, (11, 35, 20, 2)).astype(">u2")
    start = "NRRD0004\ntype: ushort\ndimension: 4\nsizes: 2 20 35 11\nendian: big\n"
    nrrd("kinds: vector domain domain domain\n", "gzip", gzip.compress(values.tobytes()), start)
    np.testing.assert_array_equal(converted("a.nrrd", "--patch", 8, ranks=ranks), values)
    assert sorted(map(str, Path().iterdir())) == ["a.nrrd", "out.npy", "out.wvp"]


def test_no_room_to_unpack_is_an_error_that_names_the_folder():
    Path("small").mkdir()
    said = refusal(
        nrrd("", "gzip", gzip.compress(DATA)),
        env={**os.environ, "TMPDIR": "small"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
    )
    assert "TMPDIR" in said and "'small/" in said
