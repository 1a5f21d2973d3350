"""The reader on several ranks: no seams, and no more bytes than the pieces need."""

import json
from pathlib import Path

import numpy as np
import pytest
from programs import ROOT, pvpython, run, wavepatch

SURVEY = """
    from paraview.servermanager import Fetch
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader

    def merged(proxy):
        SaveData("pieces.pvtu", AppendDatasets(proxy), GhostLevel=0, DataMode="Binary")
        pieces = vtkXMLPUnstructuredGridReader()
        pieces.SetFileName("pieces.pvtu")
        pieces.Update()
        return pieces.GetOutput()

    results = {}
    reader = OpenDataFile("sphere.wvp")
    for level in range(3):
        reader.Level = level
        surface = Contour(reader, ContourBy=["POINTS", "r"], Isosurfaces=[11.3], ComputeNormals=1)
        area = Fetch(IntegrateVariables(surface)).GetCellData().GetArray("Area").GetValue(0)
        triangles = merged(surface)
        places = vtk_to_numpy(triangles.GetPoints().GetData()).round(3)
        same_place = np.unique(places, axis=0, return_inverse=True)[1].ravel()
        corners = vtk_to_numpy(triangles.GetCells().GetConnectivityArray()).reshape(-1, 3)
        if triangles.GetCellGhostArray():
            corners = corners[vtk_to_numpy(triangles.GetCellGhostArray()) == 0]
        corners = same_place[corners]
        edges = np.sort(corners[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
        uses = np.unique(edges, axis=0, return_counts=True)[1]
        results[level] = {"area": area, "edge_uses": sorted(set(uses.tolist()))}

    reader.Level = 0
    gradient = Gradient(reader, ScalarArray=["POINTS", "r"])
    mesh = merged(gradient)
    places = vtk_to_numpy(mesh.GetPoints().GetData())
    values = vtk_to_numpy(mesh.GetPointData().GetArray("Gradient"))
    own = vtk_to_numpy(mesh.GetPointGhostArray()) == 0 if mesh.GetPointGhostArray() else slice(None)
    np.savez("gradient.npz", places=places[own], values=values[own])
    json.dump(results, open("results.json", "w"))
"""


@pytest.mark.parametrize("ranks", [3, pytest.param(4, marks=pytest.mark.slow)])
@pytest.mark.usefixtures("either_plugin")
def test_contours_and_gradients_have_no_seams(ranks):
    np.save("r.npy", np.sqrt(((np.mgrid[:33, :33, :33] - 16.0) ** 2).sum(axis=0)))
    wavepatch("convert", "r.npy", "sphere.wvp", "--tolerance", 0.05, "--patch", 8)
    wavepatch("extract", "sphere.wvp", "stored.npy")
    expected = np.stack(np.gradient(np.load("stored.npy"))[::-1], axis=-1)
    areas = {}
    for count in 1, ranks:
        pvpython(SURVEY, ranks=count)
        levels = json.loads(Path("results.json").read_text()).values()
        assert [level["edge_uses"] for level in levels] == [[2]] * 3
        areas[count] = [level["area"] for level in levels]
        gradient = np.load("gradient.npz")
        i, j, k = gradient["places"].astype(int).T
        assert len(set(zip(i, j, k, strict=True))) == 33**3
        np.testing.assert_allclose(gradient["values"], expected[k, j, i], atol=1e-12)
    assert areas[ranks] == pytest.approx(areas[1], rel=1e-6)
    assert areas[1] == pytest.approx([4 * np.pi * 11.3**2] * 3, rel=0.06)


@pytest.mark.usefixtures("either_plugin")
def test_damage_in_one_piece_fails_all_ranks():
    np.save("T.npy", np.random.default_rng(0).random((64, 64, 64)))
    wavepatch("convert", "T.npy", "run.wvp", "--patch", 8, "--files", 1, "--layout", "patch")
    (path,) = Path("run.wvp").rglob("data-*.bin")
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    script = """
        total = IntegrateVariables(OpenDataFile("run.wvp"))
        total.UpdatePipeline()
        assert total.GetDataInformation().GetNumberOfPoints() == 0
    """
    said = pvpython(script, ranks=3, errors=True, timeout=90).stderr
    assert "checksum" in said and "another rank could not read its piece" in said


@pytest.mark.usefixtures("either_plugin")
def test_pieces_share_faces_and_have_ghost_layers_on_request():
    pvpython(
        """
        wavelet = Wavelet(WholeExtent=[0, 8, 0, 8, 0, 8])
        SaveData("cube.wvp", ids_of(wavelet), Patch=4)
        from vtkmodules.util.numpy_support import vtk_to_numpy
        reader = OpenDataFile("cube.wvp").GetClientSideObject()
        for pieces in 1, 2, 3, 8:
            for layers in 0, 2:
                points, cells, ghosts = [], [], 0
                for piece in range(pieces):
                    reader.Modified()
                    reader.UpdatePiece(piece, pieces, layers)
                    mesh = reader.GetOutputDataObject(0)
                    x0, x1, y0, y1, z0, z1 = mesh.GetExtent()
                    ids = vtk_to_numpy(mesh.GetPointData().GetArray("PointIds"))
                    there = np.arange(729).reshape(9, 9, 9)[z0 : z1 + 1, y0 : y1 + 1, x0 : x1 + 1]
                    assert (ids == there.ravel()).all()
                    points += ids.tolist()
                    ids = vtk_to_numpy(mesh.GetCellData().GetArray("CellIds"))
                    flags = mesh.GetCellGhostArray()
                    own = ids[vtk_to_numpy(flags) == 0] if flags else ids
                    cells += own.tolist()
                    ghosts += len(ids) - len(own)
                print(json.dumps([pieces, layers, len(set(points)), sorted(cells), ghosts]),
                      file=open("pieces.txt", "a"))
        """
    )
    rows = [json.loads(line) for line in Path("pieces.txt").read_text().splitlines()]
    assert len(rows) == 8
    for pieces, layers, points, cells, ghosts in rows:
        assert (points, cells) == (729, list(range(512)))
        assert (ghosts > 0) == (pieces > 1 and layers > 0)


@pytest.mark.slow
def test_four_ranks_read_little_more_than_one():
    wave = np.sin(np.arange(512, dtype=np.float32) / 9)
    with Path("T_512x512x512_float32.raw").open("wb") as file:
        for height in wave:
            np.sin(3 * height + wave[:, None] * 2 * wave).tofile(file)
    wavepatch("convert", file.name, "big.wvp", "--tolerance", 1e-3)
    Path(file.name).unlink()
    Path("read.py").write_text(
        "import json, os\n"
        "from paraview.simple import *\n"
        "reader = OpenDataFile('big.wvp')\n"
        "reader.UpdatePipeline()\n"
        "reader.SMProxy.UpdatePropertyInformation()\n"
        "status = json.loads(reader.SMProxy.GetProperty('Status').GetElement(0))\n"
        "open(f'{os.getpid()}.bytes', 'w').write(str(status['bytes_read']))\n"
    )
    by_script, by_reader = {}, {}
    for ranks in 1, 4:
        script = ROOT / "paraview-plugin/extract_region.py"
        result = run("pvbatch", script, "big.wvp", "out.pvti", "--overwrite", "--json", ranks=ranks)
        by_script[ranks] = json.loads(result.stdout)["bytes_read"]
        run("pvbatch", "--sym", "read.py", ranks=ranks)
        counts = list(Path().glob("*.bytes"))
        assert len(counts) == ranks
        by_reader[ranks] = sum(float(path.read_text()) for path in counts)
        for path in [*counts, *Path().glob("out*")]:
            path.unlink()
    print(f"bytes read by the script: {by_script}, by the reader: {by_reader}")
    assert by_script[1] <= by_script[4] <= 1.5 * by_script[1]
    assert by_reader[1] <= by_reader[4] <= 1.5 * by_reader[1]
