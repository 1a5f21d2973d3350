"""wavepatch beside AMReX's plotfiles, on a mesh of three refinements.

    python3 compare.py SMALL_XxYxZ_TYPE.raw SCRATCH_DIRECTORY [CELLS [REPEATS]]

Refinement 0 has CELLS^3 cells (256 by default, which gives 1.1 GB). The field is mirrored across
the finest refinement, and averaged for the others. AMReX is installed beside the build.
"""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]


def first_picture(path: Path) -> float:
    command = [*XVFB, "pvpython", str(HERE / "drawing.py"), str(path)]
    return float(subprocess.check_output(command).splitlines()[-1])


def report(what: str, seconds: dict[str, list[float]]) -> None:
    theirs, ours = (statistics.median(seconds[name]) for name in ("plotfile", "wavepatch"))
    spreads = ", ".join(
        f"{name} {min(runs):.2f} to {max(runs):.2f} s" for name, runs in seconds.items()
    )
    print(f"{what}: plotfile {theirs:.3f} s, wavepatch {ours:.3f} s", end=", ")
    print(f"{theirs / ours:.1f} times as fast ({spreads})")


def main(source: str, scratch: str, cells: str = "256", repeats: str = "5") -> None:
    build = Path(shutil.which("wavepatch") or sys.exit("run this under ./run exec")).parents[1]
    subprocess.run([HERE.parent / "peers/install", build, "amr"], check=True)
    folder = Path(scratch) / f"amr-{cells}"
    folder.mkdir(parents=True, exist_ok=True)
    python = build / "amr-peers/bin/python"
    subprocess.run([python, "-B", HERE / "writing.py", source, folder, cells, repeats], check=True)
    written = json.loads((folder / "writing.json").read_text())
    print("boxes by refinement:", *written["boxes"])
    report("synced write", written["seconds"])
    sizes = written["bytes"]
    print(
        "size:", ", ".join(f"{name} {size / 1e6:.1f} MB" for name, size in sizes.items()), end=", "
    )
    print(f"{sizes['zfp'] / sizes['wavepatch']:.2f} times smaller than zfp per box", flush=True)

    paths = {"plotfile": folder / "plt0", "wavepatch": folder / "f.wvp"}
    runs = [{name: first_picture(paths[name]) for name in paths} for _ in range(int(repeats))]
    report("first picture", {name: [run[name] for run in runs] for name in paths})


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
