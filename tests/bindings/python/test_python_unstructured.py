import pickle
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from pages import blocks
from programs import run
from wavepatch import CellType, InvalidArgumentError, OutputField, OutputUnstructured

ARRAYS = "cell_types", "offsets", "connectivity", "faces", "point_ids", "cell_ids"
TIPS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "f4")
FACES = [4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]


def plate(n=12):
    """n x n quads, in no spatial order."""
    y, x = np.indices((n + 1, n + 1)).reshape(2, -1)
    first = np.random.default_rng(0).permutation(np.flatnonzero((x < n) & (y < n)))
    fields = {
        "position": np.stack([x, y], -1) * 1.0,
        "T": OutputField(np.sin(x / 3) + y, attributes={"units": "K"}),
        "row": OutputField(y[first], centering="cell"),
    }
    return OutputUnstructured(
        fields,
        cell_types=CellType.QUAD,
        connectivity=(first[:, None] + [0, 1, n + 2, n + 1]).astype("i4"),
        point_ids=2**60 + np.arange(x.size),
        cell_ids=first,
        name="plate",
        attributes={"code": "test"},
        is_poly_data=True,
        point_id_name="node",
    )


def mixed():
    return OutputUnstructured(
        {"position": TIPS},
        cell_types=[CellType.TRIANGLE, CellType.POLYHEDRON],
        connectivity=np.array([0, 1, 2, 0, 1, 2, 3], ">u2"),
        offsets=np.array([0, 9, 3, 9, 7])[::2],
        faces=FACES,
    )


def contents(path):
    found = {}
    for name, mesh in wavepatch.open(path)[0].unstructured.items():
        piece = mesh.read()
        found[name] = [mesh.attributes, mesh.is_poly_data, mesh.point_id_name, mesh.cell_id_name]
        found[name] += [np.asarray(getattr(piece, array)).tolist() for array in ARRAYS]
        found[name] += [
            (f.name, f.centering, f.attributes, f.tolerance, piece[f.name].tolist())
            for f in mesh.fields.values()
        ]
    return found


def test_cells_and_fields_come_back_in_their_order():
    given = plate()
    wavepatch.write("a.wvp", [given, mixed()], tolerance=0.01)
    step = wavepatch.open("a.wvp")[0]
    mesh = pickle.loads(pickle.dumps(step.unstructured["plate"]))
    assert (mesh.points, mesh.cells_by_type, mesh.point_id_name) == (169, {9: 144}, "node")
    piece = pickle.loads(pickle.dumps(mesh.read()))
    assert "169 points, 144 cells" in repr(mesh) and "169 points, 144 cells" in repr(piece)
    assert np.array_equal(piece.connectivity.reshape(-1, 4), given.connectivity)
    assert np.array_equal(piece["position"], given.fields["position"])
    assert np.array_equal(piece.point_ids, given.point_ids) and piece.ghost_cells is None
    x, y = piece["position"].T
    assert 0 < np.abs(piece["T"] - np.sin(x / 3) - y).max() <= 0.01
    other = step.unstructured[""].read()
    assert (other.faces.tolist(), other.offsets.tolist(), other.cell_ids) == (
        FACES,
        [0, 3, 7],
        None,
    )
    with pytest.raises(wavepatch.NotFoundError, match=r"unstructured\['plate'\].read\(\)\['T'\]"):
        step["T"]
    with pytest.raises(wavepatch.NotFoundError, match="cannot hold an unstructured mesh"):
        xarray.open_dataset("a.wvp")


def test_queries():
    wavepatch.write("a.wvp", plate())
    mesh = wavepatch.open("a.wvp")[0].unstructured["plate"]
    piece = mesh.read("row", bounds=[(2.5, 4)], where={"row": (10, None)})
    assert (piece.cells, piece.points, list(piece.fields)) == (6, 12, ["position", "row"])
    assert list(mesh.read([]).fields) == ["position"]
    assert mesh.read(bounds=[(20, None)])["position"].shape == (0, 2)
    parts = [mesh.read(part=part, parts=3, ghost_layers=1) for part in range(3)]
    own = np.concatenate([part.cell_numbers[~part.ghost_cells] for part in parts])
    assert sorted(own) == list(range(144)) and all(part.ghost_cells.any() for part in parts)
    with pytest.raises(wavepatch.NotFoundError, match="'p'"):
        mesh.read("p")
    with pytest.raises(InvalidArgumentError, match="several components"):
        mesh.read(where={"position": (0, 1)})


def test_copies_are_whole():
    wavepatch.write("a.wvp", [plate(), mixed()], tolerance=0.01)
    dataset = wavepatch.open("a.wvp")
    meshes = dataset[0].unstructured
    for n, given in enumerate([dataset, meshes, [mesh.read() for mesh in meshes.values()]]):
        wavepatch.write(f"{n}.wvp", given)
        assert contents(f"{n}.wvp") == contents("a.wvp")
    region = meshes["plate"].read(bounds=[(3.5, 5.5)])
    wavepatch.write(
        "region.wvp", OutputUnstructured.like(region, {"position": -region["position"]})
    )
    copy = wavepatch.open("region.wvp")[0].unstructured["plate"].read()
    assert np.array_equal(copy["position"], -region["position"])
    assert all(np.array_equal(getattr(copy, name), getattr(region, name)) for name in ARRAYS)


def test_writing_over_the_source_keeps_the_rest():
    wavepatch.write("a.wvp", [plate(), mixed(), wavepatch.OutputGrid({"p": np.eye(3)})])
    before = contents("a.wvp")
    options = {"mode": "append", "repeat": "replace", "step": 0}
    wavepatch.write("a.wvp", wavepatch.open("a.wvp")[0]["p"], tolerance=0.1, **options)
    wavepatch.write("a.wvp", wavepatch.open("a.wvp")[0].unstructured[""], **options)
    step = wavepatch.open("a.wvp")[0]
    assert contents("a.wvp") == before and "p" in step
    with pytest.raises(InvalidArgumentError, match=r"would lose \['row'\]"):
        wavepatch.write("a.wvp", step.unstructured["plate"].read("T"), **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"connectivity": [[0, 1, 4]]}, "cell 0: it has the point 4"),
        ({"connectivity": [[0], [1], [2]]}, "cell 0: it has 1 point"),
        ({"connectivity": [0.0, 1.0, 2.0]}, "connectivity must be plain integers"),
        ({"connectivity": np.ma.masked_equal([0, 1, 2], 2)}, "not masked"),
        ({"cell_types": "blob"}, "'blob' is no wavepatch.CellType"),
        ({"cell_types": [17]}, "its type is 17"),
        ({"point_ids": [1, 2]}, "'point_ids' has 2 entries for 4 points"),
        ({"point_ids": [[1, 2], [3, 4]]}, r"point_ids cannot have the shape \(2, 2\)"),
        ({"fields": {"T": np.ones(4)}}, "no field 'position'"),
        ({"fields": {"position": TIPS, "c": [1.0]}}, "field 'c': it has 1 value for 4 points"),
        ({"fields": {"position": TIPS * np.nan}}, "must be finite"),
    ],
)
def test_mistakes(change, cause):
    good = OutputUnstructured({"position": TIPS}, cell_types="triangle", connectivity=[0, 1, 2])
    with pytest.raises(InvalidArgumentError, match=cause):
        wavepatch.write("never.wvp", replace(good, **change))
    assert not Path("never.wvp").exists()


def test_ranks_write_pieces_and_share_a_copy():
    wavepatch.write("alone.wvp", [plate(300), mixed()])  # It has several chunks.
    Path("job.py").write_text("""
import pytest, wavepatch
from mpi4py.MPI import COMM_WORLD as comm
meshes = wavepatch.open("alone.wvp")[0].unstructured.values()
pieces = [mesh.read(part=comm.rank, parts=comm.size, ghost_layers=1) for mesh in meshes]
wavepatch.write("ranks.wvp", pieces, comm=comm)
wavepatch.write("copy.wvp", wavepatch.open("ranks.wvp"), comm=comm)
pieces[0].connectivity[4] = -1 if comm.rank == 2 else pieces[0].connectivity[4]
with pytest.raises(wavepatch.InvalidArgumentError, match="rank 2.*cell 1"):
    wavepatch.write("never.wvp", pieces, comm=comm)
""")
    run(sys.executable, "job.py", ranks=3)
    assert contents("ranks.wvp") == contents("copy.wvp") == contents("alone.wvp")


def test_the_example_of_the_reference():
    example, _ = blocks("python-reference", "python")
    found = {}
    exec(example, found)
    assert found["coarse"].shape == (4, 9, 2) and found["near"][0].max() == 2
    assert found["corners"].tolist() == [[1, 0], [1, 1], [0, 1]]
