"""The comparison with NetCDF-4, at a tiny size."""

import json
import sys
from pathlib import Path

from programs import ROOT, run


def test_both_formats_are_measured_at_the_same_error():
    script = ROOT / "benchmarks/netcdf/against_netcdf.py"
    options = "--size", 2, "--grid", 121, 240, "--repeats", 1, "--json", "results.json"
    said = run(sys.executable, "-B", script, *options).stdout
    measured = json.loads(Path("results.json").read_text())
    ours = measured["results"].pop("wavepatch")
    assert measured["raw_bytes"] >= 2e6
    assert len(measured["results"]) == 4
    for name, theirs in measured["results"].items():
        assert name in said
        assert ours["bytes"] < theirs["bytes"] < measured["raw_bytes"] / 2
        for field, error in theirs["errors"].items():
            assert 0.9 * error < ours["errors"][field] < 1.01 * error
    assert [path.name for path in Path().iterdir()] == ["results.json"]
