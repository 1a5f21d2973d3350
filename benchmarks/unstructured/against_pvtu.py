"""wavepatch beside a .pvtu with zlib, on one core.

    python3 against_pvtu.py SCRATCH_DIRECTORY [tetrahedra|hexahedra [CELLS [REPEATS]]]

The mesh has 10 million cells by default. A second one, with a tenth as many, shows how time and
memory grow.
"""

import json
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]


def in_paraview(*arguments: str | Path) -> float:
    script = Path(__file__).with_name("in_paraview.py")
    return float(subprocess.check_output([*XVFB, "pvpython", script, *arguments]).splitlines()[-1])


def written(dataset: Path, shape: str, cells: float) -> dict[str, float]:
    command = ["unstructured_benchmark", str(dataset), shape, str(cells)]
    return dict(json.loads(subprocess.check_output(command)))


def main(scratch: str, shape: str = "tetrahedra", cells: str = "1e7", repeats: str = "3") -> None:
    folder = Path(scratch) / shape
    folder.mkdir(parents=True, exist_ok=True)
    dataset, pvtu = folder / "mesh.wvp", folder / "mesh.pvtu"
    runs: dict[str, list[float]] = defaultdict(list)
    for _ in range(int(repeats)):
        small = written(dataset, shape, float(cells) / 10)
        found = written(dataset, shape, float(cells))
        found |= {f"small_{name}": value for name, value in small.items()}
        found["pvtu_seconds"] = in_paraview("save", dataset, pvtu)
        found["pvtu_picture"] = in_paraview("show", pvtu)
        found["picture"] = in_paraview("show", dataset)
        for name, value in found.items():
            runs[name].append(value)
    median = {name: statistics.median(values) for name, values in runs.items()}

    def compare(what: str, ours: str, theirs: str) -> None:
        print(f"{what}: {median[ours]:.2f} s, .pvtu {median[theirs]:.2f} s", end=", ")
        print(f"{median[theirs] / median[ours]:.1f} times as fast")

    print(f"{median['cells']:,.0f} {shape}")
    compare("first step", "first_step_seconds", "pvtu_seconds")
    compare("further step", "further_step_seconds", "pvtu_seconds")
    compare("first picture", "picture", "pvtu_picture")
    theirs = sum(piece.stat().st_size for piece in folder.glob("*.vtu"))
    print(f"size: first step {median['first_step_bytes'] / 1e6:.1f} MB", end=", ")
    print(f"further step {median['further_step_bytes'] / 1e6:.1f} MB, .pvtu {theirs / 1e6:.1f} MB")
    print(f"box: {median['box_cells'] / median['cells']:.1%} of the cells", end=", ")
    print(f"{median['box_bytes'] / median['whole_bytes']:.1%} of the bytes that all cells take")
    print(f"with {median['cells'] / median['small_cells']:.1f} times the cells:")
    steps = "first_step_seconds", "further_step_seconds", "whole_seconds"
    for name in *steps, "writing_memory", "reading_memory":
        before, after = median[f"small_{name}"], median[name]
        print(f"  {name}: {before:.3g} to {after:.3g}, {after / before:.1f} times")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
