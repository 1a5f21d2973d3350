"""Each encoding of VTK's XML files, and the mistakes that VTK's own readers let through."""

import base64
import zlib
from pathlib import Path

import numpy as np
import pytest
from converting import converted, extracted, refusal, stored_grid
from programs import pvpython, wavepatch

EXTENT = "0 2 0 1 0 1"
TEXT = " ".join(map(str, range(12)))


def array(values=TEXT, form='format="ascii"', name='Name="T"'):
    return f'<DataArray type="Float32" {name} {form}>{values}</DataArray>'


def binary(*parts):
    return array("".join(base64.b64encode(part).decode() for part in parts), 'format="binary"')


def words(*numbers):
    return np.array(numbers, "<u4").tobytes()


def piece(arrays=None, extent=EXTENT):
    return f'<Piece Extent="{extent}"><PointData>{arrays or array()}</PointData></Piece>'


def image(pieces=None, place="", whole=EXTENT, root=""):
    return (
        f'<VTKFile type="ImageData" byte_order="LittleEndian" {root}>'
        f'<ImageData WholeExtent="{whole}" {place}>{pieces or piece()}</ImageData></VTKFile>'
    )


HUGE = "0 99999 0 99999 0 99999"
ZLIB = 'compressor="vtkZLibDataCompressor"'
PACKED = zlib.compress(bytes(48))
CUT_BASE64 = piece(binary(words(48) + bytes(48)).replace("AAAAAA==", "!AAAAA=="))
BAD = {
    "comma in the spacing": (image(place='Spacing="0,1 0,1 0,1"'), "'Spacing' must be 3 finite"),
    "comma in the last number": (image(place='Origin="0 0 1,5"'), "decimals with a point"),
    "two numbers": (image(place='Origin="1 2"'), "'Origin' must be 3"),
    "four numbers": (image(place='Spacing="1 2 3 4"'), "'Spacing' must be 3"),
    "short direction": (image(place='Direction="-1 0 0 1"'), "'Direction' must be 9"),
    "long extent": (image(piece(extent=EXTENT + " 5")), "'Extent' must be 6 whole"),
    "piece outside": (image(whole="0 1 0 1 0 1"), "not within the WholeExtent"),
    "comma in the last value": (image(piece(array(TEXT + ",5"))), "value 12 is '11,5'"),
    "more values": (image(piece(array(TEXT + " 12"))), "13 values, but the file describes 12"),
    "more bytes": (image(piece(binary(words(96) + bytes(96)))), "24 values"),
    "no name": (image(piece(array() + array(name=""))), "has no Name"),
    "one name twice": (image(piece(array() * 2)), "two arrays"),
    "damaged base64": (image(CUT_BASE64), "damaged"),
    "damaged base64 in pieces": (image(CUT_BASE64 * 2), "damaged"),
    "gap": (
        image(piece() + piece(extent="0 2 0 1 3 4"), whole="0 2 0 1 0 4"),
        "none of its pieces has the points 0:3,0:2,2:3",
    ),
    "comma in field data": (
        image(
            "<FieldData>"
            + array("0,5", 'format="ascii" NumberOfTuples="1"', 'Name="TimeValue"')
            + "</FieldData>"
            + piece()
        ),
        "'TimeValue'",
    ),
    "huge text": (image(piece(extent=HUGE), whole=HUGE), "describes 1000000000000000"),
    "huge binary": (image(piece(binary(words(2**32 - 4)), HUGE), whole=HUGE), "promises more"),
    "endless blocks": (image(piece(binary(words(2**32 - 1, 48, 0))), root=ZLIB), "promises more"),
    "empty blocks": (
        image(piece(binary(words(1, 0, 48, len(PACKED)), PACKED)), root=ZLIB),
        "damaged",
    ),
    "deep": (image("<a>" * 300000 + "</a>" * 300000), "damaged"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_image_is_refused(name):
    text, cause = BAD[name]
    Path("a.vti").write_text(text)
    assert cause in refusal("a.vti")


def test_number_lists_of_other_files_are_checked_too():
    Path("a.vti").write_text(image())
    Path("a.pvti").write_text(
        f'<VTKFile type="PImageData"><PImageData WholeExtent="{EXTENT}" Spacing="0,1 0,1 0,1">'
        f'<Piece Extent="{EXTENT}" Source="a.vti"/></PImageData></VTKFile>'
    )
    assert "'Spacing'" in refusal("a.pvti")

    axes = f"<Coordinates>{array('0 1 2')}{array('0 1')}{array('0 1,5')}</Coordinates></Piece>"
    Path("a.vtr").write_text(
        image().replace("ImageData", "RectilinearGrid").replace("</Piece>", axes)
    )
    assert "'1,5'" in refusal("a.vtr")

    points = array(form='format="ascii" NumberOfComponents="3"')
    for count in (3, 10**15):
        Path("a.vtp").write_text(
            f'<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="{count}">'
            f"<Points>{points}</Points></Piece></PolyData></VTKFile>"
        )
        assert f"12 values, but the file describes {count} x 3" in refusal("a.vtp")


def test_one_piece_of_a_larger_image_is_not_padded():
    Path("a.vti").write_text(image(piece(extent="4 6 0 1 0 1"), whole="0 9 0 9 0 9"))
    np.testing.assert_array_equal(converted("a.vti"), np.arange(12).reshape(2, 2, 3))
    assert stored_grid()["origin"] == [4, 0, 0]


ENCODINGS = {
    "text": "w.SetDataModeToAscii()",
    "inline": "w.SetDataModeToBinary(); w.SetCompressorTypeToNone(); w.SetByteOrderToBigEndian()",
    "zlib": "w.SetDataModeToBinary(); w.SetBlockSize(1000)",
    "raw": "w.EncodeAppendedDataOff(); w.SetCompressorTypeToNone(); w.SetByteOrderToBigEndian()",
    "lz4": "w.EncodeAppendedDataOff(); w.SetCompressorTypeToLZ4(); w.SetHeaderTypeToUInt64()",
    "lzma": "w.SetCompressorTypeToLZMA(); w.SetByteOrderToBigEndian()",
}


def test_every_encoding_that_vtk_writes_alone_and_on_ranks():
    random = np.random.default_rng(0)
    points = random.integers(-99, 99, (18, 19, 10, 3)).astype("f4") / 4
    cells = random.integers(0, 999, (17, 18, 9)).astype("i8")
    hidden = 2 * (random.random(points.shape[:3]) < 0.1).astype("u1")
    np.savez("arrays.npz", v=points.reshape(-1, 3), id=cells.ravel(), vtkGhostType=hidden.ravel())
    pvpython(
        f"""
        from vtkmodules.util.numpy_support import numpy_to_vtk
        from vtkmodules.vtkCommonDataModel import vtkImageData
        from vtkmodules.vtkIOXML import vtkXMLImageDataWriter
        image = vtkImageData()
        image.SetExtent(-3, 6, 5, 23, 1, 18)
        for name, values in np.load("arrays.npz").items():
            array = numpy_to_vtk(values, deep=True)
            array.SetName(name)
            (image.GetCellData() if name == "id" else image.GetPointData()).AddArray(array)
        for name, settings in {ENCODINGS!r}.items():
            w = vtkXMLImageDataWriter()
            w.SetInputData(image)
            w.SetFileName(name + ".vti")
            exec(settings)
            w.Write()
        """
    )
    for name, ranks in zip(ENCODINGS, [None, 2, 7, 4, None, None], strict=True):
        wavepatch("convert", f"{name}.vti", "out.wvp", "--overwrite", "--patch", 8, ranks=ranks)
        for field, values in {"v": points, "id": cells, "vtkGhostType": hidden}.items():
            np.testing.assert_array_equal(extracted("--field", field), values, name, strict=True)
        assert stored_grid()["origin"] == [-3, 5, 1]
    wavepatch("convert", "lz4.vti", "out.wvp", "--overwrite", "--field", "id")
    assert [field["name"] for field in stored_grid()["fields"]] == ["id", "vtkGhostType"]
    assert "its arrays: 'id', 'v'" in refusal("lz4.vti", "--field", "T")
