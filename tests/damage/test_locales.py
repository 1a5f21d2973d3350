"""A host program's locale changes no byte that is written, read or printed."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from programs import run

# What each makes of 1234.5 in a stream, and its decimal point in C. Turkish also has a dotless i.
LOCALES = {"tr_TR.ISO-8859-9": "1.234,5 ,"}
COMMANDS = """
    convert ../T_1201x3x2_float32.raw a.wvp --tolerance 0.0015 --origin 1234.5,0.25,-1e-7
        --spacing 0.1,1000.5,2 --step 12000 --time 1234.75 --fill -9999.5 --files 1;
    convert ../T.npy a.wvp --append --relative-tolerance 1.5e-3 --codec zfp --time 2000.125;
    convert ../dust p.wvp --particles dust --tolerance 0.25 --time 0.5;
    convert a.wvp a.idx --step 12000;
    convert a.idx from-idx.wvp;
    convert a.wvp copy.wvp --tolerance 0.5;
    extract a.wvp a.npy --step 12000 --bounds 1240.5:1300.25,:,:;
    extract a.wvp a.VTI --step 12000;
    extract a.wvp a.vtr --step 12000;
    extract a.wvp a.pvti;
    extract a.wvp series.pvd;
    extract p.wvp p.vtp --fraction 0.75;
    extract p.wvp p --particles dust --where mass=0.5:1500.5;
    verify a.wvp; info a.wvp; info a.wvp --json; info p.wvp; info p.wvp --json
"""
THROUGH_THE_LIBRARY = """
import locale, numpy, wavepatch
locale.setlocale(locale.LC_ALL, "")
attributes = {"dt": 1234.5, "count": 1234567}
wavepatch.write("python.wvp", {"T": numpy.load("../T.npy")}, attributes=attributes, time=0.75,
                coordinates={"z": [0.5, 1000.25]}, tolerance=0.125)
dataset = wavepatch.open("python.wvp")
assert (dataset.attributes, dataset[0].time) == (attributes, 0.75)
assert dataset[0]["T"].coordinates["z"].tolist() == [0.5, 1000.25]
"""


def contents(folder):
    """Without the random tokens, the checksums that cover them, and files' times."""
    found = {}
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        data = path.read_bytes()
        if path.name.startswith(("manifest", "attributes-", "steps-")):
            data = re.sub(rb"\b[0-9a-f]{16}\b", b"", data)
        if path.name == ".wavepatch.json":
            data = re.sub(rb'( -?)[0-9]+"', rb'"', data)
        found[re.sub(r"[0-9a-f]{16}", "", str(path.relative_to(folder)))] = data
    return found


def work_in(name):
    Path(name).mkdir()
    options = {
        "cwd": name,
        "env": os.environ | {"LC_ALL": name, "LOCPATH": str(Path("locales").absolute())},
    }
    assert run("in_locale", **options).stdout.strip() == LOCALES.get(name, "1234.5 .")
    run(sys.executable, "-c", THROUGH_THE_LIBRARY, **options)
    printed = [run("in_locale", *line.split(), **options).stdout for line in COMMANDS.split(";")]
    return contents(name), printed


@pytest.mark.parametrize("name", LOCALES)
def test_the_same_bytes_as_in_the_c_locale(name):
    language, charmap = name.split(".")
    if not Path("/usr/share/i18n/locales", language).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("locales is not installed")
    Path("locales").mkdir()
    run("localedef", "-i", language, "-f", charmap, f"locales/{name}")
    random = np.random.default_rng(0)
    values = 5000 * random.random((2, 3, 1201), "f4")
    values.tofile("T_1201x3x2_float32.raw")
    np.save("T.npy", values)
    Path("dust").mkdir()
    np.save("dust/position.npy", 5000 * random.random((2000, 3)))
    np.save("dust/mass.npy", 5000 * random.random(2000))

    (expected, expected_text), (found, text) = work_in("C"), work_in(name)
    assert text == expected_text
    assert b'Origin="1234.5 0.25 -1e-07"' in expected["a.VTI"]
    assert found.keys() == expected.keys()
    assert [path for path in expected if found[path] != expected[path]] == []
