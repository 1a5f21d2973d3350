"""Tables, CSV, plots, the manual's commands, and mistakes."""

import csv
import importlib
import json
import re
import shlex
import sys
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
from pages import BUILD, blocks
from programs import ROOT, run, snapshot, wavepatch

FAILED, USAGE = 1, 2
TINY = {
    "distribution": "--size 20 --patch 8",
    "aggregation": "--size 20 --patch 8 --files 1,3",
    "sizes": "--dataset run.wvp",
    "pipelines": "--rank-bytes 1000",
    "s3d": "--size 4 --samples-per-block 64",
    "idx": "--size 4 --samples-per-block 64",
    "reads": "--size 16 --patches 8 --order row",
    "plan": "--ranks 12 --size 300",
}


@pytest.fixture(autouse=True)
def _dataset(_in_empty_directory):
    np.save("T.npy", np.random.default_rng(0).random((16, 16, 24)))
    wavepatch("convert", "T.npy", "run.wvp", "--patch", 8, "--sync", "off")


@pytest.fixture
def plot_bench(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("plot_bench")


def tiny(name, *options, **how):
    return wavepatch("bench", name, *TINY[name].split(), "--runs", 2, *options, **how).stdout


def plot(*arguments, **options):
    return run(
        sys.executable,
        "-W",
        "error::UserWarning",
        ROOT / "benchmarks/plot_bench.py",
        *arguments,
        **options,
    )


def test_every_experiment_is_tested():
    listed = wavepatch("bench", "--help").stdout.split("Subcommands:")[1]
    assert re.findall(r"^  (\w+) ", listed, re.M) == list(TINY)


@pytest.mark.parametrize("name", TINY)
def test_json_and_csv_agree_and_plot_alike(name, plot_bench):
    Path("out.json").write_text(tiny(name, "--json", "--csv", "out.csv", ranks=2))
    report = json.loads(Path("out.json").read_text())
    with Path("out.csv").open(newline="") as file:
        lines = list(csv.DictReader(file))
    modelled, rows = report.pop("modelled"), report.pop("results")
    assert modelled == [column for column in lines[0] if column.startswith("model_")]
    for row, line in zip(rows, lines, strict=True):
        assert not set(row) & set(report)
        figures = {key: value for key, value in (report | row).items() if value != ""}
        assert {column for column, cell in line.items() if cell} == set(figures)
        # C++ and Python may spell one double with different digits.
        for key, value in figures.items():
            if isinstance(value, str):
                assert line[key] == value
            else:
                assert list(map(float, line[key].split())) == np.ravel(value).tolist()
        if "seconds" in row:
            assert row["seconds"] == pytest.approx((row["fastest"] + row["slowest"]) / 2)

    of_size = {"ranks", "size", "rank_grid", "raw_bytes", "total_bytes"}
    of_conclusion = ("rank_bytes", "fastest_", "default_files", "recommended_files", "warning")
    compared = {key for key in report.keys() - of_size if not key.startswith(of_conclusion)}
    assert compared <= set(importlib.import_module("bench_plots.scaling").SETTINGS)

    # Reading the CSV takes no drawing, so compare that in this process.
    from_json = plot_bench.load(Path("out.json"))
    for row in from_json:
        del row["results"], row["modelled"]
    assert plot_bench.load(Path("out.csv")) == from_json
    figure = plot_bench.draw([from_json])
    assert len(figure.axes) >= 2 and all(axes.has_data() for axes in figure.axes)
    assert any("(modelled)" in axes.get_title() for axes in figure.axes) == bool(modelled)
    figure.draw_without_rendering()
    for legend in filter(None, (axes.get_legend() for axes in figure.axes)):
        assert not any(legend.get_window_extent().overlaps(axes.bbox) for axes in figure.axes)


def test_scaling_is_named_and_needs_one_setting(plot_bench):
    def planned(options):
        Path("plan.csv").write_text(
            wavepatch("bench", "plan", *options.split(), "--csv", "-").stdout
        )
        return plot_bench.load(Path("plan.csv"))

    small = planned("--ranks 2 --size 100")
    for size, kind in (100, "Strong"), (200, "Weak"), (150, "Neither"):
        (axes,) = plot_bench.draw([small, planned(f"--ranks 16 --size {size}")]).axes
        assert axes.get_title().startswith(kind)
    with pytest.raises(ValueError, match="not in order: hilbert and row"):
        plot_bench.draw([small, planned("--ranks 16 --size 100 --order row")])
    with pytest.raises(ValueError, match="2 files are of 2 ranks"):
        plot_bench.draw([small, small])


def test_tables_say_what_is_modelled():
    table = tiny("plan", "--boxes", "bricks,pencils").splitlines()
    assert table[0].startswith("experiment plan, ranks 12,")
    assert table[1].split() == ["name", "bricks", "pencils"]
    assert len({len(line) for line in table[1:-1]}) == 1
    assert "model_* are computed, and not measured" in table[-1]
    assert "model_" not in tiny("aggregation")
    assert "recommended_files 1" in tiny("pipelines", ranks=1).splitlines()[-1]
    assert tiny("sizes", "--csv", "-").startswith("name,stored_bytes,")


def test_the_manuals_commands():
    """At a tiny size, and on a 1024th of the ranks or one."""
    Path("benchmarks").symlink_to(ROOT / "benchmarks")
    lines = "".join(blocks("benchmarks", "sh")).replace("$SCRATCH", ".").splitlines()
    before = set(Path().iterdir())
    for line in lines:
        line = re.sub(r"-n (\d+)", lambda n: f"-n {1 + (int(n[1]) > 512)}", line)
        line = re.sub(r"--(size|ranks) \d+|--(files|patches) [\d,]+", "", line)
        line = line.replace("run build . 64 512 4096", f"run {shlex.quote(str(BUILD))} . 8")
        line = line.replace("python3", shlex.quote(sys.executable))
        if (name := re.search(r"bench (\w+)", line)) and name[1] != "sizes":
            line += f" {TINY[name[1]]} --runs 1"
        run("bash", "-euc", line)
    made = {path.name for path in set(Path().iterdir()) - before}
    assert made == {"512.csv", "4096.csv", "aggregation.png", "scaling.png", "sizes.json"}
    for name in "aggregation.png", "scaling.png":
        pixels = matplotlib.image.imread(name)[..., :3]
        assert (np.ptp(pixels, axis=2) > 0.3).mean() > 0.002, "it has no coloured marks"


def test_the_plot_script_refuses_and_keeps_files():
    Path("sizes.json").write_text(tiny("sizes", "--json"))
    Path("plan.csv").write_text(tiny("plan", "--csv", "-"))
    Path("mine.svg").write_text("mine")
    before = snapshot()
    for arguments, status, cause in [
        ("sizes.json -o mine.svg", FAILED, "exists"),
        ("sizes.json -o plan.csv --overwrite", USAGE, "must be a .png"),
        ("run.wvp/manifest.json -o new.png", FAILED, "not the output of"),
        ("sizes.json plan.csv -o new.png", FAILED, "of one experiment"),
    ]:
        assert cause in plot(*arguments.split(), status=status).stderr
    assert snapshot() == before
    plot("sizes.json", "-o", "mine.svg", "--overwrite")
    assert "Compressed size" in Path("mine.svg").read_text()


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("distribution --size 0", USAGE, "--size: an edge is 1 to"),
        ("distribution --size 8 --dataset run.wvp", USAGE, "not both"),
        ("distribution --relative-tolerance 0.1 --tolerance 0", USAGE, "not both"),
        ("distribution --field T", USAGE, "--field: it needs --dataset"),
        ("distribution --field U --dataset run.wvp", FAILED, "'T'"),
        ("distribution --dataset nowhere.wvp", FAILED, "nowhere.wvp"),
        ("distribution --patch 48", USAGE, "power of two"),
        ("distribution --runs 0", USAGE, "--runs"),
        ("distribution --size 8 --directory nowhere", FAILED, "No such file"),
        ("distribution --size 8 --directory T.npy", FAILED, "Not a directory"),
        ("distribution --size 8 --csv T.npy", FAILED, "exists"),
        ("distribution --size 8 --csv run.wvp", FAILED, "exists"),
        ("distribution --size 8 --csv dangling", FAILED, "exists"),
        ("distribution --size 8 --csv nowhere/a.csv", FAILED, "No such file"),
        ("distribution --size 8 --csv - --json", FAILED, "not both"),
        ("aggregation --files 2,,4", USAGE, "not a whole number"),
        ("aggregation --size 8 --files 2 --csv new.csv", FAILED, "more than the grid's 1 patches"),
        ("sizes", FAILED, "give the --dataset"),
        ("sizes --dataset run.wvp --step 7", FAILED, "no step 7"),
        ("sizes --dataset run.wvp --grid other", FAILED, "--grid must name"),
        ("sizes --dataset run.wvp --rank-grid 17", FAILED, "more than the grid's"),
        ("pipelines", FAILED, "start it with mpiexec"),
        ("pipelines --rank-bytes 3000000000", USAGE, "--rank-bytes: it must be 1 to"),
        ("s3d --size 4", FAILED, "start it with mpiexec"),
        ("s3d --sync maybe", USAGE, "neither on nor off"),
        ("reads --order peano", USAGE, "hilbert"),
        ("reads --patches 16,17", USAGE, "power of two"),
        ("reads --patch 64,64,1", USAGE, "--patch"),
        ("aggregation --fields 0", USAGE, "--fields: it must be 1 to"),
        ("reads --targets 0", USAGE, "--targets: it must be 1 to"),
        ("plan --ranks 0", USAGE, "--ranks: it must be 1 to"),
        ("plan --boxes slabs", USAGE, "pencils"),
        ("plan --size 1000000", FAILED, "patches"),
    ],
)
def test_mistakes(command, status, cause):
    Path("dangling").symlink_to("elsewhere")
    before = snapshot()
    assert cause in wavepatch("bench", *command.split(), status=status).stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    ("sizes", "options", "cause"),
    [
        ("[1, 2]", "--files 3", "more than the 2 ranks"),
        ("[1, 2", "", "not the output of"),
        ("[1]", "", "1 sizes for"),
        ("[1, -1]", "", "negative"),
        ("[0, 0]", "", "nothing to write"),
        ("[1, 1e300]", "", "under 2 GiB"),
    ],
)
def test_bad_size_grids_fail_all_ranks_alike(sizes, options, cause):
    Path("s.json").write_text(f'{{"rank_grid": "2,1,1", "results": [{{"rank_bytes": {sizes}}}]}}')
    before = snapshot()
    command = f"bench pipelines --sizes s.json {options}"
    assert wavepatch(*command.split(), ranks=2, status=FAILED).stderr.count(cause) == 1
    assert snapshot() == before


@pytest.mark.parametrize("name", ["aggregation", "pipelines", "reads"])
def test_a_failed_write_leaves_nothing(name):
    before = snapshot()
    sizes = "--rank-bytes 40000000" if name == "pipelines" else "--size 160 --codec none"
    # MPI needs some megabytes for its own files.
    command = f"ulimit -f 12000; exec wavepatch bench {name} {sizes} --files 1"
    assert "too large" in run("bash", "-c", command, ranks=2, status=FAILED).stderr
    assert snapshot() == before
