"""How output reaches the disk: from several ranks, after signals and errors, and over old files."""

import itertools
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from particle_folders import assert_same, cloud, load, save
from programs import snapshot, wavepatch
from spy import Spy

VALUES = np.random.default_rng(2).random((40, 50, 301), "f4")
PARTICLES = cloud(30000)


@pytest.fixture(scope="module")
def _inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    np.save(folder / "T.npy", VALUES)
    save(folder / "in", PARTICLES)
    for _ in range(2):
        wavepatch("convert", "T.npy", "grid.wvp", "--append", "--patch", 8, cwd=folder)
    wavepatch("convert", "in", "dust.wvp", "--particles", "p", "--files", 3, cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def _linked_inputs(_inputs, _in_empty_directory):
    for name in "grid.wvp", "dust.wvp":
        Path(name).symlink_to(_inputs / name)


def extraction(output, *options):
    particles = output in ("out", "out.vtp")
    source = ("dust.wvp", output, "--particles", "p") if particles else ("grid.wvp", output)
    return "wavepatch", "extract", *source, *options


def names():
    return sorted(path.name for path in Path().iterdir() if not path.is_symlink())


@pytest.mark.parametrize(
    "output", ["out.npy", "out.vti", "out.pvti", "out.pvd", "out.idx", "out", "out.vtp"]
)
def test_each_page_has_one_writer_who_syncs_it_before_any_rename(output):
    spy = Spy()
    # A small buffer gives a file of IDX several aggregators.
    options = ["--buffer-bytes", 1 << 19] if output == "out.idx" else []
    assert spy.run(*extraction(output, *options), ranks=3) == 0
    writers = spy.writers_of_pages()
    assert len(set().union(*writers.values())) > 1
    assert [page for page, processes in writers.items() if len(processes) > 1] == []

    unsynced = set()
    for call in spy.calls("write", "sync", "rename"):
        if call.name == "write" and "scratch" not in call.path:
            unsynced.add((call.process, call.path))
        elif call.name == "sync":
            unsynced.discard((call.process, call.path))
        elif call.name == "rename":
            assert not unsynced
    assert spy.calls("sync")[-1].path == ("out" if output == "out" else ".")

    if output == "out":
        assert_same(load("out"), PARTICLES)
    elif output == "out.vtp":
        wavepatch("convert", output, "back.wvp")
        wavepatch("extract", "back.wvp", "back", "--particles", "out")
        assert_same(load("back"), PARTICLES)
    else:
        wavepatch("convert", "out_1.vti" if output == "out.pvd" else output, "back.wvp")
        wavepatch("extract", "back.wvp", "back.npy")
        assert np.array_equal(np.load("back.npy"), VALUES)


@pytest.mark.parametrize("depth", [512, 1030])
def test_tiles_that_fill_no_page(depth):
    """They have 32 KiB of each plane. In the deeper array, each rank also has whole planes."""
    values = np.arange(depth * 50 * 256, dtype="u8").reshape(depth, 50, 256)
    np.save("big.npy", values)
    wavepatch("convert", "big.npy", "big.wvp", "--codec", "none", "--patch", "64,16,512")
    spy = Spy()
    assert spy.run("wavepatch", "extract", "big.wvp", "out.npy", ranks=2) == 0
    assert all(len(processes) == 1 for processes in spy.writers_of_pages().values())
    assert np.array_equal(np.load("out.npy"), values)


@pytest.mark.parametrize(
    ("output", "number", "ranks"),
    [
        ("out.npy", signal.SIGINT, None),
        ("out.pvd", signal.SIGTERM, None),
        ("out.vtp", signal.SIGHUP, None),
        ("out", signal.SIGTERM, None),
        ("out.pvti", signal.SIGTERM, 3),
        ("out", signal.SIGINT, 3),
    ],
)
def test_a_signal_leaves_nothing_even_if_the_work_is_stuck(output, number, ranks):
    with Spy("hold", "write", 1).held(*extraction(output), ranks=ranks) as process:
        assert names() != []
        process.send_signal(number)
        status = process.wait(60)
    assert status != 0 if ranks else status == -number
    assert names() == []


@pytest.mark.parametrize("output", ["out.wvp", "out.idx"])
def test_a_signal_unwinds_the_writing_of_a_dataset(output):
    spy = Spy("hold", "write" if output == "out.idx" else "sync")
    with spy.held(*extraction(output)) as process:
        process.terminate()
        spy.go()
        assert process.wait(60) == -signal.SIGTERM
    assert names() == []


def test_a_run_under_nohup_goes_on():
    spy = Spy("hold", "write", 1)
    with spy.held("nohup", *extraction("out.npy")) as process:
        process.send_signal(signal.SIGHUP)
        spy.go()
        assert process.wait(60) == 0
    assert np.array_equal(np.load("out.npy"), VALUES)


@pytest.mark.parametrize("output", ["out.npy", "out", "x" * 251 + ".npy"], ids=len)
def test_the_next_run_removes_what_a_killed_one_left(output):
    assert Spy("kill", "write", 1).run(*extraction(output)) == -signal.SIGKILL
    assert list(Path().rglob("*.partial-*"))
    wavepatch(*extraction(output)[1:])
    assert names() == [output] and not list(Path().rglob("*.partial-*"))


def test_a_run_that_lives_keeps_its_files():
    spy = Spy("hold", "write", 1)
    with spy.held(*extraction("out.npy")) as process:
        assert "another run is writing" in wavepatch(*extraction("out.npy")[1:], status=1).stderr
        spy.go()
        assert process.wait(60) == 0
    assert names() == ["out.npy"] and np.array_equal(np.load("out.npy"), VALUES)


@pytest.mark.parametrize("action", ["fail", "kill"])
def test_old_and_new_files_are_never_mixed(action):
    new = extraction("out", "--overwrite", "--field", "id", "--count", 100)
    for at in itertools.count():
        wavepatch(*extraction("out", "--overwrite", "--count", 100, "--field", "mass")[1:])
        assert not list(Path().rglob("*.partial-*"))
        before = snapshot()
        if Spy(action, "rename", at).run(*new) == 0:
            break
        if action == "fail":
            assert snapshot() == before
        elif Path("out/position.npy").exists():
            assert set(load("out")) in ({"position", "mass"}, {"position", "id"})
    assert at > 3 and set(load("out")) == {"position", "id"}


def test_overwriting_a_folder_keeps_the_users_own_arrays():
    wavepatch(*extraction("out")[1:])
    own = {"spectrum": np.ones(3), "speed": np.arange(30000.0), "mass": np.zeros(30000, "f4")}
    for name, values in own.items():
        np.save(f"out/{name}.npy", values)
    shutil.copy2("out/velocity.npy", "out/backup.npy")
    own["backup"] = np.load("out/backup.npy")
    for _ in range(2):
        said = wavepatch(*extraction("out", "--field", "id", "--overwrite")[1:]).stderr
        found = load("out")
        assert set(found) == {"position", "id", *own} and "kept 4 other" in said
        assert all(np.array_equal(found[name], values) for name, values in own.items())

    # Their rows go with the earlier order of the particles.
    convert = "convert", "out", "back.wvp", "--particles", "p", "--overwrite"
    for name in "spectrum", "mass", "backup":
        Path(f"out/{name}.npy").unlink()
    assert "speed.npy' is older than the particles" in wavepatch(*convert, status=1).stderr
    wavepatch(*convert, "--field", "speed")
    np.save("out/speed.npy", np.ones(30000))
    wavepatch(*convert)


def test_an_aggregator_has_few_receives_at_once(_inputs):
    spy = Spy()
    options = "--particles", "p", "--files", 2, "--buffer-bytes", 4096
    assert spy.run("wavepatch", "convert", _inputs / "in", "a.wvp", *options, ranks=3) == 0
    assert 0 < max(call.first for call in spy.calls("wait")) <= 12
    wavepatch("extract", "a.wvp", "out", "--particles", "p")
    assert_same(load("out"), PARTICLES)
