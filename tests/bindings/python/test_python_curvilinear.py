import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from programs import run
from wavepatch import InvalidArgumentError, OutputBlock, OutputCurvilinear, OutputField


def ring(shape):
    """Its fields by name. The first and the last points along x meet."""
    *z, y, x = np.indices(shape)
    angle = 2 * np.pi * x / (shape[-1] - 1)
    position = np.stack([(10 + y) * np.cos(angle), (10 + y) * np.sin(angle), sum(z, 0 * x)], -1)
    cells = np.sin(x / 7.0)[tuple(slice(1, None) for _ in shape)]
    return {"position": position, "p": np.sin(x / 5) + y, "c": OutputField(cells, centering="cell")}


def rings():
    blocks = [OutputBlock(ring((6, 20, 35)), name="solid"), OutputBlock(ring((7, 10)), name="flat")]
    return OutputCurvilinear(blocks, name="rings", attributes={"code": "test"})


def contents(path, step=0):
    return {
        (name, repr(mesh.attributes), block.name, field.name, field.centering): field[...].tobytes()
        for name, mesh in wavepatch.open(path)[step].curvilinear.items()
        for block in mesh.values()
        for field in block.values()
    }


def test_levels_keep_the_last_points_and_positions_stay_exact():
    wavepatch.write("a.wvp", rings(), tolerance=0.01, patch=16)
    step = wavepatch.open("a.wvp")[0]
    mesh = step.curvilinear["rings"]
    assert "curvilinear meshes ['rings']" in repr(step) and "['solid', 'flat']" in repr(mesh)
    assert (mesh.fields["c"].centering, mesh.fields["p"].tolerance) == ("cell", (0.01,))
    for block in pickle.loads(pickle.dumps(list(mesh.values()))):
        given = ring(block.shape)
        for level in range(mesh.max_level + 1):
            at = np.ix_(*(np.unique([*range(0, n, 1 << level), n - 1]) for n in block.shape))
            position = block["position"].at_level(level)
            assert np.array_equal(position, given["position"][at])
            assert np.array_equal(position[::2, -1], given["position"][at][::2, -1])
            assert np.array_equal(position[::2, ::2], given["position"][at][::2, ::2])
            assert np.abs(block["p"].at_level(level)[...] - given["p"][at]).max() <= 0.01
            assert block["c"].at_level(level).shape == block.positions("cell", level).shape[:-1]
    assert not hasattr(block, "origin")
    with pytest.raises(InvalidArgumentError, match="'position'"):
        block["p"].coordinates  # noqa: B018
    with pytest.raises(wavepatch.NotFoundError, match=r"curvilinear\['rings'\]\['solid'\]\['p'\]"):
        step["p"]


def test_queries_by_place_and_by_value():
    wavepatch.write("a.wvp", OutputBlock(ring((32, 64))), patch=16)
    block = wavepatch.open("a.wvp")[0].curvilinear[""][""]
    found = np.zeros(block.shape, bool)
    for box in block.boxes_meeting([(None, -30), (-5, 5)]):
        found[box] = True
    x, y, _ = np.moveaxis(block.positions(), -1, 0)
    inside = (x <= -30) & (abs(y) <= 5)
    assert found[inside].all() and 0 < inside.sum() < found.sum() < 4 * inside.sum()
    coarse = block["p"].at_level(1)
    hot = sum((coarse[box] > 29).sum() for box in coarse.patches_meeting(29, np.inf))
    assert hot == (coarse[...] > 29).sum()


def test_copies_are_whole_or_refused():
    wavepatch.write("a.wvp", rings(), tolerance=0.01)
    step = wavepatch.open("a.wvp")[0]
    mesh = step.curvilinear["rings"]
    for n, given in enumerate([step, step.curvilinear, mesh, dict(mesh), list(mesh.values())]):
        wavepatch.write(f"{n}.wvp", given)
        assert contents(f"{n}.wvp") == contents("a.wvp")
        assert wavepatch.open(f"{n}.wvp")[0].curvilinear["rings"].fields["p"].tolerance == (0.01,)
    coarse = {name: field.at_level(2) for name, field in mesh["solid"].items()}
    wavepatch.write("coarse.wvp", OutputBlock(coarse))
    copy = wavepatch.open("coarse.wvp")[0].curvilinear[""][""]
    assert all(np.array_equal(copy[name], field) for name, field in coarse.items())
    for given in mesh["flat"]["p"], coarse, wavepatch.OutputGrid(mesh["flat"]):
        with pytest.raises(InvalidArgumentError, match="would lose its positions"):
            wavepatch.write("never.wvp", given)


def test_a_mask_goes_with_the_fields_that_it_hides():
    fields = ring((1, 5, 6))
    del fields["c"]
    fields["vtkGhostType"] = np.zeros((1, 5, 6), "u1")
    fields["vtkGhostType"][0, 2, 3] = 2
    wavepatch.write("a.wvp", OutputBlock(fields))
    block = wavepatch.open("a.wvp")[0].curvilinear[""][""]
    wavepatch.write("b.wvp", OutputBlock({name: block[name] for name in ("position", "p")}))
    assert contents("b.wvp") == contents("a.wvp") and block.shape == (5, 6)


def test_writing_over_the_source_keeps_the_rest():
    wavepatch.write("a.wvp", [rings(), wavepatch.OutputGrid({"T": np.eye(3)})])
    before = contents("a.wvp")
    options = {"mode": "append", "repeat": "replace", "step": 0, "tolerance": 0.1}
    wavepatch.write("a.wvp", wavepatch.open("a.wvp")[0]["T"], **options)
    assert contents("a.wvp") == before
    flat = wavepatch.open("a.wvp")[0].curvilinear["rings"]["flat"]
    only = OutputCurvilinear([OutputBlock({"p": flat["p"]}, name="flat")], name="rings")
    wavepatch.write("a.wvp", only, **options)
    after = contents("a.wvp")
    assert [key[2:4] for key in before if after[key] != before[key]] == [("flat", "p")]
    assert "T" in wavepatch.open("a.wvp")[0]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (OutputBlock({"p": np.eye(3)}), "no field 'position'"),
        (OutputBlock({"p": np.eye(3)}, shape=(3, 3)), "no field 'position'"),
        (OutputBlock({"position": np.ones((3, 4, 5))}), "2 or 3 coordinates as a last axis"),
        (OutputBlock({"position": np.ones((3, 4, 2))}, start=(0, 0)), "shape of the whole block"),
        (OutputBlock({"position": np.full((3, 4, 2), np.nan)}), r"cell \(0, 0, 0\).*finite"),
        (OutputCurvilinear({"position": np.ones((3, 4, 2))}), "list of OutputBlocks"),
        (OutputCurvilinear([{}]), "not a dict"),
        ([OutputBlock(ring((3, 3)))] * 2, "two blocks"),
    ],
)
def test_mistakes(given, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        wavepatch.write("never.wvp", given)
    assert not Path("never.wvp").exists()


def test_ranks_write_slabs_and_share_a_copy():
    wavepatch.write("alone.wvp", rings(), patch=16)
    Path("job.py").write_text("""
import wavepatch
from mpi4py.MPI import COMM_WORLD as comm
mesh = wavepatch.open("alone.wvp")[0].curvilinear["rings"]
own = slice(2 * comm.rank, 2 * comm.rank + 2)
fields = {n: wavepatch.OutputField(f[own], centering=f.centering) for n, f in mesh["solid"].items()}
blocks = [wavepatch.OutputBlock(fields, name="solid", shape=(6, 20, 35), start=(own.start, 0, 0))]
blocks += [mesh["flat"]] * (comm.rank == 1)
given = wavepatch.OutputCurvilinear(blocks, name="rings", attributes=mesh.attributes)
wavepatch.write("ranks.wvp", given, comm=comm, patch=16)
wavepatch.write("copy.wvp", wavepatch.open("ranks.wvp"), comm=comm)
""")
    run(sys.executable, "job.py", ranks=3)
    assert contents("ranks.wvp") == contents("copy.wvp") == contents("alone.wvp")


def test_xarray_has_the_positions_as_coordinates():
    with wavepatch.Writer("a.wvp") as writer:
        for shift in 0, 1:
            mesh = rings()
            mesh.blocks[0].fields["position"] += shift
            writer.write(mesh)
    with pytest.raises(InvalidArgumentError, match="choose one with block="):
        xarray.open_dataset("a.wvp")
    with pytest.raises(wavepatch.NotFoundError, match="with the block 'other'"):
        xarray.open_dataset("a.wvp", block="other")
    opened = xarray.open_dataset("a.wvp", block="solid")
    assert (list(opened), list(opened.indexes)) == (["p", "c"], ["time"])
    assert np.array_equal(opened.p.position_y[1], ring((6, 20, 35))["position"][..., 1] + 1)
    flat = xarray.open_dataset("a.wvp", grid="rings", block="flat", level=1)
    assert flat.position_x.shape == (2, 4, 6) and not flat.position_z.any()
    for given in opened, opened.c, 2 * opened.p:
        with pytest.raises(InvalidArgumentError, match="curvilinear block"):
            wavepatch.write("never.wvp", given)
