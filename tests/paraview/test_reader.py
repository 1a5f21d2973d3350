"""The reader in scripts: one uniform level."""

import os
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from programs import info, pvpython, skip_unless_it_can_save_on, snapshot, wavepatch
from wavepatch import OutputField, OutputGrid, Writer

pytestmark = pytest.mark.usefixtures("datasets", "either_plugin")


def test_every_level_is_a_valid_mesh_with_each_value_at_its_place():
    pvpython("""
        reader = OpenDataFile("small.wvp")
        assert reader.Level == 0 and not reader.Progressive
        reader.FillAsNaN = 0
        assert list(reader.GetProperty("GridNames")) == ["8", "9", "13", "stretched", "flat"]
        sizes = {"8": (8, 8, 8), "9": (9, 9, 9), "13": (13, 13, 13)}
        for grid, size in (sizes | {"stretched": (13, 9, 8), "flat": (13, 9, 1)}).items():
            for level in range(5):
                reader.Grid, reader.Level = grid, level
                mesh = output(reader)
                assert mesh.IsA("vtkRectilinearGrid" if grid == "stretched" else "vtkImageData")
                assert mesh.CheckAttributes() == 0
                k, j, i = np.meshgrid(*[range(0, n, 2**level) for n in size[::-1]], indexing="ij")
                index = i + 100 * j + 10000 * k
                assert (vtk_to_numpy(mesh.GetPointData().GetArray("index")) == index.ravel()).all()
                first_corners = index[tuple(slice(max(n - 1, 1)) for n in index.shape)]
                cells = vtk_to_numpy(mesh.GetCellData().GetArray("cell_index"))
                assert np.array_equal(cells, first_corners.ravel())
                where = np.stack([i, j, k], -1).reshape(-1, 3)
                if grid in sizes:
                    where = where * [1, 2, 5] + [1, 2, 3]
                elif grid == "stretched":
                    where = (where + 4) ** 1.2 / 2
                assert np.allclose([mesh.GetPoint(p) for p in range(len(where))], where)
    """)


def test_steps_arrays_regions_and_fill():
    pvpython("""
        reader = OpenDataFile("series.wvp/manifest.json", PointArrays=["index"])
        reader.CellArrays = []
        assert np.allclose(reader.TimestepValues, [0, 0.1, 0.2])
        gradient = Gradient(reader, ScalarArray=["POINTS", "index"])
        for time, step in [(0.2, 2), (0, 0), (0.19, 1), (0.2 - 1e-12, 2)]:
            mesh = output(gradient, time)
            assert mesh.GetDimensions() == (104 + 8 * step, 101, 101), (time, mesh.GetDimensions())
            assert mesh.GetBounds()[0] == step
            assert mesh.GetPointData().GetArray("index").GetValue(0) == 0.25 * step
        mesh = output(reader)
        assert mesh.GetPointData().GetNumberOfArrays() == 1
        assert mesh.GetCellData().GetNumberOfArrays() == 0

        part = WavePatchReader(FileName="series.wvp", Level=1)
        part.Region, part.UseRegion = [3, 9, 0, 4, 6, 6], 1
        mesh = output(part)
        assert mesh.GetBounds() == (4, 8, 0, 4, 6, 6)
        assert mesh.GetPointData().GetArray("index").GetValue(0) == 60004
        assert mesh.GetFieldData().GetArray("ErrorBound:distance").GetValue(0) == 1e-3
        assert status(part)["bytes_read"] < status(part)["stored_bytes"] / 50

        part = WavePatchReader(FileName="small.wvp")
        assert np.isnan(vtk_to_numpy(output(part).GetPointData().GetArray("index"))).sum() == 1
    """)


def test_values_equal_the_librarys_for_every_type():
    types = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
    for name in types:
        np.save(
            name,
            np.random.default_rng(1)
            .integers(0, 256, 480 * 8, "u1")
            .view(name)[:480]
            .reshape(6, 8, 10),
        )
        wavepatch("convert", f"{name}.npy", f"{name}.wvp")
    pvpython(f"""
        for name in {types}:
            array = output(OpenDataFile(name + ".wvp")).GetPointData().GetArray(name)
            assert not array.IsA("vtkCharArray")
            read = vtk_to_numpy(array)
            assert read.dtype == np.dtype(name)
            assert read.tobytes() == np.load(name + ".npy").tobytes()
    """)


def test_errors_name_the_cause():
    errors = pvpython(
        """
        WavePatchReader(FileName="missing.wvp").UpdatePipeline()
        reader = OpenDataFile("small.wvp")
        for name, value in [("Level", 9), ("Grid", "other")]:
            setattr(reader, name, value)
            reader.UpdatePipeline()
        reader.Level, reader.Grid = 1, "9"
        assert output(reader).GetNumberOfPoints() == 125
        """,
        errors=True,
    ).stderr
    for cause in ["'missing.wvp' does not exist", "no level 9", "no grid 'other'"]:
        assert cause in errors


def test_a_level_that_cannot_fit_suggests_one_that_does():
    with Path("zeros_1024x1024x1024_float32.raw").open("wb") as sparse:
        sparse.truncate(4 << 30)
    wavepatch("convert", "zeros_1024x1024x1024_float32.raw", "zeros.wvp")
    errors = pvpython(
        "OpenDataFile('zeros.wvp').UpdatePipeline()",
        errors=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30)),
    ).stderr
    assert "level 0 needs 4.29 GB" in errors
    assert "set Level to 1" in errors


def test_memory_that_others_use_is_not_taken_for_free():
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with Writer("huge.wvp", allow_gaps=True) as writer:
        writer.write([OutputGrid({"T": np.ones((1, 1, 1))}, shape=(1 << 13,) * 3)])
    held = np.ones(1 << 30, "u1")
    said = pvpython("OpenDataFile('huge.wvp').UpdatePipeline()", errors=True).stderr
    number, unit = re.search(r"and ([\d.]+) (.)B are available", said).groups()
    assert 0 < float(number) * 1000 ** " kMGT".index(unit) < total - held.size


def test_saving_keeps_the_fill_value_and_refuses_to_replace_the_input():
    wavepatch("convert", "small.wvp", "own.wvp", "--grid", "9")
    before = snapshot("own.wvp")
    script = """
        reader = OpenDataFile("own.wvp")
        SaveData("copy.wvp", reader)
        SaveData("own.wvp", Calculator(reader, Function="index"), Overwrite=1, WriteTimeSteps=1)
    """
    assert "it is the input" in pvpython(script, errors=True, status=1).stderr
    assert snapshot("own.wvp") == before
    fields = info("copy.wvp")["steps"][0]["grids"][0]["fields"]
    assert {field["name"]: field["fill"] for field in fields if "fill" in field} == {"index": 101}


@pytest.mark.parametrize(("dtype", "fill"), [("f4", 1e20), ("i2", -9999), ("i8", -(2**62))])
def test_a_declared_fill_value_is_nan(dtype, fill):
    values = np.full((4, 5, 6), 280, dtype)
    values[1] = fill
    np.save("T.npy", values)
    wavepatch("convert", "T.npy", "T.wvp", f"--fill={fill}")
    pvpython("""
        for progressive in 0, 1:
            reader = OpenDataFile("T.wvp", Progressive=progressive)
            values = vtk_to_numpy(output(reader).GetPointData().GetArray("T")).reshape(4, -1)
            assert reader.PointData["T"].GetRange() == (280, 280)
            assert np.isnan(values[1]).all() and (values[[0, 2, 3]] == 280).all()
        reader.FillAsNaN = 0
        values = vtk_to_numpy(output(reader).GetPointData().GetArray("T"))
        assert values.tobytes() == np.load("T.npy").tobytes()
    """)


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_script_fails_if_its_data_is_not_saved(ranks):
    skip_unless_it_can_save_on(ranks)
    wavepatch("convert", "small.wvp", "there.wvp", "--grid", "9")
    before = snapshot("there.wvp")
    options = {"ranks": ranks, "errors": True}
    result = pvpython('SaveData("there.wvp", Wavelet()); print("saved")', status=1, **options)
    assert "RuntimeError: Cannot write 'there.wvp'" in result.stderr and not result.stdout.count(
        "saved"
    )
    handled = """
        try:
            SaveData("there.wvp", Wavelet())
        except RuntimeError:
            SaveData("elsewhere.wvp", Wavelet())
    """
    pvpython(handled, **options)
    by_hand = 'writer = CreateWriter("there.wvp", Wavelet()); writer.UpdatePipeline()'
    pvpython(by_hand, status=1, **options)
    reading = '; writer.UpdatePropertyInformation(); print(writer.GetPropertyValue("ErrorMessage"))'
    assert "exists" in pvpython(by_hand + reading, **options).stdout
    assert snapshot("there.wvp") == before and Path("elsewhere.wvp").exists()


def test_a_step_that_lacks_the_grid_is_empty():
    with Writer("two.wvp") as writer:
        for step, grid in enumerate("aba"):
            writer.write([OutputGrid({"T": np.ones((8, 8, 8))}, name=grid)], step=step, time=step)
    pvpython("""
        for progressive in 0, 1:
            reader = WavePatchReader(FileName="two.wvp", Grid="a", Progressive=progressive)
            counts = [output(reader, time).GetNumberOfPoints() for time in (0.0, 1.0, 2.0)]
            assert counts == [512, 0, 512]
    """)


def test_deleted_readers_give_their_memory_back():
    with Writer("big.wvp") as writer:
        writer.write({"T": np.ones((256, 256, 256), "f4")})
    pvpython("""
        import gc, resource
        peaks = []
        for _ in range(8):
            reader = OpenDataFile("big.wvp")
            reader.UpdatePipeline()
            Delete(reader)
            del reader
            gc.collect()
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10)
        assert peaks[-1] - peaks[2] < 64, peaks
    """)


def test_packed_numbers_are_shown_as_their_values_and_variables_are_no_meshes():
    numbers = np.arange(24, dtype="i2").reshape(2, 3, 4)
    packing = {"scale_factor": 0.5, "add_offset": 100.0}
    with Writer("packed.wvp") as writer:
        field = OutputField(numbers, fill=5, attributes=packing)
        writer.write({"sst": field}, variables={"energy": 1.5})
    pvpython("""
        reader = OpenDataFile("packed.wvp")
        assert list(reader.GetProperty("GridNames")) in ([], [""])
        values = vtk_to_numpy(output(reader).GetPointData().GetArray("sst"))
        expected = np.where(np.arange(24) == 5, np.nan, np.arange(24) / 2 + 100)
        assert np.array_equal(values, expected, equal_nan=True)
        reader.FillAsNaN = 0
        assert vtk_to_numpy(output(reader).GetPointData().GetArray("sst"))[5] == 5
    """)
