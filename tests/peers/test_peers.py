"""The comparison with the real peers, at a tiny size. No test looks at how long something took."""

import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import wavepatch
from PIL import Image
from programs import ROOT, require, run

pytestmark = pytest.mark.slow
PEERS = ROOT / "benchmarks/peers"
COMPARE = PEERS / "compare"
SYSTEMS = ["wavepatch", "raw", "hdf5-zfp", "hdf5-sz3", "adios2-zfp", "openvisus"]
# Not a multiple of a patch, nor a power of two.
SIZE = 136


def save_grids(folder):
    folder.mkdir()
    z, y, x = np.mgrid[:24, :32, :40]
    noise = np.random.default_rng(6).normal(0, 0.003, z.shape)
    field = (np.sin(x / 5) * np.cos(y / 7) + z / 9 + noise).astype("f4")
    field[3, 4, 5:9] = np.nan
    field.tofile(folder / "a $b|_40x32x24_float32.raw")
    x.astype("u2").tofile(folder / "ignored_40x32x24_uint16.raw")
    return field


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """The folder of one whole comparison."""
    require("codec_benchmark")
    if not (Path(shutil.which("codec_benchmark")).parents[1] / "peers/installed").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the peers are not installed")
    folder = tmp_path_factory.mktemp("peers")
    save_grids(folder / "grids")
    options = "--data", "grids", "--output", "the results", "--field", "a $b|", "--size", SIZE
    run(COMPARE, *options, "--repeats", 1, cwd=folder, timeout=600)
    return folder / "the results"


@pytest.fixture
def results(compared):
    return json.loads((compared / "results.json").read_text())


@pytest.fixture
def modules(monkeypatch):
    monkeypatch.syspath_prepend(PEERS)


def target_rows(text):
    rows = re.findall(r"^\| (.*?) \| at (?:least|most) [\d.]+ \| (.*?) \| (.*?) \|$", text, re.M)
    return {what: (measured, verdict) for what, measured, verdict in rows}


def report_of(results):
    Path("results.json").write_text(json.dumps(results))
    return run(COMPARE, "report", "--output", ".").stdout


def test_every_codec_is_run_and_checked(results):
    runs = results["codecs"]["runs"]
    assert {r["field"] for r in runs} == {"a $b|"}
    for codec in "interp", "zfp", "libzfp", "zfpy", "sz3", "sperr":
        own = [r for r in runs if r["codec"] == codec]
        assert [r["tolerance"] for r in own] == [1e-2, 1e-3, 1e-4]
        assert own[0]["ratio"] > own[1]["ratio"] > own[2]["ratio"] > 1
        for r in own:
            assert 0.05 < r["error_over_bound"] <= (1 if codec in ("interp", "zfp") else 1.01)
            worst = -20 * math.log10(r["error_over_bound"] * r["tolerance"])
            assert worst < r["psnr"] < worst + 25
    zfpy, libzfp = ([r["ratio"] for r in runs if r["codec"] == c] for c in ("zfpy", "libzfp"))
    assert zfpy == pytest.approx(libzfp, rel=0.01)
    assert {r["codec"] for r in runs if not r["tolerance"]} == {"lossless", "shuffle+zstd"}


def test_our_sizes_are_those_of_a_whole_dataset(results):
    field = save_grids(Path("grids"))
    wavepatch.write("a.wvp", {"a $b|": field}, relative_tolerance=1e-3)
    stored = sum(path.stat().st_size for path in Path("a.wvp").rglob("*") if path.is_file())
    runs = results["codecs"]["runs"]
    (ours,) = (r for r in runs if (r["codec"], r["tolerance"]) == ("interp", 1e-3))
    assert field.nbytes / ours["ratio"] == pytest.approx(stored, abs=64)


def test_every_system_is_run_and_checked(results):
    runs = {r["system"]: r for r in results["systems"]["runs"]}
    assert list(runs) == SYSTEMS
    assert [r["outputs_checked"] for r in runs.values()] == [5, 3, 3, 3, 3, 2]
    raw = runs.pop("raw")
    assert (raw["bytes"], raw["error_over_bound"]) == (4 * SIZE**3, 0)
    for r in runs.values():
        assert r["bytes"] < raw["bytes"] / 2 and 0.05 < r["error_over_bound"] < 1.01
    assert {"HDF5", "ADIOS2", "OpenVisus", "MPI"} <= set(results["systems"]["versions"])


def test_no_system_gets_past_the_slow_disk(results):
    """A lower limit on a time holds on any machine."""
    rate = results["systems"]["settings"]["bandwidth"] * 1e6
    for r in results["systems"]["runs"]:
        assert r["write"]["slow disk"] >= 0.98 * r["bytes"] / rate


def test_a_write_that_the_slow_disk_does_not_see_is_an_error(modules, monkeypatch):
    import slow_disk

    monkeypatch.setenv("SLOW_DISK", slow_disk.variables(Path(), Path())["SLOW_DISK"])
    alone = SimpleNamespace(rank=0, Barrier=lambda: None)
    Path("out").mkdir()
    with pytest.raises(ValueError, match="only 0 of 4 bytes"):
        slow_disk.seconds_at(1e6, alone, lambda: Path("out/a").write_text("four"), Path("out"))


def test_the_writer_keeps_its_memory_limit_at_ten_times_the_data(results):
    runs = {r["case"]: r for r in results["scaling"]["runs"]}
    assert runs["ten times"]["raw_bytes"] == 10 * runs["small"]["raw_bytes"]
    assert runs["ten times"]["read_memory"] > 0.9 * runs["ten times"]["raw_bytes"]
    for r in runs.values():
        assert r["write_memory"] <= r["write_memory_limit"] and 0.5 < r["error_over_bound"] <= 1


def test_the_report_is_complete_and_can_be_made_again(compared, results):
    text = (compared / "report.md").read_text()
    rows = target_rows(text)
    assert len(rows) == 9 + 16 + 9
    assert {verdict for _, verdict in rows.values()} <= {"met", "**missed**"}
    assert " cases)" not in text, "a peer's curve does not enclose one of our PSNRs"
    assert report_of(results) == text
    plots = [f"peers_{name}.png" for name in ("codecs", "psnr", "read", "write")]
    assert sorted(path.name for path in compared.iterdir()) == [*plots, "report.md", "results.json"]
    for name in plots:
        assert Path(name).stat().st_size < 60_000
        assert np.asarray(Image.open(name).convert("L")).std() > 10


def test_targets_follow_from_medians_and_the_fastest_peer(results):
    times = {"wavepatch": [1, 2, 90], "raw": [1, 1, 1], "hdf5-sz3": [14, 14, 3]}
    results["systems"]["runs"] = [
        {
            **r,
            "write": dict.fromkeys(r["write"], seconds),
            "read": dict.fromkeys(r["read"], seconds),
            "error_over_bound": 1.25 if (r["system"], seconds) == ("hdf5-sz3", 3) else 0.5,
        }
        for r in results["systems"]["runs"]
        if r["system"] != "openvisus"
        for seconds in times.get(r["system"], [20, 20, 20])
    ]
    text = report_of(results)
    rows = target_rows(text)
    assert rows["Write, aligned: speed over raw MPI-IO"] == ("0.500", "**missed**")
    assert rows["Write, aligned: speed over the fastest compressed peer (HDF5 + SZ3)"] == (
        "7.00",
        "met",
    )
    assert rows["Whole: speed over the fastest zfp peer (HDF5 + zfp)"] == ("10.0", "met")
    assert rows["Slowest plane's time over the fastest's"] == ("1.00", "met")
    assert rows["Level 3: speed over OpenVisus"] == ("", "not measured")
    assert re.search(r"^\| HDF5 \+ SZ3 .* \*\*missed\*\*: 1.25 \|$", text, re.M)


def test_a_part_runs_alone_and_keeps_the_others(compared, results):
    shutil.copy(compared / "results.json", ".")
    options = "--data", compared.parent / "grids", "--field", "a $b|", "--output", "."
    run(
        COMPARE,
        "systems",
        *options,
        "--only",
        "raw",
        "--size",
        128,
        "--type",
        "float64",
        "--repeats",
        1,
    )
    after = json.loads(Path("results.json").read_text())
    assert [r["system"] for r in after["systems"]["runs"]] == ["wavepatch", "raw"]
    assert after["systems"]["runs"][1]["bytes"] == 8 * 128**3
    assert (after["codecs"], after["scaling"]) == (results["codecs"], results["scaling"])


def test_ratios_at_equal_psnr_are_interpolated_and_never_extrapolated(modules):
    from summary import gains_at_equal_psnr

    rest = {"field": "f", "encode": 1, "decode": 1, "error_over_bound": 1}
    runs = [{"codec": "interp", "tolerance": p, "psnr": p, "ratio": 30, **rest} for p in (63, 67)]
    curves = [{"codec": "sz3", "psnr": p, "ratio": r, **rest} for p, r in ((60, 40), (66, 10))]
    part = {"runs": runs, "curves": curves}
    assert gains_at_equal_psnr(part, "interp", "sz3") == pytest.approx([1.5])


def test_the_check_sees_one_wrong_sample(modules):
    from grids import Mirrored, load
    from working import require_bound

    save_grids(Path("grids"))
    (path,) = Path("grids").glob("a*")
    field, whole = Mirrored(path, [70] * 3, "float32", 1e-3), (slice(0, 70),) * 3
    samples = np.pad(load(path)[0], [(0, 46), (0, 38), (0, 30)], "symmetric")
    assert field.error_over_bound(samples, whole) == 0
    for error in 1.01 * field.bound, np.nan:
        samples[69, 68, 67] += error
        with pytest.raises(ValueError, match="missed its bound"):
            require_bound(field.error_over_bound(samples, whole), "wavepatch")
    with pytest.raises(ValueError, match="in place of"):
        field.error_over_bound(samples[:-1], whole)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--only", "zarr"], 2, "'zarr' is none of"),
        (["--size", 100], 2, "at least 128"),
        (["--bandwidth", 0], 2, "at least 1"),
        (["scaling", "--field", "b"], 1, "'b' is none of a $b|"),
        (["--data", "."], 1, "has no NAME_XxYxZ"),
        (["report"], 1, "results.json"),
    ],
)
def test_mistakes_are_named_before_anything_is_measured(arguments, status, cause):
    save_grids(Path("grids"))
    assert cause in run(COMPARE, "--data", "grids", *arguments, status=status).stderr
    assert list(Path().iterdir()) == [Path("grids")]


@pytest.mark.parametrize("option", [["--tolerance", "-1"], ["--tolerance", "1x"], ["--repeats"]])
def test_the_codec_benchmark_names_a_bad_number(option):
    assert f"{option[0]} takes a number" in run("codec_benchmark", *option, status=1).stderr


def test_installing_says_that_it_needs_micromamba():
    Path("bin").mkdir()
    for program in "cat", "dirname", "mkdir":
        Path("bin", program).symlink_to(shutil.which(program))
    command, path = [PEERS / "install", "build"], {"PATH": str(Path("bin").resolve())}
    done = subprocess.run(command, env=path, capture_output=True, text=True)
    assert done.returncode == 1 and "micromamba, which installs them, is not on PATH" in done.stderr
