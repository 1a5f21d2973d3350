"""Real fields, and the sizes and bytes read that the documentation promises."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from programs import run, wavepatch

GRIDS = ["combustor_density", "density", "echam_temp", "headsq_ct", "ocean_temp", "wmag"]


def find(public_data, name):
    path = next((public_data / "grids").glob(f"{name}_*.raw"))
    dims, dtype = path.stem.split("_")[-2:]
    return path, np.fromfile(path, dtype).reshape([int(n) for n in dims.split("x")][::-1])


def size_of(dataset):
    return sum(path.stat().st_size for path in Path(dataset).rglob("*") if path.is_file())


@pytest.mark.parametrize("codec", ["interp", "zfp"])
@pytest.mark.parametrize("name", GRIDS)
def test_four_ranks_keep_the_bound(public_data, name, codec):
    path, array = find(public_data, name)
    wavepatch("convert", path, "a.wvp", "--relative-tolerance", "1e-3", "--codec", codec, ranks=4)
    wavepatch("extract", "a.wvp", "a.npy")
    read, written = np.load("a.npy").astype("f8"), array.astype("f8")
    bound = 1e-3 * (np.nanmax(written) - np.nanmin(written)) * (array.dtype.kind == "f")
    assert np.array_equal(np.isnan(read), np.isnan(written))
    assert np.nanmax(np.abs(read - written)) <= bound


def test_the_byte_order_of_real_fields_is_told_apart(public_data):
    paths = sorted([*public_data.glob("grids/*.raw"), *public_data.glob("series/*.raw")])
    assert len(paths) >= len(GRIDS)
    for path in paths:
        wavepatch("convert", path, "a.wvp", "--overwrite", "--codec", "none", "--sync", "off")
        np.fromfile(path, path.stem.split("_")[-1]).byteswap().tofile(path.name)
        assert "--endian big" in wavepatch("convert", path.name, "b.wvp", status=1).stderr, path


def test_sizes_beside_zfp_and_shuffled_zstd(public_data):
    table = run(
        "codec_benchmark", "--repeats", 1, *sorted((public_data / "grids").iterdir())
    ).stdout
    rows = re.findall(r"^(\w+) +([\d.]+) +(\D+?) +([\d.]+) ", table, re.MULTILINE)
    ratios = {
        (name, float(tolerance), codec): float(ratio) for name, tolerance, codec, ratio in rows
    }
    assert len(ratios) == 5 * (3 * 3 + 2)
    for (name, tolerance, codec), ratio in ratios.items():
        assert ratio >= ratios[name, tolerance, "plain zfp" if tolerance else "shuffle+zstd"], (
            name,
            tolerance,
            codec,
        )
    assert float(re.search(r"mean, interp .*?\(([\d.]+)x\)", table)[1]) >= 2


def test_files_are_balanced_by_bytes(public_data):
    path, _ = find(public_data, "density")
    excess = {}
    for policy in ("bytes", "patches"):
        options = [
            "--patch",
            16,
            "--files",
            8,
            "--relative-tolerance",
            1e-3,
            "--aggregation",
            policy,
        ]
        wavepatch("convert", path, f"{policy}.wvp", *options, ranks=8)
        sizes = [file.stat().st_size for file in Path(f"{policy}.wvp").rglob("data-*.bin")]
        assert len(sizes) == 8
        excess[policy] = max(sizes) / np.mean(sizes) - 1
    assert excess["bytes"] < 0.05 < excess["patches"]


def test_queries_on_512_cubed_read_little(public_data):
    np.save("big.npy", np.pad(find(public_data, "wmag")[1], (0, 384), "symmetric"))
    wavepatch("convert", "big.npy", "a.wvp", "--relative-tolerance", 1e-3, "--files", 8, ranks=2)
    Path("big.npy").unlink()
    coarse = json.loads(wavepatch("extract", "a.wvp", "a.raw", "--level", 3, "--json").stdout)
    assert coarse["bytes_read"] < 0.02 * size_of("a.wvp")
    box = wavepatch("extract", "a.wvp", "b.raw", "--box", "70:120,260:300,200:250", "--json")
    assert json.loads(box.stdout)["files_opened"] == 1
