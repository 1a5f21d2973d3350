"""A copy without a new tolerance has the values, the bound and the size of its original."""

import json
from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
import wavepatch as package
from amr_meshes import shell
from converting import refusal
from programs import ROOT, info, wavepatch
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON

SHAPE = 70, 90, 100


def waves(shape=SHAPE, noise=0.01, dtype="f4"):
    axes = np.indices(shape, sparse=True)
    smooth = sum(np.sin(axis / (7 + 3 * i)) for i, axis in enumerate(axes))
    return (smooth + np.random.default_rng(0).normal(0, noise, shape)).astype(dtype)


def chunk_files(dataset):
    """Without the names of their folders, which are random."""
    return sorted(file.read_bytes() for file in Path(dataset).rglob("*.bin"))


def size(dataset):
    return sum(map(len, chunk_files(dataset)))


def fields_of(dataset):
    """What is recorded of the fields of the last step, by the list that they are in and name."""
    step = info(dataset)["steps"][-1]
    kinds = "grids", "amr", "curvilinear", "unstructured", "particles"
    return {
        (kind, field["name"]): field
        for kind in kinds
        for mesh in step.get(kind, ())
        for field in mesh["fields"]
    }


def write_grid(name, **options):
    holes = waves()
    holes[5:40, 30:35, 60:80] = -999
    holes[50, 50] = np.nan
    fields = {
        "T": package.OutputField(holes, fill=-999),
        "u": np.stack([waves(dtype="f8"), np.full(SHAPE, 2.0)], -1),
        "p": package.OutputField(waves((69, 89, 99)), centering="cell"),
        "n": np.arange(np.prod(SHAPE), dtype="i4").reshape(SHAPE) % 11,
    }
    package.write(name, fields, **{"tolerance": 1e-2, "patch": 32} | options)


def write_amr(name):
    package.write(name, shell(), tolerance=1e-5, patch=16)


def write_particles(name):
    random = np.random.default_rng(0)
    fields = {
        "position": package.OutputField(random.random((30_000, 3)), tolerance=1e-4),
        "r": random.random(30_000),
        "v": random.random((30_000, 2)).astype("f4"),
        "id": np.arange(30_000),
    }
    package.write(name, particles={"dust": fields}, tolerance=1e-3, files=3)


def write_vtk_mesh(name, mesh, suffix):
    meshes.add_array(mesh.GetPointData(), "v", np.sin(meshes.positions(mesh)))
    meshes.write(mesh, "in" + suffix)
    bounds = "--tolerance", 1e-3, "--field-tolerance", "position=1e-4"
    wavepatch("convert", "in" + suffix, name, *bounds)


def write_curvilinear(name):
    write_vtk_mesh(name, meshes.half_pipe((70, 40, 20)), ".vts")


def write_unstructured(name, cells=(40, 30, 30)):
    write_vtk_mesh(name, meshes.block_of_cells(VTK_HEXAHEDRON, cells), ".vtu")


def write_variables(name):
    table = waves((300, 40))
    package.write(name, {"T": waves((9, 9, 9))}, variables={"table": table}, tolerance=1e-2)


KINDS = [write_grid, write_amr, write_particles, write_curvilinear, write_unstructured]


@pytest.mark.parametrize("write", [*KINDS, write_variables])
def test_a_copy_has_the_same_files(write):
    write("a.wvp")
    for ranks in None, 3:
        wavepatch("convert", "a.wvp", "b.wvp", "--overwrite", ranks=ranks)
        assert chunk_files("b.wvp") == chunk_files("a.wvp")
        assert fields_of("b.wvp") == fields_of("a.wvp")


@pytest.mark.slow
def test_the_faces_of_a_large_block_are_moved_too():
    write_vtk_mesh("a.wvp", meshes.half_pipe((170, 164, 156)), ".vts")
    wavepatch("convert", "a.wvp", "b.wvp", ranks=2)
    assert chunk_files("b.wvp") == chunk_files("a.wvp")
    wavepatch("extract", "a.wvp", "c.wvp", "--box", "1:170,2:164,3:156")
    old, new = (package.open(name)[0].curvilinear[""][""]["r"] for name in ("a.wvp", "c.wvp"))
    assert np.array_equal(new.at_level(2)[...][-1, :-1, :-1], old[...][-1, 2::4, 1:-1:4])
    assert size("c.wvp") < 2 * size("a.wvp")


@pytest.mark.parametrize(
    "name", json.loads((ROOT / "tests/golden/format-1/hashes.json").read_text())
)
def test_format_1_keeps_its_bytes(name):
    source = ROOT / "tests/golden/format-1" / name
    wavepatch("convert", source, "b.wvp")
    assert fields_of("b.wvp") == fields_of(source)
    assert "intact" in wavepatch("verify", "b.wvp").stderr


@pytest.mark.parametrize("write", [write_curvilinear, write_unstructured])
def test_steps_that_are_appended_one_by_one_share_their_mesh(write):
    write("a.wvp")
    wavepatch(
        "convert",
        next(Path().glob("in.vt?")),
        "a.wvp",
        "--append",
        "--tolerance",
        0.1,
        "--field-tolerance",
        "position=1e-4",
    )
    for step in 0, 1:
        wavepatch("extract", "a.wvp", "b.wvp", "--step", step, "--append")
    assert chunk_files("b.wvp") == chunk_files("a.wvp")


def read_rows(dataset):
    step = package.open(dataset)[0]
    return step.particles["dust"].read() if step.particles else step.unstructured[""].read()


def test_a_field_of_a_grid_is_moved_while_another_gets_a_tolerance():
    write_grid("a.wvp")
    wavepatch(
        "convert", "a.wvp", "b.wvp", "--field", "T", "--field", "p", "--field-tolerance", "p=0.1"
    )
    old, new = fields_of("a.wvp"), fields_of("b.wvp")
    assert new["grids", "T"] == old["grids", "T"]
    assert new["grids", "p"]["tolerance"] == pytest.approx([0.11])
    assert new["grids", "p"]["stored_bytes"] < old["grids", "p"]["stored_bytes"] / 2


@pytest.mark.parametrize(
    ("write", "changed"),
    [
        (write_particles, "v"),
        (write_unstructured, "v"),
        (write_unstructured, "position"),
        # So many cells have a surface and coarse pictures too.
        pytest.param(
            lambda name: write_unstructured(name, (66, 64, 64)), "v", marks=pytest.mark.slow
        ),
    ],
)
def test_rows_are_moved_while_another_field_gets_a_tolerance(write, changed):
    write("a.wvp")
    wavepatch("convert", "a.wvp", "b.wvp", "--field-tolerance", f"{changed}=0.07", ranks=2)
    old, new = read_rows("a.wvp"), read_rows("b.wvp")
    assert 0.01 < np.abs(new[changed] - old[changed]).max() <= 0.07
    before, after = fields_of("a.wvp"), fields_of("b.wvp")
    for key, field in after.items():
        if key[1] == changed:
            assert field["tolerance"][0] == pytest.approx(before[key]["tolerance"][0] + 0.07)
        else:
            assert field == before[key]
            assert np.array_equal(new[key[1]], old[key[1]])
    assert "intact" in wavepatch("verify", "b.wvp").stderr


def test_one_field_of_particles_is_moved():
    write_particles("a.wvp")
    wavepatch("extract", "a.wvp", "b.wvp", "--particles", "dust", "--field", "v")
    assert fields_of("b.wvp").items() < fields_of("a.wvp").items()
    assert np.array_equal(read_rows("b.wvp")["v"], read_rows("a.wvp")["v"])


@pytest.mark.parametrize("write", KINDS)
def test_damage_is_reported_and_not_copied(write):
    write("a.wvp")
    file = max(Path("a.wvp").rglob("*.bin"), key=lambda file: file.stat().st_size)
    data = bytearray(file.read_bytes())
    data[-20] ^= 1
    file.write_bytes(data)
    said = refusal("a.wvp")
    assert file.name in said and "checksum" in said


def expect_box(copy, original, box):
    """`box` has slices of the points, for z, y and x."""
    for name, field in package.open(copy)[0].grids[""].items():
        source = package.open(original)[0][name]
        ends = (s.stop - (source.centering == "cell") for s in box)
        expected = source[...][tuple(map(slice, (s.start for s in box), ends))]
        assert field[...].tobytes() == expected.tobytes()
        assert np.array_equal(field.tolerance, source.tolerance)
        for level in (1, 2, 3, 4) if source.codec == "interp" else ():
            every = slice(None, None, 1 << level)
            assert field.at_level(level)[...].tobytes() == expected[every, every, every].tobytes()
        if name == "T":
            valid = expected[expected > -999]
            assert np.ravel(field.range).tolist() == [valid.min(), valid.max()]


@pytest.mark.parametrize(
    ("box", "ranks", "most"),
    [
        (np.s_[0:64, 32:90, 32:96], None, 1.05),
        (np.s_[0:50, 32:80, 0:75], None, 1.2),
        (np.s_[3:67, 10:85, 21:98], None, 2.1),
        (np.s_[3:67, 10:85, 21:98], 3, 2.1),
        (np.s_[33:35, 0:90, 1:100], None, 6),
    ],
)
def test_a_box_keeps_its_bits_and_stays_small(box, ranks, most):
    write_grid("a.wvp")
    text = ",".join(f"{s.start}:{s.stop}" for s in reversed(box))
    wavepatch("extract", "a.wvp", "b.wvp", "--box", text, ranks=ranks)
    expect_box("b.wvp", "a.wvp", box)
    share = np.prod([s.stop - s.start for s in box]) / np.prod(SHAPE)
    for key in ("grids", "T"), ("grids", "u"), ("grids", "p"):
        copied, whole = (fields_of(name)[key]["stored_bytes"] for name in ("b.wvp", "a.wvp"))
        assert copied < most * share * whole


def test_a_box_of_a_box_stays_small():
    write_grid("a.wvp")
    wavepatch("extract", "a.wvp", "b.wvp", "--box", "1:100,2:90,3:70")
    wavepatch("extract", "b.wvp", "c.wvp", "--box", "4:99,5:88,6:67")
    expect_box("c.wvp", "a.wvp", np.s_[9:70, 7:90, 5:100])
    assert size("c.wvp") < 1.9 * size("a.wvp")


def test_a_box_of_zfp_keeps_its_bits():
    write_grid("a.wvp", codec="zfp")
    wavepatch("extract", "a.wvp", "b.wvp", "--box", "0:75,0:70,0:40")
    expect_box("b.wvp", "a.wvp", np.s_[0:40, 0:70, 0:75])


def test_a_box_of_an_amr_mesh_keeps_its_bits_and_is_smaller():
    write_amr("a.wvp")
    wavepatch("extract", "a.wvp", "b.wvp", "--refinement", 2, "--box", "12:52,4:64,20:60", ranks=2)
    for name in "a", "b":
        box = "--refinement", 2, "--box", "12:52,4:64,20:60"
        wavepatch("extract", f"{name}.wvp", f"{name}.npy", "--field", "r", *box)
    assert Path("a.npy").read_bytes() == Path("b.npy").read_bytes()
    assert size("b.wvp") < size("a.wvp")


def test_options_for_the_storage_are_followed():
    write_grid("a.wvp")
    everything = np.s_[0:70, 0:90, 0:100]
    wavepatch("convert", "a.wvp", "b.wvp", "--files", 20, "--order", "row", "--layout", "patch")
    assert len([*Path("b.wvp").rglob("data-*.bin")]) == 20
    assert fields_of("b.wvp") == fields_of("a.wvp")
    expect_box("b.wvp", "a.wvp", everything)

    wavepatch("convert", "a.wvp", "c.wvp", "--patch", 64)
    assert info("c.wvp")["steps"][0]["grids"][0]["patch"] == [64, 64, 64]
    assert size("c.wvp") < 1.2 * size("a.wvp")
    expect_box("c.wvp", "a.wvp", everything)

    wavepatch("convert", "a.wvp", "d.wvp", "--codec", "none", "--field", "p")
    assert fields_of("d.wvp")["grids", "p"]["stored_bytes"] > 69 * 89 * 99 * 4


def test_chunks_are_moved_from_a_url(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/remote")
    monkeypatch.setenv("no_proxy", "*")
    from web_servers import nginx

    write_grid("a.wvp")
    with nginx("") as server:
        wavepatch("convert", f"{server.url}/a.wvp", "b.wvp")
    assert chunk_files("b.wvp") == chunk_files("a.wvp")
