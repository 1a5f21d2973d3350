"""Particles through the reader: fractions, pieces, refinement and point sizes."""

import numpy as np
import pytest
from programs import pvpython, run

STARS = 400_000
OPEN = """
    from vtkmodules.util.numpy_support import vtk_to_numpy
    stars = WavePatchReader(FileName="galaxies.wvp", Particles="stars")

    def ids(time=0.0):
        return vtk_to_numpy(output(stars, time).GetPointData().GetArray("id")).copy()

    def places():
        return vtk_to_numpy(output(stars).GetPoints().GetData())
"""


@pytest.fixture(scope="module")
def _simulated(tmp_path_factory):
    directory = tmp_path_factory.mktemp("galaxies")
    run("galaxies", "galaxies.wvp", STARS, 2, ranks=2, cwd=directory)
    return directory / "galaxies.wvp"


@pytest.fixture(autouse=True)
def _galaxies(_in_empty_directory, tmp_path, _simulated):
    (tmp_path / "galaxies.wvp").symlink_to(_simulated)


@pytest.mark.usefixtures("either_plugin")
def test_fractions_arrays_and_steps():
    pvpython(f"""{OPEN}
    assert output(OpenDataFile("galaxies.wvp")).IsA("vtkImageData")
    assert sorted(ids()) == list(range({STARS}))
    data = output(stars)
    assert data.GetNumberOfVerts() == {STARS}
    assert (vtk_to_numpy(data.GetPointData().GetArray("galaxy")) == ids() % 2).all()
    assert data.GetFieldData().GetArray("ErrorBound:position").GetValue(2) == 1e-5
    centre = places()[ids() % 2 == 1].mean(axis=0)
    assert np.allclose(centre, [4, 1.8, 0], atol=0.02), centre

    stars.Fraction = 0.1
    tenth = set(ids())
    stars.Fraction = 0.01
    assert len(ids()) == {STARS // 100} and set(ids()) < tenth
    assert len(ids(2.0)) == {STARS // 100} and status(stars)["step"] == 1
    stars.ParticleArrays = ["id"]
    assert output(stars).GetPointData().GetNumberOfArrays() == 1
    stars.Particles = ""
    assert output(stars).IsA("vtkImageData")
    """)


@pytest.mark.usefixtures("datasets", "either_plugin")
def test_a_particle_stays_at_the_centre_of_its_hot_cell_as_the_grid_moves():
    pvpython("""
    hot = Threshold(OpenDataFile("moving.wvp"), Scalars=["CELLS", "heat"], LowerThreshold=0.5)
    hot.UpperThreshold = 2
    centre = CellCenters(hot)
    particle = WavePatchReader(FileName="moving.wvp", Particles="p")
    seen = {output(particle, time).GetPoint(0) for time in (0.0, 1.0, 2.0)}
    assert len(seen) == 3
    for time in (0.0, 2.0, 1.0):
        assert output(centre, time).GetNumberOfPoints() == 1
        assert output(centre, time).GetPoint(0) == output(particle, time).GetPoint(0)
    """)


@pytest.mark.usefixtures("datasets", "either_plugin")
def test_a_dataset_without_a_grid_opens_as_its_particles():
    pvpython("""
    reader = OpenDataFile("alone.wvp")
    assert output(reader, 0.0).GetNumberOfPoints() == 0
    assert output(reader, 2.0).GetPoint(0) == (21.75, 12, 0)
    assert output(reader, 0.0).GetNumberOfPoints() == 0
    """)


@pytest.mark.usefixtures("either_plugin")
def test_bad_settings_are_named():
    said = pvpython(
        f"""{OPEN}
    stars.Fraction = 5
    stars.UpdatePipeline()
    stars.Particles = "planets"
    stars.UpdatePipeline()
    """,
        errors=True,
    ).stderr
    assert "from 0 to 1, not 5" in said
    assert "no particle set 'planets'; its sets: 'stars'" in said


@pytest.mark.usefixtures("either_plugin")
def test_pieces_have_each_particle_once():
    pvpython(
        f"""{OPEN}
    from paraview.servermanager import Fetch
    ranked = ProgrammableFilter(stars, CopyArrays=1)
    ranked.Script = '''if True:
        from vtkmodules.vtkParallelCore import vtkMultiProcessController as Ranks
        rank = Ranks.GetGlobalController().GetLocalProcessId()
        output.PointData.append(inputs[0].PointData["id"] * 0 + rank, "rank")
    '''
    for fraction in (1, 0.25):
        stars.Fraction = fraction
        data = Fetch(ranked).GetPointData()
        assert len(np.unique(data.GetArray("id"))) == len(vtk_to_numpy(data.GetArray("id")))
        np.save(f"{{fraction}}.npy", np.bincount(vtk_to_numpy(data.GetArray("rank")).astype(int)))
    """,
        ranks=3,
    )
    for fraction in (1, 0.25):
        counts = np.load(f"{fraction}.npy")
        assert counts.sum() == STARS * fraction
        assert np.allclose(counts, STARS * fraction / 3, rtol=0.05)


@pytest.mark.usefixtures("either_plugin")
def test_refinement_follows_the_view_and_the_budget():
    pvpython(
        f"""{OPEN}
    stars.Progressive = 1
    stars.MemoryBudget = 20
    view = CreateRenderView(ViewSize=[500, 400])
    shown = Show(stars)
    shown.PointSize = 3
    Render()
    first = set(ids())

    wide = settle(stars)
    assert wide["limited_by_budget"] and wide["memory_bytes"] <= 20.1 * 2**20, wide
    assert 0.3 < wide["fraction"] < 0.5 and first < set(ids())
    assert len(ids()) == len(set(ids())) == wide["particles_shown"]
    assert np.isclose(shown.PointSize, 3 / wide["fraction"] ** (1 / 3))

    view.CameraParallelProjection = 1
    view.CameraPosition, view.CameraFocalPoint = [4.6, 1.8, 9], [4.6, 1.8, 0]
    view.CameraParallelScale = 0.2
    near = settle(stars)
    assert near["fraction"] == 1 and len(ids()) < {STARS} / 2, near
    assert np.isclose(shown.PointSize, 3)
    refined, seen = set(ids()), picture("refined")

    stars.Progressive = 0
    in_view = ids()[(np.abs(places()[:, :2] - [4.6, 1.8]) < 0.2).all(axis=1)]
    assert len(in_view) > 1000 and set(in_view) <= refined
    assert differing(picture("all"), seen) < 0.02

    stars.Progressive = 1
    ResetCamera()
    grid = OpenDataFile("galaxies.wvp")
    grid.Progressive = 1
    Show(grid)
    assert np.isclose(settle(stars)["fraction"], wide["fraction"] / 2, rtol=0.01)
    stars.ConfineToValues, stars.ValueField, stars.ValueInterval = 1, "galaxy", [1, 1]
    assert settle(stars)["fraction"] > 0.8 * wide["fraction"]
    """,
        display=True,
    )
