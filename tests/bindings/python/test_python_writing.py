import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from programs import info, run, snapshot
from wavepatch import OutputField, OutputGrid

Z, Y, X = np.indices((11, 7, 5))
LABELS = (X + 100 * Y + 10000 * Z).astype(np.float32)
ORDERS = {
    "c": lambda a: a,
    "fortran": np.asfortranarray,
    "backward": lambda a: np.flip(np.flip(a).copy()),
    "ghosts": lambda a: np.pad(a, 2, constant_values=99)[(slice(2, -2),) * a.ndim],
    "planar": lambda a: np.moveaxis(np.moveaxis(a, -1, 0).copy(), 0, -1),
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
}


def last(path="run.wvp"):
    return wavepatch.open(path)[-1]


def test_the_command_line_finds_each_value_at_its_place():
    wavepatch.write("run.wvp", {"f": LABELS}, spacing=(1, 2, 5), patch=(4, 8, 16))
    run("wavepatch", "extract", "run.wvp", "one.npy", "--box", "4:5,2:3,9:10")
    assert np.load("one.npy").item() == 90204
    grid = info("run.wvp")["steps"][0]["grids"][0]
    assert (grid["points"], grid["spacing"], grid["patch"]) == ([5, 7, 11], [1, 2, 5], [16, 8, 4])


@pytest.mark.parametrize("shape", [(6, 7), (5, 6, 7), (5, 6, 7, 3)])
def test_every_type_in_every_order_comes_back_bit_for_bit(shape):
    random = np.random.default_rng(2)
    types = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
    arrays = {
        t: np.frombuffer(random.bytes(8 * 630), t, np.prod(shape)).reshape(shape) for t in types
    }
    fields = {
        f"{t} {name}": order(array) for t, array in arrays.items() for name, order in ORDERS.items()
    }
    wavepatch.write("run.wvp", fields, patch=4)
    assert list(last()) == list(fields)
    for name, field in last().items():
        expected = arrays[name.split()[0]]
        assert (field.shape, field.dtype) == (shape, expected.dtype)
        assert field[...].tobytes() == expected.tobytes(), name


def test_what_numpy_users_have_is_widened_or_filled():
    ramp = np.arange(6).reshape(2, 3)
    masked = np.ma.masked_equal(ramp, 4)
    fields = {
        "bool": ramp > 2,
        "half": ramp.astype(np.float16) / 3,
        "list": ramp.tolist(),
        "broadcast": np.broadcast_to(1.5, (2, 3)),
        "masked": masked / 1,
        "filled": OutputField(masked, fill=np.int64(-1)),
    }
    wavepatch.write("run.wvp", fields, attributes={"a": np.float32(0.5), "b": np.int64(2**62 + 1)})
    for name in ("bool", "half", "list", "broadcast"):
        assert np.array_equal(last()[name], fields[name])
    assert np.array_equal(last()["masked"][1], [3, np.nan, 5], equal_nan=True)
    assert (last()["filled"][1].tolist(), last()["filled"].fill) == ([3, -1, 5], -1)
    assert wavepatch.open("run.wvp").attributes == {"a": 0.5, "b": 2**62 + 1}


def test_a_flat_grid_has_one_layer_of_cells():
    cells = OutputField(LABELS[:1, 1:, 1:], centering="cell")
    wavepatch.write("run.wvp", {"c": cells, "p": LABELS[:1]}, buffer_bytes=1e6)
    assert (last()["c"].shape, last()["p"].shape) == ((1, 6, 4), (1, 7, 5))


def test_a_path_is_not_cut_at_a_null_character():
    for call in (wavepatch.open, wavepatch.Writer):
        with pytest.raises(ValueError, match="null character"):
            call("run.wvp\0.old")
    assert snapshot() == {}


def test_a_fields_options_replace_the_writers():
    fields = {
        "default": LABELS,
        "own": OutputField(LABELS, tolerance=0.5),
        "exact": OutputField(LABELS, tolerance=0),
    }
    statistics = wavepatch.write("run.wvp", fields, relative_tolerance=1e-3)
    assert statistics.stored_bytes < statistics.raw_bytes == 3 * LABELS.nbytes
    bounds = [field.tolerance[0] for field in last().values()]
    assert bounds == pytest.approx([100.604, 0.5, 0])
    for field in last().values():
        assert np.abs(field[...] - LABELS).max() <= field.tolerance[0]


def test_asynchronous_steps_take_the_values_of_the_moment():
    values = LABELS.copy()
    with wavepatch.Writer("run.wvp") as writer:
        assert (writer.last_step, writer.wait()) == (None, None)
        for _ in range(3):
            writer.write_async({"f": values})
            values += 1
        assert writer.last_step == 2
    assert [step["f"][0, 0, 0] for step in wavepatch.open("run.wvp")] == [0, 1, 2]
    with pytest.raises(ValueError, match="closed"):
        writer.write({"f": values})
    with pytest.raises(FileExistsError):
        wavepatch.write("run.wvp", {"f": values})
    wavepatch.write("run.wvp", {"f": values}, mode="append", step=1, repeat="rewind")
    assert [step["f"][0, 0, 0] for step in wavepatch.open("run.wvp")] == [0, 3]


def test_recompressing_in_place_loses_no_step():
    for step in range(3):
        wavepatch.write("run.wvp", {"f": LABELS + step}, mode="append")
    steps = wavepatch.open("run.wvp")
    with wavepatch.Writer("./run.wvp", mode="overwrite") as writer:
        for given in steps[0], {"f": steps[0]["f"]}, {"f": wavepatch.OutputField(steps[0]["f"])}:
            with pytest.raises(ValueError, match="would delete its other steps"):
                writer.write(given)
        with pytest.raises(wavepatch.BusyError):
            wavepatch.Writer("run.wvp", mode="append")
    with wavepatch.Writer("run.wvp", mode="append", repeat="replace") as writer:
        for step in steps:
            writer.write(step, step=step.number)
    assert [step["f"][0, 0, 0] for step in wavepatch.open("run.wvp")] == [0, 1, 2]


MISTAKES = [
    ({"fields": LABELS}, "given by name"),
    ({"fields": {"f": LABELS.astype(str)}}, "field 'f': .* not <U"),
    ({"fields": OutputGrid({"f": [1.0, 2.0]})}, "2 or 3 dimensions"),
    ({"fields": {"f": LABELS[..., None, None]}}, "does not suit"),
    ({"fields": {"f": LABELS, "g": LABELS[1:]}}, "do not fill one grid"),
    ({"fields": {"f": np.ma.masked_equal(X, 1)}}, "need the option fill"),
    ({"fields": {"f": OutputField(np.ma.masked_equal(X.astype("u1"), 1), fill=-1)}}, "uint8"),
    ({"fields": {"f": OutputField(LABELS, centering="face")}}, "not one of point"),
    ({"fields": {"f": OutputField(LABELS, files=2)}}, "option of writers"),
    ({"fields": OutputGrid({"f": LABELS}), "spacing": 2}, "belong in the OutputGrid"),
    ({"fields": {"f": LABELS[:0]}}, "points per axis"),
    ({"tolerence": 1}, "no option .tolerence"),
    ({"tolerance": -1}, "0 or more"),
    ({"mode": "a"}, "mode: .*append"),
    ({"start": (1, 0, 0)}, "needs the shape"),
    ({"shape": (12, 7, 5)}, "no box|gap|cover"),
    ({"origin": (1, 2)}, "each of x, y, z"),
    ({"coordinates": [X, Y, Z]}, "by axis"),
    ({"coordinates": {"x": [1, 2]}}, "2 x coordinates for 5"),
    ({"attributes": {"a": [1, "2"]}}, "attribute 'a'"),
    ({"attributes": {"a": 2**63}}, "attribute 'a'"),
    ({"attributes": {"a": "\udcff"}}, "attribute 'a'.*encode"),
    ({"fields": {"\udcff": LABELS}}, "field .*encode"),
    ({"step": 1.5}, "number or time"),
    ({"comm": 0}, "mpi4py communicator"),
]


@pytest.mark.parametrize(("arguments", "message"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(arguments, message):
    wavepatch.write("run.wvp", {"f": LABELS}, sync=False)
    before = snapshot()
    with pytest.raises(wavepatch.InvalidArgumentError, match=message):
        wavepatch.write("run.wvp", **{"fields": {"f": LABELS}, "mode": "overwrite", **arguments})
    assert snapshot() == before


def test_ranks_write_together_and_fail_together():
    script = """
        import numpy as np, wavepatch
        from mpi4py import MPI

        world = MPI.COMM_WORLD
        comm = world.Split(MPI.UNDEFINED if world.rank == 0 else 1)
        if world.rank > 0:
            whole = np.load("labels.npy")
            boxes = wavepatch.OutputField()
            for start, stop in [[], [(0, 2), (7, 11)], [(2, 7)]][comm.rank]:
                boxes.add_box(whole[start:stop], (start, 0, 0))
            mine = slice(3 * comm.rank, 3 * comm.rank + 3)
            fields = {"boxes": boxes, "slabs": whole[:, mine]}
            place = {"shape": whole.shape, "start": (0, mine.start, 0)}
            dust = {"position": np.full((comm.rank, 2), float(comm.rank))}

            def fails(call, *arguments, **options):
                try:
                    call(*arguments, **options)
                except wavepatch.InvalidArgumentError as error:
                    messages = comm.allgather(str(error))
                    assert len(set(messages)) == 1
                    if comm.rank == 0:
                        print(messages[0])

            fails(wavepatch.Writer, "run.wvp", comm=comm, files="x" if comm.rank == 1 else 2)
            with wavepatch.Writer("run.wvp", comm=comm, patch=4, files=2) as writer:
                fails(writer.write, {"f": "text"} if comm.rank == 2 else fields, **place)
                fails(writer.write_async, fields, **place, particles=3 if comm.rank == 1 else None)
                writer.write_async(fields, **place, particles={"dust": dust})
    """
    np.save("labels.npy", LABELS)
    Path("script.py").write_text(textwrap.dedent(script))
    messages = run(sys.executable, "-m", "mpi4py", "script.py", ranks=4).stdout.splitlines()
    assert [message[:14] for message in messages] == [
        "rank 1: files:",
        "rank 2: field ",
        "rank 1: partic",
    ]
    assert len(wavepatch.open("run.wvp")) == 1
    assert np.array_equal(last()["boxes"], LABELS) and np.array_equal(last()["slabs"], LABELS)
    assert sorted(last().particles["dust"].read()["position"][:, 0]) == [1, 2, 2]
