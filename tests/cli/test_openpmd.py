"""openPMD files, checked against what the standard says of the values that h5py reads."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from converting import extracted, refusal
from particle_folders import assert_same, extract, load
from programs import wavepatch
from wavepatch import open as open_dataset

RANDOM = np.random.default_rng(0)


def new_file(name="a.h5"):
    file = h5py.File(name, "w")
    texts = {"openPMD": "1.1.0", "basePath": "/data/%T/"}
    texts |= {"meshesPath": "meshes/", "particlesPath": "particles/"}
    file.attrs.update({key: np.bytes_(text) for key, text in texts.items()})
    return file


def add(group, path, values, shape=None, **attributes):
    """A component, which is constant if it is given a shape."""
    if shape is None:
        group[path] = values
    else:
        group.create_group(path).attrs.update(value=values, shape=np.array(shape, "u8"))
    group[path].attrs.update(attributes)


def axes(labels, **others):
    count = len(labels)
    return {
        "geometry": "cartesian",
        "axisLabels": np.array(list(labels), "S"),
        "dataOrder": "C",
        "gridSpacing": np.ones(count),
        "gridGlobalOffset": np.zeros(count),
    } | others


def stored(*words, **how):
    wavepatch("convert", *words, "out.wvp", "--overwrite", **how)
    return open_dataset("out.wvp")


def stacked(record):
    return np.stack([record[axis][...] for axis in "xyz"], axis=-1)


def electrons_of(file):
    species = file["data/50/particles/electrons"]
    found = {name: stacked(species[name]) for name in ("position", "momentum")}
    found |= {name: species[name][...] for name in ("id", "weighting")}
    return found | {
        name: np.full(7602, species[name].attrs["value"]) for name in ("charge", "mass")
    }


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("tolerance", [0, 1e-3])
def test_a_real_file_goes_in_and_out(public_data, ranks, tolerance):
    path = public_data / "imports/openpmd_000050.h5"
    (step,) = stored(path, "--relative-tolerance", tolerance, "--patch", 16, ranks=ranks)
    with h5py.File(path) as file:
        assert (step.number, step.time) == (50, file["data/50"].attrs["time"])
        fields = {"E": stacked(file["data/50/fields/E"]), "rho": file["data/50/fields/rho"][...]}
        electrons = electrons_of(file)
    assert list(step) == list(fields)
    for name, original in fields.items():
        assert np.abs(extracted("--field", name) - original).max() <= tolerance * np.ptp(original)
    assert step["E"].attributes["units"] == "m kg s-3 A-1"
    assert np.allclose(step["E"].coordinates["x"], np.arange(-23, 24, 2) * 1e-6, atol=1e-18)
    assert np.allclose(step["E"].coordinates["z"][:2], [-7.375e-6, -6.625e-6], atol=1e-18)
    assert step.attributes["fields/fieldSolver"] == "Yee"
    assert step.particles["electrons"].attributes["particlePush"] == "Boris"

    found = extract("out.wvp", name="electrons", ranks=ranks)[0]
    assert found.keys() == electrons.keys()
    ours, theirs = np.argsort(found["id"]), np.argsort(electrons["id"])
    for name, original in electrons.items():
        if name in ("id", "position") or not tolerance:
            assert np.array_equal(found[name][ours], original[theirs])
        else:
            error = np.abs(found[name][ours] - original[theirs]).max()
            assert error <= tolerance * np.ptp(original)


def test_options_choose_records(public_data):
    path = public_data / "imports/openpmd_000050.h5"
    wavepatch("convert", path, "beam/", "--particles", "electrons", "--field", "id")
    wavepatch("convert", path, "Ey.npy", "--field", "E/y")
    with h5py.File(path) as file:
        electrons = electrons_of(file)
        assert np.array_equal(np.load("Ey.npy"), file["data/50/fields/E/y"])
    assert_same(load("beam"), {name: electrons[name] for name in ("position", "id")})
    assert "its sets: 'electrons'" in refusal(path, "--particles", "ions")
    assert "has no field 'spin'" in refusal(path, "--particles", "electrons", "--field", "spin")
    assert "describes its grids" in refusal(path, "--spacing", 2)


def test_values_lie_where_the_labels_the_order_and_the_staggering_say():
    by_xyz = RANDOM.random((5, 70, 7))
    place = {"gridSpacing": [1.0, 2, 3], "gridGlobalOffset": [10.0, 20, 30], "gridUnitSI": 0.5}
    with new_file() as file:
        meshes = file.create_group("data/0/meshes")
        meshes.create_dataset("c", data=by_xyz, chunks=(2, 9, 3), compression=1)
        meshes["c"].attrs.update(axes("xyz", **place))
        add(meshes, "fortran", by_xyz.T, **axes("xyz", dataOrder="F", **place))
        add(meshes, "constant", np.int16(4), (5, 70, 7), **axes("xyz", dataOrder="F", **place))
        add(meshes, "B/x", by_xyz, position=[0, 0.5, 0.5])
        add(meshes, "B/y", by_xyz, position=[0.5, 0, 0.5])
        meshes["B"].attrs.update(axes("xyz", **place))
        add(meshes, "plane/x", by_xyz[0])
        add(meshes, "plane/y", 2.0, (70, 7))
        meshes["plane"].attrs.update(axes("xz"))
        add(meshes, "flat", by_xyz[0], **axes("yx"))
        add(meshes, "line", by_xyz[0, :, 0], **axes("z", gridSpacing=0.25))
    (step,) = stored("a.h5", ranks=2)
    for name in "c", "fortran", "B/x", "B/y":
        assert np.array_equal(step[name][...], by_xyz.T)
    assert np.array_equal(step["constant"][...], np.full((7, 70, 5), 4))
    assert sorted(step.grids["c"]) == ["c", "constant", "fortran"]
    firsts = {
        name: [step[name].coordinates[axis][:2].tolist() for axis in "xyz"]
        for name in ("c", "B/x", "B/y")
    }
    assert firsts == {
        "c": [[5, 5.5], [10, 11], [15, 16.5]],
        "B/x": [[5, 5.5], [10.5, 11.5], [15.75, 17.25]],
        "B/y": [[5.25, 5.75], [10, 11], [15.75, 17.25]],
    }
    assert np.array_equal(step["plane"][:, 0, :, 0], by_xyz[0].T)
    assert (step["plane"][..., 1] == 2).all()
    assert np.array_equal(step["flat"][...], by_xyz[0])
    assert np.array_equal(step["line"][:, 0, 0], by_xyz[0, :, 0])
    assert step["line"].coordinates["z"][4] == 1


def test_meshes_are_in_si_and_so_are_tolerances():
    values = RANDOM.random((6, 7)).astype("f4")
    with new_file() as file:
        meshes = file.create_group("data/0/meshes")
        add(meshes, "n", values, unitSI=1e40, **axes("yx"))
        add(meshes, "wave", values * 1j, unitSI=2.0, **axes("yx"))
        add(meshes, "E/x", values, unitSI=2.0)
        add(meshes, "E/y", values, unitSI=3.0)
        meshes["E"].attrs.update(axes("yx"))
    (step,) = stored("a.h5")
    assert step["n"].attributes["original_unitSI"] == 1e40
    assert np.array_equal((step["n"][...] / 1e40).astype("f4"), values)
    assert np.array_equal(step["wave"][...], values * 2j)
    assert np.array_equal(extracted("--field", "n"), values.astype(float) * 1e40)
    assert np.array_equal(step["E"][...], values[..., None].astype(float) * [2, 3])
    (step,) = stored("a.h5", "--field", "n", "--tolerance", 1e37)
    assert 0 < np.abs(step["n"][...] - values.astype(float) * 1e40).max() <= 1e37


def test_other_geometries_are_variables_that_keep_their_description():
    modes = RANDOM.random((3, 8, 9))
    with new_file() as file:
        meshes = file.create_group("data/0/meshes")
        for label in "rtz":
            add(meshes, f"E/{label}", modes, position=[0.5, 0])
        meshes["E"].attrs.update(axes("rz", geometry="thetaMode", geometryParameters="m=2"))
        add(meshes, "phase", modes[0], **axes(["z", "uz"]))
        file["data/0/code/seed"], file["notes"] = [1, 2], "by hand"
    (step,) = stored("a.h5")
    assert not step.grids
    assert sorted(step.variables) == ["E/r", "E/t", "E/z", "code/seed", "notes", "phase"]
    assert np.array_equal(step["E/t"][...], modes)
    described = step["E/t"].attributes
    assert (described["geometry"], list(described["axisLabels"])) == ("thetaMode", ["r", "z"])
    assert list(described["position"]) == [0.5, 0]


@pytest.mark.parametrize("ranks", [None, 3])
def test_particles_are_in_si_at_their_whole_positions(ranks):
    within = RANDOM.random((2, 100)).astype("f4")
    cells = np.arange(100, dtype="i4") + 10**8
    ids = np.arange(100, dtype="u8") + np.uint64(2**63 + 1)
    with new_file() as file:
        group = file.create_group("data/0/particles")
        add(group, "e/position/x", within[0], unitSI=0.5)
        add(group, "e/position/z", within[1], unitSI=0.5)
        add(group, "e/positionOffset/x", cells, unitSI=2.0)
        add(group, "e/positionOffset/z", 7.0, [100], unitSI=1.0)
        add(group, "e/id", ids)
        add(group, "e/charge", np.float32(-1), [100], unitSI=1.6e-19)
        add(group, "e/momentum/x", within[0], unitSI=1e-50)
        add(group, "e/momentum/z", within[1])
        add(group, "e/particlePatches/numParticles", np.array([60, 40], "u8"))
        add(group, "e/particlePatches/offset/x", 0.0, [2])
        for axis, values in zip("xy", within, strict=True):
            add(group, f"flat/position/{axis}", values[:2])
            add(group, f"gone/position/{axis}", 0.0, [0])
        group.create_group("none")
        add(group, "unplaced/energy", within[0])
    (step,) = stored("a.h5", ranks=ranks)
    x, z = within.astype(float)
    expected = {
        "position": np.stack([x / 2 + 2.0 * cells, 0 * x, z / 2 + 7], axis=-1),
        "id": ids,
        "charge": np.full(100, -1.6e-19),
        "momentum/x": x * 1e-50,
        "momentum/z": within[1],
    }
    assert_same(step.particles["e"].read(), expected)
    assert_same(step.particles["flat"].read(), {"position": within[:, :2].T})
    assert [step.particles[name].count for name in ("gone", "none")] == [0, 0]
    assert step["e/particlePatches/numParticles"][...].tolist() == [60, 40]
    assert step["e/particlePatches/offset/x"][...].tolist() == [0, 0]
    assert np.array_equal(step["unplaced/energy"][...], within[0])


def test_a_file_without_an_extension_keeps_its_particles():
    position = RANDOM.random((20, 3))
    with new_file("output") as file:
        add(file, "data/0/meshes/n", np.ones((5, 5)), **axes("yx"))
        for axis, values in zip("xyz", position.T, strict=True):
            add(file, f"data/0/particles/e/position/{axis}", values)
    (step,) = stored("output")
    assert list(step) == ["n"]
    assert_same(step.particles["e"].read(), {"position": position})


def test_iterations_are_steps_whether_they_share_a_file_or_not():
    for name, numbers in ("b.h5", ["0100", "20"]), ("a.h5", ["300"]), ("c.h5", ["5"]):
        with new_file(name) as file:
            for number in numbers:
                iteration = file.create_group(f"data/{number}")
                iteration.attrs.update(time=np.longdouble(number), dt=2.0, timeUnitSI=0.25)
                add(iteration, "meshes/n", int(number), (5, 5), timeOffset=1.0, **axes("yx"))
    steps = stored("a.h5", "b.h5", "c.h5", ranks=2)
    assert [(s.number, s.time, s["n"][0, 0]) for s in steps] == [
        (number, number / 4, number) for number in (5, 20, 100, 300)
    ]
    assert (steps[0].attributes["dt"], steps[0]["n"].attributes["timeOffset"]) == (0.5, 0.25)
    assert [s.number for s in stored("a.h5", "b.h5", "--steps", "50:")] == [100, 300]
    assert [(s.number, s.time) for s in stored("b.h5", "--step", 20)] == [(20, 5)]
    assert [(s.number, s.time) for s in stored("a.h5", "--step", 1)] == [(1, 75)]
    assert "no iteration 7" in refusal("b.h5", "--step", 7)
    with h5py.File("d.h5", "w") as file:
        file["x"] = 1
    for inputs, cause in [
        (["a.h5", "a.h5"], "both have iteration 300"),
        (["a.h5", "d.h5"], "not an openPMD file"),
        (["d.h5", "a.h5"], "another convention"),
    ]:
        assert cause in wavepatch("convert", *inputs, "refused.wvp", status=1).stderr


def test_files_that_break_the_standard_are_refused(public_data):
    with new_file() as file:
        iteration = file.create_group("data/0")
        add(iteration, "meshes/labels", np.ones((5, 5)), **axes("x"))
        add(iteration, "meshes/spacing", np.ones((5, 5)), **axes("yx", gridSpacing=[1.0]))
        add(iteration, "meshes/vast", 1.0, (2**40, 2**40), **axes("yx"))
        add(iteration, "particles/e/position/x", np.ones(4))
        add(iteration, "particles/e/id", np.arange(5))
    assert "2 axes and 1 axisLabels" in refusal("a.h5")
    assert "'gridSpacing' with 2 finite numbers" in refusal("a.h5", "--field", "spacing")
    assert "limit" in refusal("a.h5", "--field", "vast")
    assert "5 values for 4 particles" in refusal("a.h5", "--particles", "e")
    new_file().close()
    assert "no iteration" in refusal("a.h5")
    with new_file() as file:
        file.attrs["openPMD"] = "2.0.0"
    assert "only 1.x" in refusal("a.h5")
    whole = (public_data / "imports/openpmd_000050.h5").read_bytes()
    Path("a.h5").write_bytes(whole[:2_000_000])
    assert "truncated file" in refusal("a.h5", ranks=2)
