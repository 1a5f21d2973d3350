"""Save Data, on one process and on several ranks."""

from pathlib import Path

import numpy as np
import pytest
from programs import info, wavepatch
from saving import save
from stored import code, fields, grids, read


@pytest.mark.parametrize("ranks", [None, 4])
def test_pieces_join_and_keep_their_place(ranks):
    messages, _ = save(
        """
        store("faces", "partitions(*at, half(0), half(1))")
        store("ghosts", "partitions(*at, half(0, ghosts=2), half(1, ghosts=2))")
        store("origins", "blocks(*at, a=half(1, local=True), b=half(0, local=True, ghosts=1))")
        store("copies", "partitions(0, 1, half(0), half(1))")
        store("stretched", "blocks(*at, a=half(0, rectilinear=True, ghosts=1),"
                          "b=half(1, rectilinear=True, local=True))")
        store("apart", "blocks(*at, near=half(0), far=piece((20, 0, 0), (22, 2, 2)))")
        store("gap", "partitions(*at, half(0), half(2))", AllowGaps=1, Fill=-7.5)
        store("blanked", "partitions(*at, changed(half(0), blank), half(1))")
        """,
        ranks,
    )
    assert set(messages.values()) == {""}
    for name in "faces", "ghosts", "origins", "copies", "stretched":
        np.testing.assert_array_equal(read(name, "p"), code((2, 3, 4), (11, 12, 13)))
        np.testing.assert_array_equal(read(name, "c"), code((2, 3, 4), (10, 11, 12)))
        assert sorted(fields(name)) == ["c", "p"]
        place = "9:9,25:25,36:36" if name == "stretched" else "3.5:3.5,10.5:10.5,30.5:30.5"
        assert read(name, "p", "--bounds", place).item() == 60503
    assert [grid["name"] for grid in grids("apart")] == ["near", "far"]
    np.testing.assert_array_equal(read("apart", "c", "--grid", "far"), code((20, 0, 0), (22, 2, 2)))
    assert read("gap", "p")[0, 0, 4:9].tolist() == [40306, -7.5, -7.5, -7.5, 40310]
    flags = read("blanked", "vtkGhostType")
    assert flags[0, 0, 1] == flags.sum() == 2


@pytest.mark.parametrize("ranks", [None, 4])
def test_refusals_name_the_cause_and_leave_nothing(ranks):
    messages, stderr = save(
        """
        store("rotated", "partitions(*at, half(0), changed(half(1), rotate))")
        store("view", "partitions(*at, half(0), changed(half(1), mark))")
        store("gap", "partitions(*at, half(0), half(2))")
        store("empty", "partitions(*at)")
        store("patch", Wavelet(), Patch=48)
        store("cells", Tetrahedralize(Wavelet()))
        store("curved", Transform(Wavelet()))
        store("kept", "partitions(*at, half(0))")
        store("kept", "partitions(*at, half(1))")
        store("notes", "partitions(*at, changed(half(0), annotate))", Tolerance=0.5)
        """,
        ranks,
        errors=True,
    )
    causes = {
        "rotated": "rotated image",
        "view": "Progressive off",
        "gap": "gap",
        "empty": "is empty",
        "patch": "power of two",
        "cells": "unstructured",
        "curved": "curvilinear",
        "kept": "exists",
    }
    for name, cause in causes.items():
        assert cause in messages[name] and cause in stderr
    assert all("Resample To Image" in messages[name] for name in ("rotated", "cells", "curved"))
    assert sorted(path.name for path in Path().glob("*.wvp")) == ["kept.wvp", "notes.wvp"]
    assert read("kept", "p")[0, 0, 0] == 40302

    for left_out_or_renamed in "'labels'", "'history'", "'p (cells)'":
        assert stderr.count(left_out_or_renamed) == 1
    assert fields("notes")["p"]["tolerance"] == [0.75]
    assert info("notes.wvp")["steps"][0]["attributes"] == {"Reynolds": 180.5}
    assert read("notes", "p (cells)").dtype == np.int16


@pytest.mark.parametrize("ranks", [None, 3])
def test_time_steps_and_options(ranks):
    values = np.random.default_rng(1).random((3, 20, 21, 22), dtype=np.float32)
    for step, time in enumerate([0.5, 1.5, 4]):
        np.save("T.npy", values[step])
        wavepatch("convert", "T.npy", "in.wvp", "--append", "--time", time)
    save(
        """
        reader = OpenDataFile("in.wvp")
        SaveData("all.wvp", Wavelet())
        store("all", reader, WriteTimeSteps=1, Overwrite=1, Tolerance=0.01, Patch=[8, 16, 4],
             Codec="zfp", Files=2, Layout="patch")
        store("again", OpenDataFile("all.wvp"), WriteTimeSteps=1, Tolerance=0.02)
        for time in 4, 1.5:
            CreateWriter("some.wvp", reader, Append=1).UpdatePipeline(time)
        """,
        ranks,
    )
    steps = info("all.wvp")["steps"]
    assert [(step["step"], step["time"]) for step in steps] == [(0, 0.5), (1, 1.5), (2, 4)]
    assert (steps[0]["files"], steps[0]["layout"]) == (2, "patch")
    assert (grids("all")[0]["patch"], fields("all")["T"]["codec"]) == ([8, 16, 4], "zfp")
    for step in range(3):
        assert 0 < np.abs(read("all", "T", "--step", step) - values[step]).max() <= 0.01
    assert fields("again")["T"]["tolerance"] == pytest.approx([0.03])
    assert np.abs(read("again", "T") - read("all", "T")).max() <= 0.02
    assert [step["time"] for step in info("some.wvp")["steps"]] == [4, 1.5]
    np.testing.assert_array_equal(read("some", "T"), values[1])


def test_input_that_fails_on_one_rank_stops_all():
    np.save("T.npy", np.random.default_rng(2).random((64, 16, 16)))
    wavepatch("convert", "T.npy", "in.wvp", "--patch", 16, "--files", 4, "--order", "row")
    last = max(
        path for path in Path("in.wvp").rglob("*") if path.is_file() and path.stat().st_size > 20000
    )
    last.write_bytes(b"")
    messages, _ = save('store("out", OpenDataFile("in.wvp"))', ranks=3, errors=True)
    assert "vtkWavePatchReader failed" in messages["out"]
    assert not Path("out.wvp").exists()
