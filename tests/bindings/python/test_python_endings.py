"""How programs end: with a failure that nobody waited for, or by Ctrl-C."""

import signal
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from programs import run

LAST_STEP = """
import resource, signal, sys, threading, numpy as np, wavepatch
options, place, rank = {{"mode": "append", "repeat": "replace", "files": 2, "patch": 16}}, {{}}, 1
if {ranks}:
    from mpi4py import MPI
    options["comm"], rank = MPI.COMM_WORLD, MPI.COMM_WORLD.rank
    place = {{"shape": (64, 32, 32), "start": (32 * rank, 0, 0)}}
writer = wavepatch.Writer("run.wvp", **options)
if {fails} and rank == 1:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
writer.write_async({{"T": np.random.default_rng(0).random((32, 32, 32))}}, step=0, **place)
{ending}
"""
# The interpreter never destroys what a daemon thread holds.
KEPT = "threading.Thread(target=lambda w=writer: threading.Event().wait(), daemon=True).start()"


@pytest.mark.parametrize("fails", [True, False])
@pytest.mark.parametrize(
    ("ranks", "ending"),
    [(None, "del writer"), (None, ""), (None, KEPT), (2, "writer.close()"), (2, "MPI.Finalize()")],
)
def test_a_failure_that_nobody_waits_for_is_in_the_exit_status(ranks, ending, fails):
    wavepatch.write("run.wvp", {"old": np.ones((2, 2))})
    script = LAST_STEP.format(ranks=ranks, fails=fails, ending=ending)
    result = run(sys.executable, "-c", script, ranks=ranks, status=int(fails))
    assert ("File too large" in result.stderr) == fails
    assert list(wavepatch.open("run.wvp")[0]) == ["old" if fails else "T"]


@pytest.mark.parametrize(
    ("ending", "status"),
    [("try: writer.wait()\nexcept OSError: pass", 0), ("del writer; sys.exit(3)", 3)],
)
def test_a_program_that_deals_with_the_failure_chooses_its_status(ending, status):
    run(sys.executable, "-c", LAST_STEP.format(ranks=0, fails=True, ending=ending), status=status)


@contextmanager
def signalled(is_due, action=signal.default_int_handler):
    """Has a signal handler act once, at its first turn after `is_due` has become true."""

    def handle(*arguments):
        if is_due():
            signal.setitimer(signal.ITIMER_REAL, 0)
            action(*arguments)

    before = signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def has_begun():
    return any(Path("run.wvp").glob("steps/*"))


PLANE = np.sin(np.arange(1024 * 1024, dtype="f4")).reshape(1024, 1024)
LONG_WRITES = [
    {"fields": {"T": np.broadcast_to(PLANE, (1024, 1024, 1024))}},
    {"particles": {"dust": {"position": np.random.default_rng(0).random((50_000, 3))}}},
]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("step", LONG_WRITES)
def test_ctrl_c_leaves_no_trace_of_a_long_step(step, threads):
    with wavepatch.Writer("run.wvp", tolerance=0.5, threads=threads, files=20_000) as writer:
        with signalled(has_begun), pytest.raises(KeyboardInterrupt):
            writer.write(**step)
        assert writer.last_step is None and not has_begun()
        writer.write({"T": PLANE[:8, :8]})
    assert wavepatch.open("run.wvp")[0].verify() == []


def test_ctrl_c_while_waiting_gives_up_the_asynchronous_step():
    with wavepatch.Writer("run.wvp", files=20_000) as writer:
        writer.write_async(**LONG_WRITES[1])
        with signalled(has_begun), pytest.raises(KeyboardInterrupt):
            writer.wait()
        assert writer.last_step is None and not has_begun()


def test_ctrl_c_ends_a_long_read_and_other_signals_do_not():
    wavepatch.write(
        "run.wvp",
        {"T": np.broadcast_to(PLANE, (32, 1024, 1024))},
        tolerance=0.01,
        codec="zfp",
        patch=16,
        sync=False,
    )
    whole = wavepatch.open("run.wvp", threads=1)
    with signalled(lambda: whole.statistics.chunks_decoded, lambda *_: None):
        assert np.abs(whole[0]["T"][...][-1] - PLANE).max() <= 0.01
    for read in lambda step: step["T"][...], wavepatch.Step.verify:
        dataset = wavepatch.open("run.wvp", threads=1)
        with (
            signalled(lambda d=dataset: d.statistics.chunks_decoded),
            pytest.raises(KeyboardInterrupt),
        ):
            read(dataset[0])
        assert dataset.statistics.chunks_decoded < whole.statistics.chunks_decoded


def test_a_signal_handler_cannot_enter_a_writer_in_a_call():
    with (
        wavepatch.Writer("run.wvp", tolerance=0.5) as writer,
        signalled(has_begun, lambda *_: writer.close()),
        pytest.raises(wavepatch.BusyError, match="signal handler"),
    ):
        writer.write(**LONG_WRITES[0])


def test_ctrl_c_on_one_rank_is_raised_on_all():
    script = """
        import glob, os, signal, threading, time, numpy as np, wavepatch
        from mpi4py import MPI

        comm = MPI.COMM_WORLD

        def press_ctrl_c():
            while not glob.glob("run.wvp/steps/*"):
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        class Interrupting:
            def __array__(self, *_):
                raise KeyboardInterrupt

        signal.signal(signal.SIGINT, signal.default_int_handler)
        plane = np.sin(np.arange(1024 * 1024, dtype="f4")).reshape(1024, 1024)
        mine = np.broadcast_to(plane, (960 if comm.rank else 64, 1024, 1024))
        place = {"shape": (1024, 1024, 1024), "start": (64 * comm.rank, 0, 0)}
        if comm.rank == 1:
            threading.Thread(target=press_ctrl_c).start()
        with wavepatch.Writer("run.wvp", comm=comm, tolerance=0.5) as writer:
            for given in mine, Interrupting() if comm.rank else mine:
                try:
                    writer.write({"T": given}, **place)
                except KeyboardInterrupt:
                    continue
                raise AssertionError("the step was written")
            writer.write({"small": plane} if comm.rank else None)
    """
    run(sys.executable, "-m", "mpi4py", "-c", textwrap.dedent(script), ranks=2, timeout=60)
    assert [list(step) for step in wavepatch.open("run.wvp")] == [["small"]]
    assert len(list(Path("run.wvp/steps").iterdir())) == 1
