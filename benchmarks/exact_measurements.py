"""Times exact measurements of a dataset that ParaView shows progressively.

    python3 exact_measurements.py SMALL_XxYxZ_TYPE.raw SCRATCH_DIRECTORY [EDGE [STEPS]]

The field is mirrored to EDGE^3 samples (1024 by default) and written STEPS times (100). The first
step has a relative tolerance of 1e-3. The others have 0.1, which saves disk space and does not
change which patches are read. Each measurement is a fresh pvpython with a warm file cache.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from first_picture import XVFB, peak_gib, write_mirrored

# As long as the window waits for a pass.
WAIT_SECONDS = 0.05


def write_series(source: Path, dataset: Path, edge: int, steps: int) -> None:
    raw = write_mirrored(source, dataset.parent, edge)
    for step in range(steps):
        options = ["--append", "--step", str(step), "--time", str(step)]
        tolerance = ["--relative-tolerance", "0.1" if step else "1e-3"]
        command = ["wavepatch", "convert", str(raw), str(dataset), *options, *tolerance]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    raw.unlink()


def status(reader: Any) -> Any:
    reader.SMProxy.UpdatePropertyInformation()
    return json.loads(reader.GetPropertyValue("Status"))


def patches_read(reader: Any) -> float:
    """A patch at full resolution has a chunk for each level."""
    now = status(reader)
    return float(now["chunks_decoded"] / (now["max_level"] + 1))


def plot_over_line(simple: Any, reader: Any) -> str:
    before, start = patches_read(reader), time.perf_counter()
    simple.Show(simple.PlotOverLine(reader), simple.CreateXYPlotView())
    simple.Render()
    seconds = time.perf_counter() - start
    return (
        f"{seconds:.2f} s, {patches_read(reader) - before:.0f} patches, "
        f"{peak_gib():.2f} GiB for the whole process"
    )


def probe_over_time(simple: Any, reader: Any) -> str:
    probe = simple.ProbeLocation(reader, ProbeType="Fixed Radius Point Source")
    # The worst place is a cell with each of its corners in another patch.
    probe.ProbeType.Center = [63.5] * 3
    steps = len(reader.TimestepValues)
    before, start = patches_read(reader), time.perf_counter()
    simple.PlotDataOverTime(probe).UpdatePipeline()
    seconds = time.perf_counter() - start
    per_step = (patches_read(reader) - before) / steps
    return f"{steps} steps in {seconds:.2f} s, {per_step:.1f} patches a step"


def wait_for_passes(simple: Any, reader: Any) -> str:
    """Refines a zoomed volume, whose passes are the largest, as the window does."""
    simple.GetDisplayProperties(reader).SetRepresentationType("Volume")
    simple.GetActiveCamera().Zoom(4)
    simple.Render()
    waits = []
    while not status(reader)["done"] or not waits:
        start = time.perf_counter()
        reader.GetClientSideObject().RefineFor(WAIT_SECONDS)
        waits.append(time.perf_counter() - start)
        reader.SMProxy.UpdatePropertyInformation()
    return f"{sum(waits):.2f} s of reading, and the longest wait is {max(waits):.3f} s"


MEASUREMENTS = {
    "Plot Over Line": plot_over_line,
    "Probe over time": probe_over_time,
    "Refining": wait_for_passes,
}


def measure(dataset: str, name: str) -> None:
    """Runs inside pvpython."""
    from paraview import simple

    simple.CreateRenderView(ViewSize=[800, 600])
    reader = simple.WavePatchReader(FileName=dataset, Progressive=1)
    simple.Show(reader, Representation="Surface", ColorArrayName=["POINTS", "f"])
    simple.Render()
    print(f"{name}: {MEASUREMENTS[name](simple, reader)}")


def main(source: str, scratch: str, edge: str = "1024", steps: str = "100") -> None:
    dataset = Path(scratch) / f"{Path(source).stem}-{edge}-{steps}" / "f.wvp"
    dataset.parent.mkdir(parents=True, exist_ok=True)
    if not dataset.exists():
        write_series(Path(source), dataset, int(edge), int(steps))
    for name in MEASUREMENTS:
        subprocess.run([*XVFB, "pvpython", __file__, "--measure", str(dataset), name], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    elif 3 <= len(sys.argv) <= 5:
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
