"""With the real AMReX and WarpX, at a small size. No test looks at how long something took."""

import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch as package
from packages import require_path
from pages import BUILD
from programs import ROOT, run, wavepatch

pytestmark = pytest.mark.slow

READ_WITH_AMREX = """
import importlib, sys
from pathlib import Path
import numpy as np, wavepatch
plotfile, mesh = Path(sys.argv[1]), wavepatch.open(sys.argv[2])[0].amr[""]
axes = len(mesh.shape)
amrex = importlib.import_module(f"amrex.space{axes}d")
amrex.initialize(["amrex.verbose=0", "tiny_profiler.enabled=0"])
names = (plotfile / "Header").read_text().splitlines()[2:]
def check(name, field, r):
    path = f"raw_fields/Level_{r}/{name}" if field.nodal else f"Level_{r}/Cell"
    multifab = amrex.VisMF.Read(str(plotfile / path))
    ghosts = [multifab.n_grow_vect[a] for a in range(axes)]
    inner = (*(slice(n, -n or None) for n in ghosts), ..., 0 if field.nodal else names.index(name))
    read = dict(zip((box.start for box in field.boxes(r)), field.read_boxes(r)))
    for tile in multifab:
        values = multifab.array(tile).to_numpy()[inner]
        ours = read.pop(tuple(tile.validbox().small_end[a] for a in reversed(range(axes))))
        assert np.abs(values.T.reshape(ours.shape) - ours).max() <= field.tolerance[0], (name, r)
    assert not read
for name, field in mesh.items():
    for r in range(mesh.refinements):
        check(name, field, r)
print("checked", len(mesh))
"""

WARPX = f"""
import sys
sys.path.insert(0, {str(ROOT / "samples/bindings")!r})
from warpx_wakefield import *
simulation = set_up()
simulation.add_diagnostic(picmi.FieldDiagnostic(
    name="diag1", grid=simulation.solver.grid, period=40, data_list=["Ey"],
    warpx_plot_raw_fields=True))
simulation.add_diagnostic(picmi.ParticleDiagnostic(name="diag1", period=40))
run(simulation, "api.wvp", 80)
"""


def with_amrex(*arguments):
    python = require_path(BUILD / "amr-peers/bin/python", "AMReX")
    return run(python, "-B", *arguments, env=os.environ | {"OMP_NUM_THREADS": "1"}).stdout


@pytest.mark.parametrize("ranks", [1, 3, 8])
@pytest.mark.parametrize("tolerance", [0, 1e-3])
def test_amrex_finds_the_same_values_in_its_plotfiles(public_data, ranks, tolerance):
    plotfiles = [path.parent for path in public_data.glob("amr/*/Header")]
    assert len(plotfiles) >= 5
    for path in plotfiles:
        wavepatch(
            "convert", path, "a.wvp", "--overwrite", "--relative-tolerance", tolerance, ranks=ranks
        )
        assert "checked" in with_amrex("-c", READ_WITH_AMREX, path, "a.wvp")


def test_warpx_writes_through_the_api_what_its_plotfiles_hold():
    with_amrex("-c", WARPX)
    wavepatch("convert", *Path("diags").glob("diag1*[48]0"), "converted.wvp")
    direct, converted = package.open("api.wvp"), package.open("converted.wvp")
    assert direct.numbers.tolist() == [40, 80]
    assert direct[0].amr[""].origin != direct[1].amr[""].origin
    for step in direct:
        ours, theirs = step.amr[""], converted.step(step.number).amr[""]
        assert np.allclose(ours.origin, theirs.origin, rtol=1e-12, atol=0)
        assert [ours[f"E{axis}"].nodal for axis in "xyz"] == ["y", "xy", "x"]
        assert ours["Ey"].range[0][1] > 1e12
        for name, r in ((name, r) for name in ours for r in (0, 1)):
            assert ours[name].boxes(r) == theirs[f"{name}_fp"].boxes(r)
            assert all(
                map(np.array_equal, ours[name].read_boxes(r), theirs[f"{name}_fp"].read_boxes(r))
            )
        positions = (
            one.particles["electrons"].read()["position"]
            for one in (step, converted.step(step.number))
        )
        assert np.array_equal(*(np.unique(one, axis=0) for one in positions))


def test_the_benchmarks_run():
    np.random.default_rng(0).random((16, 16, 16), "f4").tofile("a_16x16x16_float32.raw")
    said = run(
        sys.executable,
        "-B",
        ROOT / "benchmarks/amr/compare.py",
        "a_16x16x16_float32.raw",
        ".",
        64,
        1,
    ).stdout
    assert re.findall(r"^([\w ]+): plotfile [\d.]+ s", said, re.M) == [
        "synced write",
        "first picture",
    ]
    assert min(json.loads(Path("amr-64/writing.json").read_text())["boxes"]) > 0
    assert len(run("amr_scaling", ".", 10).stdout.splitlines()) == 5
