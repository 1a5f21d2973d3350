"""`wavepatch sweep` predicts what convert gives."""

import os
import shutil
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from measuring import converted_bytes, swept, waves
from programs import info, run
from wavepatch import OutputField


def command(*arguments, **options):
    return run("wavepatch", *arguments, **options)


def option_of(trial):
    name = "relative_tolerance" if trial["relative_tolerance"] else "tolerance"
    return f"--{name.replace('_', '-')}", trial[name]


@pytest.mark.parametrize("options", [(), ("--codec", "zfp"), ("--patch", 16), ("--fill", 0)])
def test_sizes_are_those_of_convert(options):
    np.save("T.npy", np.maximum(waves(40, 70, 90), 0))
    report = swept("T.npy", "--tolerance", "0.5,1e-3", "--relative-tolerance", 1e-2, *options)
    assert not report["sampled"]
    (field,) = report["fields"]
    assert [option_of(trial)[1] for trial in field["trials"]] == [1e-2, 0.5, 1e-3, 0]
    for trial in field["trials"]:
        metadata = converted_bytes("T.npy", *option_of(trial), *options) - trial["stored_bytes"]
        assert 0 < metadata < 1200
        assert trial["ratio"] == pytest.approx(4 * 40 * 70 * 90 / trial["stored_bytes"])


def blast(size):
    """Nearly all of its bytes are in a few of its patches."""
    z, y, x = np.indices((size,) * 3, sparse=True)
    radius = np.sqrt((x - 0.4 * size) ** 2 + (y - 0.6 * size) ** 2 + (z - 0.5 * size) ** 2)
    return np.where(radius < size / 5, waves(size, size, size) + 4, 1).astype("f4")


@pytest.mark.parametrize("make", [blast, lambda n: waves(n, n, n) * np.linspace(0, 1, n) ** 3])
def test_a_sample_of_patches_predicts_the_size_and_the_errors(make):
    np.save("T.npy", make(160))
    options = "--patch", 16, "--relative-tolerance", 1e-4
    report = swept("T.npy", *options, "--sample", 410_000)
    (field,) = report["fields"]
    assert report["sampled"]
    assert field["fraction"] == pytest.approx(0.1, rel=0.1)
    assert "estimates from a sample" in report["text"]
    trial = field["trials"][0]
    assert trial["stored_bytes"] == pytest.approx(converted_bytes("T.npy", *options), rel=0.1)
    whole = wavepatch.compare("T.npy", "trial.wvp").fields[0]
    assert trial["bound"] == whole.bound
    assert trial["rms_error"] == pytest.approx(whole.rms_error, rel=0.1)
    assert trial["gradient_error"] == pytest.approx(whole.gradient_error, rel=0.2)


def test_a_sample_of_steps():
    with wavepatch.Writer("run.wvp", sync=False) as writer:
        for step in range(30):
            writer.write(
                {"T": waves(128, 128, seed=step) * (10 + step), "id": np.ones((128, 128), int)}
            )
    report = swept("run.wvp", "--tolerance", 0.01, "--sample", 50_000)
    assert (report["steps"], report["steps_tried"]) == (30, 5)
    assert "in 5 of 30 steps" in report["text"]
    assert report["notes"] == ["integers and text are always lossless: 'id'"]
    whole = swept("run.wvp", "--tolerance", 0.01, "--sample", "all")
    assert (whole["steps_tried"], whole["sampled"]) == (30, False)
    assert report["total"][0] == pytest.approx(whole["total"][0], rel=0.03)
    assert swept("run.wvp", "--steps", "4:20:8")["steps"] == 3
    assert swept("run.wvp", "--step", 4)["fields"][0]["raw_bytes"] == 4 * 128 * 128


def field_bytes(path, name):
    def search(item):
        if isinstance(item, dict) and item.get("name") == name and "stored_bytes" in item:
            return item["stored_bytes"]
        parts = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        return next(filter(None, map(search, parts)), None)

    return search(info(path))


def test_a_sample_of_particles():
    position = np.random.default_rng(0).normal(size=(400_000, 3))
    fields = {"position": position, "T": np.sin(position[:, 0]) * position[:, 1]}
    options = {"relative_tolerance": 1e-4}
    report = wavepatch.sweep(
        wavepatch.OutputParticles(fields), fields=["T", "position"], sample=1, **options
    )
    lossy = {name: OutputField(values, **options) for name, values in fields.items()}
    wavepatch.write("run.wvp", particles={"dust": lossy})
    for field in report:
        assert field.fraction < 0.2
        assert field.trials[0].stored_bytes == pytest.approx(
            field_bytes("run.wvp", field.name), rel=0.15
        )


def test_positions_are_tried_where_there_is_nothing_else():
    report = wavepatch.sweep(wavepatch.OutputParticles({"position": waves(100, 3)}))
    assert [field.name for field in report] == ["position"]
    assert "a tolerance of their own" in report.notes[0]


def test_a_sample_of_cells():
    size = 56
    points = np.arange((size + 1) ** 3).reshape((size + 1,) * 3)
    corners = [(0, 0, 0), (0, 0, 1), (0, 1, 1), (0, 1, 0)]
    corners += [(1, y, x) for _, y, x in corners]
    cells = np.stack([points[z:, y:, x:][:size, :size, :size].ravel() for z, y, x in corners], 1)
    fields = {"position": np.indices(points.shape, float).reshape(3, -1).T[:, ::-1]}
    fields["T"] = waves(*points.shape).ravel()
    mesh = wavepatch.OutputUnstructured(fields, cell_types="hexahedron", connectivity=cells)
    field = wavepatch.sweep(mesh, sample=1, tolerance=1e-3)["T"]
    wavepatch.write("run.wvp", mesh, tolerance=1e-3)
    assert field.fraction < 0.5
    assert field.trials[0].stored_bytes == pytest.approx(field_bytes("run.wvp", "T"), rel=0.1)


def test_what_a_user_should_know_is_noted():
    marked = waves(20, 20)
    marked[0] = -9999
    attributes = {"valid_min": 0.0}
    fields = {"marked": marked, "limited": OutputField(waves(20, 20), attributes=attributes)}
    wavepatch.write("run.wvp", fields | {"lossy": OutputField(waves(20, 20), tolerance=0.1)})
    report = wavepatch.sweep("run.wvp", relative_tolerance=0.1)
    limited, lossy, marked = report.notes
    assert "stays lossless" in limited
    assert report["limited"].trials[0].max_error == 0
    assert "'lossy' is lossy already" in lossy
    assert "'marked' has -9999, far from" in marked
    assert report["marked"].trials[0].bound < 1


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("--tolerance", "0,01"), 2, "each must be above 0"),
        (("--tolerance", "nan"), 2, "not a finite number"),
        (("--sample", 0), 2, "--sample"),
        (("--plot", "a.jpg"), 2, "must end in .png, .svg or .pdf"),
        (("--plot", "absent/a.png"), 1, "does not exist"),
        (("--field", "q"), 1, "has no field 'q'; its fields: 'T', 'id'"),
        (("--field", "id"), 1, "always lossless: 'id'"),
        (("--step", 3), 1, "there is no step 3"),
        (("--dims", "3,3"), 2, "are for array files"),
    ],
)
def test_mistakes(arguments, status, said):
    wavepatch.write("run.wvp", {"T": waves(9, 9), "id": np.ones((9, 9), int)})
    result = command("sweep", "run.wvp", *arguments, status=status)
    assert said in result.stderr
    assert not result.stdout


def test_pictures():
    import matplotlib.image

    values = waves(20, 60, 80)
    values[:, :20] = np.nan
    fields = {"T <&> $": values, "constant": np.ones_like(values), "empty": values * np.nan}
    dust = {"position": np.random.default_rng(0).random((50, 3)), "mass": np.arange(50.0)}
    wavepatch.write("run.wvp", fields, particles={"dust": dust})
    Path("temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(Path("temporary").absolute())}
    for name in "a.png", "a.svg", "a.PDF":
        assert "all 4 fields" in command("sweep", "run.wvp", "--plot", name, env=environment).stdout
    assert not any(Path("temporary").iterdir())
    picture = matplotlib.image.imread("a.png")
    red, _, blue = picture[330:700, 600:, :3].T
    assert 0.1 < (red > blue + 0.1).mean() < 0.5
    assert 0.1 < (blue > red + 0.1).mean() < 0.5
    assert ET.parse("a.svg").getroot().tag.endswith("svg")
    assert Path("a.PDF").read_bytes().startswith(b"%PDF")
    assert "--overwrite" in command("sweep", "run.wvp", "--plot", "a.png", status=1).stderr
    command("sweep", "run.wvp", "--plot", "a.png", "--overwrite", "--field", "mass")
    assert matplotlib.image.imread("a.png").shape[0] < picture.shape[0] / 3


def test_a_build_without_cairo_says_so():
    Path("bin").mkdir()
    np.save("T.npy", waves(9, 9))
    program = shutil.copy(shutil.which("wavepatch"), "bin")
    run(program, "sweep", "T.npy")
    result = run(program, "sweep", "T.npy", "--plot", "a.png", status=1)
    assert "-DWAVEPATCH_PLOTS=ON" in result.stderr


def test_python_plots():
    script = """
import numpy as np, wavepatch
z, y, x = np.indices((9, 20, 30))
fields = {"T $": np.sin(x / 3) + z, "constant": np.ones(x.shape)}
dust = {"position": np.random.default_rng(0).random((50, 3)), "mass": np.arange(50.0)}
wavepatch.write("run.wvp", fields, particles={"dust": dust})
figure = wavepatch.sweep("run.wvp").plot("T $", "mass", "constant")
figure.savefig("sweep.png")
(shown, *_) = (image.get_array() for axes in figure.axes for image in axes.images)
assert np.array_equal(shown, fields["T $"][4])
wavepatch.write("lossy.wvp", wavepatch.open("run.wvp"), tolerance=0.01)
figure = wavepatch.compare("run.wvp", "lossy.wvp").plot()
figure.savefig("comparison.png")
assert figure.axes[0].get_title() == "The inputs agree"
"""
    assert not run("env", "MPLBACKEND=Agg", sys.executable, "-c", script).stderr
