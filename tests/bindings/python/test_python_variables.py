"""Variables, complex numbers, and attributes that are lists."""

import pickle
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from programs import run, snapshot
from wavepatch import OutputField, OutputVariable

RANDOM = np.random.default_rng(3)
T = RANDOM.random((4, 5, 6))
WAVE = T + 1j * RANDOM.random(T.shape)
VARIABLES = {
    "energy": 1.5,
    "count": np.uint64(2**63 + 1),
    "phase": 1 - 2j,
    "spectrum": RANDOM.random(5000).astype("f4"),
    "matrix": np.asfortranarray(WAVE[0]),
    "five": RANDOM.integers(0, 99, (2, 3, 2, 70, 4)),
    "nothing": np.empty((0, 3)),
    "solver": "conjugate gradients, größer",
    "species": [["H", "He"], ["", "C"]],
}


def last(path="run.wvp"):
    return wavepatch.open(path)[-1]


def test_variables_of_all_shapes_come_back_and_are_copied():
    wavepatch.write("run.wvp", {"T": T}, variables=VARIABLES)
    wavepatch.write("copy.wvp", wavepatch.open("run.wvp"))
    for step in last(), pickle.loads(pickle.dumps(last("copy.wvp"))):
        assert (list(step), set(step.variables)) == (["T"], set(VARIABLES))
        for name, values in VARIABLES.items():
            assert np.array_equal(step[name], values) and step[name].shape == np.shape(values)
        assert (step["spectrum"].dtype, step["matrix"].dtype) == ("f4", "c16")
        assert (float(step["energy"]), step["energy"] * 2, step["solver"][()][:4]) == (
            1.5,
            3,
            "conj",
        )
    five = VARIABLES["five"]
    for index in np.s_[1], np.s_[:, ::2, 1, ::-65], np.s_[[1, 0], ..., [0, 3]], five > 90:
        assert np.array_equal(last()["five"][index], five[index])
    assert last()["species"][:, 1].tolist() == ["He", "C"]


def test_numbers_and_lists_among_the_fields_are_variables():
    fields = {"T": T, "dt": 0.5, "bins": [1, 2], "v": OutputField(T[0, 0], attributes={"a": 1})}
    wavepatch.write("run.wvp", fields, spacing=2)
    assert (list(last()), last()["dt"][()], last()["v"].attributes) == (["T"], 0.5, {"a": 1})
    assert "bins" in last() and last().variables["bins"][...].tolist() == [1, 2]


def test_the_tolerance_reaches_only_arrays_that_are_no_coordinates():
    variables = {
        "list": T[0, 0],
        "table": T[0],
        "place": OutputVariable(T[0], is_coordinate=True),
        "own": OutputVariable(T[0, 0], tolerance=0.25),
    }
    wavepatch.write("run.wvp", variables=variables, tolerance=0.125)
    wavepatch.write("copy.wvp", last(), tolerance=0.5)
    for path, expected in ("run.wvp", [0, 0.125, 0, 0.25]), ("copy.wvp", [0, 0.625, 0, 0.25]):
        assert [last(path)[name].tolerance[0] for name in variables] == expected
    assert 0 < np.abs(last()["table"] - T[0]).max() <= 0.125


def test_a_constant_is_stored_once_and_old_steps_may_go():
    table = OutputVariable(RANDOM.random(20_000), is_constant=True)
    with wavepatch.Writer("run.wvp", sync=False, keep=3) as writer:
        for step in range(5):
            writer.write({"energy": step}, variables={"table": table})
    assert [int(step["energy"]) for step in wavepatch.open("run.wvp")] == [2, 3, 4]
    assert last()["table"].is_constant and np.array_equal(last()["table"], table._boxes[0][0])
    assert sum(path.stat().st_size for path in Path("run.wvp").rglob("*.bin")) < 200_000


def test_a_part_that_replaces_its_step_keeps_the_variables():
    wavepatch.write("run.wvp", {"T": T}, variables={"table": T[0], "energy": 2})
    wavepatch.write("run.wvp", last()["T"], step=0, mode="append", repeat="replace", tolerance=1)
    assert np.array_equal(last()["table"], T[0]) and last()["table"].tolerance == (0,)
    wavepatch.write("run.wvp", last()["table"], step=0, mode="append", repeat="replace")
    assert (list(last()), int(last()["energy"])) == (["T"], 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"variables": [1]}, "given by name"),
        ({"variables": {"v": [1, None]}}, "'v'.*all numbers or all text"),
        ({"variables": {"v": b"bytes"}}, "decode them"),
        ({"variables": {"v": OutputVariable([1], start=1)}}, "need the shape"),
        ({"variables": {"v": OutputVariable([1, 2], shape=2, start=1)}}, "do not fit"),
        ({"variables": {"v": OutputVariable([1], shape=2)}}, "no box|gap|cover"),
        ({"variables": {"v": OutputVariable(T, dimensions="k")}}, "3 dimensions, and names for 1"),
        ({"fields": {"v": 1}, "variables": {"v": 2}}, "both the fields and the variables"),
        ({"fields": {"T": T.ravel()}, "shape": T.shape}, "reshape it"),
    ],
)
def test_mistakes_are_named(arguments, message):
    wavepatch.write("run.wvp", {"T": T}, sync=False)
    before = snapshot()
    with pytest.raises(wavepatch.InvalidArgumentError, match=message):
        wavepatch.write("run.wvp", mode="overwrite", **arguments)
    assert snapshot() == before


def test_ranks_give_rows_or_the_same_values():
    script = """
        import numpy as np, wavepatch
        from mpi4py import MPI

        rank = MPI.COMM_WORLD.rank
        mine = np.full((rank + 1, 2, 2, 3), rank)
        rows = wavepatch.OutputVariable(mine, shape=(3, 2, 2, 3), start=rank)
        same = {"energy": 2.5, "all": np.ones((2, 2, 2, 2)), "name": "a", "rows": rows}
        with wavepatch.Writer("run.wvp", comm=MPI.COMM_WORLD) as writer:
            writer.write(variables=same | ({"own": [7]} if rank else {}))
            try:
                writer.write({"energy": rank})
            except wavepatch.InvalidArgumentError as error:
                print(error)
    """
    output = run(sys.executable, "-m", "mpi4py", "-c", textwrap.dedent(script), ranks=2).stdout
    assert output.count("'energy'") == 2
    assert last()["rows"][:, 1, 1, 2].tolist() == [0, 1, 1]
    assert (last()["energy"][()], last()["own"][0], last()["all"][...].sum()) == (2.5, 7, 16)


def test_xarray_shows_variables_over_time_and_writes_them_back():
    with wavepatch.Writer("run.wvp", sync=False) as writer:
        for i in range(3):
            variables = {
                "k": OutputVariable([1, 2], dimensions="k", is_constant=True),
                "spectrum": OutputVariable([i, 2 * i], dimensions="k", attributes={"units": "J"}),
                "profile": OutputVariable(T[i, 0], dimensions="x"),
                "name": f"step {i}",
            }
            writer.write(
                {"T": T, "energy": i / 2} | ({"late": 7} if i else {}), variables=variables
            )
    data = xarray.open_dataset("run.wvp")
    assert (data.energy.values.tolist(), data["name"][2].item()) == ([0, 0.5, 1], "step 2")
    assert data.spectrum.sel(k=2).values.tolist() == [0, 2, 4] and data.spectrum.units == "J"
    assert np.array_equal(data.late, [np.nan, 7, 7], equal_nan=True)
    coarse = xarray.open_dataset("run.wvp", level=1)
    xarray.testing.assert_identical(coarse, data.thin(x=2, y=2, z=2))
    data["mean"] = data["T"].mean(["y", "x"])
    wavepatch.write("copy.wvp", data)
    xarray.testing.assert_identical(xarray.open_dataset("copy.wvp"), data)
    for energy in 3, 4:
        wavepatch.write("alone.wvp", {"energy": energy}, time=energy / 2, mode="append")
    assert xarray.open_dataset("alone.wvp").energy.sel(time=2) == 4


def meshes_with(values):
    cells = wavepatch.OutputAmrField()
    cells.add_box(0, values, (0, 0, 0))
    position = np.moveaxis(np.indices(T.shape, float), 0, -1)
    points = {"position": position.reshape(-1, 3), "w": values.ravel()}
    meshes = [
        wavepatch.OutputGrid(
            {"w": values, "pair": np.stack([values, -values])[::-1].transpose(1, 2, 3, 0)}
        ),
        wavepatch.OutputAmr({"w": cells}, shape=T.shape, ratios=[]),
        wavepatch.OutputBlock({"position": position, "w": values}),
        wavepatch.OutputUnstructured(points, cell_types="vertex", connectivity=np.arange(T.size)),
    ]
    return {"fields": meshes, "particles": {"dust": points | {"id": np.arange(T.size)}}}


def complex_fields(step):
    dust, mesh = step.particles["dust"], step.unstructured[""]
    rows, block = dust.read(), step.curvilinear[""][""]
    yield step["w"], step["w"][...]
    yield step["pair"], step["pair"][..., 1]
    yield step.amr[""]["w"], step.amr[""]["w"].read_boxes(0)[0]
    yield step.amr[""]["w"], step.amr[""]["w"].at_refinement(0)[...]
    yield block["w"], block["w"][...]
    yield mesh.fields["w"], mesh.read()["w"].reshape(T.shape)
    yield dust.fields["w"], rows["w"][np.argsort(rows["id"])].reshape(T.shape)


@pytest.mark.parametrize(("dtype", "tolerance"), [("c8", 0), ("c16", 0.01)])
def test_complex_fields_of_every_kind_of_mesh(dtype, tolerance):
    values = WAVE.astype(dtype)
    wavepatch.write("run.wvp", **meshes_with(values), tolerance=tolerance)
    wavepatch.write("copy.wvp", last())
    for step in last(), last("copy.wvp"):
        for info, found in complex_fields(step):
            assert info.dtype == found.dtype == dtype
            assert info.tolerance == (tolerance,) * info.components
            assert tolerance / 2 <= np.abs(found - values).max() <= tolerance
    field = last()["w"]
    assert np.array_equal(field[[3, 0], ::2, 1], field[...][[3, 0], ::2, 1])
    assert np.array_equal(xarray.open_dataset("run.wvp").w[0], field)


def test_missing_complex_samples_and_inherited_errors():
    masked = np.ma.MaskedArray(WAVE, T < 0.3)
    wavepatch.write("run.wvp", {"w": masked}, fill=-9, tolerance=0.25, inherited_error=0.5)
    assert np.array_equal(last()["w"][...] == -9 - 9j, masked.mask)
    data = xarray.open_dataset("run.wvp")
    assert np.array_equal(data.w[0].isnull(), masked.mask)
    wavepatch.write("copy.wvp", data)
    assert last("copy.wvp")["w"].tolerance == last()["w"].tolerance == (0.75,)
    assert np.array_equal(last("copy.wvp")["w"], last()["w"])


def test_attributes_may_be_arrays_and_lists():
    given = {
        "matrix": np.array([[1, np.nan], [-np.inf, 4]], "f4"),
        "ids": np.array([2**64 - 1], "u8"),
        "range": (0, 10),
        "mixed": [1, 2.5],
        "none": [],
        "names": ["a", "größer"],
    }
    wavepatch.write(
        "run.wvp",
        {"T": OutputField(T, attributes=given), "e": OutputVariable(1, attributes=given)},
        particles={"dust": wavepatch.OutputParticles({"position": T[0, :, :3]}, attributes=given)},
        attributes=given,
    )
    with wavepatch.Writer("copy.wvp") as writer:
        writer.write(wavepatch.open("run.wvp"))
    step = last("copy.wvp")
    holders = wavepatch.open("run.wvp"), step, step["T"], step["e"], step.particles["dust"]
    for found in (*(one.attributes for one in holders), xarray.open_dataset("copy.wvp")["T"].attrs):
        assert found["names"] == given["names"]
        for name in given.keys() - {"names"}:
            np.testing.assert_array_equal(found[name], np.asarray(given[name]), strict=True)
    for wrong in [1, "a"], [[1], [2, 3]], [1j], [2**63 + 1, -1], [None], {"a": 1}:
        with pytest.raises(wavepatch.InvalidArgumentError, match="attribute 'a'"):
            wavepatch.write("never.wvp", {"T": T}, attributes={"a": wrong})
