"""`convert` from VTK, NRRD and MetaImage files, and `extract` to VTK's."""

import gzip
import os
import pickle
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from programs import info, pvpython, run, snapshot, wavepatch

K, J, I = np.mgrid[:4, :3, :5]  # noqa: E741
VALUES = (I + 10 * J + 100 * K).astype("<i2")
NRRD = "NRRD0004\ntype: short\ndimension: 3\nsizes: 5 3 4\n"
META = "NDims = 3\nDimSize = 5 3 4\nElementType = MET_SHORT\n"
RAW = "encoding: raw\nendian: little\n"
LOCAL = "ElementDataFile = LOCAL\n"


def read(dataset, *options):
    wavepatch("extract", dataset, "out.npy", "--overwrite", *options)
    return np.load("out.npy")


def grid(dataset):
    return info(dataset)["steps"][-1]["grids"][0]


def write(name, header, samples=b""):
    Path(name).write_bytes(header.encode() + samples)


VOLUMES = {
    "mirrored.nrrd": (
        NRRD + "space: RAS\nspace directions: (-2,0,0) (0, 3, 0) (0,0,4)\nspace origin: (1,2,3)\n"
        "encoding: gzip\nendian: big\n\n",
        gzip.compress(VALUES.astype(">i2").tobytes()),
    ),
    "text.nrrd": (
        NRRD + "spacings: -2 3 4\naxis mins: 2 0.5 1\nencoding: ASCII\n\n",
        " ".join(map(str, VALUES.ravel())).encode(),
    ),
    "windows.mhd": (
        "\ufeff"
        + (
            META + "Offset = 1 2 3\nElementSpacing = 2 3 4\nTransformMatrix = -1 0 0 0 1 0 0 0 1\n"
            "HeaderSize = -1\nElementDataFile = my samples.raw\n"
        ).replace("\n", "\r\n"),
        b"",
    ),
    "packed.mha": (
        META + "Position = 1 2 3\nElementSize = -2 3 4\nCompressedData = True\n" + LOCAL,
        zlib.compress(VALUES.tobytes()),
    ),
}


@pytest.mark.parametrize("ranks", [None, 5])
@pytest.mark.parametrize("name", VOLUMES)
def test_volumes_keep_values_and_places(name, ranks):
    write(name, *VOLUMES[name])
    write("my samples.raw", "skipped", VALUES.tobytes())
    wavepatch("convert", name, "out.wvp", ranks=ranks)
    np.testing.assert_array_equal(read("out.wvp", "--field", Path(name).stem), VALUES, strict=True)
    assert (grid("out.wvp")["origin"], grid("out.wvp")["spacing"]) == ([1, 2, 3], [-2, 3, 4])


def test_a_first_nrrd_axis_can_be_components():
    write("v.nrrd", NRRD + "kinds: vector domain domain\n" + RAW + "\n", VALUES.tobytes())
    wavepatch("convert", "v.nrrd", "out.wvp", "--field", "velocity")
    np.testing.assert_array_equal(read("out.wvp", "--field", "velocity"), VALUES)
    assert grid("out.wvp")["fields"][0]["components"] == 5


def test_a_rotated_volume_keeps_its_direction():
    write("v.mha", META + "TransformMatrix = 0 1 0 -1 0 0 0 0 1\n" + LOCAL, VALUES.tobytes())
    wavepatch("convert", "v.mha", "out.wvp")
    np.testing.assert_array_equal(read("out.wvp"), VALUES)
    assert np.ravel(grid("out.wvp")["direction"]).tolist() == [0, -1, 0, 1, 0, 0, 0, 0, 1]


BAD = {
    "short.nrrd": (NRRD + RAW + "\n", VALUES.tobytes()[:-2], "59 values"),
    "cut.nrrd": (
        NRRD + "encoding: gzip\nendian: little\n\n",
        gzip.compress(VALUES.tobytes())[:-20],
        "cut short",
    ),
    "word.nrrd": (NRRD + "encoding: ascii\n\n", b"1 2 3,5", "'3,5'"),
    "lost.mhd": (META + "ElementDataFile = lost.raw\n", b"", "lost.raw"),
    "comma.mha": (META + "ElementSpacing = 0,5 1 1\n" + LOCAL, VALUES.tobytes(), "0,5"),
    "other.vti": ("not XML</VTKFile>", b"", "damaged"),
    "lost.pvti": (
        '<VTKFile type="PImageData"><PImageData><Piece Source="gone.vti"/></PImageData></VTKFile>',
        b"",
        "gone.vti",
    ),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_names_the_cause_and_changes_nothing(name):
    header, samples, cause = BAD[name]
    write(name, header, samples)
    before = snapshot()
    stderr = wavepatch("convert", name, "out.wvp", status=1).stderr
    assert cause in stderr and stderr.count("\n") == 1
    assert snapshot() == before


@pytest.mark.parametrize("name", ["a.vti", "a.vtr", "a.pvti", "a.pvtr"])
def test_a_region_goes_through_vtk_files_with_its_place_time_and_bound(name):
    np.save("T.npy", np.random.default_rng(4).random((12, 11, 10)))
    wavepatch("convert", "T.npy", "in.wvp", "--tolerance", 0.125, "--time", 2.5, "--spacing", 2)
    box = "--box", "2:9,1:11,3:12"
    wavepatch("extract", "in.wvp", name, *box, ranks=3)
    wavepatch("convert", name, "out.wvp", ranks=2)
    np.testing.assert_array_equal(read("out.wvp"), read("in.wvp", *box))
    place = "--bounds", "4:8,2:6,20:22"
    np.testing.assert_array_equal(read("out.wvp", *place), read("in.wvp", *place))
    assert info("out.wvp")["steps"][0]["time"] == 2.5
    assert grid("out.wvp")["fields"][0]["tolerance"] == [0.125]

    last = max(Path().glob("a*.vt?"))
    last.write_bytes(last.read_bytes()[:-200])
    before = snapshot()
    assert last.name in wavepatch("convert", name, "out.wvp", "--overwrite", status=1).stderr
    assert snapshot() == before


def test_only_inputs_that_need_vtk_load_it():
    np.save("T.npy", VALUES)
    traced = {**os.environ, "LD_DEBUG": "files"}
    assert "libvtk" not in wavepatch("convert", "T.npy", "in.wvp", env=traced).stderr
    write("v.nrrd", NRRD + RAW + "\n", VALUES.tobytes())
    assert "libvtk" not in wavepatch("convert", "v.nrrd", "v.wvp", env=traced).stderr
    assert "libvtk" not in wavepatch("extract", "in.wvp", "a.vti", env=traced).stderr
    assert "libvtk" in wavepatch("convert", "a.vti", "out.wvp", env=traced).stderr
    Path("bin").mkdir()
    alone = shutil.copy(shutil.which("wavepatch"), "bin")
    assert "-DWAVEPATCH_VTK=ON" in run(alone, "convert", "a.vti", "new.wvp", status=1).stderr


def copy_for_paraview(folder, copy):
    """Only blanks differ, as in what `extract` writes: a newer Expat makes ParaView need them."""
    Path(copy).mkdir()
    for file in folder.iterdir():
        head, name, rest = file.read_bytes().partition(b"<AppendedData")
        if name:
            head += b" " * (-len(head + name) % 4096)
            rest = b" " * (32 - rest.index(b">")) + rest
        Path(copy, file.name).write_bytes(head + name + rest)


def test_public_samples_equal_what_paraview_reads(public_data):
    folder = public_data / "formats"
    patterns = "*.vti", "*.pvti", "*.nrrd", "*.mhd"
    paths = [str(path) for pattern in patterns for path in folder.glob(pattern)]
    assert len(paths) >= 10
    copy_for_paraview(folder, "copy")
    pvpython(
        f"""
        import pickle
        from vtkmodules.util.numpy_support import vtk_to_numpy
        from vtkmodules.vtkIOImage import vtkNrrdReader
        found = []
        for path in {[f"copy/{Path(path).name}" for path in paths]!r}:
            if path.endswith(".nrrd"):
                reader = vtkNrrdReader()
                reader.SetFileName(path)
            else:
                reader = OpenDataFile(path).GetClientSideObject()
            reader.Update()
            mesh = reader.GetOutputDataObject(0)
            array = mesh.GetPointData().GetArray(0) or mesh.GetCellData().GetArray(0)
            found.append((vtk_to_numpy(array).copy(), mesh.GetBounds()[::2], mesh.GetSpacing()))
        pickle.dump(found, open("found.pickle", "wb"))
        """
    )
    found = pickle.loads(Path("found.pickle").read_bytes())
    for path, (values, origin, spacing) in zip(paths, found, strict=True):
        if path.endswith("test2d_ascii.nrrd"):  # VTK 9.2 misreads it.
            values, spacing = np.arange(1, 28, dtype=np.uint16), (1.0458, 2, 1)
        wavepatch("convert", path, "out.wvp", "--overwrite")
        np.testing.assert_array_equal(read("out.wvp").ravel(), values.ravel(), path, strict=True)
        assert grid("out.wvp")["origin"] == list(origin), path
        assert grid("out.wvp")["spacing"] == pytest.approx(spacing), path
