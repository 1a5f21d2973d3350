"""`wavepatch remove`, and the same call in Python and C++. tests/faults kills and fails it."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from pages import blocks, run_cxx
from programs import ROOT, run, snapshot
from programs import wavepatch as command

RUN = Path("run.wvp")
NUMBERS = [0, 10, 20, 30, 40]


def values(step):
    return np.random.default_rng(step).random((9, 8, 7))


def write_steps(steps):
    with wavepatch.Writer(RUN, mode="append", sync=False, attributes={"by": "me"}) as writer:
        for step in steps:
            writer.write({"T": values(step)}, step=step)


@pytest.fixture(autouse=True)
def _five_steps(_in_empty_directory):
    write_steps(NUMBERS)


def numbers(dataset=RUN):
    return [step.number for step in wavepatch.open(dataset)]


def bytes_of_steps():
    return sum(path.stat().st_size for path in RUN.glob("steps/*/*"))


def folder_of(step):
    return next(RUN.glob(f"steps/{step:06}-*"))


def assert_has_just(steps):
    assert numbers() == steps and len(list(RUN.glob("steps/*"))) == len(steps)
    dataset = wavepatch.open(RUN)
    assert dataset.attributes == {"by": "me"}
    for step in steps:
        assert np.array_equal(dataset.step(step)["T"], values(step))
    command("verify", RUN)
    repair = json.loads(command("repair", RUN, "--adopt", "--json").stdout)
    assert not repair["needed"] and not repair["lost_steps"] and not repair["unnamed_lost_steps"]


@pytest.mark.parametrize(
    ("options", "removed"),
    [
        ("--steps 10:30", [10, 20, 30]),
        ("--steps 25:", [30, 40]),
        ("--steps ::20", [0, 20, 40]),
        ("--steps 10::20", [10, 30]),
        ("--step 40 --step 0 --step 40", [0, 40]),
        ("--steps :", NUMBERS),
    ],
)
def test_it_removes_what_the_dry_run_names_and_frees_the_bytes(options, removed):
    before, size = snapshot(), bytes_of_steps()
    planned = json.loads(command("remove", RUN, *options.split(), "--dry-run", "--json").stdout)
    assert snapshot() == before
    done = json.loads(command("remove", *options.split(), RUN, "--json").stdout)
    assert done == planned | {"removed": True} and not planned["removed"]
    assert (done["steps"], done["remaining_steps"]) == (removed, 5 - len(removed))
    assert (done["freed_bytes"], done["left_bytes"]) == (size - bytes_of_steps(), 0)
    remaining = [step for step in NUMBERS if step not in removed]
    assert_has_just(remaining)
    write_steps([50])
    assert_has_just([*remaining, 50])


def test_it_speaks_once_under_mpiexec():
    said = command("remove", RUN / "manifest.json", "--steps", ":10", ranks=2).stderr
    assert said.count("Removed 2 steps (0, 10)") == 1 and "leaving 3 steps" in said
    assert_has_just([20, 30, 40])


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("run.wvp --steps ::2", 1, "to remove one in 2 give the stride 20"),
        ("run.wvp --steps 10:30:10", 1, "to remove all of them, give no stride"),
        ("run.wvp --steps=-2:", 1, "does not count from the end"),
        ("run.wvp --steps 1:9", 1, "its 5 steps go from 0 to 40"),
        ("run.wvp --step 10 --step 11", 1, "has no step 11"),
        ("run.wvp", 2, "--steps or --step"),
        ("run.wvp --steps 10", 2, "FIRST:LAST"),
        ("run.wvp --steps ::0", 2, "1 or more"),
        ("run.wvp --step 0 --steps 10:20", 2, "excludes"),
        ("absent.wvp --step 0", 1, "does not exist"),
        (". --step 0", 1, "not a wavepatch dataset"),
        ("run.idx --step 0", 2, "IDX"),
    ],
)
def test_a_refusal_changes_nothing(arguments, status, cause):
    before = snapshot()
    assert cause in command("remove", *arguments.split(), status=status).stderr
    assert snapshot() == before


def test_a_url_is_refused_without_its_password():
    said = command(
        "remove", "https://me:secret@example.invalid/a.wvp", "--step", 0, status=1
    ).stderr
    assert "a URL can only be read" in said and "secret" not in said


def test_a_running_writer_allows_only_a_dry_run():
    with wavepatch.Writer(RUN, mode="append"):
        assert "another writer" in command("remove", RUN, "--step", 0, status=1).stderr
        assert "Would remove 1 step (0)" in command("remove", RUN, "--step", 0, "--dry-run").stderr
    assert_has_just(NUMBERS)


def test_it_gets_rid_of_damaged_steps():
    (folder_of(0) / "step.json").write_text("{")
    (folder_of(20) / "data-0.bin").write_bytes(b"")
    shutil.rmtree(folder_of(40))
    command("verify", RUN, status=1)
    command("remove", RUN, "--steps", "::20")
    assert_has_just([10, 30])


def test_a_damaged_log_needs_repair_first():
    log = next(RUN.glob("steps-*.txt"))
    log.write_bytes(log.read_bytes().replace(b" 10 ", b" 11 ", 1))
    assert "wavepatch repair" in command("remove", RUN, "--step", 0, status=1).stderr
    command("repair", RUN)
    command("remove", RUN, "--step", 0)
    assert_has_just(NUMBERS[1:])


@pytest.mark.parametrize("how", ["-al", "-as"])
def test_a_copy_of_links_frees_nothing_and_leaves_the_original_whole(how):
    run("cp", how, RUN.absolute(), "copy.wvp")
    removal = wavepatch.remove("copy.wvp", NUMBERS[:4])
    assert (removal.freed_bytes, numbers("copy.wvp")) == (0, [40]) and removal.left_bytes > 0
    assert_has_just(NUMBERS)


def test_steps_behind_a_link_are_refused():
    (RUN / "steps").rename("elsewhere")
    (RUN / "steps").symlink_to("../elsewhere")
    assert "link the whole dataset" in command("remove", RUN, "--step", 0, status=1).stderr
    with pytest.raises(wavepatch.UnsupportedError, match="link the whole dataset"):
        wavepatch.Writer(RUN, mode="append", keep=1)
    assert_has_just(NUMBERS)


@pytest.mark.skipif(os.geteuid() == 0, reason="nothing is write-protected for root")
def test_a_write_protected_step_is_refused():
    folder_of(10).chmod(0o555)
    assert "write-protected" in command("remove", RUN, "--steps", ":10", status=1).stderr
    folder_of(10).chmod(0o755)
    assert_has_just(NUMBERS)


def test_format_1_stays_format_1():
    shutil.copytree(ROOT / "tests/golden/format-1/arrangements.wvp", "old.wvp")
    first, *rest = numbers("old.wvp")
    command("remove", "old.wvp", "--step", first)
    assert rest and numbers("old.wvp") == rest
    assert len(list(Path("old.wvp/steps").iterdir())) == len(rest)
    assert json.loads(Path("old.wvp/manifest.json").read_bytes())["version"] == 1
    command("verify", "old.wvp")


def test_an_open_reader_goes_on_with_the_remaining_steps():
    dataset = wavepatch.open(RUN)
    opened = dataset.step(0)["T"]
    wavepatch.remove(RUN, [0, 10])
    assert np.array_equal(dataset.step(20)["T"], values(20))
    with pytest.raises(wavepatch.StaleError, match="removed step 0"):
        np.asarray(opened)
    with pytest.raises(wavepatch.StaleError, match="removed step 10"):
        dataset.step(10)
    assert dataset.refresh() and [step.number for step in dataset] == [20, 30, 40]


@pytest.mark.parametrize(
    ("steps", "removed"),
    [
        (np.int32(10), [10]),
        (np.array([30, 0]), [0, 30]),
        ((step for step in (20, 10)), [10, 20]),
        (range(30), [0, 10, 20]),
        (range(10, 10**30, 20), [10, 30]),
        (range(40, 0, -20), [20, 40]),
        (range(0), []),
        ([], []),
    ],
)
def test_python_takes_numbers_and_ranges(steps, removed):
    assert wavepatch.remove(RUN, steps)[:2] == (removed, 5 - len(removed))
    assert numbers() == [step for step in NUMBERS if step not in removed]


@pytest.mark.parametrize(
    "steps", [None, "10", b"\0", 10.0, [False], np.zeros(5, bool), slice(2), -1, range(0, 50, 2)]
)
def test_python_refuses_what_may_mean_something_else(steps):
    with pytest.raises(wavepatch.InvalidArgumentError):
        wavepatch.remove(RUN, steps)
    assert numbers() == NUMBERS


def test_the_manuals_examples():
    (commands,) = blocks("writing", "sh")
    run("bash", "-euc", commands)
    assert_has_just([20, 40])


def test_cxx_with_the_shared_library():
    run_cxx(
        """
        #include <wavepatch/remove.hpp>
        assert(wavepatch::remove_steps("run.wvp", {0, 10}).remaining_steps == 3);
        const auto removal = wavepatch::remove_steps("run.wvp", wavepatch::StepRange{.first = 35});
        assert(removal.steps == std::vector<std::int64_t>{40} && removal.freed_bytes > 0);
        """,
        libraries=["writer"],
    )
    assert_has_just([20, 30])
