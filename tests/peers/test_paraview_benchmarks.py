import re
import sys
from pathlib import Path

import numpy as np
import pytest
from programs import ROOT, require, run

pytestmark = pytest.mark.slow


def test_both_formats_are_drawn_and_a_zoom_reaches_level_0():
    require("pvpython")
    np.random.default_rng(0).random((8, 8, 8), "f4").tofile("a_8x8x8_float32.raw")
    # One round instead of three, since each starts ParaView twice.
    script = "import sys, first_picture as p; p.REPEATS = 1; p.main(*sys.argv[1:])"
    arguments = Path("a_8x8x8_float32.raw").resolve(), Path.cwd(), 32
    said = run(sys.executable, "-B", "-c", script, *arguments, cwd=ROOT / "benchmarks").stdout
    assert re.findall(r"^(\w+): \.vti [\d.]+ s, \.wvp [\d.]+ s", said, re.M) == ["load", "picture"]
    assert "level-0 patches 1," in said


def test_a_probe_between_patches_reads_eight_of_them_in_each_step():
    require("pvpython")
    np.random.default_rng(0).random((8, 8, 8), "f4").tofile("a_8x8x8_float32.raw")
    script = ROOT / "benchmarks/exact_measurements.py"
    said = run(sys.executable, "-B", script, "a_8x8x8_float32.raw", ".", 256, 4).stdout
    patches = dict(re.findall(r"^([\w ]+): [\d.]+ s, ([\d.]+) patches a step", said, re.M))
    # The picture has put the coarse levels of the first step into the cache.
    assert 7 <= float(patches["Probe over time"]) <= 8
    assert 4 <= float(patches["Plot Over Line"]) < 32


def test_an_unstructured_mesh_is_written_and_drawn_in_both_formats():
    require("pvpython")
    script = ROOT / "benchmarks/unstructured/against_pvtu.py"
    said = run(sys.executable, "-B", script, ".", "hexahedra", 8000, 1).stdout
    compared = re.findall(r"^([\w ]+): [\d.]+ s, \.pvtu [\d.]+ s", said, re.M)
    assert compared == ["first step", "further step", "first picture"]
