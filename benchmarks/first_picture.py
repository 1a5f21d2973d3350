"""Times the first picture of one field as .wvp and as .vti, and then zooms under a memory budget.

    python3 first_picture.py SMALL_XxYxZ_TYPE.raw SCRATCH_DIRECTORY [EDGE]

The field is mirrored to EDGE^3 samples (1024 by default), which takes twice its size on disk. Each
measurement is a fresh pvpython with a warm file cache, from Apply to the end of the first render.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

REPEATS = 3
# Without -noreset the server restarts between two connections, and the second may fail.
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]


def write_mirrored(source: Path, scratch: Path, edge: int) -> Path:
    dims, dtype = source.stem.split("_")[-2:]
    small = np.fromfile(source, dtype).reshape([int(n) for n in dims.split("x")][::-1])
    z, y, x = (np.pad(np.arange(n), (0, edge), "symmetric")[:edge] for n in small.shape)
    raw = scratch / f"f_{edge}x{edge}x{edge}_float32.raw"
    with raw.open("wb") as file:
        for plane in z:
            file.write(small[plane][np.ix_(y, x)].astype("<f4").tobytes())
    return raw


def write_inputs(source: Path, scratch: Path, edge: int) -> None:
    raw = write_mirrored(source, scratch, edge)
    options = ["--relative-tolerance", "1e-3", "--overwrite"]
    subprocess.run(["wavepatch", "convert", raw, scratch / "f.wvp", *options], check=True)
    raw.unlink()
    # It has raw appended data, which is the fastest form of .vti to read.
    vti = ["wavepatch", "extract", str(scratch / "f.wvp"), str(scratch / "f.vti"), "--overwrite"]
    vti += ["--vtk-compression", "none"]
    subprocess.run(vti, check=True)


def peak_gib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(path: str, zoom: bool) -> dict[str, float]:
    """Runs inside pvpython."""
    from paraview import simple

    view = simple.CreateRenderView(ViewSize=[800, 600])
    warm_up = simple.Wavelet()  # The first render compiles shaders, whatever it shows.
    simple.Show(warm_up, Representation="Surface", ColorArrayName=["POINTS", "RTData"])
    simple.Render()
    simple.Hide(warm_up)
    reader = simple.OpenDataFile(path)
    if path.endswith(".wvp"):
        reader.Progressive = 1
    before, start = peak_gib(), time.perf_counter()
    reader.UpdatePipeline()
    loaded = time.perf_counter()
    simple.Show(reader, Representation="Surface", ColorArrayName=["POINTS", "f"])
    view.ResetCamera(False)
    simple.Render()
    result = {"load": loaded - start, "picture": time.perf_counter() - start}
    if not zoom:
        return result

    passes = []
    for factor in (1, 8):
        view.GetActiveCamera().Zoom(factor)
        status = {"done": False}
        while not status["done"]:
            start = time.perf_counter()
            reader.Refine()
            simple.Render()
            passes.append(time.perf_counter() - start)
            status = json.loads(reader.GetPropertyValue("Status"))
    finest = json.loads(reader.GetPropertyValue("Status"))["patches_by_level"][0]
    return {
        "level-0 patches": finest,
        "passes": len(passes),
        "longest pass (s)": max(passes),
        "growth (GiB)": peak_gib() - before,
    }


def in_pvpython(path: Path, mode: str) -> dict[str, float]:
    command = [*XVFB, "pvpython", __file__, "--measure", str(path), mode]
    result: dict[str, float] = json.loads(subprocess.check_output(command).splitlines()[-1])
    return result


def main(source: str, scratch: str, edge: str = "1024") -> None:
    directory = Path(scratch) / f"{Path(source).stem}-{edge}"
    directory.mkdir(parents=True, exist_ok=True)
    if not (directory / "f.wvp").exists():
        write_inputs(Path(source), directory, int(edge))
    names = ("f.vti", "f.wvp")
    runs = [
        {name: in_pvpython(directory / name, "first") for name in names} for _ in range(REPEATS)
    ]
    for stage in ("load", "picture"):
        vti, wvp = (statistics.median(run[name][stage] for run in runs) for name in names)
        print(f"{stage}: .vti {vti:.3f} s, .wvp {wvp:.3f} s, {vti / wvp:.0f} times sooner")
    zoomed = in_pvpython(directory / "f.wvp", "zoom")
    print("zoom under 1 GiB:", ", ".join(f"{name} {value:.3g}" for name, value in zoomed.items()))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(sys.argv[2], sys.argv[3] == "zoom")))
    elif len(sys.argv) in (3, 4):
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
