"""The sample simulation, through every path that leads to a dataset."""

import os
from pathlib import Path

import numpy as np
import pytest
from programs import ROOT, pvpython, run
from stored import grids, numbers, read, steps

PATHS = ["catalyst2", "legacy", "extractor"]


def simulate(path, ranks, *arguments, asynchronous=False):
    settings = {"TOLERANCE": "1e-3", "OUTPUT": "datasets", "ASYNC": str(int(asynchronous))}
    environment = {f"WAVEPATCH_CATALYST_{key}": value for key, value in settings.items()}
    environment["CATALYST_IMPLEMENTATION_NAME"] = "wavepatch"
    command = [f"gray_scott_{path}"]
    if path == "extractor":
        script = (ROOT / "samples/in_situ/extractor.py").read_text()
        Path("script.py").write_text(f"{script}extractor.Writer.Async = {int(asynchronous)}\n")
        command = ["gray_scott_legacy", "script.py"]
    said = run(*command, *arguments, ranks=ranks, env=os.environ | environment).stderr
    # ParaView 5.11 gives the first step to a script's source twice, and warns of that.
    return "\n".join(line for line in said.splitlines() if "not after last time step" not in line)


@pytest.fixture(scope="module")
def direct(tmp_path_factory):
    dataset = tmp_path_factory.mktemp("direct") / "direct"
    run("gray_scott", f"{dataset}.wvp", 70, 4, 20, ranks=2)
    return dataset


def assert_same(dataset, direct):
    assert [(s["step"], s["time"]) for s in steps(dataset)] == [(i, i) for i in (20, 40, 60, 80)]
    assert grids(dataset) == grids(direct)
    for step, field in (20, "U"), (60, "V"), (80, "U"), (80, "V"):
        values = read(direct, field, "--step", step)
        assert np.ptp(values) > 0.1
        assert read(dataset, field, "--step", step).tobytes() == values.tobytes()


@pytest.mark.parametrize("ranks", [1, 4])
@pytest.mark.parametrize("path", PATHS)
def test_values_are_those_of_the_cxx_api(path, ranks, direct):
    assert simulate(path, ranks, 70, 4, 20) == ""
    assert_same("datasets/grid", direct)


@pytest.mark.parametrize("path", PATHS)
def test_a_relaunch_carries_on(path, direct):
    simulate(path, 1, 70, 3, 20, asynchronous=True)
    said = simulate(path, 3, 70, 4, 20, 2, asynchronous=True)
    assert said.count("steps from 40 on move") == 1
    assert_same("datasets/grid", direct)
    (aside,) = Path("datasets/grid.wvp/set-aside").iterdir()
    Path("aside.wvp").symlink_to(aside)
    assert numbers("aside") == [40, 60]


@pytest.mark.parametrize("path", ["catalyst2", "legacy"])
def test_the_simulation_hears_of_a_failed_step(path):
    Path("grid.wvp").write_text("in the way")
    environment = os.environ | {"CATALYST_IMPLEMENTATION_NAME": "wavepatch"}
    said = run(f"gray_scott_{path}", 16, 2, 1, ranks=2, env=environment, status=1).stderr
    assert "step 1 was not written" in said


def test_an_extractor_rewinds_only_at_the_start_of_a_run():
    Path("pipeline.py").write_text((ROOT / "samples/in_situ/extractor.py").read_text())
    said = pvpython(
        """
        from paraview.catalyst import bridge
        from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
        bridge.initialize()
        bridge.add_pipeline("pipeline.py", 2)
        source = vtkRTAnalyticSource()
        source.Update()
        for time, cycle in enumerate([0, 10, 20, 10, 30]):
            bridge.coprocess(time, cycle, source.GetOutput(), name="grid")
        bridge.finalize()
        """,
        errors=True,
    ).stderr
    assert "gone back from 20" in said
    assert numbers("datasets/grid") == [0, 10, 20, 30]
    assert not Path("datasets/grid.wvp/set-aside").exists()


def test_the_benchmark_writes_the_same_data_in_every_way():
    options = "--size", 20, "--spin-up", 5, "--interval", 2, "--rounds", 2
    table = run("in_situ_benchmark", "scratch", *options, ranks=2).stdout
    assert len(table.splitlines()) == 2 + 7 and ".pvti extractor" in table
    datasets = [path.with_suffix("") for path in Path("scratch").rglob("*.wvp")]
    assert [numbers(dataset) for dataset in datasets] == [[0, 1, 2]] * 6
    assert len({read(dataset, "V").tobytes() for dataset in datasets}) == 1
    assert len(list(Path("scratch/pvti").glob("*.pvti"))) == 3
