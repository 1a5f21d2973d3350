"""Datasets from simulations and from xarray as NetCDF files."""

import resource
import signal
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import wavepatch as wp
import xarray as xr
from netcdf_files import make, opened, waves
from programs import info, snapshot, wavepatch


def extracted(*options, **how):
    wavepatch("extract", "a.wvp", "out.nc", "--overwrite", *options)
    return opened("out.nc", **how)


def refused(*options, command="extract"):
    before = snapshot()
    said = wavepatch(command, "a.wvp", "refused.nc", *options, status=1).stderr
    assert snapshot() == before
    return said


def from_backend(**options):
    return xr.load_dataset("a.wvp", engine="wavepatch", **options)


def write_steps(make_step, count=2):
    with wp.Writer("a.wvp", sync=False) as writer:
        for index in range(count):
            writer.write(**make_step(index), step=10 * index, time=0.5 * index)


def test_a_part_of_a_labelled_dataset_is_that_part_of_the_original():
    make(
        "a.nc",
        time=("time", [0.0, 1, 2, 3], {"units": "days since 2000-01-01"}),
        lat=("lat", np.arange(9.0)[::-1] ** 2, {"bounds": "lat_bnds"}),
        lat_bnds=("lat nv", waves(9, 2)),
        surface=("time lat lon", waves(4, 9, 11)),
        air=("time lev lat lon", waves(4, 6, 9, 11)),
        zonal=("time lat", waves(4, 9)),
    )
    wavepatch("convert", "a.nc", "a.wvp")
    original = opened("a.nc")
    part = original.isel(lon=slice(2, 9, 2), lat=slice(2, 8, 2), lev=[2, 4], time=[1, 3])
    options = "--box", "1:9,2:8,1:5", "--level", 1, "--steps", "1:3:2"
    xr.testing.assert_identical(extracted(*options), part)
    xr.testing.assert_identical(extracted("--field", "zonal"), original[["zonal", "lat_bnds"]])
    xr.testing.assert_identical(extracted("--grid", "lat,lon"), original[["surface", "lat_bnds"]])


def test_what_python_wrote_from_xarray_comes_back():
    original = xr.Dataset(
        {
            "t": (("time", "lat", "lon"), waves(3, 4, 5), {"units": "K", "range": [1, 2]}),
            "turned": (("lon", "time", "lat"), waves(5, 3, 4)),
            "wind": (("component", "time", "lat", "lon"), waves(2, 3, 4, 5)),
            "is_land": (("lat", "lon"), waves(4, 5) > 50),
            "name": ("time", ["a", "bb", "ç"]),
        },
        {
            "time": np.array(["2001-01-01", "2001-02-01", "2001-03-05T06"], "M8[ns]"),
            "lat": [3.0, 2, 1, 0],
            "height": 2.0,
        },
        {"title": "from Python"},
    )
    wp.write("a.wvp", original)
    xr.testing.assert_identical(extracted(), original)
    xr.testing.assert_identical(
        extracted("--box", "1:3,2:4"), original.isel(lon=[1, 2], lat=[2, 3])
    )


def test_a_simulation_has_the_names_of_the_xarray_backend():
    def make_step(index):
        fields = {
            "T": wp.OutputField(waves(5, 6, 7) + index, attributes={"units": "K"}),
            "u": waves(5, 6, 7, 3),
            "rho": wp.OutputField(waves(4, 5, 6), centering="cell"),
            "vtkGhostType": 2 * (waves(5, 6, 7) > 80).astype("u1"),
        }
        grid = wp.OutputGrid(
            fields, origin=(1, 2, 0), spacing=0.5, coordinates={"z": [0, 1, 3, 7, 8]}
        )
        return {"fields": grid, "attributes": {"code": "x", "dt": 0.1 + index}}

    write_steps(make_step)
    back = extracted()
    xr.testing.assert_equal(back.drop_vars("dt"), from_backend())
    assert (back.attrs["code"], back.dt.values.tolist()) == ("x", [0.1, 1.1])
    assert (back["T"].attrs, back.x.axis) == ({"units": "K"}, "X")
    xr.testing.assert_equal(extracted("--field", "u", "--level", 1).u, from_backend(level=1).u)
    wavepatch("convert", "out.nc", "b.wvp", "--field", "u")
    grid = info("b.wvp")["steps"][1]["grids"][0]
    assert {field["name"]: field["components"] for field in grid["fields"]}["u"] == 3


def test_complex_numbers_and_variables_come_back_through_netcdf():
    psi = waves(3, 4) + 1j * waves(4, 3).T
    write_steps(lambda i: {"fields": {"psi": psi * i}, "variables": {"E": 2.0 + i, "k": [1, i]}})
    for _ in range(2):
        wavepatch("extract", "a.wvp", "out.nc", "--overwrite")
        with netCDF4.Dataset("out.nc") as file:
            assert file["psi"].dimensions == ("time", "y", "x")
            np.testing.assert_array_equal(file["psi"][1]["r"] + 1j * file["psi"][1]["i"], psi)
            assert (file["E"][:].tolist(), file["k"][:].tolist()) == ([2, 3], [[1, 0], [1, 1]])
        wavepatch("convert", "out.nc", "a.wvp", "--overwrite")


@pytest.mark.parametrize(
    "geometry",
    [
        lambda index: {"origin": (index, 0)},
        lambda index: {"origin": (1, 2), "direction": [[0.6, -0.8], [0.8, 0.6]]},
    ],
    ids=["moving", "rotated"],
)
def test_grids_that_move_or_are_rotated_have_their_positions(geometry):
    write_steps(lambda index: {"fields": wp.OutputGrid({"v": waves(3, 4)}, **geometry(index))})
    back, expected = extracted(), from_backend()
    assert set(expected.coords) <= set(back.coords)
    for name, coordinate in expected.coords.items():
        np.testing.assert_allclose(back[name].broadcast_like(coordinate), coordinate)


def test_several_grids_and_blocks_have_a_group_each():
    xy = np.dstack([waves(3, 4), waves(4, 3).T])
    block = wp.OutputBlock({"position": xy, "v": waves(3, 4)}, name="wing")
    meshes = [wp.OutputGrid({"v": waves(2, 5)}, name="far"), wp.OutputCurvilinear([block])]
    write_steps(lambda _: {"fields": meshes})
    np.testing.assert_array_equal(extracted(group="far").v.sel(time=0.5), waves(2, 5))
    for wing in extracted(group="wing"), extracted("--grid", "wing"):
        np.testing.assert_array_equal(np.dstack([wing.v.position_x, wing.v.position_y]), xy)


def test_an_amr_mesh_is_resampled():
    density = wp.OutputAmrField()
    density.add_box(0, waves(4, 4, 4), (0, 0, 0))
    density.add_box(1, waves(2, 2, 2) + 100, (2, 2, 2))
    wp.write("a.wvp", wp.OutputAmr({"density": density}, shape=(4, 4, 4), ratios=[2]))
    wavepatch("extract", "a.wvp", "a.npy", "--refinement", 1)
    back = extracted("--refinement", 1).density
    assert back.dims == ("time", "z_cell", "y_cell", "x_cell")
    np.testing.assert_array_equal(back[0], np.load("a.npy"))


def test_a_field_that_some_steps_lack_is_missing_there():
    more = {"count": waves(3, 4, dtype="i4"), "p": waves(3, 4)}
    write_steps(lambda index: {"fields": {"v": waves(3, 4)} | (more if index == 1 else {})}, 3)
    back = extracted()
    for name, values in more.items():
        assert back[name][[0, 2]].isnull().all()
        np.testing.assert_array_equal(back[name][1], values)


def test_what_netcdf_cannot_hold_is_refused_by_name():
    write_steps(lambda index: {"fields": {"v": waves(3, 4 + index)}})
    assert "the steps of 'v' make no NetCDF variable" in refused()
    assert extracted("--step", 10).v.shape == (1, 3, 5)
    assert "exists" in wavepatch("extract", "a.wvp", "out.nc", "--step", 0, status=1).stderr
    for name, cause in ("x", "would be named 'x'"), (" v", "' v': NetCDF: Name contains illegal"):
        wp.write("a.wvp", {name: waves(3, 4)}, mode="overwrite")
        assert cause in refused()
    points = {"position": [[0.0, 0], [1, 0], [0, 1]]}
    plate = wp.OutputUnstructured(
        points, cell_types="triangle", connectivity=[[0, 1, 2]], name="plate"
    )
    wp.write("a.wvp", plate, mode="overwrite")
    assert "cannot hold the unstructured mesh 'plate'" in refused()
    wp.write("a.wvp", {"v": waves(3, 4)}, particles={"dust": points}, mode="overwrite")
    assert "cannot hold the particles" in refused(command="convert")
    assert not Path("refused.nc").exists()


def test_a_full_disk_is_an_error_that_leaves_nothing():
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    wp.write("a.wvp", {"v": np.random.default_rng(0).random((300, 300))})
    before = snapshot()
    said = wavepatch("extract", "a.wvp", "out.nc", status=1, preexec_fn=limit).stderr
    assert "the disk may be full" in said
    assert snapshot() == before
