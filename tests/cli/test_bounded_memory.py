"""Inputs that are larger than the address space that `convert` is given."""

import base64
import gzip
import os
import re
import resource
import shutil
import signal
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from converting import extracted, refusal
from programs import started, wavepatch

SIDE = 512
PLANE = np.add.outer(np.arange(SIDE) // 32, np.arange(SIDE) // 64).astype("<f4")
SMALL = 320, 300_000_000
LARGE = pytest.param(1024, 600_000_000, marks=pytest.mark.slow)


def planes(depth):
    """Seven different ones in turn, so that each is encoded only once."""
    return [(PLANE + z).tobytes() for z in range(7)], [z % 7 for z in range(depth)]


def write(name, start, parts, end=b""):
    with Path(name).open("wb") as file:
        file.writelines([start.encode(), *parts, end])
    return name


def nrrd_header(depth, encoding):
    return (
        f"NRRD0004\ntype: float\ndimension: 3\nsizes: {SIDE} {SIDE} {depth}\nendian: little\n"
        f"encoding: {encoding}\n"
    )


def detached_nrrd(depth):
    kinds, order = planes(depth)
    write("a.raw", "", [kinds[k] for k in order])
    return write("a.nhdr", nrrd_header(depth, "raw") + "data file: a.raw\n", [])


def gzip_nrrd(depth):
    kinds, order = planes(depth)
    members = [gzip.compress(kind) for kind in kinds]
    return write("a.nrrd", nrrd_header(depth, "gzip") + "\n", [members[k] for k in order])


def meta_image(depth):
    kinds, order = planes(depth)
    header = f"NDims = 3\nDimSize = {SIDE} {SIDE} {depth}\nElementType = MET_FLOAT\n"
    return write("a.mha", header + "ElementDataFile = LOCAL\n", [kinds[k] for k in order])


def image(depth, root, form, parts):
    extent = f"0 {SIDE - 1} 0 {SIDE - 1} 0 {depth - 1}"
    start = (
        f'<VTKFile type="ImageData" byte_order="LittleEndian" header_type="UInt64" {root}>'
        f'<ImageData WholeExtent="{extent}"><Piece Extent="{extent}"><PointData>'
        f'<DataArray type="Float32" Name="a" {form}>'
    )
    end = "</DataArray></PointData></Piece></ImageData>"
    if "appended" not in form:
        return write("a.vti", start, parts, f"{end}</VTKFile>".encode())
    return write(
        "a.vti", f'{start}{end}<AppendedData encoding="raw">_', parts, b"</AppendedData></VTKFile>"
    )


def raw_image(depth):
    kinds, order = planes(depth)
    parts = [np.uint64(depth * PLANE.nbytes).tobytes(), *(kinds[k] for k in order)]
    return image(depth, "", 'format="appended" offset="0"', parts)


def zlib_image(depth):
    kinds, order = planes(depth)
    packed = [zlib.compress(kind) for kind in kinds]
    header = np.array([depth, PLANE.nbytes, 0, *(len(packed[k]) for k in order)], "<u8")
    parts = map(base64.b64encode, (header.tobytes(), b"".join(packed[k] for k in order)))
    return image(depth, 'compressor="vtkZLibDataCompressor"', 'format="binary"', parts)


def capped(cap):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))}


@pytest.fixture(autouse=True)
def _remove_large_files():
    yield
    for path in Path().glob("a.*"):
        path.unlink()
    for path in Path().glob("*.wvp"):
        shutil.rmtree(path)


@pytest.mark.parametrize(("depth", "cap"), [SMALL, LARGE])
@pytest.mark.parametrize("make", [detached_nrrd, gzip_nrrd, meta_image, raw_image, zlib_image])
def test_a_file_larger_than_memory_converts(make, depth, cap):
    assert depth * PLANE.nbytes > cap
    wavepatch("convert", make(depth), "out.wvp", "--relative-tolerance", 1e-3, **capped(cap))
    column = extracted("--box", "440:450,250:260,:")
    expected = PLANE[250:260, 440:450] + np.arange(depth)[:, None, None] % 7
    assert np.abs(column - expected).max() <= 1e-3 * (PLANE.max() + 6)


def test_a_piece_that_has_to_fit_in_memory_is_refused_if_it_does_not():
    depth, cap = SMALL
    Path("a.pvti").write_text(
        f'<VTKFile type="PImageData"><PImageData><Piece Source="{zlib_image(depth)}"/>'
        "</PImageData></VTKFile>"
    )
    said = wavepatch("convert", "a.pvti", "out.wvp", status=1, **capped(cap)).stderr
    assert "out of memory" in said
    assert not Path("out.wvp").exists()


def noise(z, side=SIDE):
    return np.random.default_rng(z).integers(0, 2**32, (side, side), "u4")


def noisy_file(depth, side=SIDE, noisy_depth=None):
    """Its first planes do not compress at all. Any others are a hole in the file."""
    with Path("a.raw").open("wb") as file:
        for z in range(noisy_depth or depth):
            noise(z, side).tofile(file)
        file.truncate(depth * side * side * 4)
    return "a.raw", "--dims", f"{side},{side},{depth}", "--type", "float32"


def convert_and_measure(*arguments, cap):
    """What it says, and the most bytes that it had in memory."""
    words = ["wavepatch", "convert", *map(str, arguments), "--progress"]
    with started(words, stderr=subprocess.PIPE, text=True, **capped(cap)) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, said
    return said, usage.ru_maxrss * 1024


@pytest.mark.parametrize(
    ("side", "depth", "noisy_depth", "cap"),
    [
        (SIDE, 320, 320, 300_000_000),
        pytest.param(1024, 2400, 800, 2**30, marks=pytest.mark.slow, id="10 GB"),
    ],
)
def test_a_step_that_does_not_shrink_converts_and_is_copied(side, depth, noisy_depth, cap):
    source, *layout = noisy_file(depth, side, noisy_depth)
    said, resident = convert_and_measure(source, "first.wvp", *layout, cap=cap)
    Path(source).unlink()
    print(f"{resident} bytes were resident")
    assert resident < cap < next(Path("first.wvp").rglob("data-0.bin")).stat().st_size
    percents = [*map(int, re.findall(r"(\d+)%", said))]
    assert percents == sorted(percents) and re.search(r"%, about \d+ (s|min) left", said)

    assert convert_and_measure("first.wvp", "out.wvp", cap=cap)[1] < cap
    for z in 0, 65, noisy_depth - 1:
        assert extracted("--box", f":,:,{z}:{z + 1}").tobytes() == noise(z, side).tobytes()
    assert "intact" in wavepatch("verify", "out.wvp").stderr


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_scratch_file_changes_no_byte(ranks):
    values = np.random.default_rng(0).random((70, 80, 90, 2), "f4")
    # One component is flattened once the range is known, when its patches are on the disk.
    values[:48, ..., 1] = values[:48, ..., 1] / 1000 + 0.5
    np.save("a.npy", values)
    options = "--tolerance", 0.01, "--patch", 16, "--files", 17, "--components", 2
    stored = []
    for more in (), ("--buffer-bytes", 4096):
        wavepatch("convert", "a.npy", "out.wvp", "--overwrite", *options, *more, ranks=ranks)
        stored.append({file.name: file.read_bytes() for file in Path("out.wvp").rglob("*.bin")})
    assert stored[0] == stored[1] and "overview.bin" in stored[0]


def test_no_room_for_the_scratch_file_is_an_error():
    def small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    said = refusal(*noisy_file(8), "--buffer-bytes", 4096, preexec_fn=small_files)
    assert "scratch file" in said and "too large" in said


def scratch_files(process):
    links = [os.path.realpath(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
    return [link for link in links if "out.wvp/steps" in link and link.endswith("(deleted)")]


def test_the_scratch_file_is_in_the_dataset_and_goes_with_a_killed_process():
    source, *layout = noisy_file(128)
    with started(
        ["wavepatch", "convert", source, "out.wvp", *layout, "--buffer-bytes", "4096"]
    ) as process:
        while not scratch_files(process):
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    assert sum(file.stat().st_size for file in Path("out.wvp").rglob("*")) < 1_000_000
