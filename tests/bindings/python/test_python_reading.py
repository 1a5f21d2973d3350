import functools
import http.server
import os
import pickle
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from programs import ROOT, run
from wavepatch import OutputField

Z, Y, X = np.indices((11, 7, 5))
LABELS = (X + 100 * Y + 10000 * Z).astype(np.float32)


@pytest.mark.parametrize("program", ["c_cases", "fortran_cases"])
def test_other_languages_put_each_value_at_its_place(program):
    run(program, ranks=2)
    field = wavepatch.open("axes.wvp")[-1]["f"]
    assert np.array_equal(field, LABELS)
    assert [along[-1] for along in field.coordinates.values()] == [50, 12, 4]
    dust = wavepatch.open("particles.wvp")[-1].particles["dust"].read()
    i = dust["id"] - 2**60
    assert sorted(i) == list(range(1000))
    assert np.array_equal(dust["position"], np.stack([i % 10, i // 10 % 10, i // 100], 1))
    assert np.array_equal(dust["velocity"], np.stack([i, -i], 1))


def test_steps_by_place_and_by_number_and_after_a_refresh():
    with wavepatch.Writer("run.wvp", attributes={"code": "héat"}) as writer:
        dataset = wavepatch.open(Path("run.wvp"))
        assert list(dataset) == []
        for number in (0, 50, 100):
            writer.write({"f": LABELS + number}, step=number, time=number / 8, attributes={"n": 1})
    assert (dataset.refresh(), dataset.refresh()) == (True, False)
    assert (dataset.numbers.tolist(), dataset.times.tolist()) == ([0, 50, 100], [0, 6.25, 12.5])
    assert [step["f"][0, 0, 0] for step in dataset[::-1]] == [100, 50, 0]
    assert (dataset.step(50).time, dataset[1].attributes) == (6.25, {"n": 1})
    assert dataset.attributes == {"code": "héat"}
    assert "f" in dataset[0] and dataset[0].get("g") is None
    with pytest.raises(IndexError, match="3 steps"):
        dataset[3]
    with pytest.raises(wavepatch.NotFoundError, match="no step 1;"):
        dataset.step(1)
    with pytest.raises(KeyError, match=r"^step 0 has no field 'g' among \['f'\]$"):
        dataset[0]["g"]
    with pytest.raises(wavepatch.NotFoundError, match=r"none\.wvp"):
        wavepatch.open("none.wvp")


def test_levels_have_the_coordinates_of_their_samples():
    heights = np.arange(11.0) ** 2
    cells = OutputField(LABELS[1:, 1:, 1:], centering="cell", fill=-1, attributes={"units": "K"})
    wavepatch.write(
        "run.wvp",
        {"p": LABELS, "c": cells},
        origin=(1, 2, 3),
        spacing=2,
        coordinates={"z": heights},
    )
    step = wavepatch.open("run.wvp")[0]
    points, cells = step["p"].at_level(2), step["c"].at_level(2)
    assert (points.shape, cells.shape, cells.max_level) == ((3, 2, 2), (3, 2, 1), 6)
    assert [along.tolist() for along in points.coordinates.values()] == [
        [0, 16, 64],
        [2, 10],
        [1, 9],
    ]
    assert [along.tolist() for along in cells.coordinates.values()] == [
        [0.5, 20.5, 72.5],
        [3, 11],
        [2],
    ]
    assert (cells.fill, cells.attributes, cells.range) == (-1, {"units": "K"}, ((10101, 100604),))
    with pytest.raises(ValueError, match="levels are 0 to 6"):
        points.at_level(7)


def test_a_name_on_several_grids_needs_the_grid():
    grids = [
        wavepatch.OutputGrid({"f": LABELS[:n], name: LABELS[:n]}, name=name)
        for n, name in ((2, "a"), (3, "b"))
    ]
    wavepatch.write("run.wvp", grids)
    step = wavepatch.open("run.wvp")[0]
    assert (list(step), len(step["b"]), len(step.grids["a"]["f"])) == (["f", "a", "b"], 3, 2)
    with pytest.raises(ValueError, match=r"step\.grids\['a'\]\['f'\]"):
        step["f"]


def test_value_queries_find_every_sample():
    values = np.zeros((20, 24, 40, 2), np.float32)
    values[17, 3, 38] = 3, 4
    wavepatch.write("run.wvp", {"v": values}, patch=(4, 8, 8))
    field = wavepatch.open("run.wvp")[0]["v"]
    highest = field.patch_ranges("magnitude")[..., 1]
    assert (highest.shape, highest[4, 0, 4], highest.sum()) == ((5, 3, 5), 5, 5)
    boxes = field.patches_meeting(3.5, np.inf, component=1)
    assert np.s_[16:20, 0:8, 32:40] in boxes and len(boxes) <= 8
    assert sum(field[box].sum() for box in boxes) == 7
    assert field.patches_meeting(3.5, np.inf) == []


def test_damage_is_an_error():
    wavepatch.write("run.wvp", {"f": LABELS}, codec="none")
    assert wavepatch.open("run.wvp")[0].verify() == []
    (path,) = Path("run.wvp").glob("steps/*/data-0.bin")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    step = wavepatch.open("run.wvp")[0]
    with pytest.raises(wavepatch.DamagedError, match=r"data-0\.bin"):
        step["f"][...]
    assert "data-0.bin" in step.verify()[0]


def test_a_pickled_field_works_in_another_directory(monkeypatch):
    wavepatch.write(os.fsdecode(b"r\xffn.wvp"), {"f": LABELS})
    pickled = pickle.dumps(wavepatch.open(os.fsdecode(b"r\xffn.wvp"))[0]["f"].at_level(1))
    monkeypatch.chdir("..")
    assert np.array_equal(pickle.loads(pickled), LABELS[::2, ::2, ::2])


def test_a_server_in_this_process_answers_while_the_reader_waits(monkeypatch):
    """Its threads need the GIL, so a reader that kept it would time out."""
    tokens = set()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            tokens.add(self.headers["Authorization"])

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    positions = np.random.default_rng(0).random((100, 3))
    wavepatch.write("run.wvp", {"f": LABELS}, particles={"p": {"position": positions}})
    handler = functools.partial(Handler, directory=Path.cwd())
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/run.wvp"
        try:
            dataset = wavepatch.open(url, bearer_token="sesame", timeout_seconds=20)
            assert np.array_equal(dataset[0]["f"], LABELS)
            assert len(dataset[0].particles["p"].read()["position"]) == 100
            wavepatch.write("run.wvp", {"f": -LABELS}, mode="append")
            assert dataset.refresh() and dataset.numbers.tolist() == [0, 1]
            assert dataset.step(1)["f"].patch_ranges().min() == -LABELS.max()
            assert dataset[1].verify() == []
            with pytest.raises(ValueError, match="not to a URL"):
                wavepatch.write(url, {"f": LABELS})
        finally:
            server.shutdown()
    assert tokens == {"Bearer sesame"}


def test_only_a_communicator_needs_mpi():
    package = Path(wavepatch.__file__).parent
    assert "libmpi" not in run("ldd", package / "libwavepatch.so").stdout
    shutil.copytree(package, "wavepatch", ignore=shutil.ignore_patterns("libwavepatch_mpi.so"))
    script = """if True:
        import types, wavepatch
        wavepatch.write("run.wvp", {"f": [[1, 2], [3, 4]]})
        print(wavepatch.open("run.wvp")[0]["f"][1, 0])
        wavepatch.Writer("other.wvp", comm=types.SimpleNamespace(py2f=int))
    """
    result = run(sys.executable, "-c", script, status=1)
    assert result.stdout == "3\n"
    assert "UnsupportedError: writing with a communicator needs" in result.stderr


def test_the_sample_plots_three_levels():
    wavepatch.write("run.wvp", {"f": np.sin(np.indices((16, 40, 40)).sum(0) / 3)})
    run(sys.executable, ROOT / "samples/bindings/plot_levels.py", "run.wvp", "f", "levels.png")
    import matplotlib.image

    row = matplotlib.image.imread("levels.png")[200, :, :3]
    changes = [np.any(np.diff(third, axis=0), axis=1).sum() for third in np.split(row[:1170], 3)]
    assert 5 < changes[0] < changes[1] < changes[2]
