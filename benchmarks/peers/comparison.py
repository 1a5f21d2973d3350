"""Compares wavepatch with other compressors and I/O systems.

Each part that is measured replaces its own results in OUTPUT/results.json. The report and the
plots are then made from all that the file holds; the part `report` does only that.
"""

import argparse
import importlib.util
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import machine
import measuring
from grids import EDGE, float_grids
from names import CODEC_PEERS, SYSTEMS
from tables import report
from working import Record

PARTS = {"codecs": measuring.codecs, "systems": measuring.systems, "scaling": measuring.scaling}
FORMAT = 2


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    contenders = [*CODEC_PEERS, *SYSTEMS]
    data = os.environ.get("WAVEPATCH_TEST_DATA")

    def add(name: str, default: object, kind: type, text: str) -> None:
        parser.add_argument(name, default=default, type=kind, help=f"{text} (%(default)s)")

    parser.add_argument("parts", nargs="*", metavar="PART", help="codecs systems scaling report")
    add("--data", data and Path(data, "grids"), Path, "a folder of NAME_XxYxZ_TYPE.raw")
    add("--output", Path("build/peers-results"), Path, "a folder for the results")
    add("--scratch", None, Path, "a folder on the disk to measure, if not the output's")
    add("--only", ",".join(contenders), str, "contenders; wavepatch always runs")
    add("--repeats", 3, int, "rounds, of which the median counts")
    add("--field", "wmag", str, "systems, scaling: the grid that is mirrored")
    add("--size", 512, int, "systems, scaling: the edge that it is mirrored to")
    add("--type", "float32", str, "systems, scaling: float32 or float64")
    add("--tolerance", 1e-3, float, "systems, scaling: a fraction of the range")
    add("--ranks", 2, int, "systems: the writers' ranks")
    add("--bandwidth", 200, float, "systems: the MB/s of the slow disk, for all ranks together")
    add("--buffer-bytes", 32 << 20, int, "scaling: the writer's option")
    options = parser.parse_intermixed_args()
    options.only = options.only.split(",")
    options.parts = options.parts or list(PARTS)
    for given, known in (
        (options.parts, [*PARTS, "report"]),
        (options.only, contenders),
        ([options.type], ["float32", "float64"]),
    ):
        for name in set(given) - set(known):
            parser.error(f"{name!r} is none of {', '.join(known)}")
    options.parts = [name for name in PARTS if name in options.parts]
    if options.repeats < 1 or options.ranks < 1:
        parser.error("--repeats and --ranks are at least 1")
    if options.size < (least := EDGE * max(options.ranks, 2)):
        parser.error(f"--size is at least {least}, for a layer of patches on each rank")
    if not options.bandwidth >= 1:
        parser.error("--bandwidth is at least 1")
    if not 0 < options.tolerance < 1:
        parser.error("--tolerance is between 0 and 1")
    if options.parts and not options.data:
        parser.error("give the grids' folder with --data, or set WAVEPATCH_TEST_DATA")
    return options


def find_inputs(options: argparse.Namespace) -> dict[str, Path]:
    """Also looks for all that the parts need, so that none fails after minutes."""
    if not shutil.which("codec_benchmark"):
        raise ValueError("the build's programs are not on PATH; start it with ./run peers")
    grids = float_grids(options.data.resolve())
    if not grids:
        raise ValueError(f"{options.data} has no NAME_XxYxZ_float32.raw or _float64.raw")
    if options.parts != ["codecs"]:
        require_module("mpi4py")
        if options.field not in grids:
            raise ValueError(f"--field {options.field!r} is none of {', '.join(grids)}")
    installed = set(SYSTEMS) - {"wavepatch", "raw"}
    if "codecs" in options.parts or ("systems" in options.parts and installed & set(options.only)):
        measuring.peers_folder()
    return grids


def require_module(name: str) -> None:
    if importlib.util.find_spec(name) is None:
        raise ValueError(f"{sys.executable} has no {name}; Debian's package is python3-{name}")


def load_results(path: Path) -> Record:
    try:
        results: Record = json.loads(path.read_text())
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from error
    if not isinstance(results, dict) or results.get("format") != FORMAT:
        raise ValueError(f"{path} does not hold results of this comparison")
    return results


def measure(options: argparse.Namespace, results: Record, path: Path) -> None:
    grids = find_inputs(options)
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.parts:
        with tempfile.TemporaryDirectory(dir=options.scratch or options.output) as folder:
            scratch, start = Path(folder).resolve(), time.monotonic()
            hardware = machine.describe(scratch)
            results[name] = {"machine": hardware, **PARTS[name](options, grids, scratch)}
        measuring.say(f"{name} took {time.monotonic() - start:.0f} s")
        staged = path.with_suffix(".part")
        staged.write_text(json.dumps(results, indent=1) + "\n")
        staged.replace(path)


def main() -> None:
    options = parse()
    require_module("matplotlib")
    path = options.output / "results.json"
    results = load_results(path) if path.exists() or not options.parts else {"format": FORMAT}
    if options.parts:
        measure(options, results, path)
    from plots import draw

    text = report(results)
    (options.output / "report.md").write_text(text)
    draw(results, options.output)
    print(text, end="")
    measuring.say(f"The results, the report and the plots are in {options.output}")


if __name__ == "__main__":
    try:
        main()
    except (ValueError, OSError) as problem:
        sys.exit(f"compare: {problem}")
