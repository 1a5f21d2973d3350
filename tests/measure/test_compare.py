"""`wavepatch compare` passes what a user may delete, and nothing else."""

import json
import resource
from pathlib import Path

import amr_meshes
import numpy as np
import pytest
import wavepatch
from measuring import agreement, disagreement, waves
from programs import run
from wavepatch import OutputField, OutputGrid

T = waves(20, 30, 70)


def command(*arguments, **options):
    return run("wavepatch", *arguments, **options)


def changed(values, index, value):
    copy = values.copy()
    copy[index] = value
    return copy


def differences(first, second, **options):
    assert not wavepatch.compare(second, first, **options)
    comparison = wavepatch.compare(first, second, **options)
    assert not comparison
    return "\n".join(comparison.differences)


@pytest.mark.parametrize(
    "options",
    [(), ("--field", "heat", "--grid", "air"), ("--spacing", 0.1, "--step", 7, "--time", 2.5)],
)
def test_an_array_file_and_its_dataset(options):
    np.save("T.npy", T)
    T.tofile("T_70x30x20_float32.raw")
    command("convert", "T.npy", "run.wvp", "--tolerance", 0.01, *options)
    for name in "T.npy", "T_70x30x20_float32.raw":
        (field,) = agreement(name, "run.wvp")["fields"]
        assert 0.009 < field["max_error"] <= field["bound"] == 0.01
    assert "agree within the recorded bounds" in command("compare", "T.npy", "run.wvp").stdout
    np.save("T.npy", changed(T, (3, 4, 65), T[3, 4, 65] + 0.021))
    said = f"1 value beyond the bound: {field['name']}[3, 4, 65] is "
    assert said in disagreement("T.npy", "run.wvp")


def test_options_describe_the_raw_side():
    T.astype(">f4").tofile("dump")
    layout = "--dims", "70,30,20", "--type", "float32", "--endian", "big"
    command("convert", "dump", "run.wvp", *layout, "--spacing", 2)
    assert "does not say where" in agreement("dump", "run.wvp", *layout)["notes"][0]["message"]
    assert not agreement("dump", "run.wvp", *layout, "--spacing", 2)["notes"]
    assert "x axis at 207 in 'dump', but 138" in disagreement(
        "dump", "run.wvp", *layout, "--spacing", 3
    )
    command("compare", "dump", "run.wvp", status=2)
    command("compare", "run.wvp", "run.wvp", *layout, status=2)


def test_bounds_add_up():
    wavepatch.write("first.wvp", {"T": T}, tolerance=0.01)
    wavepatch.write("other.wvp", {"T": T}, tolerance=0.013)
    command("convert", "first.wvp", "copy.wvp", "--tolerance", 0.1)
    assert agreement("first.wvp", "copy.wvp")["fields"][0]["bound"] == pytest.approx(0.12)
    assert agreement("first.wvp", "other.wvp")["fields"][0]["max_error"] > 0.013
    assert wavepatch.compare(T, "copy.wvp")["T"].bound == pytest.approx(0.11)


def test_each_component_has_its_own_bound():
    vector = waves(9, 9, 9, 2) * np.float32([1, 1000])
    wavepatch.write("run.wvp", {"v": vector}, relative_tolerance=1e-3)
    assert wavepatch.compare({"v": vector}, "run.wvp")
    vector[1, 2, 3, 0] += 0.1
    assert "component 0 of v[1, 2, 3]" in differences({"v": vector}, "run.wvp")


@pytest.mark.parametrize("value", [np.nan, np.inf, -999])
def test_a_missing_value_is_no_number(value):
    with_gap = {"T": OutputField(changed(T, (1, 2, 3), value), fill=-999)}
    wavepatch.write("run.wvp", with_gap, tolerance=1e9)
    assert wavepatch.compare(with_gap, "run.wvp")["T"].missing == 1
    assert wavepatch.compare({"T": changed(T, (1, 2, 3), value)}, "run.wvp")
    assert "1 value missing or infinite on one side only" in differences({"T": T}, "run.wvp")
    assert not wavepatch.compare({"T": changed(T, (1, 2, 3), -np.inf)}, "run.wvp")
    assert bool(wavepatch.compare({"T": changed(T, (1, 2, 3), np.nan)}, "run.wvp")) != np.isinf(
        value
    )


def test_hidden_samples_keep_the_bound():
    mask = changed(np.zeros(T.shape, "u1"), 0, 2)
    wavepatch.write("run.wvp", {"T": T, "vtkGhostType": mask}, tolerance=0.01)
    assert "T[0, 0, 0]" in differences({"T": changed(T, 0, 9), "vtkGhostType": mask}, "run.wvp")
    assert "vtkGhostType" in differences({"T": T, "vtkGhostType": 0 * mask}, "run.wvp", fields="T")


@pytest.mark.parametrize("dtype", ["i8", "u8"])
def test_large_integers_are_exact(dtype):
    ids = np.full((2, 3), np.iinfo(dtype).max - 5, dtype)
    ids[0] = 2**53 + 1
    assert wavepatch.compare(ids, ids.copy())
    assert wavepatch.compare(ids, ids + np.array(1, dtype))["array"].max_error == 1
    assert wavepatch.compare(ids[:1], ids[:1].astype("f8"))["array"].beyond_bound == 3
    assert not wavepatch.compare(ids, ids.astype("u8" if dtype == "i8" else "i8") * 2)


def test_the_smallest_and_the_largest_differences():
    assert not wavepatch.compare(np.zeros((2, 2)), np.full((2, 2), 5e-324))
    assert not wavepatch.compare(np.full((2, 2), -1.7e308), np.full((2, 2), 1.7e308))
    assert not wavepatch.compare(T.astype("f8") + 1e-12, T)
    assert wavepatch.compare(T.astype("f8"), T)


@pytest.mark.parametrize(
    ("other", "said"),
    [
        (
            OutputGrid({"T": T[1:]}, spacing=2),
            "has 70 x 30 x 20 points in the first input, but 70 x 30 x 19",
        ),
        (OutputGrid({"T": T}, spacing=2, origin=(0, 0, 1e-3)), "point 0 of its z axis"),
        (OutputGrid({"T": T}, spacing=(2, 2.0001, 2)), "point 29 of its y axis"),
        (OutputGrid({"T": T}, spacing=2, direction=np.eye(3)[[1, 0, 2]]), "turned differently"),
        (OutputGrid({"T": OutputField(T[1:, 1:, 1:], centering="cell")}, spacing=2), "but cells"),
        (OutputGrid({"T": np.stack([T, T], -1)}, spacing=2), "1 component in the first input"),
        (OutputGrid({"T": T, "p": T}, spacing=2), "only the second input has field 'p'"),
        (OutputGrid({"p": T}, spacing=2), "they have nothing in common"),
        (wavepatch.OutputBlock({"T": T, "position": waves(*T.shape, 3)}), "is on the grid in"),
    ],
)
def test_other_meshes_and_fields(other, said):
    assert said in differences(OutputGrid({"T": T}, spacing=2), other)


def test_a_uniform_axis_is_like_its_coordinates():
    x = np.linspace(0.3, 7.2, 70)
    uniform = OutputGrid({"T": T}, origin=(0.3, 0, 0), spacing=(0.1, 1, 1))
    assert wavepatch.compare(uniform, OutputGrid({"T": T}, coordinates={"x": x}))
    x[40] += 1e-4
    assert "point 40" in differences(uniform, OutputGrid({"T": T}, coordinates={"x": x}))


def test_variables():
    variables = {"energy": 1.5, "names": ["a", "b"], "table": np.zeros((2, 3, 4, 5, 6))}
    wavepatch.write("run.wvp", {"T": T}, variables=variables)
    assert len(agreement("run.wvp", "run.wvp")["fields"]) == 3
    changes = {
        "energy is 1.5 in 'run.wvp', but 2.5": {"energy": 2.5},
        "has other texts": {"names": ["a", "c"]},
        "table[1, 2, 0, 4, 3]": {"table": changed(variables["table"], (1, 2, 0, 4, 3), 1)},
        "has the shape (2, 3, 4, 5, 6)": {"table": np.zeros((3, 2, 4, 5, 6))},
        "Only 'other.wvp' has variable 'more'": {"more": np.zeros(0)},
    }
    for said, change in changes.items():
        wavepatch.write("other.wvp", {"T": T}, variables=variables | change, mode="overwrite")
        assert said in disagreement("run.wvp", "other.wvp")
        assert agreement("run.wvp", "other.wvp", "--field", "T")["partial"]
    assert "neither input has a field 'q'" in disagreement("run.wvp", "run.wvp", "--field", "q")


def series(name, steps, times=None):
    for step, time in zip(steps, times or steps, strict=True):
        wavepatch.write(name, {"T": T[0] + time}, step=step, time=time, mode="append")


def test_steps_are_missing_or_chosen():
    series("all.wvp", [0, 10, 20, 30])
    series("some.wvp", [0, 20])
    assert "'some.wvp' lacks steps that 'all.wvp' has (steps 10, 30)" in disagreement(
        "all.wvp", "some.wvp"
    )
    assert agreement("all.wvp", "some.wvp", "--steps", "::20")["steps"] == 2
    assert "(step 10)" in disagreement("all.wvp", "some.wvp", "--step", 10)
    assert "no step 5" in disagreement("all.wvp", "some.wvp", "--step", 5)
    assert "any of the chosen steps" in disagreement("all.wvp", "some.wvp", "--steps", "40:")
    np.save("T.npy", T[0] + 20)
    assert "choose the one" in disagreement("T.npy", "all.wvp")
    assert agreement("T.npy", "all.wvp", "--step", 20)["steps"] == 1
    disagreement("T.npy", "all.wvp", "--step", 10)


def test_steps_go_by_their_times():
    series("run.wvp", [100, 200, 300], [0.5, 1.5, 2.5])
    command("extract", "run.wvp", "run.pvd")
    assert agreement("run.pvd", "run.wvp")["steps"] == 3
    assert agreement("run.pvd", "run.wvp", "--step", 200)["steps"] == 1
    for step in wavepatch.open("run.wvp"):
        wavepatch.write("late.wvp", step, time=step.time + (step.number == 200), mode="append")
    assert "1.5 in 'run.wvp', but 2.5 in 'late.wvp' (step 200)" in disagreement(
        "run.wvp", "late.wvp"
    )
    first = wavepatch.open("run.wvp")[0]
    wavepatch.write("one.wvp", first, time=0.25)
    assert "the time is 0.5 in the first input, but 0.25" in differences(first, "one.wvp")


def test_a_chosen_step_is_compared_whatever_the_number_of_its_partner():
    series("run.wvp", [0, 1], [0.5, 1.5])
    series("other.wvp", [0], [0.5])
    wavepatch.write("other.wvp", {"T": T[1]}, step=7, time=1.5, mode="append")
    assert "field 'T' has" in differences("run.wvp", "other.wvp", steps=[0, 1])


def test_several_originals_and_one_dataset():
    names = [f"T_{i}.npy" for i in range(3)]
    for i, name in enumerate(names):
        np.save(name, T + i)
    command("convert", *names, "run.wvp", "--tolerance", 0.01)
    assert "3 steps" in command("compare", *names, "run.wvp").stdout
    assert "3 steps" in command("compare", "run.wvp", *names).stdout
    assert "(step 2)" in command("compare", *names[:2], "run.wvp", status=1).stdout
    assert wavepatch.compare(names, "run.wvp").steps == 3
    np.save(names[1], T)
    assert "in step 1, " in command("compare", *names, "run.wvp", status=1).stdout


def test_amr_meshes():
    wavepatch.write("run.wvp", amr_meshes.shell(), tolerance=1e-3)
    assert len(wavepatch.compare(amr_meshes.shell(), "run.wvp").fields) == 4
    assert wavepatch.compare(amr_meshes.shell(ratios=()), amr_meshes.shell(ratios=(), box=16))
    assert "other cells in refinement 1" in differences(amr_meshes.shell(size=0.2), "run.wvp")
    assert "2 refinements in" in differences(amr_meshes.shell(ratios=(2,)), "run.wvp")
    moved = amr_meshes.shell()
    moved.origin = (0, 0.01, 0)
    assert "end of its y axis" in differences(moved, "run.wvp")
    spoilt = amr_meshes.shell()
    spoilt.fields["face_x"]._field._boxes[-1][0][-1, -1, -1] += 0.01
    assert "in refinement 2, face_x[" in differences(spoilt, "run.wvp")


def test_other_units_are_other_values():
    kelvin, celsius = ({"T": OutputField(T, attributes={"units": name})} for name in "KC")
    assert "the units 'K' in the first input, but 'C'" in differences(kelvin, celsius)
    dates = "1950-1-1", "1950-01-01T00:00:00Z", "1950-01-01 00:00:01", "1950-01-10"
    first, *others = ({"T": OutputField(T, attributes={"units": f"days since {d}"})} for d in dates)
    assert [bool(wavepatch.compare(first, other)) for other in others] == [True, False, False]


def test_other_attributes_are_only_noted():
    comparison = wavepatch.compare({"T": OutputField(T, attributes={"units": "K"})}, {"T": T})
    assert comparison
    assert comparison.notes == ["only the first input has these attributes of field 'T': 'units'"]


def test_damage_is_no_agreement():
    wavepatch.write("run.wvp", {"T": T})
    (data,) = Path("run.wvp").rglob("data-*")
    data.write_bytes(data.read_bytes()[:-9] + bytes(9))
    assert "checksum" in disagreement("run.wvp", "run.wvp")
    assert "absent.npy" in disagreement("absent.npy", "run.wvp")


def test_under_a_launcher_one_rank_speaks():
    np.save("T.npy", T)
    assert json.loads(command("compare", "T.npy", "T.npy", "--json", ranks=2).stdout)["agree"]


@pytest.mark.slow
def test_memory_is_bounded():
    name = "T_1024x512x512_float32.raw"
    with Path(name).open("wb") as file:
        file.truncate(2**30)
    command("convert", name, "run.wvp")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

    command("compare", name, "run.wvp", "--threads", 1, preexec_fn=cap)
    assert "estimates" in command("sweep", name, "--threads", 1, preexec_fn=cap).stdout
