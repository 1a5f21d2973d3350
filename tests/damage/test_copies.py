"""Copies of a dataset that is being written open at a whole step, and damage is still damage."""

import ctypes
import itertools
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from programs import pvpython, require, run, started
from programs import wavepatch as command

COPY = Path("copy.wvp")
PARTS = ["manifest.json", "steps-*.txt", "steps"]
LINE = 97


def fields(step):
    return {"T": np.full((2, 3, 4), step, "f4")}


def read_all(location):
    dataset = wavepatch.open(location)
    assert all((step["T"][...] == step.number).all() for step in dataset)
    return [step.number for step in dataset]


def verdict(location, status=0):
    return json.loads(command("verify", location, "--json", status=status).stdout)


def write_with_moments(count, moments, one_writer=True):
    """Writes run.wvp, and keeps it as at-N.wvp when it has N steps, for each N of `moments`."""
    options = {"mode": "append", "sync": False, "attributes": {"by": "me"}}
    for steps in [range(count)] if one_writer else [[step] for step in range(count)]:
        with wavepatch.Writer("run.wvp", **options) as writer:
            for step in steps:
                writer.write(fields(step))
                if one_writer and step + 1 in moments:
                    shutil.copytree("run.wvp", f"at-{step + 1}.wvp")
        if not one_writer and step + 1 in moments:
            shutil.copytree("run.wvp", f"at-{step + 1}.wvp")


def set_age(dataset, seconds):
    """As if the manifest had been copied so long after it was written."""
    manifest = json.loads((dataset / "manifest.json").read_text())
    manifest["written"] = f"{int(time.time()) - seconds:016x}"
    del manifest["checksum"]
    rest = ('", ' + json.dumps(manifest)[1:]).encode()
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.restype = ctypes.c_uint64
    sealed = b'{"checksum": "%016x' % checksum(rest, ctypes.c_size_t(len(rest))) + rest
    (dataset / "manifest.json").write_bytes(sealed)


def mix(listed, **moments):
    """A copy that listed the dataset at one moment, and got its PARTS at these."""
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(f"at-{listed}.wvp", COPY)
    shutil.rmtree(COPY / "steps")
    for pattern, moment in zip(PARTS, moments.values(), strict=True):
        (part,) = Path(f"at-{moment}.wvp").glob(pattern)
        (shutil.copytree if part.is_dir() else shutil.copy)(part, COPY / part.name)
    set_age(COPY, 0)


def expect_appendable(steps):
    folders = set(COPY.glob("steps/*"))
    with wavepatch.Writer(COPY, mode="append", sync=False) as writer:
        assert writer.last_step == steps[-1]
        writer.write(fields(1000), step=1000)
    assert read_all(COPY) == [*steps, 1000]
    assert folders < set(COPY.glob("steps/*"))
    assert verdict(COPY)["steps_not_copied"] == 0


@pytest.mark.parametrize("one_writer", [True, False])
def test_parts_from_any_moments(one_writer, serve):
    moments = 2, 3, 14
    write_with_moments(14, moments, one_writer)
    url = f"{serve()}/{COPY}"
    for manifest, log, steps in itertools.product(moments, repeat=3):
        mix(min(manifest, log, steps), manifest=manifest, log=log, steps=steps)
        whole = list(range(min(max(manifest, log), steps)))
        assert read_all(COPY) == whole, (manifest, log, steps)
        assert verdict(COPY)["steps_not_copied"] == max(manifest - len(whole), 0)
        served = read_all(url)
        assert min(manifest, log, steps) <= len(served) and served == whole[: len(served)]
        assert not verdict(url, status=int(len(served) < manifest))["damage"][1:]
        expect_appendable(whole)
        assert wavepatch.open(COPY).attributes == {"by": "me"}


@pytest.mark.parametrize(
    ("name", "size"),
    [("step.json", None), ("step.json", 0), ("data-0.bin", None), ("data-0.bin", 9)],
)
def test_a_last_step_that_has_not_arrived(name, size, serve):
    write_with_moments(4, [4])
    mix(4, manifest=4, log=4, steps=4)
    (file,) = COPY.glob(f"steps/000003-*/{name}")
    file.unlink() if size is None else file.write_bytes(file.read_bytes()[:size])
    url = f"{serve('location / { try_files $uri =403; }')}/{COPY}"
    assert "1 later step" in command("verify", COPY).stderr
    assert "unfinished copy" in command("verify", url, status=1).stderr
    for location in COPY, url:
        assert "3 steps (0, 1, 2)" in command("info", location).stdout
        command("extract", location, "last.npy", "--overwrite")
        assert (np.load("last.npy") == 2).all()
        command("convert", location, "converted.wvp", "--overwrite")
        assert read_all("converted.wvp") == [0, 1, 2]
    expect_appendable([0, 1, 2])


def test_an_unfinished_copy_of_a_killed_run_opens_and_is_not_passed_as_sound():
    write_with_moments(4, [2, 4])
    mix(4, manifest=4, log=4, steps=2)
    set_age(COPY, 3600)
    assert read_all(COPY) == [0, 1]
    assert "last 2 steps did not arrive" in command("verify", COPY, status=1).stderr
    with pytest.raises(wavepatch.Error, match="unfinished copy, with 2 of its 4 steps"):
        wavepatch.Writer(COPY, mode="append")
    assert verdict(COPY, status=1)["steps_not_copied"] == 2
    command("repair", COPY)
    expect_appendable([0, 1])


def test_an_old_manifest_hides_no_step_of_a_killed_run():
    script = """if True:
        import os, shutil, numpy, wavepatch
        writer = wavepatch.Writer("run.wvp")
        for step in range(3):
            shutil.copy("run.wvp/manifest.json", "old.json")
            writer.write({"T": numpy.full((2, 3, 4), step, "f4")})
        os.replace("old.json", "run.wvp/manifest.json")
        os._exit(0)
    """
    run(sys.executable, "-c", script)
    assert read_all("run.wvp") == [0, 1, 2]
    assert "older than its log" in command("verify", "run.wvp", status=1).stderr


def test_a_mirror_catches_up_as_its_files_are_replaced():
    write_with_moments(14, [2, 14])
    mix(2, manifest=14, log=2, steps=2)
    dataset = wavepatch.open(COPY)
    assert len(dataset) == 2 and not dataset.refresh()
    shutil.copytree("at-14.wvp/steps", COPY / "steps", dirs_exist_ok=True)
    assert dataset.refresh() and dataset[-1].number == 13


def test_refresh_opens_the_log_anew():
    """NFS shows a file's new size only then. Here, as under rsync, it is another file."""
    write_with_moments(3, [2, 3])
    mix(2, manifest=2, log=2, steps=2)
    dataset = wavepatch.open(COPY)
    shutil.copytree("at-3.wvp/steps", COPY / "steps", dirs_exist_ok=True)
    for file in *Path("at-3.wvp").glob("steps-*.txt"), Path("at-3.wvp/manifest.json"):
        file.replace(COPY / file.name)
    assert dataset.refresh() and (dataset[-1]["T"][...] == 2).all()


def test_a_served_log_that_lags_a_finished_run_costs_no_step_and_is_reported(serve):
    write_with_moments(5, [])
    (log,) = Path("run.wvp").glob("steps-*.txt")
    log.write_bytes(log.read_bytes()[: 3 * LINE])
    for directives in "", "max_ranges 0;":
        url = f"{serve(directives)}/run.wvp"
        assert read_all(url) == [0, 1, 2, 3, 4]
        assert [found["file"] for found in verdict(url, status=1)["damage"]] == [log.name]


def remove_step(dataset, step):
    shutil.rmtree(next(dataset.glob(f"steps/{step:06}-*")))


def change(dataset, pattern, how):
    (file,) = dataset.glob(pattern)
    file.write_bytes(how(file.read_bytes()))


def flipped(data):
    return data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]


ALWAYS_DAMAGE = {
    "a step in the middle": lambda dataset: remove_step(dataset, 1),
    "every step": lambda dataset: shutil.rmtree(dataset / "steps"),
    "a byte of data": lambda dataset: change(dataset, "steps/000003-*/data-0.bin", flipped),
    "a byte of metadata": lambda dataset: change(dataset, "steps/000003-*/step.json", flipped),
    "a byte of the log": lambda dataset: change(dataset, "steps-*.txt", flipped),
}
AT_THE_END = {
    "the last step": lambda dataset: remove_step(dataset, 3),
    "the last line": lambda dataset: change(dataset, "steps-*.txt", lambda log: log[:-LINE]),
    "part of a line": lambda dataset: change(dataset, "steps-*.txt", lambda log: log[:-9]),
}


@pytest.mark.parametrize("loss", [*ALWAYS_DAMAGE, *AT_THE_END])
def test_damage_is_not_taken_for_copying(loss):
    with wavepatch.Writer("running.wvp", sync=False) as running:
        write_with_moments(4, [4])
        shutil.copytree("run.wvp", "finished.wvp")
        for step in range(4):
            running.write(fields(step))
        names = ["run.wvp", "finished.wvp", "running.wvp"] + ["at-4.wvp"] * (loss in ALWAYS_DAMAGE)
        for name in names:
            (ALWAYS_DAMAGE | AT_THE_END)[loss](Path(name))
            assert not verdict(name, status=1)["intact"]
            assert len(wavepatch.open(name)) == 4


def test_paraview_opens_the_steps_beside_a_lost_line():
    write_with_moments(4, [])
    change(Path("run.wvp"), "steps-*.txt", lambda log: log[:LINE] + b"?" + log[LINE + 1 : -9])
    pvpython("""
        reader = OpenDataFile("run.wvp/manifest.json")
        assert list(reader.TimestepValues) == [0, 1, 2, 3]
        assert output(reader, 2).GetPointData().GetArray("T").GetRange() == (2, 2)
    """)


SIMULATION = """
import itertools, sys, time, numpy, wavepatch
def write(writer, step):
    writer.write({"T": numpy.full((2, 3, 4), step, "f4")})
    time.sleep(0.002)
kept = wavepatch.Writer("run.wvp", sync=False) if sys.argv[1] == "True" else None
for step in itertools.count():
    if kept:
        write(kept, step)
        continue
    with wavepatch.Writer("run.wvp", mode="append", sync=False) as writer:
        write(writer, step)
"""


@pytest.mark.parametrize("one_writer", [True, False])
@pytest.mark.parametrize("copier", [["cp", "-r"], ["rsync", "-a"]], ids=["cp", "rsync"])
def test_real_copies_of_a_running_simulation(copier, one_writer):
    require(copier[0])
    copies = []
    with started([sys.executable, "-c", SIMULATION, str(one_writer)]) as simulation:
        while len(list(Path("run.wvp").glob("steps/*"))) < 3:
            assert simulation.poll() is None
            time.sleep(0.01)
        while len(copies) < 6:
            before = len(wavepatch.open("run.wvp"))
            copy = Path(f"copy-{len(copies)}.wvp")
            # Both complain of a writer's files that vanish.
            said = subprocess.run(
                [*copier, "run.wvp/", copy], capture_output=True, text=True
            ).stderr
            if "manifest.json" in said:  # cp leaves out a file that is replaced as it opens it.
                shutil.rmtree(copy)
            else:
                copies.append((copy, before))
    for copy, before in copies:
        shutil.rmtree(COPY, ignore_errors=True)
        copy.rename(COPY)
        steps = read_all(COPY)
        assert len(steps) >= before and steps == list(range(len(steps)))
        assert verdict(COPY)["intact"]
        with wavepatch.Writer(COPY, mode="append", sync=False) as writer:
            writer.write(fields(len(steps)))
        assert read_all(COPY) == [*steps, len(steps)]
