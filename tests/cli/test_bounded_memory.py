"""Inputs that are larger than the address space that `convert` is given."""

import base64
import gzip
import resource
import zlib
from pathlib import Path

import numpy as np
import pytest
from converting import extracted
from programs import wavepatch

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
