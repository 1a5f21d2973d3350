"""ParaView saves an animation as one long update, during which the pipeline may change."""

from pathlib import Path

import numpy as np
import pytest
from hot_cell import HOT, POINTS, STEPS, field
from programs import is_paraview_6, pvpython

pytestmark = pytest.mark.usefixtures("hot", "either_plugin")


def scene(progressive):
    return f"""
        from hot_cell import HOT
        reader = WavePatchReader(FileName="hot.wvp", Progressive={progressive}, MemoryBudget=20)
        scene = GetAnimationScene()
        scene.UpdateAnimationUsingDataTimeSteps()

        def animate(proxy, name, index, first, last):
            track = GetAnimationTrack(name, index=index, proxy=proxy)
            track.KeyFrames = [
                CompositeKeyFrame(KeyTime=0, KeyValues=[first]),
                CompositeKeyFrame(KeyTime=1, KeyValues=[last]),
            ]
    """


@pytest.mark.parametrize("progressive", [0, 1])
def test_extracts_follow_a_moving_slice_and_a_moving_line(progressive):
    pvpython(
        scene(progressive)
        + """
        cut = Slice(reader)
        cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], [0, 0, 1]
        animate(cut.SliceType, "Origin", 2, 1, 161)
        CreateExtractor("CSV", cut).Writer.FileName = "slice_{timestep}.csv"
        line = PlotOverLine(reader, Resolution=223)
        line.Point1, line.Point2 = [0, 5, 1], [223, 5, 1]
        for end in "Point1", "Point2":
            animate(line, end, 2, 1, 161)
        CreateExtractor("CSV", line).Writer.FileName = "line_{timestep}.csv"
        SaveExtracts(ExtractsOutputDirectory=".")
        """
    )
    for step in range(STEPS):
        plane = field(step)[1 + 40 * step]
        cut = np.loadtxt(f"slice_{step}.csv", delimiter=",", skiprows=1, usecols=0)
        assert np.allclose(np.sort(cut), np.sort(plane.ravel()), atol=1e-4), step
        line = np.genfromtxt(f"line_{step}.csv", delimiter=",", names=True)
        assert np.allclose(line["T"], plane[5], atol=1e-4), step


def test_a_python_cue_gets_exact_data():
    Path("cue.py").write_text(
        "from paraview.simple import *\n"
        "from in_paraview import fetched\n"
        "def start_cue(cue): pass\n"
        "def end_cue(cue): pass\n"
        "def tick(cue):\n"
        "    if cue.GetClockTime() == 0: return\n"
        "    values = fetched(FindSource('doubled'), 'Result', cue.GetClockTime())\n"
        "    with open('peaks.txt', 'a') as file: print(values.max(), file=file)\n"
    )
    pvpython(
        scene(1)
        + """
        Calculator(reader, Function="2 * T", registrationName="doubled")
        CreateExtractor("CSV", Sphere())
        scene.Cues.append(PythonAnimationCue(Script=open("cue.py").read()))
        SaveExtracts(ExtractsOutputDirectory=".")
        """
    )
    assert list(np.loadtxt("peaks.txt")) == [12, 14, 16, 18]


def test_saved_geometry_has_full_resolution():
    pvpython(
        scene(1)
        + f"""
        from glob import glob
        view = CreateRenderView(ViewSize=[60, 60])
        cut = Slice(reader)
        cut.SliceType.Normal, cut.SliceType.Origin = [0, 0, 1], [0, 0, {HOT[2]}]
        Show(cut)
        Render()
        assert cut.PointData["T"].GetRange()[1] < 2
        WriteAnimationGeometry("geometry.pvd", view)
        # The .pvd file lists only the last frame, and ParaView 6 leaves that one out.
        frames = sorted(glob("geometry/*.vt*"))
        assert len(frames) == {STEPS - 1 if is_paraview_6() else STEPS}
        for step, saved in enumerate(frames):
            values = fetched(OpenDataFile(saved), "T")
            assert len(values) >= {POINTS[0] * POINTS[1]} and values.max() == 5 + step, step
        """,
        display=True,
    )
