"""Curvilinear and unstructured meshes, from VTK's files and back. VTK is the judge."""

from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
from converting import refusal
from programs import info, wavepatch
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkFiltersCore import vtkAppendPolyData, vtkStripper
from vtkmodules.vtkFiltersSources import vtkLineSource, vtkPointSource, vtkSphereSource

PUBLIC_FILES = ["bluntfin.vts", "aerofoil.vtm", "disk_hex.vtu", "disk_pieces/disk_pieces_1.vtu"]
PUBLIC_FILES += ["notch_quadratic.vtu", "channel_tetrahedra.vtu", "buildings_polyhedra.vtu"]
PUBLIC_FILES += ["buildings_surface.vtp"]


def through_dataset(name, output, *options, ranks=None):
    wavepatch("convert", name, "a.wvp", "--overwrite", *options, ranks=ranks)
    wavepatch("extract", "a.wvp", output, "--overwrite", ranks=ranks)
    return meshes.read(output)


def stored_mesh(dataset="a.wvp", kind="unstructured"):
    (mesh,) = info(dataset)["steps"][-1][kind]
    return mesh


@pytest.mark.parametrize("name", PUBLIC_FILES)
@pytest.mark.parametrize("ranks", [None, 3, pytest.param(8, marks=pytest.mark.slow)])
def test_public_files_come_back(public_data, name, ranks):
    source = public_data / "meshes" / name
    expected = meshes.read(source)
    back = "back" + source.suffix
    found = through_dataset(source, back, "--relative-tolerance", 1e-3, ranks=ranks)
    # A copy shares the cells out among the ranks, which the one piece of a file does not.
    wavepatch("convert", "a.wvp", "copy.wvp", ranks=ranks)
    wavepatch("extract", "copy.wvp", "copy" + source.suffix)
    for result in found, meshes.read("copy" + source.suffix):
        if source.suffix != ".vtm":
            meshes.assert_same(result, expected, 1e-3)
            continue
        assert [*meshes.named_blocks(result)] == [*meshes.named_blocks(expected)]
        for block_name, block in meshes.named_blocks(expected).items():
            meshes.assert_same(meshes.named_blocks(result)[block_name], block, 1e-3)


@pytest.mark.parametrize("ranks", [None, 3, pytest.param(8, marks=pytest.mark.slow)])
def test_pieces_with_ghosts_become_the_mesh_that_they_were_cut_from(public_data, ranks):
    source = public_data / "meshes/disk_pieces.pvtu"
    whole, pieces = meshes.read(public_data / "meshes/disk_hex.vtu"), meshes.read(source)
    found = through_dataset(source, "back.vtu", ranks=ranks)
    ours, theirs, given = map(meshes.arrays, (found, whole, pieces))
    cells = ours[1, "GlobalElementId"]
    assert np.array_equal(cells, given[1, "GlobalElementId"][given[1, "vtkGhostType"] == 0])
    places = np.argsort(theirs[0, "GlobalNodeId"])[ours[0, "GlobalNodeId"] - 1]
    assert sorted(places) == [*range(whole.GetNumberOfPoints())]
    assert np.array_equal(meshes.positions(found), meshes.positions(whole)[places])
    assert np.array_equal(ours[0, "Temp"], theirs[0, "Temp"][places])
    corners = [meshes.structure(mesh)[1].reshape(-1, 8) for mesh in (found, whole)]
    assert np.array_equal(places[corners[0]], corners[1][cells - 1])


def test_an_unchanged_mesh_is_stored_once_for_a_series(public_data):
    source = public_data / "meshes/channel_tetrahedra.vtu"
    for _ in range(2):
        wavepatch("convert", source, "a.wvp", "--append", "--relative-tolerance", 1e-3)
    mesh = stored_mesh()
    assert len([*Path("a.wvp/steps/shared").iterdir()]) == 2
    step = sum(file.stat().st_size for file in Path("a.wvp/steps").glob("000001-*/*"))
    fields = sum(field["stored_bytes"] for field in mesh["fields"][1:])
    assert step - fields < mesh["mesh_bytes"] / 100


CELL_TYPES = [10, *range(12, 17), 3, 5, 9, *range(21, 28), 37, *range(68, 74), *range(75, 81)]


def test_every_kind_of_cell_comes_back_from_one_mixed_mesh():
    mesh = meshes.as_unstructured(*map(meshes.block_of_cells, CELL_TYPES))
    assert len(set(meshes.structure(mesh)[2])) == len(CELL_TYPES)
    meshes.write(mesh, "in.vtu")
    meshes.assert_same(
        through_dataset("in.vtu", "out.vtu", "--relative-tolerance", 0.01), mesh, 0.01
    )


def test_the_degrees_of_lagrange_cells_stay_exact_and_come_along():
    mesh = meshes.block_of_cells(model.VTK_LAGRANGE_HEXAHEDRON)
    degrees = np.tile([3.0, 3.0, 3.0], (mesh.GetNumberOfCells(), 1))
    meshes.add_array(mesh.GetCellData(), "HigherOrderDegrees", degrees)
    mesh.GetCellData().SetActiveHigherOrderDegrees("HigherOrderDegrees")
    meshes.write(mesh, "in.vtu")
    found = through_dataset("in.vtu", "out.vtu", "--tolerance", 0.7, "--field", "r")
    assert found.GetCellData().GetHigherOrderDegrees().GetRange(0) == (3, 3)
    assert {name for _, name in meshes.arrays(found)} == {"r", "HigherOrderDegrees"}


def poly_data():
    strips = vtkStripper()
    sphere, parts = vtkSphereSource(), vtkAppendPolyData()
    strips.SetInputConnection(sphere.GetOutputPort())
    for source in vtkPointSource(), vtkLineSource(), sphere, strips:
        parts.AddInputConnection(source.GetOutputPort())
    parts.Update()
    return meshes.with_fields(parts.GetOutput())


@pytest.mark.parametrize(
    ("make", "suffix"),
    [
        (poly_data, "vtp"),
        (lambda: meshes.block_of_cells(model.VTK_WEDGE, (9, 8, 7)), "vtu"),
        (lambda: meshes.half_pipe((9, 20, 12)), "vts"),
    ],
)
def test_parallel_files_go_out_and_in_again(make, suffix):
    mesh = make()
    meshes.write(mesh, f"in.{suffix}")
    meshes.assert_same(through_dataset(f"in.{suffix}", f"out.{suffix}"), mesh)
    wavepatch("extract", "a.wvp", f"parts.p{suffix}", ranks=3)
    assert meshes.read(f"parts.p{suffix}").GetNumberOfCells() == mesh.GetNumberOfCells()
    found = through_dataset(f"parts.p{suffix}", f"joined.{suffix}", ranks=2)
    assert found.GetNumberOfPoints() == mesh.GetNumberOfPoints()
    assert np.array_equal(meshes.arrays(found)[1, "n"], meshes.arrays(mesh)[1, "n"])


def test_a_series_of_blocks_goes_out_and_in_again():
    skin = poly_data()
    for step in range(3):
        blocks = model.vtkMultiBlockDataSet()
        parts = {
            "inner": meshes.half_pipe((4, 9, 3), (1, 2 + step)),
            "outer & <co>": meshes.half_pipe((5, 9, 1), (5, 6)),
            "solid": meshes.block_of_cells(model.VTK_TETRA),
            "skin": skin,
        }
        for index, (name, part) in enumerate(parts.items()):
            blocks.SetBlock(index, part)
            blocks.GetMetaData(index).Set(model.vtkCompositeDataSet.NAME(), name)
        meshes.write(blocks, f"s{step}.vtm")
    entries = "".join(f'<DataSet timestep="{s / 4}" file="s{s}.vtm"/>' for s in (2, 0, 1))
    Path("in.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>'
    )
    wavepatch("convert", "in.pvd", "a.wvp", ranks=2)
    # The cells and the points of two meshes, and a part for each shape of the blocks.
    assert len([*Path("a.wvp/steps/shared").iterdir()]) == 4 + 3
    wavepatch("extract", "a.wvp", "out.pvd", ranks=2)
    wavepatch("convert", "out.pvd", "b.wvp")
    assert [step["time"] for step in info("b.wvp")["steps"]] == [0, 0.25, 0.5]
    wavepatch("extract", "b.wvp", "last.vtm")
    found = meshes.named_blocks(meshes.read("last.vtm"))
    assert [*found] == [*parts]
    for name, part in parts.items():
        meshes.assert_same(found[name], part)
    said = wavepatch("extract", "a.wvp", "one.vtu", status=1).stderr
    assert "extract to a .vtm, or name one with --grid" in said
    wavepatch("extract", "a.wvp", "one.vts", "--grid", "inner")
    meshes.assert_same(meshes.read("one.vts"), parts["inner"])


@pytest.mark.parametrize("output", ["part.vtu", "part.wvp"])
def test_bounds_select_the_cells_that_touch_them(output):
    mesh = meshes.block_of_cells(model.VTK_HEXAHEDRON, (40, 40, 40))
    meshes.write(mesh, "in.vtu")
    wavepatch("convert", "in.vtu", "a.wvp")
    wavepatch("extract", "a.wvp", output, "--bounds", "18.5:21.5,0:0.5,:", ranks=2)
    if output == "part.wvp":
        wavepatch("extract", output, "part.vtu")
    found = meshes.read("part.vtu")
    assert found.GetBounds() == (18, 22, 0, 1, 0, 40)
    numbers = meshes.arrays(found)[1, "n"]
    assert len(numbers) == 4 * 40 and (np.diff(numbers) > 0).all()
    assert found.GetNumberOfPoints() == 5 * 2 * 41
    said = wavepatch("extract", "a.wvp", "no.vtu", "--bounds", "50:60,:,:", status=1).stderr
    assert "no cell is within the bounds" in said and not Path("no.vtu").exists()


def test_a_block_is_extracted_by_level_box_and_bounds_with_its_blanking():
    block = meshes.half_pipe((70, 100, 6))
    hidden = np.where(np.arange(block.GetNumberOfCells()) % 5 == 0, 32, 0).astype("u1")
    meshes.add_array(block.GetCellData(), "vtkGhostType", hidden)
    meshes.write(block, "in.vts")
    meshes.assert_same(through_dataset("in.vts", "out.vts", ranks=3), block)
    places = meshes.positions(block).reshape(6, 100, 70, 3)
    wavepatch("extract", "a.wvp", "coarse.vts", "--level", 3)
    kept = np.ix_(*([*range(0, n - 1, 8), n - 1] for n in (6, 100, 70)))
    assert np.array_equal(meshes.positions(meshes.read("coarse.vts")), places[kept].reshape(-1, 3))
    wavepatch("extract", "a.wvp", "box.npy", "--field", "position", "--box", "3:9,90:,:")
    assert np.array_equal(np.load("box.npy"), places[:, 90:, 3:9])
    wavepatch("extract", "a.wvp", "near.wvp", "--bounds", "-0.2:0.2,1.8:,:")
    assert stored_mesh("near.wvp", "curvilinear")["blocks"][0]["points"] == [15, 10, 6]


def test_a_rotated_image_stays_an_image():
    image = meshes.rotated_image()
    meshes.write(image, "in.vti")
    through_dataset("in.vti", "out.vti", ranks=2)
    wavepatch("extract", "a.wvp", "part.wvp", "--bounds", "2:4,4:6,:")
    wavepatch("extract", "part.wvp", "part.vti")
    for found in meshes.read("out.vti"), meshes.read("part.vti"):
        numbers = meshes.arrays(found)[0, "n"]
        places = np.array([found.GetPoint(i) for i in range(len(numbers))])
        assert np.allclose(places, [image.GetPoint(n) for n in numbers], atol=1e-12)
    everywhere = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())])
    inside = np.flatnonzero((np.abs(everywhere[:, :2] - [3, 5]) <= 1).all(axis=1))
    assert set() < set(inside) <= set(numbers) and len(numbers) < len(everywhere) / 2
    assert "is rotated" in wavepatch("extract", "a.wvp", "no.vtr", status=1).stderr


def one_cell(cells, points="0 0 0 1 0 0 0 1 0 0 0 1"):
    lists = "".join(
        f'<DataArray type="{"UInt8" if name == "types" else "Int64"}" Name="{name}" '
        f'format="ascii">{values}</DataArray>'
        for name, values in ({"connectivity": "0 1 2 3", "offsets": 4, "types": 10} | cells).items()
    )
    Path("in.vtu").write_text(
        '<VTKFile type="UnstructuredGrid" version="2.3"><UnstructuredGrid>'
        '<Piece NumberOfPoints="4" NumberOfCells="1"><Points><DataArray type="Float32" '
        f'NumberOfComponents="3" format="ascii">{points}</DataArray></Points>'
        f"<Cells>{lists}</Cells></Piece></UnstructuredGrid></VTKFile>"
    )


def test_polyhedra_of_newer_vtk_keep_their_faces():
    faces = {"face_connectivity": "0 2 1 0 1 3 1 2 3 2 0 3", "face_offsets": "3 6 9 12"}
    one_cell(faces | {"types": 42, "polyhedron_to_faces": "3 0 1 2", "polyhedron_offsets": 4})
    found = meshes.structure(through_dataset("in.vtu", "out.vtu"))
    assert found[-1].tolist() == [4, 3, 2, 0, 3, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3]


@pytest.mark.parametrize(
    ("cells", "points", "cause"),
    [
        ({"connectivity": "0 1 2 4"}, None, "rank 0: cell 0: it has the point 4"),
        ({"types": 12}, None, "cell 0: it has 4 points, which a hexahedron cannot have"),
        ({"types": 42}, None, "cell 0: it is a polyhedron, and its faces are missing"),
        ({}, "0 0 0 1 0 0 0 1 0 0 nan 1", "cell 0: point 3 has y = nan"),
        ({}, "0 0 0", "it has 3 values"),
    ],
)
def test_a_bad_cell_is_named(cells, points, cause):
    one_cell(cells, *[points] if points else [])
    assert cause in refusal("in.vtu")


def test_damage_to_any_file_of_a_mesh_is_reported():
    meshes.write(meshes.block_of_cells(model.VTK_TETRA), "in.vtu")
    wavepatch("convert", "in.vtu", "a.wvp")
    files = [*Path("a.wvp").rglob("chunks-*.bin")]
    assert len(files) == 4
    for file in files:
        whole = file.read_bytes()
        file.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
        found = wavepatch("verify", "a.wvp", status=1)
        assert file.name in found.stdout + found.stderr
        assert "is damaged" in wavepatch("extract", "a.wvp", "out.vtu", status=1).stderr
        file.write_bytes(whole)


def square(x, value):
    """Squares side by side share the ids of two points."""
    mesh = meshes.block_of_cells(model.VTK_QUAD, (1, 1, 1))
    meshes.set_positions(mesh, meshes.positions(mesh) + np.float32([x, 0, 0]))
    meshes.add_array(mesh.GetPointData(), "T", np.full(4, value))
    places = meshes.positions(mesh).astype("i8")
    meshes.add_array(mesh.GetPointData(), "GlobalNodeId", 2 * places[:, 0] + places[:, 1])
    return mesh


def write_series(*entries):
    listed = "".join(f'<DataSet timestep="{t}" part="{p}" file="{f}"/>' for t, p, f in entries)
    Path("in.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{listed}</Collection></VTKFile>'
    )


def cells_by_step():
    return [
        {mesh["name"]: mesh["cells"] for mesh in step["unstructured"]}
        for step in info("a.wvp")["steps"]
    ]


def test_blocks_without_names_keep_their_own_values():
    blocks = model.vtkMultiBlockDataSet()
    for x in 0, 1:
        blocks.SetBlock(x, square(x, 10.0 * x))
    meshes.write(blocks, "in.vtm")
    found = through_dataset("in.vtm", "out.vtm", ranks=2)
    assert [set(meshes.arrays(found.GetBlock(x))[0, "T"]) for x in (0, 1)] == [{0}, {10}]


def test_the_parts_of_a_series_keep_their_meaning():
    for x in 0, 1:
        meshes.write(square(x, 5.0), f"{x}.vtu")
    write_series((0, 1, "1.vtu"), (0, 0, "0.vtu"), (1, 0, "0.vtu"), *[(1, 1, "1.vtu")] * 2)
    first = through_dataset("in.pvd", "out.vtu")
    assert cells_by_step() == [{"": 2}] * 2 and meshes.positions(first)[0, 0] == 0
    write_series((0, 0, "0.vtu"), (0, 1, "1.vtu"), (1, 1, "1.vtu"))
    wavepatch("convert", "in.pvd", "a.wvp", "--overwrite")
    assert cells_by_step() == [{"part 0": 1, "part 1": 1}, {"part 1": 1}]
    write_series((0, 0, "0.vtu"), (0, 0, "1.vtu"))
    assert "both '0.vtu' and '1.vtu' for one timestep and part" in refusal("in.pvd")


@pytest.mark.parametrize("ranks", [None, 2])
def test_empty_pieces_and_steps_are_passed_over(ranks):
    meshes.write(model.vtkUnstructuredGrid(), "empty.vtu")
    meshes.write(square(0, 5.0), "full.vtu")
    write_series((0, 0, "empty.vtu"), (0, 1, "empty.vtu"), (1, 0, "empty.vtu"), (1, 1, "full.vtu"))
    wavepatch("convert", "in.pvd", "a.wvp", ranks=ranks)
    assert cells_by_step() == [{}, {"": 1}]
    wavepatch("extract", "a.wvp", "out.pvd")
    assert [path.name for path in Path().glob("out_*")] == ["out_1.vtu"]


def test_the_public_meshes_are_small(public_data):
    # What pysz 1.1.0 makes of the fields, and VTK with zlib of the cells: benchmarks/unstructured.
    peers = {"channel_tetrahedra": (360e3, 2130e3), "buildings_polyhedra": (539e3, 3990e3)}
    for name, (sz3, zlib) in (peers | {"disk_hex": (39e3, 85e3)}).items():
        source = public_data / f"meshes/{name}.vtu"
        wavepatch("convert", source, "a.wvp", "--overwrite", "--relative-tolerance", 1e-3)
        mesh = stored_mesh()
        lossy = [field for field in mesh["fields"] if max(field["tolerance"]) > 0]
        assert 0 < sum(field["stored_bytes"] for field in lossy) < sz3
        assert mesh["connectivity_bytes"] < zlib / 1.5
