"""The option `keep`, from the command, Python, C and Fortran."""

import threading
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from pages import blocks, compile_example
from programs import run, snapshot
from programs import wavepatch as command


def values(step):
    return np.full((4, 3, 2), float(step))


def write_steps(steps, dataset="run.wvp", **options):
    with wavepatch.Writer(dataset, **{"mode": "append", "sync": False} | options) as writer:
        for step in steps:
            writer.write({"T": values(step)}, step=step)


def numbers(dataset="run.wvp"):
    """Of the steps, which have to be whole and alone on the disk."""
    found = [step.number for step in wavepatch.open(dataset)]
    assert len(list(Path(dataset, "steps").iterdir())) == len(found)
    assert len(list(Path(dataset).glob("steps-*"))) == 1
    command("verify", dataset)
    return found


@pytest.mark.parametrize("ranks", [None, 2])
def test_convert_of_a_series_and_of_one_step(ranks):
    write_steps(range(6), "all.wvp")
    command("convert", "all.wvp", "run.wvp", "--steps", "0:", "--keep", 2, ranks=ranks)
    assert numbers() == [4, 5]
    np.save("T.npy", values(6))
    command("convert", "T.npy", "run.wvp", "--append", "--keep", 2, ranks=ranks)
    assert numbers() == [5, 6]
    assert all(np.array_equal(step["T"], values(step.number)) for step in wavepatch.open("run.wvp"))


@pytest.mark.parametrize(
    ("output", "keep"), [("a.wvp", -1), ("a.wvp", 1.5), ("a.idx", 1), ("a.npy", 1)]
)
def test_convert_refuses_what_it_cannot_follow(output, keep):
    write_steps([0])
    assert "--keep" in command("convert", "run.wvp", output, f"--keep={keep}", status=2).stderr
    assert not Path(output).exists()


def test_asynchronous_steps():
    with wavepatch.Writer("run.wvp", keep=3, attributes={"by": "me"}) as writer:
        for step in range(8):
            writer.write_async({"T": values(step)})
    assert numbers() == [5, 6, 7] and len(list(Path("run.wvp").glob("attributes-*"))) == 1


@pytest.mark.parametrize(
    ("step", "options", "remaining"),
    [
        (40, {}, [30, 40]),
        (25, {}, [25, 30]),
        (20, {"repeat": "replace"}, [20, 30]),
        (15, {"repeat": "rewind"}, [10, 15]),
        (5, {"mode": "overwrite"}, [5]),
    ],
)
def test_a_longer_dataset_shrinks_with_the_first_commit(step, options, remaining):
    write_steps([0, 10, 20, 30])
    write_steps([], keep=2, **options)
    assert numbers() == [0, 10, 20, 30]
    write_steps([step], keep=2, **options)
    assert numbers() == remaining
    set_aside = [numbers(dataset) for dataset in Path("run.wvp").glob("set-aside/*")]
    assert set_aside == ([[20, 30]] if options.get("repeat") == "rewind" else [])


@pytest.mark.parametrize(("step", "repeat"), [(15, "refuse"), (10, "replace")])
def test_a_step_that_would_vanish_at_once_is_refused(step, repeat):
    write_steps([10, 20, 30])
    before = snapshot()
    with pytest.raises(wavepatch.InvalidArgumentError, match=f"step {step} would be deleted"):
        write_steps([step], keep=2, repeat=repeat)
    assert snapshot() == before


def test_a_reader_beside_the_writer_gets_a_whole_step_or_is_told_to_refresh():
    def write(writer, step):
        x = np.arange(5000.0) ** 1.5 + step  # So long that it is shared data.
        writer.write({"T": np.full((2, 5000), step)}, coordinates={"x": x}, step=step)

    with wavepatch.Writer("run.wvp", keep=1, sync=False) as writer:
        write(writer, 0)
        dataset = wavepatch.open("run.wvp")
        thread = threading.Thread(target=lambda: [write(writer, step) for step in range(1, 200)])
        thread.start()
        try:
            while thread.is_alive():
                dataset.refresh()
                try:
                    step = dataset[-1]
                    assert len(dataset) == 1 and (np.asarray(step["T"]) == step.number).all()
                except wavepatch.StaleError:
                    continue
        finally:
            thread.join()
    dataset.refresh()
    assert dataset[-1].number == 199


def test_fortran():
    program = blocks("c-and-fortran", "fortran")[0].replace("n = 129", "n = 9")
    program = program.replace(
        "  integer :: rank", "  type(wavepatch_options) :: options\n  integer :: rank"
    )
    program = program.replace(
        "MPI_Init()", 'MPI_Init()\n  call wavepatch_set_option(options, "keep", 3)'
    )
    Path("waves.f90").write_text(
        program.replace("wavepatch_overwrite", "wavepatch_overwrite, options=options")
    )
    compile_example(
        "mpifort", "waves.f90", libraries=["fortran", "fortran_reader", "c", "c_reader"]
    )
    run("./example", ranks=2)
    assert numbers("waves.wvp") == [7, 8, 9]


def test_c():
    options = """wavepatch_options* options;
        check(wavepatch_options_create(&options));
        check(wavepatch_set_writer_option(options, "keep", wavepatch_integer(2)));
        wavepatch_writer* writer;"""
    program = blocks("c-and-fortran", "c")[0].replace("wavepatch_writer* writer;", options)
    Path("slabs.c").write_text(
        program.replace("WAVEPATCH_APPEND, NULL", "WAVEPATCH_APPEND, options")
    )
    compile_example("mpicc", "slabs.c", libraries=["c", "c_reader"])
    for _ in range(3):
        run("./example", ranks=1)
    assert numbers("slabs.wvp") == [1, 2]
