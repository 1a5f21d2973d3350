"""What was read is written again whole."""

import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from programs import run, snapshot
from wavepatch import OutputField, OutputGrid, OutputParticles

RANDOM = np.random.default_rng(7)
T = RANDOM.random((9, 10, 12), np.float32)
WIND = np.stack([T, 100 * T], -1)[1:, 1:, 1:]
COUNTS = RANDOM.integers(-1, 9, (5, 6), np.int16)
DUST = {"position": RANDOM.random((500, 3)), "id": np.arange(500), "mass": RANDOM.random(500)}


@pytest.fixture
def source():
    air = {
        "T": OutputField(np.where(T < 0.1, -999, T), fill=-999, attributes={"units": "K"}),
        "wind": OutputField(WIND, centering="cell"),
    }
    place = {"origin": (5, 6, 0), "spacing": (0.1, 0.2, 1), "coordinates": {"z": np.arange(9) ** 2}}
    grids = [
        OutputGrid(air, name="air", **place),
        OutputGrid({"n": OutputField(COUNTS, fill=-1)}, name="ground", origin=(1, 2, 3)),
    ]
    mass = OutputField(DUST["mass"], fill=0, attributes={"units": "g"})
    particles = {
        "dust": OutputParticles(DUST | {"mass": mass}, attributes={"kind": "soot"}),
        "none": {"position": np.empty((0, 2))},
    }
    options = {"relative_tolerance": 1e-3, "position_tolerance": 1e-4, "patch": 4, "sync": False}
    with wavepatch.Writer("run.wvp", attributes={"code": "heat"}, **options) as writer:
        for i in (1, 2):
            writer.write(grids, particles=particles, step=10 * i, time=i / 4, attributes={"dt": i})
    return wavepatch.open("run.wvp")


def about(field):
    return field.name, field.dtype, field.tolerance, field.fill, field.attributes


def about_field(field):
    place = {axis: along.tolist() for axis, along in field.coordinates.items()}
    grid = field.grid
    return *about(field), field.centering, place, grid.origin, grid.spacing, field[...].tobytes()


def about_set(particles):
    columns = [
        np.reshape(values, (len(values), -1)) for values in particles.read().values() if len(values)
    ]
    rows = sorted(np.hstack(columns).tolist()) if columns else []
    return particles.attributes, [about(field) for field in particles.fields.values()], rows


def about_step(step):
    grids = {name: [*map(about_field, grid.values())] for name, grid in step.grids.items()}
    sets = {name: about_set(particles) for name, particles in step.particles.items()}
    return step.number, step.time, step.attributes, grids, sets


def about_all(path):
    return [about_step(step) for step in wavepatch.open(path)]


def test_a_step_that_replaces_itself_loses_nothing(source):
    before = about_all("run.wvp")
    with wavepatch.Writer("run.wvp", mode="append", repeat="replace") as writer:
        writer.write(source[0], step=source[0].number)
        writer.write_async(source[1])
    assert about_all("run.wvp") == before


def by_name(path):
    """As about_all(), in whatever order the fields are."""
    return [
        (*stamp, {name: sorted(fields) for name, fields in grids.items()}, sets)
        for *stamp, grids, sets in about_all(path)
    ]


def air(**options):
    return xarray.open_dataset("run.wvp", engine="wavepatch", grid="air", **options)


@pytest.mark.parametrize(
    "part",
    [
        lambda step: step.grids,
        lambda step: step.grids["ground"],
        lambda step: step["wind"],
        lambda step: {"T": OutputField(step["T"])},
        lambda step: step.particles["dust"],
        lambda step: air(steps=step.number)[["T"]],
        lambda step: air(steps=step.number)["T"].isel(time=0, drop=True),
    ],
)
def test_a_part_that_replaces_its_step_keeps_the_rest(source, part):
    before = by_name("run.wvp")
    with wavepatch.Writer("run.wvp", mode="append", repeat="replace", sync=False) as writer:
        for step in source:
            writer.write_async(part(step), step=step.number)
    assert by_name("run.wvp") == before


def test_only_the_given_part_of_a_step_changes(source):
    old = source[0]
    rest, bound = (about_field(old["wind"]), about_set(old.particles["dust"])), old["T"].tolerance
    options = {"tolerance": 0.5, "position_tolerance": 0.5, "fill": 7, "sync": False}
    with wavepatch.Writer("run.wvp", mode="append", repeat="replace", **options) as writer:
        with pytest.raises(ValueError, match=r"would lose \['wind'\].*to keep.*to drop"):
            writer.write(old["T"].at_level(1), step=10)
        writer.write(old["T"], step=10, time=9, attributes={"by": "me"})
        writer.write({"T": T}, step=20)
    new, plain = wavepatch.open("run.wvp")
    assert (new.time, new.attributes) == (9, {"dt": 1, "by": "me"})
    assert new["T"].tolerance == (bound[0] + 0.5,)
    assert (about_field(new["wind"]), about_set(new.particles["dust"])) == rest
    assert (list(plain), list(plain.particles), plain.attributes) == (["T"], [], {})


def test_overwriting_a_dataset_with_its_own_data_keeps_the_rest(source):
    before = by_name("run.wvp")
    wavepatch.write("run.wvp", air()[["T"]], mode="overwrite")
    with (
        wavepatch.Writer("run.wvp", mode="overwrite") as writer,
        pytest.raises(ValueError, match=r"delete its attributes \['code'\]"),
    ):
        writer.write(wavepatch.open("run.wvp"))
    assert by_name("run.wvp") == before
    assert wavepatch.open("run.wvp").attributes == {"code": "heat"}
    wavepatch.write("run.wvp", 2 * air()["T"], mode="overwrite", attributes={}, inherited_error=1)
    after = wavepatch.open("run.wvp")
    assert (after.attributes, len(after[1].particles["dust"])) == ({}, 500)


def test_appending_puts_other_attributes_on_the_new_steps(source):
    for name in "file0", "file1":
        data = xarray.Dataset({"T": (("z", "y", "x"), T)}, attrs={"source": name, "by": "me"})
        wavepatch.write("all.wvp", data, mode="append")
    wavepatch.write("all.wvp", source, mode="append")
    joined = wavepatch.open("all.wvp")
    assert joined.attributes == {"source": "file0", "by": "me"}
    found = [step.attributes for step in joined[:3]]
    assert found == [{}, {"source": "file1"}, {"code": "heat", "dt": 1}]


def test_a_field_takes_its_mask_along():
    hidden, cells = T < 0.5, T[1:, 1:, 1:]
    for mask in hidden, ~hidden:
        fields = {
            "T": np.where(mask, 8e4 * T, T),
            "p": OutputField(cells, centering="cell"),
            "vtkGhostType": mask * np.uint8(2),
            "vtkGhostType (cells)": OutputField((cells < 0.5) * np.uint8(32), centering="cell"),
        }
        wavepatch.write("run.wvp", fields, mode="append", sync=False)
    step, other = wavepatch.open("run.wvp")
    data = xarray.open_dataset("run.wvp", engine="wavepatch")

    def written(given):
        wavepatch.write("copy.wvp", given, mode="overwrite", relative_tolerance=1e-3, sync=False)
        return wavepatch.open("copy.wvp")[0]

    for given in step["T"], step["T"].at_level(1), data[["T"]], data["T"][..., 2:], data["T"] + 1:
        copy = written(given)
        assert list(copy) == ["T", "vtkGhostType"] and copy["T"].tolerance[0] < 1e-3
    for given in {"p": OutputField(step["p"]), "q": other["p"]}, {"p": data.p, "q": data.p}:
        assert list(written(given)) == ["p", "q", "vtkGhostType (cells)"]
    assert sorted(written(data)) == sorted(step)
    for given in step["T"], data["T"]:
        copy = written({"T": given, "vtkGhostType": np.zeros(T.shape, "u1")})
        assert not copy["vtkGhostType"][...].any()
    with pytest.raises(ValueError, match="another vtkGhostType"):
        written({"before": step["T"], "after": other["T"]})


def test_a_dataset_is_copied_with_all_its_steps(source):
    wavepatch.write("copy.wvp", source)
    assert about_all("copy.wvp") == about_all("run.wvp")
    assert wavepatch.open("copy.wvp").attributes == {"code": "heat"}
    wavepatch.write("copy.wvp", source[:], mode="append")
    assert wavepatch.open("copy.wvp").numbers.tolist() == [10, 20, 21, 22]
    with pytest.raises(ValueError, match="numbers must rise"):
        wavepatch.write("copy.wvp", source[::-1], mode="append", repeat="rewind")


def test_the_caller_changes_a_copy_and_its_bounds_add_up(source):
    with wavepatch.Writer("copy.wvp", tolerance=0.5, position_tolerance=0.25) as writer:
        writer.write(source[0], time=7, attributes={"by": "me"}, particles={"more": DUST})
    old, new = source[0], wavepatch.open("copy.wvp")[0]
    assert (new.number, new.time, new.attributes) == (10, 7, {"dt": 1, "by": "me"})
    assert sorted(new.particles) == ["dust", "more", "none"]
    assert new["wind"].tolerance == tuple(error + 0.5 for error in old["wind"].tolerance)
    assert new.particles["dust"].fields["position"].tolerance == (1e-4 + 0.25,) * 3


@pytest.mark.parametrize("name", ["T", "wind", "n"])
def test_a_field_keeps_its_geometry(source, name):
    field = source[0][name]
    for given in field, {name: field}, {name: OutputField(field)}, [field.grid], source[0].grids:
        wavepatch.write("copy.wvp", given, mode="overwrite", sync=False)
        assert about_field(wavepatch.open("copy.wvp")[0][name]) == about_field(field)


def test_coarse_moved_and_mixed_fields(source):
    step = source[0]

    def written(fields, **geometry):
        wavepatch.write("copy.wvp", fields, mode="overwrite", sync=False, **geometry)
        return wavepatch.open("copy.wvp")[0]

    coarse = written(step["T"].at_level(1))["T"]
    assert (coarse.grid.spacing[:2], *coarse.coordinates["z"]) == ((0.2, 0.4), 0, 4, 16, 36, 64)
    cells = written(step["wind"].at_level(1))["wind"]
    assert np.array_equal(cells, step["wind"].at_level(1)) and cells.grid.shape == (5, 6, 7)
    moved = written({"T": step["T"], "new": T}, origin=(0, 0, 1))["new"]
    assert (moved.grid.spacing[0], moved.coordinates["x"][0], moved.coordinates["z"][2]) == (
        0.1,
        0,
        5,
    )
    refilled = written({"T": OutputField(step["T"], fill=-1)})["T"]
    assert np.array_equal(refilled[...] == -1, T < 0.1)
    with pytest.raises(ValueError, match="'T' and 'moved' do not fill one grid"):
        wavepatch.write("other.wvp", {"T": step["T"], "moved": written(step["T"], origin=1)["T"]})


def test_a_particle_set_is_written_as_it_is(source):
    dust = source[0].particles["dust"]
    for given in {"fields": dust}, {"particles": dust}, {"particles": source[0].particles}:
        wavepatch.write("copy.wvp", **given, mode="overwrite", sync=False)
        assert about_set(wavepatch.open("copy.wvp")[0].particles["dust"]) == about_set(dust)


def test_overwriting_deletes_no_step_that_is_being_gone_through(source):
    before = snapshot("run.wvp/steps")
    lazy = xarray.open_dataset("run.wvp", engine="wavepatch", grid="air")
    with wavepatch.Writer("run.wvp", mode="overwrite") as writer:
        for write in (
            lambda: writer.write({"T": 2 * wavepatch.open("run.wvp")[0]["T"][...]}),
            lambda: writer.write(particles={"dust": source[0].particles["dust"].read()}),
            lambda: writer.write(source[0]),
        ):
            with pytest.raises(ValueError, match="would delete its other steps"):
                write()
    assert snapshot("run.wvp/steps") == before
    wavepatch.write("run.wvp", lazy, mode="overwrite")
    assert wavepatch.open("run.wvp").numbers.tolist() == [10, 20]


def test_a_copy_that_fails_half_way_changes_nothing(source):
    wavepatch.write("old.wvp", {"kept": np.ones((2, 2))})
    before = snapshot("old.wvp/steps")
    damaged = next(Path("run.wvp/steps").glob("000020-*/data-0.bin"))
    damaged.write_bytes(bytes(damaged.stat().st_size))
    with wavepatch.Writer("old.wvp", mode="overwrite") as writer:
        with pytest.raises(wavepatch.Error, match=r"data-0\.bin"):
            writer.write(wavepatch.open("run.wvp"))
        assert snapshot("old.wvp/steps") == before
        assert list(wavepatch.open("old.wvp")[0]) == ["kept"]
        writer.write({"new": np.ones((2, 2))})
    assert [list(step) for step in wavepatch.open("old.wvp")] == [["new"]]


def test_ranks_share_a_copy(source):
    script = """
        import wavepatch, xarray
        from mpi4py import MPI

        comm = MPI.COMM_WORLD
        source = wavepatch.open("run.wvp")
        wavepatch.write("shared.wvp", source, comm=comm)
        decoded = comm.allgather(source.statistics.chunks_decoded)
        alone = wavepatch.open("run.wvp")
        wavepatch.write("alone.wvp", alone if comm.rank == 1 else None, comm=comm)
        assert 0 < max(decoded) < comm.bcast(alone.statistics.chunks_decoded, 1)

        data = xarray.open_dataset("run.wvp", engine="wavepatch", grid="air")
        wavepatch.write("labelled.wvp", data, comm=comm)
        try:
            wavepatch.write("mixed.wvp", data + comm.rank, comm=comm, inherited_error=1)
        except ValueError as error:
            assert "both hold" in str(error), error
        else:
            raise AssertionError("different arrays were taken for one")

        own = xarray.Dataset({"position": (("n", "component"), [[0.0, 1.0]] * 10)})
        wavepatch.write("own.wvp", particles={"dust": own}, comm=comm)

        with wavepatch.Writer("run.wvp", comm=comm, mode="append", repeat="replace") as writer:
            writer.write([source[0]["T"], source[0]["n"], None][comm.rank], step=10)
    """
    expected, before = about_all("run.wvp"), by_name("run.wvp")
    run(sys.executable, "-m", "mpi4py", "-c", textwrap.dedent(script), ranks=3)
    assert by_name("run.wvp") == before
    assert len(wavepatch.open("own.wvp")[0].particles["dust"]) == 30
    assert about_all("shared.wvp") == about_all("alone.wvp") == expected
    assert wavepatch.open("alone.wvp").attributes == {"code": "heat"}
    assert about_field(wavepatch.open("labelled.wvp")[1]["T"]) == about_field(source[1]["T"])
