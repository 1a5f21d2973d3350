"""Particles through convert, extract, info and verify, against NumPy."""

import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from particle_folders import assert_same, cloud, extract, load, records, save
from programs import info, run, wavepatch


def store(arrays, *options, ranks=None):
    save("in", arrays)
    wavepatch("convert", "in", "a.wvp", "--particles", "p", *options, ranks=ranks)
    return arrays


def by_id(arrays):
    order = np.argsort(arrays["id"])
    return {name: values[order] for name, values in arrays.items()}


def bounds_of(dataset):
    (particles,) = info(dataset)["steps"][-1]["particles"]
    return {field["name"]: max(field["tolerance"]) for field in particles["fields"]}


@pytest.mark.parametrize("ranks", [1, 4, 7])
@pytest.mark.parametrize("name", ["cosmo", "halo", "dambreak"])
def test_public_sets_round_trip_and_queries_equal_brute_force(public_data, name, ranks):
    folder = public_data / "particles" / name
    arrays = load(folder)
    wavepatch("convert", folder, "a.wvp", "--particles", "p", "--files", ranks, ranks=ranks)
    assert_same(extract("a.wvp", ranks=ranks)[0], arrays)

    # The ends are places of particles, which have to be included.
    position = arrays["position"]
    lo, hi = np.quantile(position, [0.1, 0.8], axis=0, method="nearest")
    keep = ((lo <= position) & (position <= hi)).all(axis=1)
    options = ["--bounds=" + ",".join(f"{a}:{b}" for a, b in zip(lo, hi, strict=True))]
    field = "velocity" if "velocity" in arrays else "position"
    middle = np.quantile(arrays[field][keep, 1], 0.5, method="nearest")
    both = keep & (arrays[field][:, 1] >= middle)
    assert 0 < both.sum() < keep.sum() < len(keep)
    assert_same(extract("a.wvp", *options)[0], arrays, keep)
    options += "--where", f"{field}:y={middle}:"
    assert_same(extract("a.wvp", *options, ranks=ranks)[0], arrays, both)


def test_filters_on_ids_components_and_magnitudes():
    arrays = store(cloud())
    speed = np.sqrt((arrays["velocity"] ** 2).sum(axis=1))
    for filters, keep in [
        ([f"id={2**63 + 5}:{2**63 + 7}"], [5, 6, 7]),
        (["mass=0.3:0.3"], arrays["mass"] == np.float32(0.3)),
        (
            ["velocity:magnitude=2:", "velocity:2=:-1"],
            (speed >= 2) & (arrays["velocity"][:, 2] <= -1),
        ),
        (["mass=5:6"], []),
    ]:
        found, report = extract("a.wvp", *[f"--where={text}" for text in filters])
        assert_same(found, arrays, keep)
        assert report["count"] == len(arrays["id"][keep])


def test_samples_are_nested_and_cost_their_share():
    arrays = store(cloud(200000), "--files", 4)
    everything, whole = extract("a.wvp", "--field", "id")
    assert set(everything) == {"position", "id"} and whole["files_opened"] == 4
    tenth, _ = extract("a.wvp", "--field", "id", "--fraction", 0.1, ranks=3)
    few, report = extract("a.wvp", "--field", "id", "--count", 2000)
    assert len(tenth["id"]) == 20000 and len(few["id"]) == 2000
    assert set(records(few)) < set(records(tenth))
    assert report["bytes_read"] < 0.03 * whole["bytes_read"]
    assert (
        abs((few["position"][:, 0] < 0.1).mean() - (arrays["position"][:, 0] < 0.1).mean()) < 0.03
    )
    assert extract("a.wvp", "--bounds", "0.9:1,0.9:1,0.9:1")[1]["files_opened"] == 1


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_small_buffer_takes_rounds_and_reads_little_more(ranks):
    arrays = store(cloud(200000), "--files", 2)
    at_once = extract("a.wvp")[1]["bytes_read"]
    found, report = extract("a.wvp", "--buffer-bytes", 1 << 20, ranks=ranks)
    assert_same(found, arrays)
    assert at_once < report["bytes_read"] < 1.25 * at_once


@pytest.mark.parametrize("count", [0, 1, 70001])
def test_any_order_endianness_and_count_in_2d(count):
    arrays = cloud(count, dimensions=2)
    arrays["position"] = np.asfortranarray(arrays["position"].astype(">f8"))
    arrays["velocity"] = np.asfortranarray(arrays["velocity"])
    arrays["id"] = arrays["id"].astype(">u8")
    store(arrays, ranks=3)
    assert_same(extract("a.wvp")[0], arrays)
    wavepatch("extract", "a.wvp", "a.vtp", ranks=2)
    wavepatch("convert", "a.vtp", "b.wvp")
    if count > 0:
        arrays["position"] = np.pad(arrays["position"], [(0, 0), (0, 1)])
        assert_same(extract("b.wvp", name="a")[0], arrays)


def test_tolerances_go_to_each_field_and_add_up():
    options = (
        "--tolerance",
        0.01,
        "--position-tolerance",
        1e-4,
        "--field-tolerance",
        "mass=0",
    )
    arrays = store(cloud(), *options, "--time", 2.5, "--fill", 7)
    assert "warning" not in wavepatch("convert", "a.wvp", "c.wvp", "--tolerance", 1).stderr
    assert bounds_of("c.wvp") == {"position": 1e-4, "id": 0, "mass": 1, "velocity": 1.01}
    assert bounds_of("a.wvp") == {"position": 1e-4, "id": 0, "mass": 0, "velocity": 0.01}
    wavepatch("extract", "a.wvp", "a.vtp")
    for source in "a.wvp", "a.vtp":
        more = "--field-tolerance", "velocity=0.02", "--field-relative-tolerance", "mass=0.1"
        wavepatch("convert", source, "b.wvp", "--particles", "p", "--overwrite", *more, ranks=2)
        bounds = bounds_of("b.wvp")
        assert bounds == pytest.approx({"position": 1e-4, "id": 0, "mass": 0.09, "velocity": 0.03})
        found = by_id(extract("b.wvp")[0])
        assert np.array_equal(found["id"], arrays["id"])
        for name in "position", "mass", "velocity":
            assert bounds[name] / 3 < np.abs(found[name] - arrays[name]).max() <= bounds[name]
        (step,) = info("b.wvp")["steps"]
        assert step["time"] == 2.5 and step["attributes"] == {}
        fills = {field["name"]: field.get("fill") for field in step["particles"][0]["fields"]}
        assert fills["position"] is None and fills["mass"] == 7


def test_vtp_files_of_other_programs(public_data):
    wavepatch(
        "convert", public_data / "formats/point_cloud.vtp", "a.wvp", "--particles", "p", ranks=4
    )
    assert_same(
        extract("a.wvp")[0], {"position": np.array([[0, 0, 0], [1, 0, 0], [0, 0, -1]], "f4")}
    )

    cow = public_data / "formats/cowHead.vtp"
    wavepatch("convert", cow, "cow.wvp")
    (step,) = info("cow.wvp")["steps"]
    assert not step["particles"] and step["unstructured"][0]["cells"] > 0


def test_names_stay_text_and_inside_the_folder():
    files = {"%2E.%2F..%2Fup": "../../up", "a%3Ab=c": "a:b=c", "é <50%> & co": "é <50%> & co"}
    too_long = "é:" * 80  # Once its colons are escaped.
    arrays = {name: np.arange(5) + i for i, name in enumerate(files)}
    store({"position": np.zeros((5, 3)), too_long: np.arange(5), **arrays})
    Path("in/._position.npy").write_text("what macOS leaves")
    wavepatch("convert", "in", "a.wvp", "--particles", "p", "--overwrite")
    assert set(bounds_of("a.wvp")) == {"position", too_long, *files.values()}

    wavepatch("extract", "a.wvp", "out", "--particles", "p", "--where", "a:b=c=2:3")
    assert sorted(path.name for path in Path().iterdir()) == ["a.wvp", "in", "out"]
    found = load("out")
    assert len(found) == 5 and sorted(found["%2E.%2F..%2Fup"]) == [1, 2]
    wavepatch("extract", "a.wvp", "out.vtp")
    for source in "out", "out.vtp":
        wavepatch("convert", source, "b.wvp", "--particles", "p", "--overwrite")
        assert set(bounds_of("b.wvp")) == {"position", too_long, *files.values()}


def test_sets_go_along_with_grids_unless_options_choose():
    run("make_mixed_dataset")
    dust = extract("both.wvp", name="dust")[0]

    wavepatch("convert", "both.wvp", "copy.wvp", "--position-tolerance", 0.01, ranks=3)
    steps = info("copy.wvp")["steps"]
    assert [[one["name"] for one in step["particles"]] for step in steps] == [[], ["dust", "none"]]
    assert all(len(step["grids"]) == 1 for step in steps)
    assert steps[1]["particles"][0]["attributes"] == {"units": "m"}
    assert steps[1]["particles"][0]["fields"][0]["tolerance"] == pytest.approx([0.011] * 3)

    x, y, _ = dust["position"].T
    for option, keep in [
        ("--box=2:5,0:4,:", (x >= 2) & (x <= 3) & (y <= 1.5)),
        ("--bounds=2:3,:,:", (x >= 2) & (x <= 3)),
        ("--level=1", slice(None)),
    ]:
        wavepatch("extract", "both.wvp", "part.wvp", "--overwrite", option)
        assert_same(extract("part.wvp", name="dust")[0], dust, keep)

    for output in "grid.wvp", "grid.idx":
        said = wavepatch("convert", "both.wvp", output, "--field", "T").stderr
        assert "warning" not in said
    assert info("grid.wvp")["steps"][1]["particles"] == []
    for command, cause in [
        ("extract both.wvp no.wvp --step 0 --where T=0:1", "no chosen step has any"),
        ("convert both.wvp no.npy", "holds one step, and the input has 2"),
        ("convert both.wvp no.vti --step 1", "cannot hold the particles of step 1"),
        ("convert both.wvp no.vtp --step 1", "cannot hold the grids of step 1"),
    ]:
        assert cause in wavepatch(*command.split(), status=1).stderr
    assert not list(Path().glob("no*"))
    wavepatch("extract", "both.wvp", "some.wvp", "--steps", ":", "--count", 5)
    assert "IDX cannot hold" in wavepatch("convert", "both.wvp", "all.idx", status=1).stderr
    assert not Path("all.idx").exists()
    assert "name one" in wavepatch("extract", "both.wvp", "one.vtp", status=1).stderr
    assert extract("both.wvp", name="none")[0]["position"].shape == (0, 3)


def test_info_has_each_file_and_verify_finds_damage():
    position = store(cloud(), "--files", 3)["position"]
    (particles,) = info("a.wvp")["steps"][0]["particles"]
    assert particles["count"] == len(position) and len(particles["files"]) == 3
    text = wavepatch("info", "a.wvp").stdout
    for i, file in enumerate(particles["files"]):
        lo, hi = np.array(file["box"]).T
        assert ((lo <= position) & (position <= hi)).all(axis=1).sum() == file["count"]
        assert f"File {i}: {file['count']} particles, bounds " in text

    assert "is intact" in wavepatch("verify", "a.wvp").stderr
    victim = max(Path("a.wvp").rglob("*.bin"), key=lambda path: path.stat().st_size)
    data = bytearray(victim.read_bytes())
    data[len(data) // 2] ^= 1
    victim.write_bytes(data)
    assert victim.name in wavepatch("verify", "a.wvp", status=1).stderr
    for output in "out", "out.vtp":
        said = wavepatch("extract", "a.wvp", output, "--particles", "p", status=1, ranks=2).stderr
        assert victim.name in said
    assert sorted(path.name for path in Path().iterdir()) == ["a.wvp", "in"]


def test_a_url_is_a_dataset_however_it_ends():
    arrays = store(cloud(100))
    Path("a.wvp").rename("run")
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for ending in "", "/", "?name=a.npy":
            url = f"http://127.0.0.1:{server.server_port}/run{ending}"
            wavepatch("convert", url, "b.wvp", "--particles", "p", "--overwrite")
            assert_same(extract("b.wvp")[0], arrays)
        server.shutdown()
