import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch
import xarray
from amr_meshes import finest, places, radius, shell
from programs import ROOT, run

DUST = {"dust": {"position": np.eye(3)}}


def boxes_of(path, name, step=-1):
    mesh = wavepatch.open(path)[step].amr[""]
    return {
        (r, box): values.tobytes()
        for r in range(mesh.refinements)
        for box, values in zip(mesh.boxes(r), mesh[name].read_boxes(r), strict=True)
    }


@pytest.mark.parametrize(("dimensions", "ratios"), [(3, (2, 2)), (2, ((4, 2), 4))])
def test_boxes_and_uniform_arrays(dimensions, ratios):
    wavepatch.write("a.wvp", shell(ratios=ratios, dimensions=dimensions), tolerance=1e-4)
    mesh = pickle.loads(pickle.dumps(wavepatch.open("a.wvp")[0].amr[""]))
    assert sorted(mesh) == ["face_x", "level", "node_r", "r"]
    assert (mesh.refinements, mesh["face_x"].nodal, mesh["r"].tolerance) == (3, "x", (1e-4,))
    cells = mesh.shape * np.prod(mesh.ratios, axis=0)
    for name in "r", "node_r":
        field = mesh[name]
        for box, values in zip(mesh.boxes(2), field.read_boxes(2), strict=True):
            exact = radius(places(box.start, box.shape, cells, field.nodal))
            assert 0 < np.abs(values - exact).max() <= 1e-4

    uniform = pickle.loads(pickle.dumps(mesh["r"].at_refinement(2)))
    whole = finest(mesh, "r")
    assert np.array_equal(uniform, whole)
    assert np.array_equal(uniform[5, ::3], whole[5, ::3])
    own = mesh["level"].at_refinement(2, "gap")[...]
    assert np.array_equal(np.isnan(own), finest(mesh, "level") < 1.5)
    faces = mesh["face_x"].at_refinement(0)
    assert faces.centering == "staggered"
    assert np.allclose(faces[...], faces.coordinates["x"], atol=1e-4)

    found = np.zeros(whole.shape, bool)
    for box in mesh["r"].boxes_meeting(2, 0.3, 0.31):
        found[tuple(map(slice, *box))] = True
    assert found[(whole >= 0.3) & (whole <= 0.31) & ~np.isnan(own)].all()
    assert mesh["r"].boxes_meeting(2, 5, 6) == []


def test_a_domain_that_does_not_start_at_0_and_ghost_layers():
    padded = np.pad(np.arange(24.0).reshape(3, 4, 2), [(1, 1), (1, 1), (0, 0)])
    field = wavepatch.OutputAmrField(attributes={"units": "m/s"})
    field.add_box(0, padded[1:-1, 1:-1], (-1, 5))
    field.add_box(1, np.full((2, 2, 2), -1.0), (-2, 12))
    output = wavepatch.OutputAmr(
        {"v": field}, shape=(3, 4), ratios=[2], start=(-1, 5), origin=(10, 20), name="gas"
    )
    wavepatch.write("a.wvp", [output, wavepatch.OutputGrid({"T": np.eye(3)})], particles=DUST)
    step = wavepatch.open("a.wvp")[0]
    assert (list(step), list(step.particles)) == (["T"], ["dust"])
    stored = step.amr["gas"]["v"]
    assert stored.attributes == {"units": "m/s"} and stored.boxes(1) == [((-2, 12), (0, 14))]
    uniform = stored.at_refinement(1)
    assert uniform[0, :5, 0].tolist() == [0, 0, -1, -1, 4]
    assert uniform.coordinates["x"][0] == 10.25 and uniform.grid.start == (-2, 10)
    with pytest.raises(wavepatch.NotFoundError, match=r"step.amr\['gas'\]\['v'\]"):
        step["v"]
    with pytest.raises(wavepatch.InvalidArgumentError, match="outside the domain"):
        stored.read_boxes(1, [((0, 0), (1, 1))])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda mesh: mesh.fields["r"].add_box(0, np.ones((2, 2, 2)), (0, 0, 0)), "0:2,0:2,0:2"),
        (lambda mesh: mesh.fields["r"].add_box(3, np.ones((2, 2, 2)), (0, 0, 0)), "refinement 3"),
        (lambda mesh: mesh.fields["r"].add_box(0, np.ones((2, 2)), (0, 0)), "3 dimensions"),
        (lambda mesh: setattr(mesh, "shape", (16, 16, 17)), "holds the cells 16:17,0:16,0:16"),
        (lambda mesh: mesh.fields.update(r=np.ones(3)), "OutputAmrField"),
        (lambda mesh: setattr(mesh.fields["r"], "nodal", True), "nodal names axes"),
        (lambda mesh: setattr(mesh, "ratios", [2, (2, 2)]), "3 indices"),
        (lambda mesh: setattr(mesh, "ratios", [2, 0]), "ratio"),
    ],
)
def test_mistakes_are_named(change, words):
    mesh = shell()
    change(mesh)
    with pytest.raises(wavepatch.InvalidArgumentError, match=words):
        wavepatch.write("a.wvp", mesh)


def test_copies_keep_the_mesh_and_its_bound():
    grid = wavepatch.OutputGrid({"T": np.eye(3)})
    wavepatch.write("a.wvp", [shell(tolerance=1e-3), grid], particles=DUST)
    source = wavepatch.open("a.wvp")
    before = boxes_of("a.wvp", "face_x")
    for i, given in enumerate([source, source[0], source[0].amr, source[0].amr[""]]):
        wavepatch.write(f"{i}.wvp", given)
        assert boxes_of(f"{i}.wvp", "face_x") == before
        assert wavepatch.open(f"{i}.wvp")[0].amr[""]["r"].tolerance == (1e-3,)
    wavepatch.write("grid.wvp", {"r": source[0].amr[""]["r"].at_refinement(1)})
    copied = wavepatch.open("grid.wvp")[0]["r"]
    assert np.array_equal(copied, finest(source[0].amr[""], "r", 1))
    assert (copied.centering, copied.tolerance, copied.grid.spacing[0]) == ("cell", (1e-3,), 1 / 32)
    with pytest.raises(wavepatch.InvalidArgumentError, match="staggered"):
        wavepatch.write("faces.wvp", {"f": source[0].amr[""]["face_x"].at_refinement(1)})

    options = {"mode": "append", "repeat": "replace", "step": 0, "tolerance": 0.5}
    wavepatch.write("a.wvp", {"T": source[0]["T"]}, **options)
    assert boxes_of("a.wvp", "face_x") == before


def test_holes_are_allowed_on_request_and_copied():
    mesh = shell()
    mesh.shape, mesh.allow_gaps = (16, 16, 17), True
    wavepatch.write("a.wvp", mesh)
    wavepatch.write("b.wvp", wavepatch.open("a.wvp"))
    run("wavepatch", "convert", "b.wvp", "c.wvp")
    holes = np.isnan(wavepatch.open("c.wvp")[0].amr[""]["r"].at_refinement(1))
    assert holes[..., 32:].all() and not holes[..., :32].any()


def test_ranks_write_their_boxes_and_share_a_copy():
    Path("job.py").write_text(f"""
import sys
sys.path.insert(0, {str(ROOT / "tests/support")!r})
import wavepatch
from amr_meshes import shell
from mpi4py.MPI import COMM_WORLD as comm
wavepatch.write("ranks.wvp", shell(part=comm.rank, parts=comm.size), comm=comm)
wavepatch.write("copy.wvp", wavepatch.open("ranks.wvp"), comm=comm)
""")
    run(sys.executable, "job.py", ranks=3)
    wavepatch.write("alone.wvp", shell())
    for name in "r", "node_r":
        assert boxes_of("ranks.wvp", name) == boxes_of("alone.wvp", name)
        assert boxes_of("copy.wvp", name) == boxes_of("alone.wvp", name)


def test_xarray_gives_a_refinement_over_time():
    with wavepatch.Writer("a.wvp") as writer:
        for size, ratios in (0.2, (2, 2)), (0.3, (2, 2)), (0.3, (2,)):
            writer.write(shell(size=size, ratios=ratios))
    with pytest.raises(wavepatch.NotFoundError, match="refinement= from 0 to"):
        xarray.open_dataset("a.wvp")
    opened = xarray.open_dataset("a.wvp", refinement=2)
    assert opened.face_x.dims == ("time", "z_cell", "y_cell", "x")
    assert opened.node_r.shape == (3, 65, 65, 65)
    assert np.array_equal(opened.r[1], finest(wavepatch.open("a.wvp")[1].amr[""], "r"))
    shallow = finest(wavepatch.open("a.wvp")[2].amr[""], "r")
    assert np.array_equal(opened.r[2], shallow.repeat(2, 0).repeat(2, 1).repeat(2, 2))
    own = xarray.open_dataset("a.wvp", refinement=1, unrefined="gap", steps=0)
    assert float(abs(own.face_x - own.x).max()) == 0 and own.r.isnull().any()
    groups = xarray.backends.list_engines()["wavepatch"].open_groups_as_dict("a.wvp")
    assert [group.sizes.get("x_cell") for group in groups.values()] == [None, 16, 32, 64]
