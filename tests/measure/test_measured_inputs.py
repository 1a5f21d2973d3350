"""Sweep and compare take real files of every format, and Python's objects."""

import shutil

import numpy as np
import pytest
import wavepatch
from measuring import agreement, converted_bytes, disagreement, swept, waves
from programs import run

FILES = [
    "imports/bcsd_obs_1999.nc",
    "imports/coads_sst.nc",
    "imports/lcc_km.nc",
    "imports/oisst_packed.nc",
    "imports/wrf.nc",
    "imports/plain.h5",
    "imports/openpmd_000050.h5",
    "imports/blow.vtk",
    "imports/office.binary.vtk",
    "imports/mug.pvd",
    "amr/flame_2d",
    "amr/wakefield_2d_ratio2x4",
    "formats/comb.pvti",
    "formats/hydrogen.vti",
    "grids/ocean_temp_360x180x20_float32.raw",
    "meshes/aerofoil.vtm",
    "meshes/bluntfin.vts",
    pytest.param("meshes/buildings_polyhedra.vtu", marks=pytest.mark.slow),
    "meshes/disk_pieces.pvtu",
    "particles/dambreak",
]


@pytest.mark.parametrize("name", FILES)
def test_a_real_file_and_its_dataset(public_data, name):
    path = public_data / name
    tolerance = "--relative-tolerance", 1e-3
    naming = ("--particles", "water") if name.startswith("particles") else ()
    stored = converted_bytes(path, *tolerance, *naming)
    compared = agreement(path, "trial.wvp")["fields"]
    report = swept(path, *tolerance, "--sample", "all")
    assert report["total"][0]["stored_bytes"] < stored
    by_name = {(field["mesh"], field["name"]): field for field in compared}
    for field in report["fields"]:
        real = by_name[field["mesh"], field["name"]]
        for measure in "bound", "max_error", "rms_error", "values":
            assert field["trials"][0][measure] == pytest.approx(real[measure]), field["name"]


def test_one_particle_set_of_a_plotfile(public_data):
    path = public_data / "amr/wakefield_particles"
    run("wavepatch", "convert", path, "run.wvp", "--position-tolerance", 1e-7)
    name = next(iter(wavepatch.open("run.wvp")[0].particles))
    report = agreement(path, "run.wvp", "--particles", name, "--field", "position")
    assert [(field["mesh"], field["bound"]) for field in report["fields"]] == [(name, 1e-7)]


def test_a_mesh_in_other_pieces(public_data):
    whole, pieces = public_data / "meshes/disk_hex.vtu", public_data / "meshes/disk_pieces.pvtu"
    run("wavepatch", "convert", pieces, "run.wvp", "--tolerance", 0.1, ranks=2)
    agreement(pieces, "run.wvp")
    agreement(whole, "run.wvp", "--field", "Temp")
    assert "cells in" in disagreement(public_data / "meshes/notch_quadratic.vtu", "run.wvp")


@pytest.mark.parametrize("name", ["bcsd_obs_1999.nc", "oisst_packed.nc", "wrf.nc"])
def test_netcdf_that_has_lost_something(public_data, name):
    import netCDF4

    field = {"b": "tas", "o": "sst", "w": "U"}[name[0]]
    shutil.copyfile(public_data / "imports" / name, "in.nc")
    run("wavepatch", "convert", "in.nc", "run.wvp", "--tolerance", 0.01)
    run("wavepatch", "extract", "run.wvp", "out.nc", "--steps", ":")
    agreement("out.nc", "run.wvp")
    run("wavepatch", "convert", "in.nc", "part.wvp", "--field", field)
    assert "Only 'in.nc' has field" in disagreement("in.nc", "part.wvp")
    agreement("in.nc", "part.wvp", "--field", field)
    with netCDF4.Dataset("in.nc", "a") as file:
        file[field][-1] = file[field][-1] + 0.03
    assert f"'{field}'" in disagreement("in.nc", "run.wvp").split("Differences")[1]


def test_files_that_were_appended(public_data):
    import xarray

    year = xarray.open_dataset(public_data / "imports/bcsd_obs_1999.nc", decode_times=False)
    for name, months in ("early.nc", slice(0, 5)), ("late.nc", slice(5, 12)):
        year.isel(time=months).to_netcdf(name)
        run("wavepatch", "convert", name, "run.wvp", "--append", "--tolerance", 0.1)
    assert "12 steps" in run("wavepatch", "compare", "early.nc", "late.nc", "run.wvp").stdout
    assert "(steps 0, 1, 2, 3, 4)" in disagreement("late.nc", "run.wvp")
    assert agreement("late.nc", "run.wvp", "--steps", "5:")["steps"] == 7


def test_a_grid_and_the_netcdf_file_that_is_made_of_it():
    fields = {"T": waves(5, 6, 7), "v": waves(5, 6, 7, 3)}
    wavepatch.write("run.wvp", fields, spacing=0.1, step=3, time=2.5)
    run("wavepatch", "extract", "run.wvp", "out.nc")
    agreement("out.nc", "run.wvp")
    wavepatch.write("other.wvp", fields, spacing=0.2, step=3, time=2.5)
    assert "axis at" in disagreement("out.nc", "other.wvp")


def test_what_was_read():
    values = waves(10, 20, 30)
    dust = {"position": np.random.default_rng(0).random((50, 3)), "mass": np.arange(50.0)}
    for step in range(2):
        fields = {"T": values + step, "p": -values}
        wavepatch.write("run.wvp", fields, particles={"dust": dust}, mode="append", tolerance=0.01)
    dataset = wavepatch.open("run.wvp")
    step = dataset[1]
    assert wavepatch.compare(dataset, "run.wvp").steps == 2
    assert wavepatch.compare(list(dataset), dataset)
    assert wavepatch.compare(step, dataset, steps=1)
    assert not wavepatch.compare(step, dataset)
    assert wavepatch.compare(values + 1, step["T"])
    assert not wavepatch.compare(values, step["T"])
    assert wavepatch.compare(-values[::2, ::2, ::2], step["p"].at_level(1), fields="p")
    assert wavepatch.compare(fields, step.grids[""])
    assert wavepatch.compare(fields, dataset, steps=1, fields=["T", "p"])
    assert wavepatch.compare(wavepatch.OutputParticles(dust), step.particles["dust"])
    assert [field.name for field in wavepatch.sweep(step)] == ["T", "p", "mass"]
    assert [field.name for field in wavepatch.sweep(step["p"])] == ["p"]


def test_meshes_that_were_read(public_data):
    for name in "meshes/disk_hex.vtu", "meshes/aerofoil.vtm", "amr/flame_2d":
        run("wavepatch", "convert", public_data / name, "run.wvp", "--overwrite")
        step = wavepatch.open("run.wvp")[0]
        (mesh,) = *step.unstructured.values(), *step.curvilinear.values(), *step.amr.values()
        for given in mesh, [mesh]:
            assert wavepatch.compare(given, step)


@pytest.mark.parametrize("chunks", [None, {"time": 1}])
def test_xarray(chunks):
    import xarray

    days = np.arange("2000-01-01", "2000-01-04", dtype="M8[D]").astype("M8[ns]")
    coordinates = {"time": days, "lat": np.linspace(60, 0, 20), "lon": np.arange(30.0) * 2}
    data = xarray.Dataset({"T": (("time", "lat", "lon"), waves(3, 20, 30))}, coordinates)
    data = data.chunk(chunks) if chunks else data
    wavepatch.write("run.wvp", data, tolerance=0.01)
    read = xarray.open_dataset("run.wvp", engine="wavepatch")
    for given in data, data["T"]:
        for stored in "run.wvp", read:
            comparison = wavepatch.compare(given, stored)
            assert comparison, comparison
            assert (comparison.steps, comparison["T"].bound) == (3, 0.01)
    assert not wavepatch.compare(data.assign_coords(lat=data.lat + 1), "run.wvp")
    assert not wavepatch.compare(data.isel(time=[0, 2]), "run.wvp")
    assert not wavepatch.compare(data + 0.03, "run.wvp")
    trial = wavepatch.sweep(data, tolerance=0.01)["T"].trials[0]
    assert trial.rms_error == pytest.approx(comparison["T"].rms_error)


@pytest.mark.parametrize("name", ["bcsd_obs_1999.nc", "oisst_packed.nc"])
def test_xarray_beside_what_convert_wrote(public_data, name):
    import xarray

    run("wavepatch", "convert", public_data / "imports" / name, "run.wvp", "--tolerance", 0.1)
    comparison = wavepatch.compare(xarray.open_dataset(public_data / "imports" / name), "run.wvp")
    assert comparison, comparison


def test_paths_of_other_files(monkeypatch):
    values = waves(10, 20, 30)
    wavepatch.write("run.wvp", {"T": values}, tolerance=0.01)
    np.save("T.npy", values)
    run("wavepatch", "convert", "T.npy", "./-T.vti")
    assert wavepatch.compare("-T.vti", "run.wvp", fields="T", steps=0)["T"].bound == 0.01
    by_command, by_library = (wavepatch.sweep(x, tolerance=0.1) for x in ("-T.vti", "T.npy"))
    assert by_command.fields[0].trials == by_library.fields[0].trials
    assert "lossless" in str(by_command)
    with pytest.raises(wavepatch.UnsupportedError, match="only with another path"):
        wavepatch.compare("-T.vti", values)
    with pytest.raises(wavepatch.NotFoundError, match=r"absent\.nc"):
        wavepatch.sweep("absent.nc")
    monkeypatch.setenv("PATH", "")
    assert wavepatch.compare("T.npy", "run.wvp")
    with pytest.raises(wavepatch.UnsupportedError, match="only the command wavepatch reads"):
        wavepatch.sweep("-T.vti")
