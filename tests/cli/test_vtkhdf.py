"""VTKHDF files. Several versions of VTK have to read from them what they read from XML files."""

import itertools
import os
import resource
import signal
from pathlib import Path

import amr_meshes
import h5py
import numpy as np
import pytest
import vtk_meshes
import wavepatch as package
from converting import refusal
from packages import require_path
from pages import BUILD
from particle_folders import assert_same, cloud
from programs import pvpython, run, snapshot, wavepatch, without_the_build
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, VTK_TETRA, vtkUnstructuredGrid
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkIOHDF import vtkHDFReader

RANDOM = np.random.default_rng(0)
CHECKER = Path(__file__).with_name("vtkhdf_against_xml.py")


class Pairs:
    """Extracts each dataset to a VTKHDF file, and each of its steps to an XML file."""

    def __init__(self):
        self.words = []

    def add(self, dataset, extension, *options, version="1.0", ranks=None):
        name = f"{len(self.words)}_{Path(dataset).stem}"
        said = wavepatch("extract", dataset, f"{name}.vtkhdf", *options, ranks=ranks)
        assert f"VTKHDF {version}" in said.stdout + said.stderr
        for step in package.open(dataset):
            xml = f"{name}_{step.number}{extension}"
            wavepatch("extract", dataset, xml, "--step", step.number, *options)
            self.words += [f"{name}.vtkhdf", step.time, xml]
        return f"{name}.vtkhdf"

    def check(self, python):
        said = run(python, CHECKER, *self.words, env=without_the_build(), timeout=60)
        assert said.stdout.splitlines() == [f"same as {name}" for name in self.words[2::3]]
        assert "ERR|" not in said.stderr, said.stderr


def from_vtk(name, *meshes):
    """A dataset with a step for each."""
    for number, mesh in enumerate(meshes):
        path = "mesh" + {"vtkPolyData": ".vtp", "vtkStructuredGrid": ".vts"}.get(
            mesh.GetClassName(), ".vtu"
        )
        vtk_meshes.write(mesh, path)
        wavepatch("convert", path, name, "--append", "--time", number / 2)
    return name


def grid(name, steps=1, on_cells=False, shape=(4, 5, 6), **place):
    with package.Writer(name) as writer:
        for step in range(steps):
            fields = {"a/T": RANDOM.random(shape, "f4"), "v": RANDOM.integers(9, size=(*shape, 3))}
            if on_cells:
                cells = RANDOM.random([length - 1 for length in shape])
                fields["p"] = package.OutputField(cells, centering="cell")
            writer.write(fields, shape=shape, time=step / 2, **place)
    return name


def sphere(resolution):
    source = vtkSphereSource()
    source.SetThetaResolution(resolution)
    source.Update()
    return vtk_meshes.with_fields(source.GetOutput())


def with_polyhedra(tetrahedra):
    """Every other cell is given by its faces."""
    mesh = vtkUnstructuredGrid()
    mesh.SetPoints(tetrahedra.GetPoints())
    for number, corners in enumerate(vtk_meshes.structure(tetrahedra)[1].reshape(-1, 4).tolist()):
        faces = [4, *(n for face in itertools.combinations(corners, 3) for n in (3, *face))]
        ids = vtkIdList()
        for entry in faces if number % 2 else corners:
            ids.InsertNextId(entry)
        mesh.InsertNextCell(VTK_POLYHEDRON if number % 2 else VTK_TETRA, ids)
    return vtk_meshes.with_fields(mesh)


def add_what_every_version_reads(pairs):
    grid("image.wvp", origin=(1, 2, 3), spacing=(0.5, 1, 2))
    pairs.add("image.wvp", ".vti", ranks=3)
    pairs.add("image.wvp", ".vti", "--box", "1:5,2:5,1:4")
    pairs.add("image.wvp", ".vti", "--level", 1, "--box", "1:6,:,:")
    pairs.add(from_vtk("cells.wvp", vtk_meshes.block_of_cells(VTK_TETRA)), ".vtu")
    for dimensions in 2, 3:
        name = f"dust{dimensions}.wvp"
        package.write(name, particles={"dust": cloud(300, dimensions)})
        pairs.add(name, ".vtp")
    package.write("shell.wvp", amr_meshes.shell(8, (2,), 4))
    pairs.add("shell.wvp", ".vthb", "--field", "r", "--field", "node_r")
    pairs.add("shell.wvp", ".vthb", "--field", "r", "--bounds", "0.3:1,0:0.6,:")
    pairs.add("dust3.wvp", ".vtp", "--where", "mass=0.5:", ranks=2)
    pairs.add("dust3.wvp", ".vtp", "--where", "mass=5:")


def test_paraview_5_11_reads_images_cells_particles_and_amr():
    pairs = Pairs()
    add_what_every_version_reads(pairs)
    pairs.check("pvpython")


def add_what_paraview_6_reads(pairs):
    add_what_every_version_reads(pairs)
    for box in ":,:,2:3", ":,2:3,:", "2:3,:,:", "1:2,2:3,:":
        pairs.add("image.wvp", ".vti", "--box", box, version="2.0")
    vtk_meshes.write(vtk_meshes.rotated_image(), "rotated.vti")
    wavepatch("convert", "rotated.vti", "rotated.wvp")
    pairs.add("rotated.wvp", ".vti", version="2.0")
    pairs.add(
        grid("on_cells.wvp", on_cells=True), ".vti", version="2.0, which ParaView 5.11 does not"
    )
    pairs.add("on_cells.wvp", ".vti", "--box", ":,2:3,:", version="2.0")
    pairs.add(grid("images.wvp", steps=3, on_cells=True), ".vti", version="2.0")
    tetrahedra = [vtk_meshes.block_of_cells(VTK_TETRA, (n, 2, 2)) for n in (1, 3, 2)]
    pairs.add(from_vtk("meshes.wvp", *tetrahedra), ".vtu", version="2.0")
    pairs.add(from_vtk("surface.wvp", sphere(5)), ".vtp", version="2.0")
    pairs.add(from_vtk("surfaces.wvp", sphere(5), sphere(9), sphere(4)), ".vtp", version="2.0")
    polyhedra = [with_polyhedra(mesh) for mesh in tetrahedra]
    pairs.add(from_vtk("polyhedra.wvp", polyhedra[0]), ".vtu", version="2.5")
    pairs.add(
        from_vtk("mixed.wvp", polyhedra[0], tetrahedra[0], polyhedra[1]), ".vtu", version="2.5"
    )
    for count in 50, 0, 70:
        package.write("dust.wvp", particles={"dust": cloud(count)}, mode="append")
    pairs.add("dust.wvp", ".vtp", version="2.0")
    for size in 0.3, 0.25, 0.6:
        package.write("amr.wvp", amr_meshes.shell(4, (2,), 2, size=size), mode="append")
    pairs.add("amr.wvp", ".vthb", "--field", "r", version="2.3")


@pytest.mark.slow
def test_paraview_6_also_reads_series_surfaces_and_polyhedra():
    python = require_path(BUILD / "paraview-6/launch/pvpython", "ParaView 6")
    pairs = Pairs()
    add_what_paraview_6_reads(pairs)
    pairs.check(python)


@pytest.mark.slow
def test_vtk_9_7_also_reads_rectilinear_and_curvilinear_grids():
    python = os.environ.get("WAVEPATCH_TEST_VTK_9_7")
    if python is None:
        pytest.skip("WAVEPATCH_TEST_VTK_9_7 does not name a Python with that version")
    pairs = Pairs()
    add_what_paraview_6_reads(pairs)
    for steps in 1, 2:
        name = grid(f"heights{steps}.wvp", steps, True, coordinates={"z": [0, 1, 3, 7]})
        pairs.add(name, ".vtr", version="2.7")
        pipes = [vtk_meshes.half_pipe((3, 5, 4), (1, 2 + step)) for step in range(steps)]
        pairs.add(from_vtk(f"pipe{steps}.wvp", *pipes), ".vts", version="2.7")
    pairs.add("pipe1.wvp", ".vts", "--box", ":,2:3,:", "--field", "r", version="2.7")
    pairs.check(python)


def test_rectilinear_and_curvilinear_grids_have_their_places():
    grid("heights.wvp", coordinates={"z": [0, 1, 3, 7]}, spacing=0.5)
    pipe = vtk_meshes.half_pipe((3, 5, 4))
    for dataset in "heights.wvp", from_vtk("pipe.wvp", pipe):
        wavepatch("extract", dataset, dataset.replace("wvp", "vtkhdf"))
    with h5py.File("heights.vtkhdf") as file:
        assert file["VTKHDF/ZCoordinates"][...].tolist() == [0, 1, 3, 7]
        assert file["VTKHDF/YCoordinates"][...].tolist() == [0, 0.5, 1, 1.5, 2]
    with h5py.File("pipe.vtkhdf") as file:
        assert file["VTKHDF"].attrs["Dimensions"].tolist() == [3, 5, 4]
        assert np.array_equal(file["VTKHDF/Points"][...].reshape(-1, 3), vtk_meshes.positions(pipe))


@pytest.mark.parametrize("ranks", [None, 3])
def test_the_real_hdf5_files_come_out(public_data, ranks):
    plain, openpmd = (public_data / "imports" / name for name in ("plain.h5", "openpmd_000050.h5"))
    wavepatch("convert", plain, "density.hdf", "--grid", "57x33x25", ranks=ranks)
    wavepatch("convert", openpmd, "beam.vtkhdf", "--particles", "electrons", ranks=ranks)
    wavepatch("convert", openpmd, "lossy.wvp", "--relative-tolerance", 1e-3, ranks=ranks)
    wavepatch("extract", "lossy.wvp", "E.vtkhdf", "--field", "E", ranks=ranks)
    pvpython("""
        from vtkmodules.util.numpy_support import vtk_to_numpy
        def saved(name, data):
            np.save(name, vtk_to_numpy(data.GetArray(name)))
        saved("combustor_density", output(OpenDataFile("density.hdf")).GetPointData())
        beam = output(VTKHDFReader(FileName="beam.vtkhdf"))
        saved("id", beam.GetPointData())
        np.save("position", vtk_to_numpy(beam.GetPoints().GetData()))
        field = output(VTKHDFReader(FileName="E.vtkhdf"))
        saved("E", field.GetPointData())
    """)
    with h5py.File(plain) as file, h5py.File("density.hdf") as ours:
        assert np.array_equal(
            np.load("combustor_density.npy"), file["combustor/density"][...].ravel()
        )
        assert ours["VTKHDF/PointData/combustor_density"].compression == "gzip"
    with h5py.File(openpmd) as file:
        species, field = file["data/50/particles/electrons"], file["data/50/fields/E"]
        position = np.stack([species["position"][axis] for axis in "xyz"], axis=-1)
        expected = {"id": species["id"][...], "position": position}
        original = np.stack([field[axis][...].ravel() for axis in "xyz"], axis=-1)
    assert_same({name: np.load(f"{name}.npy") for name in expected}, expected)
    error = np.abs(np.load("E.npy") - original).max(axis=0)
    assert (error > 0).all()
    with h5py.File("E.vtkhdf") as file:
        assert (error <= file["VTKHDF/WavepatchFieldData/ErrorBound:E"]).all()


def test_large_meshes_and_sets_are_written_in_parts():
    mesh = vtk_meshes.block_of_cells(VTK_TETRA, (16, 16, 16))
    wavepatch("extract", from_vtk("a.wvp", mesh), "a.vtkhdf", "--buffer-bytes", 1 << 18)
    reader = vtkHDFReader()
    reader.SetFileName("a.vtkhdf")
    reader.Update()
    found, original = reader.GetOutput(), mesh
    with h5py.File("a.vtkhdf") as file:
        assert len(file["VTKHDF/NumberOfCells"]) > 1
    corners = [
        vtk_meshes.positions(one)[vtk_meshes.structure(one)[1]].reshape(-1, 12)
        for one in (found, original)
    ]
    assert np.array_equal(corners[0][np.argsort(vtk_meshes.arrays(found)[1, "n"])], corners[1])

    dust = cloud(30000)
    package.write("dust.wvp", particles={"dust": dust})
    wavepatch("extract", "dust.wvp", "dust.vtkhdf", "--buffer-bytes", 1 << 18)
    with h5py.File("dust.vtkhdf") as file:
        found = {name: array[...] for name, array in file["VTKHDF/PointData"].items()}
        assert_same(found | {"position": file["VTKHDF/Points"][...]}, dust)
        assert np.array_equal(file["VTKHDF/Offsets"], np.arange(30001))


@pytest.mark.parametrize("box", [":,:,:", "1:70,2:3,:"])
@pytest.mark.parametrize("steps", [":", "1:1"])
def test_an_image_is_read_back(box, steps):
    grid("a.wvp", steps=2, on_cells=True, shape=(4, 66, 70), origin=(1, 2, 3), spacing=(1, 2, 4))
    for name in "part.wvp", "a.vtkhdf":
        wavepatch("extract", "a.wvp", name, "--box", box, "--steps", steps)
    wavepatch("convert", "a.vtkhdf", "back.wvp", ranks=2)
    for ours, theirs in zip(package.open("back.wvp"), package.open("part.wvp"), strict=True):
        assert ours.time == theirs.time
        for name in theirs:
            field = ours[name.replace("/", "_")]
            assert np.array_equal(field[...], theirs[name][...])
            for axis in "xyz":
                assert np.array_equal(field.coordinates[axis], theirs[name].coordinates[axis])


def test_bounds_and_fill_values_are_read_back():
    field = package.OutputField(RANDOM.random((9, 9)), fill=-1.0)
    package.write("a.wvp", {"T": field}, tolerance=0.01)
    wavepatch("extract", "a.wvp", "a.vtkhdf")
    wavepatch("convert", "a.vtkhdf", "back.wvp")
    back = package.open("back.wvp")[0]["T"]
    assert (back.fill, back.tolerance) == (-1, (0.01,))


def test_what_it_cannot_hold_is_refused(public_data):
    def refused(*words, command="extract"):
        before = snapshot()
        said = wavepatch(command, words[0], "no.vtkhdf", *words[1:], status=1).stderr
        assert snapshot() == before
        return said

    imports = public_data / "imports"
    assert "name one with --grid: '57x33x25'" in refused(imports / "plain.h5", command="convert")
    assert "has particles too" in refused(imports / "openpmd_000050.h5", command="convert")
    ones = np.ones((3, 3))
    for step in 0, 1:
        package.write("window.wvp", {"T": ones}, origin=(step, 0), mode="append")
        package.write("fields.wvp", {f"T{step}": ones}, mode="append")
    assert "step 1 differs in its Origin" in refused("window.wvp")
    assert "step 1 differs in which fields" in refused("fields.wvp")
    package.write("names.wvp", {"a/b": ones, "a_b": ones})
    assert "two fields would be called 'a_b'" in refused("names.wvp")
    package.write("flat.wvp", amr_meshes.shell(8, (2,), 4, 2))
    assert "2D AMR mesh" in refused("flat.wvp")
    package.write("amr.wvp", amr_meshes.shell(4, (2,), 2))
    assert "cannot hold field 'face_x'" in refused("amr.wvp")
    package.write("amr.wvp", amr_meshes.shell(4, (), 2), mode="append")
    assert "step 1 differs in its NumberOfLevels" in refused("amr.wvp", "--field", "r")
    grid("heights.wvp", coordinates={"z": [0, 1, 3, 7]})
    assert "extract it to a .vtr" in refused("heights.wvp", "--box", ":,2:3,:")
    wavepatch("extract", "heights.wvp", "heights.vtkhdf")
    assert "only images are read" in refusal("heights.vtkhdf")


def test_a_failed_write_leaves_the_old_file():
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    grid("a.wvp", shape=(40, 40, 40))
    Path("a.vtkhdf").write_text("old")
    before = snapshot()
    assert "--overwrite" in wavepatch("extract", "a.wvp", "a.vtkhdf", status=1).stderr
    words = "extract", "a.wvp", "a.vtkhdf", "--overwrite"
    said = wavepatch(*words, status=1, preexec_fn=limit_files).stderr
    assert "cannot write 'a.vtkhdf': File too large" in said
    assert said.count("\n") == 1
    assert snapshot() == before
