"""The Catalyst 2 library's settings, and its behaviour over a run."""

import sys
from pathlib import Path

import numpy as np
import pytest
from pages import blocks
from programs import info, run
from stored import code, fields, numbers, read, steps

FIVE_STEPS = """
initialize({})
for step in range(5):
    execute(step, grid=mesh(slab(rank)), other=mesh(slab(rank)))
finalize(rank)
"""


def test_the_environment_overrides_files_and_those_the_node(send):
    Path("run.json").write_text(
        """\ufeff{  // As an editor on Windows saves it.\r
          "relative_tolerance": 0.25, "every": 3, "patch": [4, 8, 8], "codec": "zfp",
          "field": {"c": {"tolerance": 0}},
          "channel": {"other": {"fields": ["c"], "every": 4.0, "output": "elsewhere/o.wvp/"}}}"""
    )
    node = "wavepatch={'tolerance': 9.0, 'output': 'out', 'files': 2}, "
    node += "scripts=[{'filename': 'run.json'}]"
    said, _ = send(FIVE_STEPS.format(node), 2, every=2, codec="interp")
    assert said == ""
    assert (numbers("out/grid"), numbers("elsewhere/o")) == ([0, 2, 4], [0, 4])
    assert list(fields("elsewhere/o")) == ["c"]
    stored = fields("out/grid")
    assert stored["p"]["tolerance"] == pytest.approx([0.25 * 80804])
    assert (stored["c"]["tolerance"], stored["p"]["codec"]) == ([0], "interp")
    last = steps("out/grid")[-1]
    assert (last["files"], last["grids"][0]["patch"]) == (2, [4, 8, 8])


def test_a_pointwise_tolerance(send):
    said, _ = send(FIVE_STEPS.format(""), 2, pointwise_tolerance=0.01)
    assert said == ""
    values = read("grid", "p")
    written = code((2, 3, 4), (7, 12, 13))
    assert fields("grid")["p"]["pointwise_tolerance"] == 0.01
    assert np.all(abs(values - written) <= 0.01 * written) and np.any(values != written)


@pytest.mark.parametrize(
    ("node", "file", "environment", "causes"),
    [
        ("wavepatch={'tolerence': 1}", "", {}, ["simulation's settings", "'tolerence'"]),
        ("", "", {"evry": 2}, ["WAVEPATCH_CATALYST_EVRY", "'evry'"]),
        ("", "", {"every": "2.5"}, ["every: '2.5'"]),
        ("", "", {"config": "absent.json"}, ["absent.json"]),
        ("", '{"channel": {"a": {"asinc": true}}}', {}, ["'s.json'", "channel 'a'", "'asinc'"]),
        ("", '{"field": {"p": {"patch": 8}}}', {}, ["field 'p'", "'patch'"]),
        ("", '{"field": {"p": 0.1}}', {}, ["'field/p'"]),
        ("", '{"tolerance": 1, "relative-tolerance": 1}', {}, ["not both"]),
        ("", '{"every": 1, "every": 2}', {}, ["'every' is given twice"]),
        ("", '{\n"tolerance": 0,001}', {}, ["not JSON", "line 2"]),
        ("", "[" * 100000, {}, ["nested"]),
    ],
    ids=range(11),
)
def test_a_wrong_setting_is_named(send, node, file, environment, causes):
    if file:
        Path("s.json").write_text(file)
        environment = {"config": "s.json"}
    said, statuses = send(FIVE_STEPS.format(node), 2 if node else None, **environment)
    assert statuses[0] != 0
    assert all(cause in said for cause in causes) and len(said.splitlines()) == 1, said
    assert not list(Path().glob("*.wvp"))


def test_names_that_match_nothing_or_lead_elsewhere(send):
    said, _ = send(
        """
        initialize()
        for step in 0, 1:
            execute(step, **{".hidden %": mesh(slab(0)), "grid": mesh(slab(0))})
        finalize()
        """,
        field='{"P": {"tolerance": 1}}',
        channel='{"gird": {"every": 2}}',
    )
    assert (
        said.count("field 'P', which the simulation has not sent")
        == said.count("channel 'gird'")
        == 1
    )
    assert numbers("%2Ehidden %25") == [0, 1]

    said, _ = send(FIVE_STEPS.format(""), output="one.wvp")
    assert said.count("'grid' and 'other' cannot share a dataset") == 1
    assert numbers("one") == [0, 1, 2, 3, 4]


def test_catalyst_may_start_before_mpi_and_end_after_it(libcatalyst, monkeypatch):
    monkeypatch.setenv("LIBCATALYST", libcatalyst)
    monkeypatch.setenv("CATALYST_IMPLEMENTATION_NAME", "wavepatch")
    script = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from sender import *
initialize(wavepatch={{"async": "on"}})
from mpi4py import MPI
rank = MPI.COMM_WORLD.rank
execute(7, grid=mesh(slab(rank)))
MPI.Finalize()
finalize(rank)
assert statuses == [0, 0, 0], statuses
"""
    assert run(sys.executable, "-c", script, ranks=4).stderr == ""
    assert info("grid.wvp")["steps"][0]["grids"][0]["points"] == [9, 9, 9]


@pytest.mark.parametrize("level", ["funneled", "serialized", "multiple"])
def test_a_worker_thread_needs_mpi_thread_multiple(send, level, monkeypatch):
    monkeypatch.setenv("MPI4PY_RC_THREAD_LEVEL", level)
    said, statuses = send(
        f"""
        from concurrent.futures import ThreadPoolExecutor
        assert MPI.Query_thread() == MPI.THREAD_{level.upper()}
        with ThreadPoolExecutor(1) as worker:
            worker.submit(initialize).result()
            initialize()
            execute(0, grid=mesh(slab(rank)))
            worker.submit(execute, 1, grid=mesh(slab(rank))).result()
        finalize(rank)
        """,
        2,
    )
    if level == "multiple":
        assert (said, set(statuses), numbers("grid")) == ("", {0}, [0, 1])
    else:
        assert (statuses, numbers("grid")) == ([100, 0, 0, 100, 100], [0])
        assert "MPI_THREAD_MULTIPLE" in said


def test_a_failure_inside_mpi_finalize_reaches_catalyst_finalize(send):
    said, statuses = send(
        """
        import resource, signal
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        initialize(wavepatch={"async": "on"})
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
        one = domain((0, 0, 0), (30, 30, 30))
        one["fields"]["c"]["values"] = np.random.default_rng(0).random(30**3)
        execute(0, grid=mesh(one))
        MPI.Finalize()
        finalize(rank)
        """,
        1,
        status=1,
    )
    assert statuses == [0, 0, 100] and "step 0 was not written" in said


@pytest.mark.parametrize(("ranks", "asynchronous"), [(None, "on"), (2, "on"), (2, "off")])
def test_a_full_disk_costs_only_its_steps(send, ranks, asynchronous):
    said, statuses = send(
        """
        import resource, signal
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        initialize()
        resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))
        for step in range(4):
            one = domain((0, 0, 30 * rank), (30, 30, 30 * rank + 30))
            values = one["fields"]["c"]["values"]
            if step % 2:
                values[:] = np.random.default_rng(step).random(values.shape)
            execute(step, grid=mesh(one))
            values[:] = -1
        finalize(rank)
        """,
        ranks,
        **{"async": asynchronous, "fields": "c"},
    )
    late = asynchronous == "on"
    assert [s != 0 for s in statuses[1:]] == ([0, 0, 1, 0, 1] if late else [0, 1, 0, 1, 0]), said
    assert "step 1 was not written" in said and "step 3 was not written" in said
    assert "2 of 4 steps were not written" in said
    assert numbers("grid") == [0, 2]
    np.testing.assert_array_equal(read("grid", "c"), code((0, 0, 0), (30, 30, 30 * (ranks or 1))))


def test_a_skipped_step_copies_no_communicator(send):
    said, statuses = send(
        """
        copies = []
        def note(communicator, key, value):
            copies.append(key)
            return value
        MPI.COMM_WORLD.Set_attr(MPI.Comm.Create_keyval(copy_fn=note), "copied with it")
        initialize()
        execute(0, grid=mesh(slab(rank)))
        before = len(copies)
        for step in range(1, 10):
            execute(step, grid=mesh(slab(rank)))
        assert 0 < before == len(copies)
        execute(10, grid=mesh(slab(rank)))
        finalize(rank)
        """,
        2,
        every=10,
    )
    assert (said, set(statuses), numbers("grid")) == ("", {0}, [0, 10])


def test_the_settings_on_the_page(send):
    (settings,) = blocks("catalyst", "json")
    Path("settings.json").write_text(settings)
    said, _ = send(
        """
        grid = slab(0)
        grid["fields"]["rho"] = grid["fields"].pop("c")
        dust = points(np.random.default_rng(0).random((3, 50)), {})
        initialize()
        for step in (0, 5, 10, 100):
            execute(step, grid=mesh(grid), particles=mesh(dust))
        finalize()
        """,
        config="settings.json",
    )
    assert said == ""
    assert (numbers("results/grid"), numbers("results/particles")) == ([0, 10, 100], [0, 100])
    assert fields("results/grid")["rho"]["tolerance"] == [1e-6]
    assert steps("results/particles")[0]["particles"][0]["fields"][0]["tolerance"] == [1e-9] * 3


def test_a_field_name_that_no_step_had_fails_the_run(send):
    said, statuses = send(
        """
        def run(**settings):
            initialize(wavepatch=settings)
            execute(0, grid=mesh(slab(0)))
            late = slab(0)
            late["fields"]["late"] = late["fields"]["c"]
            execute(1, grid=mesh(late))
            finalize()
        run(fields="p,C")
        run(fields="p", field={"P": {"tolerance": 0}})
        run(fields="p,late", field={"c": {"tolerance": 0}})
        run(fields="p,Q", strict="off")
        """
    )
    assert statuses == [0, 0, 0, 100] * 2 + [0] * 8
    assert said.count("no step of the run had") == 2
    assert all(f"field '{name}', which no step" in said for name in "CP")
