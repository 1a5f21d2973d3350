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


def write_series(source: Path, dataset: Path, edge: int, steps: int) -> None:
    raw = write_mirrored(source, dataset.parent, edge)
    for step in range(steps):
        options = ["--append", "--step", str(step), "--time", str(step)]
        tolerance = ["--relative-tolerance", "0.1" if step else "1e-3"]
        command = ["wavepatch", "convert", str(raw), str(dataset), *options, *tolerance]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    raw.unlink()


def chunks_in_a_patch(dataset: Path) -> int:
    import wavepatch  # Not in pvpython, whose memory is measured.

    opened = wavepatch.open(dataset)
    opened[0]["f"][1, 1, 1]
    return int(opened.statistics.chunks_decoded)


def chunks_decoded(reader: Any) -> int:
    reader.SMProxy.UpdatePropertyInformation()
    return int(json.loads(reader.GetPropertyValue("Status"))["chunks_decoded"])


def plot_over_line(simple: Any, reader: Any) -> int:
    simple.Show(simple.PlotOverLine(reader), simple.CreateXYPlotView())
    simple.Render()
    return 1


def probe_over_time(simple: Any, reader: Any) -> int:
    probe = simple.ProbeLocation(reader, ProbeType="Fixed Radius Point Source")
    # The worst place is a cell with each of its corners in another patch.
    probe.ProbeType.Center = [63.5] * 3
    simple.PlotDataOverTime(probe).UpdatePipeline()
    return len(reader.TimestepValues)


# Each returns the number of steps that it has measured.
MEASUREMENTS = {"Plot Over Line": plot_over_line, "Probe over time": probe_over_time}


def measure(dataset: str, name: str, chunks_per_patch: str) -> None:
    """Runs inside pvpython."""
    from paraview import simple

    simple.CreateRenderView(ViewSize=[800, 600])
    reader = simple.WavePatchReader(FileName=dataset, Progressive=1)
    simple.Show(reader, Representation="Surface", ColorArrayName=["POINTS", "f"])
    simple.Render()
    before, start = chunks_decoded(reader), time.perf_counter()
    steps = MEASUREMENTS[name](simple, reader)
    seconds = time.perf_counter() - start
    patches = (chunks_decoded(reader) - before) / int(chunks_per_patch) / steps
    print(
        f"{name}: {seconds:.2f} s, {patches:.1f} patches a step, "
        f"{peak_gib():.2f} GiB for the whole process"
    )


def main(source: str, scratch: str, edge: str = "1024", steps: str = "100") -> None:
    dataset = Path(scratch) / f"{Path(source).stem}-{edge}-{steps}" / "f.wvp"
    dataset.parent.mkdir(parents=True, exist_ok=True)
    if not dataset.exists():
        write_series(Path(source), dataset, int(edge), int(steps))
    for name in MEASUREMENTS:
        arguments = str(dataset), name, str(chunks_in_a_patch(dataset))
        subprocess.run([*XVFB, "pvpython", __file__, "--measure", *arguments], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*sys.argv[2:])
    elif 3 <= len(sys.argv) <= 5:
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
