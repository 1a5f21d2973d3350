"""xarray's Datasets and DataArrays as input."""

import numpy as np
import pytest
import wavepatch
import xarray
from programs import snapshot
from wavepatch import OutputField, OutputGrid

VALUES = np.random.default_rng(8).random((2, 3, 4, 5))
AXES = {"time": [0.5, 2], "z": [0, 1, 10], "y": [3, 2, 1, 0], "x": 7 + np.arange(5) * 0.1}
ARRAY = xarray.DataArray(VALUES, AXES, name="T", attrs={"units": "K"})


def opened(path="run.wvp", **options):
    return xarray.open_dataset(path, engine="wavepatch", **options)


def written(given, **options):
    wavepatch.write("copy.wvp", given, mode="overwrite", sync=False, **options)
    return wavepatch.open("copy.wvp")


def assert_in_place(dataset):
    assert dataset.times.tolist() == AXES["time"]
    for step, values in zip(dataset, VALUES, strict=True):
        assert np.array_equal(step["T"], values) and step["T"].attributes["units"] == "K"
        assert all(np.array_equal(step["T"].coordinates[axis], AXES[axis]) for axis in "zyx")


def test_steps_axes_and_attributes_are_in_their_places():
    dataset = written(ARRAY.to_dataset().assign_attrs(title="heat"))
    assert_in_place(dataset)
    assert (dataset.attributes, dataset[0].attributes) == ({"title": "heat"}, {})
    assert dataset[0]["T"].grid.spacing[:2] == (0.1, -1)
    with wavepatch.Writer("run.wvp") as writer:
        for time in range(2):
            writer.write_async(ARRAY.to_dataset().assign_attrs(title="heat").isel(time=time))
    assert_in_place(wavepatch.open("run.wvp"))
    assert opened().attrs == {"title": "heat"}


def test_axes_are_known_by_their_names_in_any_order():
    by_attribute = ARRAY.rename(time="a", z="b", y="c", x="d").copy()
    for name, axis in zip("abcd", "TZYX", strict=True):
        by_attribute[name].attrs["axis"] = axis
    for given in (
        ARRAY.transpose("x", "time", "z", "y"),
        {"T": ARRAY.rename(z="lev", y="lat", x="Lon").transpose()},
        {"T": OutputField(by_attribute.transpose(), tolerance=0)},
    ):
        assert_in_place(written(given))
    vectors = xarray.concat([ARRAY, -ARRAY], "component").isel(z=2)
    assert np.array_equal(written(vectors)[1]["T"][..., 1], -VALUES[1, 2])
    field = written({"T": vectors})[1]["T"]
    assert np.array_equal(field[..., 1], -VALUES[1, 2]) and field.grid.origin[2] == 10
    wall = written({"T": ARRAY.isel(y=1)})[0]["T"]
    assert (wall.shape, wall.coordinates["y"].tolist()) == ((3, 1, 5), [2])


def test_a_netcdf_file_of_a_climate_model():
    land = VALUES < 0.2
    data = ARRAY.where(~land).rename(z="lev", y="lat", x="lon").to_dataset()
    data = data.assign_coords(time=np.array(["1999-12-31T18", "2000-01-01"], "M8[ns]"), member=3)
    data["ice"] = data["T"].isel(lev=0, drop=True)
    data["height"] = data["ice"].isel(time=0, drop=True)
    data.lat.attrs["units"] = "degrees_north"
    packed = {"dtype": "i2", "scale_factor": 1e-3, "_FillValue": -1}
    data.to_netcdf("in.nc", encoding={"T": {"_FillValue": 1e20}, "ice": packed})
    with xarray.open_dataset("in.nc") as data:
        step = written(data, relative_tolerance=1e-3)[1]
        assert (step.time, step["member"][()]) == (6, 3)
        assert (step["T"].fill, set(step.grids["lat,lon"])) == (1e20, {"ice", "height"})
        assert np.array_equal(step["T"][...] == 1e20, land[1])
        back = opened("copy.wvp", grid="lat,lon")
        assert np.array_equal(back.time, data.time)
        assert back.lat.attrs == {"units": "degrees_north"}
        np.testing.assert_allclose(back.ice, data.ice, atol=1e-3)
    with xarray.open_dataset("in.nc", decode_cf=False) as raw:
        field = written(raw["T"], relative_tolerance=1e-3)[0]["T"]
        assert field.fill == 1e20 and field.tolerance[0] < 1e-3


@pytest.fixture
def stored():
    counts = (VALUES * 9 - 1).astype(np.int16)
    with wavepatch.Writer(
        "run.wvp", relative_tolerance=1e-3, attributes={"code": "heat"}
    ) as writer:
        for i in range(2):
            fields = {
                "T": OutputField(VALUES[i] * 10**i, attributes={"units": "K", "sweeps": i}),
                "n": OutputField(counts[i], fill=0),
                "wind": OutputField(np.stack([VALUES[i, 1:, 1:, 1:]] * 2, -1), centering="cell"),
            }
            fields |= {"once": counts[i]} if i else {}
            place = {"origin": (0.3 * i, 1, 0), "spacing": 0.1, "coordinates": {"z": AXES["z"]}}
            grid = OutputGrid(fields, name="air", **place)
            writer.write(grid, step=5 + 10 * i, time=i / 3, attributes={"dt": i, "solver": "cg"})
    return wavepatch.open("run.wvp")


def about(field):
    grid = field.grid
    place = grid.name, grid.origin, grid.spacing, grid.coordinates()["z"].tolist()
    kind = field.dtype, field.centering, field.fill, field.tolerance, field.attributes
    return place, kind, field[...].tolist()


@pytest.mark.parametrize("options", [{}, {"mask_and_scale": False}])
def test_what_was_opened_writes_back_as_it_was(stored, options):
    copy = written(opened(**options))
    assert copy.attributes == stored.attributes
    for old, new in zip(stored, copy, strict=True):
        assert (new.number, new.time, new.attributes) == (old.number, old.time, old.attributes)
        assert {name: about(new[name]) for name in new} == {name: about(old[name]) for name in old}
    xarray.testing.assert_identical(opened("copy.wvp"), opened())


def test_parts_of_what_was_opened_keep_their_bounds_and_cells(stored):
    data = opened()
    assert about(written(data[["wind"]])[1]["wind"]) == about(stored[1]["wind"])
    part = written(data.wind.isel(time=1, z_cell=[1]), tolerance=0.5)[0]["wind"]
    assert part.grid.coordinates()["z"].tolist() == [1, 10]
    assert part.tolerance == tuple(error + 0.5 for error in stored[1]["wind"].tolerance)
    unnumbered = written(data["T"].drop_vars("step"))
    assert unnumbered[0]["T"].tolerance == stored[1]["T"].tolerance
    changed = data.n.load().copy()
    changed[:, 0, 0, 0] = [0.5, 0]
    assert [(step["n"][0, 0, 0], step["n"].fill) for step in written(changed)] == [
        (0.5, None),
        (0, None),
    ]


def test_replacing_from_xarray_deletes_nothing_that_it_did_not_show():
    wavepatch.write("run.wvp", ARRAY[0], particles={"dust": {"position": np.eye(3)}})
    wavepatch.write("run.wvp", opened(), mode="append", repeat="replace")
    loaded = opened().load()
    for _ in range(2):
        wavepatch.write("run.wvp", loaded, mode="append", repeat="replace", step=0)
    assert len(wavepatch.open("run.wvp")[0].particles["dust"]) == 3


def test_a_bound_that_is_not_known_is_asked_for():
    wavepatch.write("exact.wvp", ARRAY[:1])
    wavepatch.write("run.wvp", ARRAY, tolerance=0.125)
    exact, lossy = opened("exact.wvp"), opened()
    first = lossy.isel(time=[0])
    for given in (
        xarray.concat([exact, lossy.isel(time=[1])], "time"),
        xarray.concat([exact, first], "time"),
        xarray.concat([exact, first.assign_coords(x=first.x + 1)], "x"),
        xarray.concat([exact["T"], first["T"]], "component"),
        lossy + 1,
    ):
        with pytest.raises(ValueError, match=r"'T'.*give inherited_error"):
            written(given, step=0)
        assert set(written(given, step=0, inherited_error=0.125)[-1]["T"].tolerance) == {0.125}
    assert written(exact + 1)[0]["T"].tolerance == (0,)
    assert written(exact, inherited_error=2)[0]["T"].tolerance == (2,)


MOVING = ("time", "x"), [[0, 1, 2, 3, 4], [0, 1, 1, 3, 4]]
NO_GRIDS = [
    (ARRAY.rename(z="member"), "which axis the dimension 'member'"),
    (xarray.DataArray(VALUES, list(AXES.values()), name="T"), "the dimension 'dim_0'"),
    (ARRAY.rename(z="lon"), "'lon' and 'x' both stand for x"),
    (ARRAY.mean(["z", "y"]), "2 or 3 dimensions"),
    (ARRAY.assign_coords(lat=ARRAY[0, 0].variable), "'lat' over .* cannot be stored"),
    (ARRAY.assign_coords(z=["a", "b", "c"]), "'z' is .* not numbers"),
    (ARRAY.drop_vars("x").assign_coords(x_moving=MOVING), "all rise or all fall"),
    (ARRAY.assign_coords(time=[0, np.nan]), "time is missing"),
    (ARRAY.assign_coords(time=np.array([1, 2], "M8[ns]")), "as fine as these"),
    (ARRAY.assign_coords(time=[2**60, 2**60 + 1]), "cannot hold these integers"),
    (ARRAY.assign_coords(z=2**60 + 1001 * np.arange(3)), "cannot hold these integers"),
    (ARRAY.assign_coords(step=("time", [4, 4])), "numbers must rise"),
    (ARRAY.rename(z="z_cell", y="y_cell", x="x_cell"), "where the cells end"),
    (ARRAY[:0], "'time' is empty"),
]


@pytest.mark.parametrize(("array", "message"), NO_GRIDS)
def test_an_array_that_is_no_field_of_a_grid_is_stored_only_by_itself(array, message):
    with pytest.raises(wavepatch.InvalidArgumentError, match=message):
        written({"T": array})
    written(array)
    xarray.testing.assert_identical(opened("copy.wvp")["T"], array)


REFUSED = [
    (ARRAY.rename(None), {}, "needs a name"),
    (ARRAY.to_dataset(name=1), {}, "names are text"),
    (ARRAY.stack(place=["y", "x"]), {}, "'place'.*reset_index"),
    (ARRAY.astype(np.longdouble), {}, "'T'.*up to 64 bits"),
    (ARRAY.assign_coords(z=[{}, 1, "a"]), {}, "'z'.*not all text"),
    (ARRAY.assign_attrs(about={"a": 1}), {}, "attribute 'about'"),
    ({"T": ARRAY.assign_attrs(_FillValue=1, missing_value=2)}, {}, "one number as its fill"),
    ({"a": ARRAY[0], "b": ARRAY[1]}, {}, "differ in their times"),
    (ARRAY, {"time": 1}, "2 steps at once"),
    (ARRAY, {"shape": (6, 4, 5), "start": (3, 0, 0)}, "where the whole lies"),
]


@pytest.mark.parametrize(("given", "options", "message"), REFUSED)
def test_what_cannot_be_stored_is_refused_before_the_first_step(given, options, message):
    wavepatch.write("run.wvp", {"old": VALUES[0]}, sync=False)
    before = snapshot()
    with pytest.raises(wavepatch.InvalidArgumentError, match=message):
        wavepatch.write("run.wvp", given, mode="overwrite", **options)
    assert snapshot() == before
