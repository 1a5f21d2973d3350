"""Curvilinear and unstructured meshes in ParaView: read, measured, drawn, refined and saved."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import vtk_meshes as meshes
from programs import ROOT, pvpython, run, skip_unless_it_can_save_on
from programs import wavepatch as cli
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON, VTK_TETRA
from window import APPLY, PANEL, SETTLE, add_filter, check, open_and_apply, play, select, set_reader

SCENE = """
        import vtk_meshes as meshes
        view = CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
        def look(position, focus):
            Render()
            view.CameraPosition, view.CameraFocalPoint = position, focus
        def total(source, name, where=1):
            return fetched(IntegrateVariables(source), name, where=where)[0]
        def cells(source):
            source.UpdatePipeline()
            return source.GetDataInformation().GetNumberOfCells()
        def cut(source):
            plane = Slice(source)
            plane.SliceType.Normal, plane.SliceType.Origin = [0.1, 0.2, 1], [0, 1.5, 0.41]
            return plane
        def clipped(source):
            half = Clip(source)
            half.ClipType.Normal, half.ClipType.Origin = [0.1, 0.2, 1], [0, 1.5, 0.41]
            return half
        def contour(source):
            return Contour(source, ContourBy=["POINTS", "r"], Isosurfaces=[1.6])
"""
FILES = ["bluntfin.vts", "aerofoil.vtm", "notch_quadratic.vtu", "buildings_polyhedra.vtu"]
FILES += ["buildings_surface.vtp"]


def pipe(kind, size=(33, 130, 66)):
    """The same cells as a.wvp and as the file whose name it returns. They have coarse pictures."""
    mesh = meshes.half_pipe(size)
    x, y, z = meshes.positions(mesh).T
    meshes.add_array(mesh.GetPointData(), "wave", np.sin(9 * x) * np.cos(7 * y + 5 * z))
    meshes.add_array(mesh.GetPointData(), "ripple", np.sin(60 * x) * np.cos(50 * y))
    if kind == "vtu":
        mesh = meshes.as_unstructured(mesh)
    meshes.write(mesh, f"in.{kind}")
    cli("convert", f"in.{kind}", "a.wvp")
    return f"in.{kind}"


@pytest.mark.usefixtures("either_plugin")
def test_a_script_gets_what_the_files_hold(public_data):
    shutil.copytree(public_data / "meshes", "meshes")  # ParaView 6 runs where it cannot see them.
    for name in FILES:
        cli("convert", f"meshes/{name}", f"{name}.wvp", "--relative-tolerance", 1e-3)
    pvpython(
        f"""
        import vtk_meshes as meshes
        for name in {FILES}:
            expected = leaves(meshes.read("meshes/" + name))
            found = leaves(output(OpenDataFile(name + ".wvp")))
            for ours, theirs in zip(found, expected, strict=True):
                meshes.assert_same(ours, theirs, 1e-3 if len(found) == 1 else 1)
        """
    )


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("kind", ["vts", "vtu"])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_filters_measure_every_cell_once(kind, ranks):
    pvpython(
        SCENE
        + f"""
        def measures(source):
            probe = ProbeLocation(source)
            probe.ProbeType.Center = [0.3, 1.5, 0.4]
            return [
                total(source, "Volume"), total(source, "wave", 0), total(cut(source), "Area"),
                total(clipped(source), "Volume"), total(contour(source), "Area"),
                fetched(probe, "wave", 0.0)[0],
            ]
        expected = measures(OpenDataFile({pipe(kind)!r}))
        for progressive, budget in (0, 999), (1, 999), (1, 60):
            reader = WavePatchReader(FileName="a.wvp", Progressive=progressive, MemoryBudget=budget)
            found = measures(reader)
            assert np.allclose(found, expected, rtol=1e-4), (progressive, budget, found, expected)
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("kind", ["vts", "vtu"])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("portable")
def test_refined_pictures_are_those_of_the_whole_mesh(kind, ranks):
    pvpython(
        SCENE
        + f"""
        for make in cut, clipped, contour, None, "both":
            pictures = []
            whole = OpenDataFile({pipe(kind)!r})
            for reader in whole, WavePatchReader(FileName="a.wvp", Progressive=1):
                shown = make(reader) if callable(make) else reader
                if make == "both":
                    ColorBy(Show(plane := cut(reader)), ("POINTS", "wave"))
                # Walls between chunks or ranks would show through.
                Show(shown, Representation="Surface", Opacity=1 if callable(make) else 0.5)
                ColorBy(GetDisplayProperties(shown), ("POINTS", "wave"))
                GetColorTransferFunction("wave").RescaleTransferFunction(-1, 1)
                look([1, -3, 5], [0, 1, 0.5])
                if pictures:
                    assert settle(reader)["sharp"]
                pictures.append(picture(f"{{getattr(make, '__name__', make)}}-{{len(pictures)}}"))
                Hide(shown)
                if make == "both":
                    Hide(plane)
            assert differing(pictures[0], pictures[0][:1]) > 0.05, make
            assert differing(*pictures) < 0.01, (make, differing(*pictures))
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.parametrize("kind", ["vts", "vtu"])
@pytest.mark.usefixtures("either_plugin")
def test_the_first_picture_reads_little_and_it_refines_where_the_camera_looks(kind):
    pipe(kind, (65, 800, 65) if kind == "vts" else (33, 300, 66))
    stored = sum(file.stat().st_size for file in Path("a.wvp").rglob("*.bin"))
    pvpython(
        SCENE
        + f"""
        reader = WavePatchReader(FileName="a.wvp", Progressive=1)
        ColorBy(Show(reader, Representation="Surface"), ("POINTS", "ripple"))
        GetColorTransferFunction("ripple").RescaleTransferFunction(-1, 1)
        look([0, 1, 30], [0, 1, 0])
        assert status(reader)["bytes_read"] < {stored / 5}, status(reader)
        look([1.5, 0.2, 1.3], [1.5, 0.2, 1])
        Render()
        assert not status(reader)["sharp"]
        near = settle(reader)
        assert near["sharp"] and near["bytes_read"] < {stored / 2}, near
        full = near.get("full_chunks") or near["patches_by_level"][0]
        assert 0 < full < near.get("chunks", near.get("patches")) / 2, near
        refined = picture("refined")
        reader.Progressive = 0
        assert differing(refined, picture("whole")) < 0.01 < differing(refined, refined[:1])
        """,
        display=True,
    )


@pytest.mark.parametrize("kind", ["vts", "vtu"])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_a_volume_and_an_outline_are_drawn(kind):
    pipe(kind, (9, 40, 9) if kind == "vts" else (33, 130, 66))
    pvpython(
        SCENE
        + """
        for progressive in 0, 1:
            reader = WavePatchReader(FileName="a.wvp", Progressive=progressive, MemoryBudget=30)
            display = Show(reader)
            ColorBy(display, ("POINTS", "wave"))
            for style, least in ("Volume", 0.1), ("Outline", 0.005), ("Wireframe", 0.02):
                display.SetRepresentationType(style)
                look([1, -3, 5], [0, 1, 0.5])
                settle(reader)
                seen = picture(f"{style}-{progressive}")
                assert differing(seen, seen[:1]) > least, (style, progressive)
            Hide(reader)
        """,
        display=True,
    )


@pytest.mark.usefixtures("either_plugin")
def test_ranks_get_ghost_layers_on_request():
    mesh = meshes.block_of_cells(VTK_HEXAHEDRON, (40, 40, 40))
    meshes.write(mesh, "in.vtu")
    cli("convert", "in.vtu", "a.wvp")
    pvpython(
        SCENE
        + """
        reader = WavePatchReader(FileName="a.wvp")
        assert np.isclose(total(reader, "Volume"), 40**3) and cells(reader) > 40**3
        assert total(ExtractSurface(reader), "Area") == 6 * 40**2
        # A point takes the mean of its cells, so it needs those of the other ranks.
        areas = [
            total(Contour(CellDatatoPointData(source), ContourBy="n", Isosurfaces=[32000]), "Area")
            for source in (reader, OpenDataFile("in.vtu"))
        ]
        assert np.isclose(*areas, rtol=1e-6), areas
        """,
        ranks=3,
        display=True,
    )


@pytest.mark.usefixtures("either_plugin")
def test_a_rotated_image_is_an_image_in_its_place():
    meshes.write(meshes.rotated_image(), "in.vti")
    cli("convert", "in.vti", "a.wvp")
    pvpython(
        """
        expected = output(OpenDataFile("in.vti"))
        reader = WavePatchReader(FileName="a.wvp")
        found = output(reader)
        assert found.IsA("vtkImageData")
        for point in 0, 17, expected.GetNumberOfPoints() - 1:
            assert np.allclose(found.GetPoint(point), expected.GetPoint(point))
        for reader.Progressive in 0, 1:
            probe = ProbeLocation(reader)
            probe.ProbeType.Center = expected.GetPoint(133)
            assert fetched(probe, "n", 0.0)[0] == 133
        """
    )


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("either_plugin")
def test_save_data_keeps_the_mesh(public_data, ranks):
    skip_unless_it_can_save_on(ranks)
    meshes.write(meshes.block_of_cells(VTK_TETRA, (15, 15, 15)), "cubes.vtu")
    names = [name for name in FILES if not name.endswith(".vtm")]
    copies = [shutil.copy(public_data / "meshes" / name, name) for name in names]
    sources = [Path(name) for name in ("cubes.vtu", *copies)]
    cli("convert", "cubes.vtu", "a.wvp")
    pvpython(
        f"""
        for number, path in enumerate({[str(source) for source in sources]}):
            SaveData(f"{{number}}.wvp", OpenDataFile(path))
        for progressive in 0, 1:
            reader = WavePatchReader(FileName="a.wvp", Progressive=progressive)
            SaveData(f"a{{progressive}}.wvp", reader)
        """,
        ranks=ranks,
    )
    for number, source in enumerate(sources):
        cli("extract", f"{number}.wvp", f"{number}{source.suffix}")
        meshes.assert_same(meshes.read(f"{number}{source.suffix}"), meshes.read(source))
    for name in "a0", "a1":
        cli("extract", f"{name}.wvp", f"{name}.vtu")
        found, expected = meshes.read(f"{name}.vtu"), meshes.read("cubes.vtu")
        assert found.GetNumberOfPoints() == expected.GetNumberOfPoints()
        assert sorted(meshes.arrays(found)[1, "n"]) == [*range(expected.GetNumberOfCells())]


@pytest.mark.usefixtures("compiled_plugin")
def test_pvbatch_extracts_a_region():
    meshes.write(meshes.block_of_cells(VTK_HEXAHEDRON, (40, 40, 40)), "in.vtu")
    cli("convert", "in.vtu", "a.wvp")
    script = ROOT / "paraview-plugin/extract_region.py"
    run("pvbatch", script, "a.wvp", "part.pvtu", "--bounds", "18.5:21.5,:,:", ranks=3)
    found = meshes.read("part.pvtu")
    assert (found.GetBounds(), found.GetNumberOfCells()) == ((18, 22, 0, 40, 0, 40), 4 * 40**2)


@pytest.mark.usefixtures("compiled_plugin", "without_questions")
def test_the_window_refines_an_unstructured_mesh():
    pipe("vtu")
    play(
        [
            *open_and_apply("a.wvp"),
            check(f"{PANEL}/progress", "As sharp as the view needs"),
            *add_filter("Clip"),
            APPLY,
            *select(0),
            *set_reader(Progressive=0),
            *SETTLE,
            check(f"{PANEL}/progress", "Loaded whole"),
        ]
    )
