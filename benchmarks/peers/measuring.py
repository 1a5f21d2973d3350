"""The three parts of the comparison. Each starts its workers in turns and keeps every run."""

import json
import os
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import slow_disk
from grids import EDGE
from names import CODEC_PEERS, SYSTEMS
from working import Record

HERE = Path(__file__).resolve().parent
YIELD = "OMPI_MCA_mpi_yield_when_idle"
CODEC_TOLERANCES = [1e-2, 1e-3, 1e-4]
# Python's peers allocate their output. This spares them the page faults, as codec_benchmark is.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def build_folder() -> Path:
    return Path(shutil.which("codec_benchmark") or "").resolve().parents[1]


def peers_folder() -> Path:
    """Where `install` has put them."""
    build = build_folder()
    if not (build / "peers/installed").exists():
        raise ValueError(f"the peers are not installed; run {HERE / 'install'} {build}")
    return build / "peers"


def launch(
    worker: str, job: Record, scratch: Path, among_peers: bool, ranks: int = 0, **variables: str
) -> Record:
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **variables}
    python, mpiexec = [sys.executable], "mpiexec"
    if among_peers:
        programs = peers_folder() / "bin"
        python, mpiexec = [str(programs / "python"), "-E", "-s"], str(programs / "mpiexec")
        # Settings for the system's MPI mean something else, or nothing, to the peers' own.
        environment = {k: v for k, v in environment.items() if not k.startswith("OMPI_MCA_")}
        environment[YIELD] = os.environ.get(YIELD, "0")
        environment |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm"}
    command = [*python, "-B", str(HERE / worker), json.dumps(job)]
    if ranks:
        command = [mpiexec, "--oversubscribe", "--bind-to", "none", "-n", str(ranks), *command]
    answer = scratch / "answer.json"
    answer.unlink(missing_ok=True)
    done = subprocess.run(
        command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    if done.returncode != 0:
        raise ValueError(f"{worker} ended with status {done.returncode} on {json.dumps(job)}")
    record: Record = json.loads(answer.read_text())
    return record


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def short_repeats(options: Namespace) -> int:
    """How often, at most, something short is repeated within one turn."""
    return 1 if options.repeats == 1 else 9


def in_turn(names: list[str], turn: int) -> list[str]:
    """Backwards in every other round, so that none always follows the same one."""
    return names[:: -1 if turn % 2 else 1]


def codecs(options: Namespace, grids: dict[str, Path], scratch: Path) -> Record:
    settings = {
        "tolerances": CODEC_TOLERANCES,
        "peers": [peer for peer in CODEC_PEERS if peer in options.only],
        "repeats": options.repeats,
        "short_repeats": short_repeats(options),
    }
    part: Record = {"settings": settings, "versions": {}, "runs": [], "curves": []}
    for name, path in grids.items():
        say(f"codecs: {name}")
        job = {**settings, "path": str(path)}
        answer = launch("codec_worker.py", job, scratch, True, 0, **KEEP_FREED_MEMORY)
        part["versions"] |= answer["versions"]
        for key in "runs", "curves":
            part[key] += [{**run, "field": name} for run in answer[key]]
    return part


def field_settings(options: Namespace) -> Record:
    return {key: getattr(options, key) for key in ("field", "size", "type", "tolerance", "repeats")}


def systems(options: Namespace, grids: dict[str, Path], scratch: Path) -> Record:
    settings = {**field_settings(options), "ranks": options.ranks, "bandwidth": options.bandwidth}
    settings["short_repeats"] = short_repeats(options)
    part: Record = {"settings": settings, "versions": {}, "runs": []}
    names = [name for name in SYSTEMS if name == "wavepatch" or name in options.only]
    disk = slow_disk.variables(build_folder(), scratch)
    for turn in range(options.repeats):
        for name in in_turn(names, turn):
            say(f"systems, round {turn + 1} of {options.repeats}: {name}")
            job = {**settings, "path": str(grids[options.field]), "system": name}
            peer = name not in ("wavepatch", "raw")
            (scratch / "outputs").mkdir()
            writing = job | {"action": "write"}
            run = launch("system_worker.py", writing, scratch, peer, options.ranks, **disk)
            run |= launch("system_worker.py", job | {"action": "read"}, scratch, peer)
            shutil.rmtree(scratch / "outputs")
            part["versions"] |= run.pop("versions")
            part["runs"].append({"system": name, **run})
    return part


def scaling(options: Namespace, grids: dict[str, Path], scratch: Path) -> Record:
    settings = {**field_settings(options), "buffer_bytes": options.buffer_bytes}
    size = options.size
    # Whole layers of patches for each of two ranks, and about half of the cube.
    small = max(size // (4 * EDGE), 1) * 2 * EDGE
    cases = {
        "one rank": (1, 1, size),
        "two threads": (1, 2, size),
        "two ranks": (2, 1, size),
        "small": (2, 1, small),
        "ten times": (2, 1, 10 * small),
    }
    part: Record = {"settings": settings, "versions": {}, "runs": []}
    for turn in range(options.repeats):
        for case in in_turn(list(cases), turn):
            ranks, threads, depth = cases[case]
            say(f"scaling, round {turn + 1} of {options.repeats}: {case}")
            about = {"case": case, "ranks": ranks, "threads": threads, "shape": [depth, size, size]}
            job = {**settings, **about, "path": str(grids[options.field])}
            part["runs"].append(about | launch("scaling_worker.py", job, scratch, False, ranks))
    return part
