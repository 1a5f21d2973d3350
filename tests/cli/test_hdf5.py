"""HDF5 files that follow no convention, checked against h5py."""

import itertools
import resource
import shutil
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
from converting import extracted, refusal
from programs import wavepatch
from wavepatch import open as open_dataset

RANDOM = np.random.default_rng(0)


def save(name="a.h5", **arrays):
    with h5py.File(name, "w") as file:
        file.update(arrays)
    return name


def stored(name, *options, **how):
    wavepatch("convert", name, "out.wvp", "--overwrite", *options, **how)
    return open_dataset("out.wvp")[-1]


def assert_same(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype.newbyteorder("="), expected.shape)
    assert found[...].tobytes() == expected.astype(found.dtype).tobytes()


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("tolerance", [0, 1e-3])
def test_a_real_file_goes_in_and_out(public_data, ranks, tolerance):
    path = public_data / "imports/plain.h5"
    step = stored(path, "--relative-tolerance", tolerance, "--patch", 16, ranks=ranks)
    assert {name: list(grid) for name, grid in step.grids.items()} == {
        "57x33x25": ["combustor/density"],
        "48x48x4": ["wrf/T2"],
        "48x48": ["wrf/wind10"],
    }
    assert step["wrf/wind10"].components == 2
    assert step["wrf/wind10"].attributes == {"units": "m s-1"}
    with h5py.File(path) as file:
        for name in step:
            original, back = file[name][...], extracted("--field", name)
            assert (back.shape, back.dtype) == (original.shape, original.dtype.newbyteorder("="))
            error = np.abs(back.astype(float) - original).max()
            assert error <= tolerance * np.ptp(original.astype(float))
            assert (error > 0) == (tolerance > 0)


def test_one_array_goes_straight_to_a_file(public_data):
    path = public_data / "imports/plain.h5"
    wavepatch("convert", path, "T2.npy", "--field", "wrf/T2")
    with h5py.File(path) as file:
        assert_same(np.load("T2.npy"), file["wrf/T2"][...])


def test_a_field_may_be_named_with_its_leading_slash():
    values = RANDOM.random((5, 6))
    save(**{"group/name": values, "group/other": values + 1})
    wavepatch("convert", "a.h5", "x.npy", "--field", "/group/name")
    assert_same(np.load("x.npy"), values)


def test_every_type_and_shape_is_exact():
    values = RANDOM.random((6, 70, 5)) * 100
    arrays = {code: values.astype(code) for code in ["i1", ">u2", ">i4", "u8", ">f4", "f8"]}
    arrays |= {
        "complex": (values + 1j / values).astype(">c8"),
        "complex vectors": (values * 1j)[..., :3],
        "complex list": np.array([1j, 2]),
        "scalar": np.array(2**63 + 1, "u8"),
        "list": RANDOM.random(5000),
        "4D": RANDOM.random((2, 70, 3, 11)),
        "5D": RANDOM.random((2, 3, 2, 3, 2)).astype("f4"),
        "empty": np.zeros((4, 0, 3), "i2"),
    }
    every_half = np.arange(1 << 16, dtype="u2").view("f2").reshape(256, 256)
    with h5py.File("a.hdf5", "w") as file:
        for name, array in arrays.items():
            file[name] = array
            if array.size > 1:
                chunks = tuple(min(length, 4) for length in array.shape)
                file.create_dataset(f"gzip/{name}", data=array, chunks=chunks, compression=1)
        file["half"], file["mask"], file["null"] = every_half, values > 50, h5py.Empty("f4")
        colours = h5py.enum_dtype({"dark red": 1, "green": 700}, ">i2")
        file["colours"] = np.array([700, 1, 5], colours)
        file["title"], file["codes"] = "Zürich", np.array([[b"a", b"\xb0C"], [b"", b"abc"]])
        file["names"] = ["one", "", "три"]
    step = stored("a.hdf5", ranks=2)
    for name, array in arrays.items():
        for place in [name, f"gzip/{name}"][: 1 + (array.size > 1)]:
            assert_same(step[place], array)
    assert {"complex list", "scalar", "list", "4D", "5D", "empty"} < set(step.variables)
    assert np.array_equal(step["half"][...], every_half.astype("f4"), equal_nan=True)
    assert np.array_equal(step["mask"][...], values > 50)
    assert step["null"].shape == (0,)
    assert step["colours"][...].tolist() == [700, 1, 5]
    meanings = step["colours"].attributes
    pairs = zip(meanings["flag_meanings"].split(), meanings["flag_values"], strict=True)
    assert dict(pairs) == {"dark_red": 1, "green": 700}
    assert step["title"][()] == "Zürich"
    assert step["codes"][...].tolist() == [["a", "°C"], ["", "abc"]]
    assert step["names"][...].tolist() == ["one", "", "три"]


def test_a_short_last_axis_is_components_unless_the_user_says_otherwise():
    shapes = [(8, 8, 3), (3, 8, 3), (8, 8, 6), (8, 8, 8, 3), (8, 8, 8, 6), (8, 8, 8, 5), (8, 3)]
    arrays = {str(shape): RANDOM.random(shape) for shape in shapes}
    save(**arrays)
    for options, expected in [
        ([], [3, 1, 1, 3, 6, None, 1]),
        (["--components", 1], [1, 1, 1, None, None, None, 1]),
        (["--components", 6], [1, 1, 6, None, 6, None, 1]),
    ]:
        step = stored("a.h5", *options)
        found = [None if name in step.variables else step[name].components for name in arrays]
        assert found == expected
        for name, array in arrays.items():
            assert_same(step[name], array)
    assert "the last is the 7 components" in refusal("a.h5", "--components", 7)


def test_options_place_and_choose_the_grids():
    save(**{"a/T": np.ones((5, 6, 7)), "a/n": [1, 2], "ab": np.ones((5, 6))})
    step = stored("a.h5", "--origin", "1,2,3", "--spacing", 0.5)
    places = step["a/T"].coordinates
    assert [places[axis][-1] for axis in "xyz"] == [4, 4.5, 5]
    step = stored("a.h5", "--field", "/a")
    assert (list(step), list(step.variables)) == (["a/T"], ["a/n"])
    step = stored("a.h5", "--grid", "6x5")
    assert (list(step), list(step.variables)) == (["ab"], [])
    assert "'a/T' has three axes" in refusal("a.h5", "--spacing", "1,2")
    assert "no field 'T'; its fields: 'a/T', 'ab', 'a/n'" in refusal("a.h5", "--field", "T")
    assert "its grids: '7x6x5', '6x5'" in refusal("a.h5", "--grid", "main")
    assert "no particles" in refusal("a.h5", "--particles", "p")


def test_attributes_of_every_ordinary_kind_are_kept():
    given = {
        "text": "µm",
        "fixed": np.bytes_(b"K"),
        "latin": np.bytes_(b"\xb0C"),
        "texts": ["a", "bc"],
        "double": 0.1,
        "single": np.float32(0.1),
        "half": np.float16(0.5),
        "long": np.longdouble(0.25),
        "huge": np.uint64(2**64 - 1),
        "matrix": np.arange(6, dtype=">i2").reshape(2, 3),
        "flag": True,
        "nothing": h5py.Empty("f8"),
        "complex": 1 + 2j,
        "record": np.array((3, [1.5, 2.5]), [("n", "i4"), ("x", "f8", 2)]),
    }
    expected = given | {"fixed": "K", "latin": "°C", "nothing": []}
    del expected["complex"], expected["record"]
    expected |= {"complex.r": 1, "complex.i": 2, "record.n": 3, "record.x": [1.5, 2.5]}
    expected |= {"other": "/g/x"}
    with h5py.File("a.h5", "w") as file:
        file["g/T"], file["g/x"] = np.ones((5, 5)), np.arange(5.0)
        for owner in file, file["g"], file["g/T"]:
            owner.attrs.update(given | {"other": file["g/x"].ref})
        file["g/U"] = np.ones((5, 5))
        file["g/x"].make_scale("x")
        file["g/U"].dims[1].attach_scale(file["g/x"])
    step = stored("a.h5")
    for name, value in expected.items():
        for found in (
            step.attributes[name],
            step.attributes[f"g/{name}"],
            step["g/T"].attributes[name],
        ):
            assert np.array_equal(found, value), name
    assert step["g/T"].attributes["single"].dtype_name == "float32"
    assert list(step["g/U"].attributes["DIMENSION_LIST.1"]) == ["/g/x"]


def test_fill_values_and_packing_do_not_widen_a_tolerance():
    values = RANDOM.random((40, 40)).astype("f4")
    values[20:] = -999
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("unwritten", (40, 40), "f4", chunks=(10, 10), fillvalue=-999)
        file["unwritten"][:20] = values[:20]
        file["marked"] = values
        file["marked"].attrs["_FillValue"] = np.array([-999], "f4")
        file.create_dataset("zeros", data=np.eye(40), fillvalue=0)
        file["packed"] = np.arange(1600, dtype="i2").reshape(40, 40)
        file["packed"].attrs.update(scale_factor=0.5, add_offset=100.0)
    step = stored("a.h5", "--relative-tolerance", 1e-3)
    for name in "unwritten", "marked":
        assert step[name].fill == -999
        assert 0 < np.abs(step[name][...] - values).max() <= 1e-3
    assert step["zeros"].fill is None
    assert np.abs(step["packed"][...].ravel() - (np.arange(1600) / 2 + 100)).max() <= 0.8


def test_links_are_followed_but_not_in_circles():
    with h5py.File("a.h5", "w") as file:
        file["run/T"] = RANDOM.random((5, 5))
        file["latest"], file["run/same"] = h5py.SoftLink("/run"), file["run/T"]
        file["run/up"], file["run/itself"] = file["/"], h5py.SoftLink("/run")
        file["lost"], file["loop"] = h5py.SoftLink("/nowhere"), h5py.SoftLink("/loop")
        values = file["run/T"][...]
    step = stored("a.h5")
    assert sorted(step) == ["latest/T", "latest/same", "run/T", "run/same"]
    assert_same(step["latest/same"], values)
    assert step.attributes["run/up"] == "link to /"
    assert step.attributes["lost"] == "link to /nowhere"


def test_links_with_countless_paths_are_refused():
    with h5py.File("a.h5", "w") as file:
        groups = [file.create_group(f"g{i}") for i in range(40)]
        for group, following in itertools.pairwise(groups):
            group["a"] = group["b"] = following
    assert "further names" in refusal("a.h5")


def test_what_cannot_be_stored_is_named_and_can_be_left_out():
    save("other.h5", x=np.arange(4.0))
    Path("other.raw").write_bytes(bytes(32))
    layout = h5py.VirtualLayout((4,), "f8")
    layout[:] = h5py.VirtualSource("missing.h5", "x", (4,))
    with h5py.File("a.h5", "w") as file:
        file["good"] = np.arange(3)
        file["table"] = np.zeros(3, [("a", "i4"), ("b", "f8")])
        file["pointers"] = np.array([file["good"].ref], h5py.ref_dtype)
        file.create_dataset("ragged", (2,), h5py.vlen_dtype("i4"))
        file["wide"] = np.ones(3, np.longdouble)
        file.create_dataset("lzf", data=np.zeros(1000), compression="lzf")
        file["link"], file["indirect"] = h5py.ExternalLink("other.h5", "x"), h5py.SoftLink("/link")
        file.create_dataset("external", (4,), "f8", external=[("other.raw", 0, 32)])
        file.create_virtual_dataset("virtual", layout)
        file.create_group("g").attrs["region"] = file["good"].regionref[:2]
    causes = {
        "table": "compound",
        "pointers": "references",
        "ragged": "varying length",
        "wide": "more than 64 bits",
        "lzf": "the filter 32000 'lzf'",
        "link": "link to the file 'other.h5'",
        "indirect": "link to the file 'other.h5'",
        "external": "external files",
        "virtual": "virtual dataset",
        "g/region": "an attribute",
    }
    for name, cause in causes.items():
        said = refusal("a.h5", "--field", name)
        assert f"'{name}' cannot be stored" in said
        assert cause in said
    assert "name the others with --field" in refusal("a.h5")
    assert list(stored("a.h5", "--field", "good").variables) == ["good"]


def test_several_files_are_a_series():
    for number in 10, 2:
        with h5py.File(f"out_{number}.h5", "w") as file:
            file["T"], file.attrs["cycle"] = np.full((5, 5), number), number
    wavepatch("convert", "out_10.h5", "out_2.h5", "run.wvp", ranks=2)
    found = [(s.number, s["T"][0, 0], s.attributes["cycle"]) for s in open_dataset("run.wvp")]
    assert found == [(2, 2, 2), (10, 10, 10)]


def test_several_files_are_taken_as_given_if_the_user_says_so():
    names = [save(f"out_{number}.h5", T=np.full((5, 5), number)) for number in (10, 2, 7)]
    wavepatch("convert", *names, "run.wvp", "--as-given")
    assert [(s.number, s["T"][0, 0]) for s in open_dataset("run.wvp")] == [(0, 10), (1, 2), (2, 7)]


def test_a_netcdf_file_keeps_its_dimensions_under_any_name():
    with netCDF4.Dataset("a.h5", "w") as file:
        for name, length in ("time", None), ("lat", 5), ("lon", 6):
            file.createDimension(name, length)
        file.createVariable("time", "f8", "time")[:] = [3, 4]
        file.createVariable("T", "f4", ("time", "lat", "lon"))[:] = np.ones((2, 5, 6))
    step = stored("a.h5")
    assert (step.time, step["T"].shape) == (4, (5, 6))


def test_cut_damaged_and_mislabelled_files_are_refused(public_data):
    whole = (public_data / "imports/plain.h5").read_bytes()
    with h5py.File(public_data / "imports/plain.h5") as file:
        chunk = file["combustor/density"].id.get_chunk_info(3).byte_offset
    for content, cause in [
        (b"", "it is empty"),
        (whole[:20], "cannot read 'a.h5'"),
        (whole[:-1000], "truncated file"),
        (whole[: chunk + 50] + bytes(50) + whole[chunk + 100 :], "cannot read 'combustor/density'"),
        (b"x,y\n1,2\n", "not an HDF5 file"),
        (b"CDF\x01" + bytes(100), "NetCDF 3"),
        (b"\x0e\x03\x13\x01" + bytes(100), "HDF4"),
    ]:
        Path("a.h5").write_bytes(content)
        said = refusal("a.h5")
        assert cause in said
        assert "HDF5-DIAG" not in said
    assert "it has no arrays" in refusal(save())
    shutil.copy(public_data / "imports/plain.h5", "plain.vtkhdf")
    assert "wrf/T2" in stored("plain.vtkhdf")


def save_layers(depth, side):
    """Each layer is one chunk, and a row of patches needs 64 of them."""
    layer = np.add.outer(np.arange(side) // 32, np.arange(side) // 64).astype("f4")
    with h5py.File("a.h5", "w") as file:
        shape = depth, side, side
        array = file.create_dataset("T", shape, "f4", chunks=(1, side, side), compression=1)
        for z in range(depth):
            if z < 7:
                array[z] = layer + z
            else:
                array.id.write_direct_chunk((z, 0, 0), array.id.read_direct_chunk((z % 7, 0, 0))[1])
    return layer


def bytes_read():
    """By this process, and by its children that have ended."""
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.parametrize(("buffer", "most"), [(32 << 20, 1.2), (1 << 20, 2.2)])
def test_each_chunk_is_read_once_even_if_they_have_to_wait_on_disk(buffer, most):
    noise = RANDOM.integers(256, size=(70, 512, 300), dtype="u1")
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("T", data=noise, chunks=(1, 512, 300), compression=1)
    before = bytes_read()
    wavepatch("convert", "a.h5", "out.wvp", "--buffer-bytes", buffer)
    assert most - 0.8 < (bytes_read() - before) / noise.nbytes < most
    assert np.array_equal(extracted(), noise)


def test_a_relative_tolerance_does_not_read_again_what_fits_in_memory():
    noise = RANDOM.random((2, 40, 200, 300), "f4")
    with h5py.File("a.h5", "w") as file:
        for name, values in zip("TU", noise, strict=True):
            file.create_dataset(name, data=values, chunks=(1, 200, 300), compression=1)
    before = bytes_read()
    wavepatch("convert", "a.h5", "out.wvp", "--relative-tolerance", 0.01)
    assert 0.7 < (bytes_read() - before) / noise.nbytes < 1.3
    assert 0 < np.abs(extracted("--field", "U") - noise[1]).max() <= 0.01


def save_as_vtkhdf(name, series, chunk):
    with h5py.File(name, "w") as file:
        image = file.create_group("VTKHDF")
        extent = [end for length in series.shape[:0:-1] for end in (0, length - 1)]
        image.attrs.update(Type=np.bytes_("ImageData"), Version=[2, 0], WholeExtent=extent)
        image.attrs.update(Origin=np.zeros(3), Spacing=np.ones(3), Direction=np.eye(3).ravel())
        image["Steps/Values"] = np.arange(len(series), dtype="f8")
        image["Steps"].attrs["NSteps"] = len(series)
        image.create_dataset("PointData/T", data=series, chunks=chunk, compression=1)


def save_as_netcdf(name, series, chunk):
    dimensions = "time", "z", "y", "x"
    with netCDF4.Dataset(name, "w") as file:
        for dimension, length in zip(dimensions, series.shape, strict=True):
            file.createDimension(dimension, length)
        options = {"zlib": True, "complevel": 1, "chunksizes": chunk, "fill_value": False}
        file.createVariable("T", series.dtype, dimensions, **options)[:] = series


@pytest.mark.parametrize(
    ("save_series", "name", "buffer", "most"),
    [
        (save_as_vtkhdf, "a.vtkhdf", 32 << 20, 1.3),
        (save_as_vtkhdf, "a.vtkhdf", 1 << 20, 2.3),
        (save_as_netcdf, "a.nc", 32 << 20, 2.3),  # libnetcdf also reads the start of the file.
    ],
)
def test_a_chunk_that_spans_steps_is_read_once(save_series, name, buffer, most):
    noise = RANDOM.integers(256, size=(11, 30, 200, 300), dtype="u1")
    save_series(name, noise, (8, 30, 70, 128))
    before = bytes_read()
    wavepatch("convert", name, "out.wvp", "--buffer-bytes", buffer)
    assert 0.9 < (bytes_read() - before) / noise.nbytes < most
    assert np.array_equal([step["T"][...] for step in open_dataset("out.wvp")], noise)
    wavepatch("convert", name, "some.wvp", "--buffer-bytes", buffer, "--steps", "3:9:3", ranks=2)
    assert np.array_equal([step["T"][...] for step in open_dataset("some.wvp")], noise[3:10:3])


@pytest.mark.slow
def test_a_file_larger_than_memory_converts():
    layer, cap = save_layers(66, 2048), 600_000_000
    capped = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))}
    wavepatch("convert", "a.h5", "out.wvp", "--tolerance", 0.01, **capped)
    wavepatch("extract", "out.wvp", "out.vtkhdf", **capped)
    with h5py.File("out.vtkhdf") as file:
        column = file["VTKHDF/PointData/T"][:, 1500:1510, 440:450]
    expected = layer[1500:1510, 440:450] + np.arange(66)[:, None, None] % 7
    assert np.abs(column - expected).max() <= 0.01
