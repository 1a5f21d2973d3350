"""Which step a call of the Catalyst 2 library makes, when cycles repeat, stand or go back."""

from pathlib import Path

import numpy as np
import pytest
from stored import code, fields, numbers, read, steps

CELLS = code((2, 3, 4), (4, 11, 12))
RAISED = """
        def raised(by):
            one = slab(rank)
            one["fields"]["c"]["values"] += by
            return one
"""


def times(name):
    return [(step["step"], step["time"]) for step in steps(name)]


def test_steps_without_a_cycle_count_on_and_a_repeat_is_written_once(send):
    script = """
        initialize()
        for step in range(4):
            slow = mesh(slab(0), state={"cycle": step // 2 * 10})
            execute(None, counted=mesh(slab(0)), slow=slow)
        finalize()
        """
    assert send(script)[0] == ""
    assert (numbers("counted"), numbers("slow")) == ([0, 1, 2, 3], [0, 10])
    assert not Path("slow.wvp/set-aside").exists()
    send(script)
    assert numbers("counted") == list(range(8))


def test_a_cycle_that_stands_still_loses_no_step(send):
    said, statuses = send(
        RAISED
        + """
        initialize(wavepatch={"channel/sparse/every": 20})
        for step in 0, 10, 20, 30:
            stuck = mesh(raised(step), state={"cycle": 0})
            slow = {"cycle": step // 20 * 20, "time": step // 20 * 5}
            execute(step, stuck=stuck, sparse=stuck, resting=mesh(raised(step // 20), state=slow),
                    moving=mesh(raised(step), state=slow))
        for time in 0.5, 0.75, 1:
            execute(None, alone=mesh(slab(0), state={"cycle": 7, "time": time}))
        finalize()
        """
    )
    assert (said, set(statuses)) == ("", {0})
    assert times("stuck") == times("moving") == [(0, 0), (10, 2.5), (20, 5), (30, 7.5)]
    assert times("sparse") == times("resting") == [(0, 0), (20, 5)]
    assert times("alone") == [(7, 0.5), (8, 0.75), (9, 1)]
    np.testing.assert_array_equal(read("stuck", "c"), CELLS + 30)


def test_cycle_and_time_may_be_inside_the_domains(send):
    said, statuses = send(
        """
        initialize()
        for cycle in 40, 50:
            one = slab(0) | {"state": {"cycle": cycle, "time": cycle / 8}}
            execute(None, grid=mesh({"domain_0": one} if rank == 1 else {}, "multimesh"))
        finalize(rank)
        """,
        2,
    )
    assert (said, set(statuses), times("grid")) == ("", {0}, [(40, 5), (50, 6.25)])


@pytest.mark.parametrize(("ranks", "asynchronous"), [(None, "off"), (2, "on")])
def test_only_the_first_step_of_a_run_rewinds(send, ranks, asynchronous):
    script = """
        initialize()
        for step in {}:
            execute(step, grid=mesh(slab(rank)))
        finalize(rank)
        """
    said, statuses = send(script.format((0, 10, 20, 5, 10, 30)), ranks, **{"async": asynchronous})
    assert statuses == [0, 0, 0, 0, 100, 100, 0, 0]
    assert said.count("gone back from 20") == 1
    assert numbers("grid") == [0, 10, 20, 30] and not Path("grid.wvp/set-aside").exists()

    said, statuses = send(script.format((20, 25)), ranks, **{"async": asynchronous})
    assert set(statuses) == {0} and "steps from 20 on move" in said
    assert numbers("grid") == [0, 10, 20, 25]


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_step_that_comes_again_must_be_the_same(send, ranks):
    said, statuses = send(
        RAISED
        + """
        initialize(wavepatch={"channel/replaced/repeat": "replace"})
        for by in 0, 0, 1 if rank == ranks - 1 else 0:
            execute(3, grid=mesh(raised(by)), replaced=mesh(raised(by)))
        finalize(rank)
        """,
        ranks,
    )
    assert statuses == [0, 0, 0, 100, 0] and "field 'c', with other values" in said
    written = code((2, 3, 4), (2 + 2 * (ranks or 1), 11, 12))
    np.testing.assert_array_equal(read("grid", "c"), written)
    assert read("replaced", "c")[-1, -1, -1] == written[-1, -1, -1] + 1
    assert not list(Path().glob("*.wvp/set-aside"))


@pytest.mark.parametrize(("ranks", "asynchronous"), [(None, "off"), (2, "on")])
def test_two_calls_with_one_cycle_make_one_step(send, ranks, asynchronous):
    said, statuses = send(
        f"""
        initialize(wavepatch={{"async": "{asynchronous}", "tolerance": 0.25}})
        for step in 0, 1:
            for dropped in "p", "c":
                one = slab(rank)
                del one["fields"][dropped]
                execute(step, grid=mesh(one))
        finalize()
        """,
        ranks,
    )
    assert statuses == [0] * 6 and "wavepatch" not in said
    assert (numbers("grid"), list(fields("grid"))) == ([0, 1], ["c", "p"])
    written = code((2, 3, 4), (2 + 2 * (ranks or 1), 11, 12))
    np.testing.assert_allclose(read("grid", "c"), written, rtol=0, atol=0.25)
    assert not Path("grid.wvp/set-aside").exists()


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_relaunch_rewinds_no_step_that_came_before_it(send, ranks):
    script = """
        initialize()
        for cycle in range(FIRST, END):
            one = raised(cycle)
            execute(cycle, stuck=mesh(one, state={"cycle": 0}),
                    frozen=mesh(one, state={"cycle": 0, "time": 0.0}),
                    counted=mesh(one, state={"cycle": cycle - 2}) if cycle > 1 else mesh({}))
            untimed = {"untimed": mesh(one, state={"cycle": 0})}
            call("execute", {"catalyst": {"state": {"cycle": cycle}, "channels": untimed}})
        finalize(rank)
        """
    for first, end in ("0", "5"), ("3", "6"):
        _, statuses = send(RAISED + script.replace("FIRST", first).replace("END", end), ranks)
        assert set(statuses) == {0}
    assert times("stuck") == times("frozen") == [(cycle, cycle / 4) for cycle in range(6)]
    assert numbers("untimed") == list(range(6))
    assert times("counted") == [(cycle - 2, cycle / 4) for cycle in range(2, 6)]


def test_every_goes_by_the_call_while_a_channels_clock_stands(send):
    said, statuses = send(
        RAISED
        + """
        initialize()
        for cycle in range(1, 8):
            execute(cycle, grid=mesh(raised(cycle), state={"cycle": 1, "time": 0.0}))
            execute(None, odd=mesh(raised(cycle), state={"cycle": 1, "time": cycle}))
        finalize()
        """,
        every=2,
    )
    assert (set(statuses), numbers("grid")) == ({0}, [2, 4, 6])
    assert "odd.wvp': nothing was written" in said and len(said.splitlines()) == 1


def test_a_repeated_cycle_shifts_numbers_but_not_what_is_due(send):
    said, statuses = send(
        """
        initialize(wavepatch={"channel/even/every": 2})
        for cycle, time in (0, 0), (0, 0.5), (1, 1), (2, 2), (3, 3), (10, 10):
            channels = {"all": mesh(slab(0)), "even": mesh(slab(0))}
            state = {"cycle": cycle, "time": time}
            call("execute", {"catalyst": {"state": state, "channels": channels}})
        finalize()
        """
    )
    assert (said, set(statuses), numbers("all")) == ("", {0}, [0, 1, 2, 3, 4, 10])
    assert [step["attributes"].get("cycle") for step in steps("all")] == [None, 0, 1, 2, 3, None]
    assert times("even") == [(0, 0), (1, 0.5), (2, 2), (10, 10)]


def test_the_chosen_field_may_come_in_any_call_of_a_cycle(send):
    said, statuses = send(
        """
        initialize()
        for cycle, names in enumerate(["pc", "cp", "pp", "c", "p"]):
            for name in names:
                one = slab(0)
                one["fields"] = {name: one["fields"][name]}
                execute(cycle, grid=mesh(one, state={"fields": {"with " + name: 1}}))
        finalize()
        """,
        fields="c",
    )
    assert (statuses, numbers("grid")) == ([0] * 7 + [100, 0, 100], [0, 1, 3])
    assert "step 2 was not written" in said and "none of the chosen fields" in said
    assert [sorted(step["attributes"]) for step in steps("grid")[:2]] == [["with c", "with p"]] * 2


def test_only_a_call_with_all_fields_replaces_a_step(send):
    said, statuses = send(
        RAISED
        + """
        initialize()
        execute(0, grid=mesh(raised(0)))
        part = raised(1)
        del part["fields"]["p"]
        execute(0, grid=mesh(part))
        finalize()
        """,
        repeat="replace",
    )
    assert statuses == [0, 0, 100, 0]
    assert "send all of the step's fields" in said and "set repeat" not in said
    np.testing.assert_array_equal(read("grid", "c"), CELLS)
