"""Point sets through Save Data and the extractor."""

import numpy as np
import pytest
from saving import save
from stored import code, counts, particles, read

IDS = np.arange(300)
POSITIONS = np.column_stack([IDS / 7, 2 * IDS, -IDS])


@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.usefixtures("either_plugin")
def test_point_sets(ranks):
    messages, said = save(
        """
        both = "partitions(*at, cloud(0, 100, {0}), cloud(100, 300, {0}))".format
        store("poly", both("ghosts=0"))
        store("unstructured", both("'vtkUnstructuredGrid', ghosts=5"))
        store("bare", both("cells=None"))
        store("mixed", "blocks(*at, gas=half(0), dust=cloud(0, 300), gone=cloud(0, 0))",
              Tolerance=0.5)
        store("moved", both(""), PositionTolerance=0.25, Fields=["id", "mass"],
              FieldOptions=["mass", "relative-tolerance", "0.01"])
        store("again", WavePatchReader(FileName="moved.wvp"), PositionTolerance=0.125)
        again = WavePatchReader(FileName="again.wvp")
        again.UpdatePipeline()
        assert again.FieldData["ErrorBound:position"].GetRange() == (0.375, 0.375)
        store("none", "partitions(*at, cloud(0, 0))")
        store("unlike", "partitions(*at, cloud(0, 9), cloud(9, 20, cells=None))")
        store("misspelt", both(""), FieldOptions=["Mass", "tolerance", "1"])
        """,
        ranks,
        errors=True,
    )
    causes = {"unlike": "only some pieces", "misspelt": "no array 'Mass'"}
    assert {name for name, message in messages.items() if message} == set(causes), said
    assert all(cause in messages[name] for name, cause in causes.items())

    for name in "poly", "unstructured", "bare":
        found = particles(name, "particles")
        np.testing.assert_array_equal(found.pop("id"), IDS + 2**60)
        np.testing.assert_array_equal(found.pop("position"), POSITIONS)
        np.testing.assert_array_equal(found.pop("mass"), np.sqrt(IDS))
        if name != "bare":
            np.testing.assert_array_equal(found.pop("charge"), -IDS)
        assert not found
    assert counts("none") == [{"particles": 0}]

    assert counts("mixed") == [{"dust": 300, "gone": 0}]
    assert np.abs(read("mixed", "c") - code((2, 3, 4), (6, 11, 12))).max() <= 0.5
    dust = particles("mixed", "dust")
    np.testing.assert_array_equal(dust["position"], POSITIONS)
    assert 0 < np.abs(dust["mass"] - np.sqrt(IDS)).max() <= 0.5

    moved = particles("moved", "particles")
    assert sorted(moved) == ["id", "mass", "position"]
    assert 0 < np.abs(moved["position"] - POSITIONS).max() <= 0.25
    assert 0 < np.abs(moved["mass"] - np.sqrt(IDS)).max() <= 0.01 * np.sqrt(299)
    again = particles("again", "particles")
    np.testing.assert_array_equal(again["mass"], moved["mass"])
    assert np.abs(again["position"] - POSITIONS).max() <= 0.375


@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.usefixtures("compiled_plugin")
def test_the_extractor_takes_point_sets(ranks):
    save(
        """
        clouds = produce("partitions(*at, cloud(0, 100), cloud(100, 300))")
        CreateExtractor("WavePatch", clouds).Writer.FileName = "extracted.wvp"
        SaveExtracts(ExtractsOutputDirectory=".", FrameWindow=[0, 0])
        store("saved", clouds)
        """,
        ranks,
    )
    np.testing.assert_equal(particles("extracted", "particles"), particles("saved", "particles"))


@pytest.mark.usefixtures("either_plugin")
def test_hidden_particles_stay_hidden():
    save(
        """
        store("dust", "partitions(*at, changed(cloud(0, 100), hide_some), cloud(100, 300))",
              RelativeTolerance=1e-3)
        reader = WavePatchReader(FileName="dust.wvp", ParticleArrays=["id"])
        drawn = servermanager.Fetch(RemoveGhostInformation(reader)).GetNumberOfCells()
        assert drawn == 290, drawn
        store("again", reader)
        """
    )
    hidden = (IDS < 100) & (IDS % 10 == 0)
    for name in "dust", "again":
        np.testing.assert_array_equal(particles(name, "particles")["vtkGhostType"], 2 * hidden)
    written = np.where(IDS < 100, IDS, np.sqrt(IDS))
    assert np.abs(particles("dust", "particles")["mass"] - written)[~hidden].max() <= 1e-3 * 98
