"""The extractor outside a simulation: SaveExtracts, and the Extractors menu."""

import json
from pathlib import Path

import numpy as np
import pytest
from programs import is_paraview_6, pvpython, wavepatch
from stored import fields, numbers, read, steps
from window import WINDOW, event, play

VALUES = np.random.default_rng(1).random((3, 20, 21, 22), dtype=np.float32)


@pytest.fixture
def _series():
    for values, time in zip(VALUES, [0.5, 1.5, 4], strict=True):
        np.save("T.npy", values)
        wavepatch("convert", "T.npy", "in.wvp", "--append", "--time", time)


@pytest.mark.usefixtures("_series")
@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("compiled_plugin")
def test_save_extracts(ranks):
    said = pvpython(
        """
        reader = OpenDataFile("in.wvp")
        GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        twice = Calculator(reader, ResultArrayName="twice", Function="2 * T")
        exact = CreateExtractor("WavePatch", reader).Writer
        exact.FileName = "exact.wvp"
        exact.Async = 1
        lossy = CreateExtractor("WavePatch", twice)
        lossy.Writer.FileName = "lossy.wvp"
        lossy.Writer.Tolerance = 0.01
        lossy.Writer.FieldOptions = ["twice", "tolerance", "0.25"]
        lossy.Trigger.Frequency = 2
        CreateExtractor("WavePatch", Sphere()).Writer.FileName = "surface.wvp"
        SaveExtracts(ExtractsOutputDirectory="out")
        SaveExtracts(ExtractsOutputDirectory="out")
        """,
        ranks,
        errors=True,
    ).stderr
    assert [(s["step"], s["time"]) for s in steps("out/exact")] == [(0, 0.5), (1, 1.5), (2, 4)]
    for step, values in enumerate(VALUES):
        np.testing.assert_array_equal(read("out/exact", "T", "--step", step), values)
    assert numbers("out/lossy") == [0, 2]
    assert {k: v["tolerance"] for k, v in fields("out/lossy").items()} == {
        "T": [0.01],
        "twice": [0.25],
    }
    assert said.count("steps from 0 on move") == 3
    assert steps("out/surface")[0]["unstructured"][0]["cells"] == 96


@pytest.mark.usefixtures("compiled_plugin")
def test_a_script_can_see_that_a_step_failed():
    said = pvpython(
        """
        sources = Wavelet(), HyperTreeGridRandom()
        writers = [CreateExtractor("WavePatch", source).Writer for source in sources]
        SaveExtracts(ExtractsOutputDirectory="out", FrameWindow=[0, 0])
        print(json.dumps([writer.GetPropertyValue("ErrorMessage") for writer in writers]))
        """,
        errors=True,
    )
    good, failed = json.loads(said.stdout)
    assert not good and "step 0 was not written" in failed


@pytest.mark.usefixtures("compiled_plugin")
def test_the_failure_of_a_last_asynchronous_step_is_reported():
    said = pvpython(
        """
        import os, resource, signal
        CreateExtractor("WavePatch", Wavelet(WholeExtent=[0, 63] * 3)).Writer.Async = 1
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
        SaveExtracts(ExtractsOutputDirectory="out", FrameWindow=[0, 0])
        """,
        ranks=2,
        errors=True,
        status=1,
    ).stderr
    assert said.count("step 0 was not written") == 1


@pytest.mark.usefixtures("compiled_plugin")
def test_a_deleted_asynchronous_extractor_makes_way_for_the_next():
    pvpython(
        """
        import gc
        source = Wavelet()
        for frame in (0, 1):
            extractor = CreateExtractor("WavePatch", source)
            extractor.Writer.FileName, extractor.Writer.Async = "a.wvp", 1
            SaveExtracts(ExtractsOutputDirectory="out", FrameWindow=[frame, frame])
            Delete(extractor)
            del extractor
            gc.collect()
        """,
        ranks=2,
    )
    # ParaView 6 plays the last frame twice.
    assert numbers("out/a") == ([0, 1, 2] if is_paraview_6() else [0, 1])


@pytest.mark.usefixtures("compiled_plugin")
def test_the_extractors_menu():
    menu = f"{WINDOW}/menubar/menuExtractors"
    apply = event(f"{WINDOW}/propertiesDock/propertiesPanel/Accept", "activate")
    play(
        [
            event(f"{WINDOW}/menubar", "activate", "menuSources"),
            event(f"{WINDOW}/menubar/menuSources/Alphabetical", "activate", "RTAnalyticSource"),
            apply,
            event(f"{WINDOW}/menubar", "activate", "menuExtractors"),
            event(f"{menu}/Data", "activate", "WavePatch"),
            apply,
            event(f"{WINDOW}/menubar", "activate", "menu_File"),
            event(f"{WINDOW}/menubar/menu_File", "activate", "actionFileSaveExtracts"),
            event(f"{WINDOW}/ProxyWidgetDialog/widget/OKButton", "activate"),
        ]
    )
    (dataset,) = Path("extracts").iterdir()
    assert read(dataset.with_suffix(""), "RTData").shape == (21, 21, 21)
