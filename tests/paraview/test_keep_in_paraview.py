"""The option `keep` in Save Data, the extractor and the script for pvbatch."""

import numpy as np
import pytest
import wavepatch
from programs import ROOT, pvpython, run


@pytest.fixture(autouse=True)
def _five_steps(_in_empty_directory):
    with wavepatch.Writer("in.wvp") as writer:
        for step in range(5):
            writer.write({"T": np.full((3, 4, 5), float(step))})


def values(dataset):
    return [step["T"][0, 0, 0] for step in wavepatch.open(dataset)]


@pytest.mark.usefixtures("either_plugin")
def test_save_data():
    pvpython(
        """
        reader = OpenDataFile("in.wvp")
        SaveData("series.wvp", reader, WriteTimeSteps=1, Keep=2)
        for _ in range(3):
            SaveData("appended.wvp", Wavelet(), Append=1, Keep=2)
        """
    )
    assert values("series.wvp") == [3, 4]
    assert [step.number for step in wavepatch.open("appended.wvp")] == [1, 2]


@pytest.mark.usefixtures("compiled_plugin")
def test_the_extractor():
    pvpython(
        """
        reader = OpenDataFile("in.wvp")
        GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        writer = CreateExtractor("WavePatch", reader).Writer
        writer.FileName, writer.Keep, writer.Async = "last.wvp", 2, 1
        SaveExtracts(ExtractsOutputDirectory="out")
        """
    )
    assert values("out/last.wvp") == [3, 4]


def test_the_script_for_pvbatch():
    script = ROOT / "paraview-plugin/extract_region.py"
    run("pvbatch", script, "in.wvp", "out.wvp", "--steps", "0:", "--keep", 2, ranks=2)
    assert values("out.wvp") == [3, 4]
