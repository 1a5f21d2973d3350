"""AMR meshes in ParaView: measured, drawn, refined and saved."""

import numpy as np
import pytest
import wavepatch
from amr_meshes import finest, shell
from programs import pvpython, skip_in_paraview_6, skip_unless_it_can_save_on
from programs import wavepatch as cli
from window import (
    APPLY,
    PANEL,
    SETTLE,
    add_filter,
    check,
    open_and_apply,
    play,
    select,
    set_reader,
)

SCENE = """
        view = CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0)
        centre = [0.5, 0.45, 0.4]
        def look(position, focus=centre, angle=30):
            Render()
            view.CameraPosition, view.CameraFocalPoint = position, focus
            view.CameraViewAngle = angle
        def total(source, name):
            return fetched(IntegrateVariables(source), name, where=1)[0]
        def cut(source, z=0.41):
            plane = Slice(source)
            plane.SliceType.Normal, plane.SliceType.Origin = [0, 0, 1], [0, 0, z]
            return plane
"""


def written(name, **options):
    wavepatch.write(name, shell(**options))
    return wavepatch.open(name)[0].amr[""]


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("ratios", [(2, 2), ((1, 4, 2), 2)], ids=["even", "uneven"])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_filters_count_each_place_once(ranks, ratios):
    mesh = written("a.wvp", ratios=ratios)
    r, level = finest(mesh, "r"), finest(mesh, "level")
    np.save("levels.npy", level)
    layer = int(0.41 * len(r))
    pvpython(
        SCENE
        + f"""
        reader = WavePatchReader(FileName="a.wvp")
        half = Clip(Calculator(reader, AttributeType="Cell Data", Function="2 * r"))
        half.ClipType.Normal, half.ClipType.Origin = [1, 1, 0], [0.5, 0.5, 0]
        plane, points = cut(reader), CellDatatoPointData(reader)
        line, probe = PlotOverLine(reader), ProbeLocation(reader)
        levels, random = np.load("levels.npy"), np.random.default_rng(0)
        for reader.Progressive, reader.MemoryBudget in (0, 999), (1, 1), (0, 1), (1, 999):
            assert np.isclose(total(reader, "Volume"), 1)
            assert np.isclose(total(reader, "r"), {r.mean()})
            assert np.isclose(total(reader, "level"), {level.mean()})
            assert np.isclose(total(reader, "face_x"), 0.5)
            assert np.isclose(total(plane, "Area"), 1)
            assert np.isclose(total(plane, "level"), {level[layer].mean()})
            assert np.isclose(total(half, "Volume"), 0.5, rtol=1e-5)
            for source, name in (reader, "node_r"), (points, "r"):
                for size in 0.3, 0.36:
                    sphere = Contour(source, ContourBy=["POINTS", name], Isosurfaces=[size])
                    assert np.isclose(total(sphere, "Area"), 4 * np.pi * size**2, rtol=0.03), name
            for _ in range(6):
                # Just beside the faces of cells, where those of several sizes meet.
                y, z = (random.integers(4, 12, 2) + random.choice([-0.01, 0.01], 2)) / 16
                line.Point1, line.Point2 = [0.0007, y, z], [0.9991, y, z]
                places = np.linspace(line.Point1, line.Point2, 1001)
                cells = (places * levels.shape[::-1]).astype(int)
                expected = levels[tuple(cells.T[::-1])]
                assert np.count_nonzero(fetched(line, "level", 0.0) != expected) < 4, (y, z)
                assert not np.isnan(fetched(line, "node_r")).any()
                probe.ProbeType.Center = [0.7497, y, z]
                assert fetched(probe, "level", 0.0)[0] == levels[tuple(cells[749][::-1])]
        coarser = WavePatchReader(FileName="a.wvp", Refinement=1)
        assert np.isclose(total(coarser, "level"), {finest(mesh, "level", 1).mean()})
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("portable")
def test_pictures_are_those_of_the_finest_cells(ranks):
    mesh = written("a.wvp", cells=32, ratios=(2, 2), box=16)
    wavepatch.write("uniform.wvp", {name: mesh[name].at_refinement(2) for name in ("r", "level")})
    pvpython(
        SCENE
        + """
        def clipped(reader):
            half = Clip(reader)
            half.ClipType.Normal, half.ClipType.Origin = [0.2, 0.1, 1], centre
            return half
        def contour(reader):
            points = CellDatatoPointData(reader)
            return Contour(points, ContourBy=["POINTS", "r"], Isosurfaces=[0.3])

        for make in cut, clipped, contour, None:
            style = "Surface" if make else "Volume"
            pictures = []
            for name, progressive in ("uniform", 0), ("a", 1), ("a", 0):
                reader = WavePatchReader(FileName=name + ".wvp", Progressive=progressive)
                if name == "a" and style == "Volume" and not progressive:
                    reader.Resample = 1
                shown = make(reader) if make else reader
                display = Show(shown)
                ColorBy(display, ("POINTS", "r") if make is contour else ("CELLS", "level"))
                GetColorTransferFunction("level").RescaleTransferFunction(0, 2)
                GetColorTransferFunction("r").RescaleTransferFunction(0, 1)
                opacities = [0, 0, 0.5, 0, 1, 0, 0.5, 0, 2, 0.1, 0.5, 0]
                GetOpacityTransferFunction("level").Points = opacities
                display.SetRepresentationType(style)
                if style == "Volume":
                    display.ScalarOpacityUnitDistance = 0.02
                look([1.2, 1.4, 2.4])
                settle(reader)
                pictures.append(picture(f"{make.__name__ if make else style}-{name}-{progressive}"))
                Hide(shown)
            uniform, *others = pictures
            assert differing(uniform, uniform[:1]) > 0.05, make
            assert max(differing(uniform, other) for other in others) < 0.01, make
        """,
        ranks=ranks,
        display=True,
    )


@pytest.mark.usefixtures("either_plugin")
def test_it_refines_where_the_camera_looks_and_outlines_the_boxes():
    mesh = written("a.wvp", cells=256, ratios=(2, 4, 4), box=32, dimensions=2)
    boxes = sum(len(mesh.boxes(r)) for r in range(4))
    pvpython(
        SCENE
        + f"""
        reader = WavePatchReader(FileName="a.wvp", Progressive=1, MemoryBudget=50)
        display = Show(reader, Representation="Surface")
        ColorBy(display, ("CELLS", "level"))
        GetColorTransferFunction("level").RescaleTransferFunction(0, 3)
        assert status(reader)["fraction_by_refinement"][3] == 0
        look([0.5, 0.5, 3], [0.5, 0.5, 0])
        far = settle(reader)
        assert far["sharp"] and far["fraction_by_refinement"][3] == 0, far
        look([0.8, 0.45, 0.05], [0.8, 0.45, 0])
        near = settle(reader)
        assert near["sharp"] and 0 < near["fraction_by_refinement"][3] < 0.2, near
        assert near["bytes_read"] < near["stored_bytes"] / 2, near
        refined = picture("refined")
        reader.Progressive = 0
        assert differing(refined, picture("whole")) < 0.01 < differing(refined, refined[:1])

        display.SetRepresentationType("Outline")
        for reader.Progressive in 0, 1:
            Render()
            drawn = display.SMProxy.GetRepresentedDataInformation()
            assert drawn.GetNumberOfPoints() == 8 * {boxes}, drawn.GetNumberOfPoints()
        """,
        display=True,
    )


@pytest.mark.parametrize("ratios", [(2, 2), ((1, 4, 2), 2)], ids=["even", "uneven"])
@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("compiled")
def test_a_volume_is_drawn_whatever_the_reader_was_when_first_shown(ratios):
    written("a.wvp", ratios=ratios)
    pvpython(
        SCENE
        + """
        for first in 0, 1:
            reader = WavePatchReader(FileName="a.wvp", Progressive=first)
            display = Show(reader)
            ColorBy(display, ("CELLS", "level"))
            display.SetRepresentationType("Volume")
            look([1.2, 1.4, 2.4])
            for reader.Progressive in first, 1 - first, first:
                seen = picture(f"{first}-{reader.Progressive}")
                assert differing(seen, seen[:1]) > 0.1, (first, reader.Progressive)
            Hide(reader)
        """,
        display=True,
    )


@pytest.mark.usefixtures("either_plugin")
@pytest.mark.quick_with("portable")
def test_a_mesh_with_a_hole_has_inner_walls_and_all_boxes_are_outlined():
    field = wavepatch.OutputAmrField()
    for start in (0, 0, 0), (0, 0, 4), (0, 4, 0):
        field.add_box(0, np.ones((4, 4, 4)), start)
    wavepatch.write(
        "l.wvp", wavepatch.OutputAmr({"f": field}, shape=(4, 8, 8), ratios=[], allow_gaps=True)
    )
    mesh = written("a.wvp")
    pvpython(
        SCENE
        + f"""
        walls = Show(OpenDataFile("l.wvp"), Representation="Surface").SMProxy
        reader = WavePatchReader(FileName="a.wvp", Refinement=1)
        outline = Show(reader, Representation="Outline").SMProxy
        Render()
        assert walls.GetRepresentedDataInformation().GetNumberOfCells() >= 14 * 16
        boxes = outline.GetRepresentedDataInformation().GetNumberOfPoints() / 8
        assert boxes == {len(mesh.boxes(0)) + len(mesh.boxes(1))}, boxes
        """,
        display=True,
    )


def assert_same_mesh(path, expected, names):
    (saved,) = wavepatch.open(path)[-1].amr.values()
    assert (saved.shape, saved.ratios, saved.spacing) == (
        expected.shape,
        expected.ratios,
        expected.spacing,
    )
    assert sorted(saved) == sorted(names)
    for r in range(expected.refinements):
        assert saved.boxes(r) == expected.boxes(r)
        for name in set(names) - {"face_x"}:
            assert all(map(np.array_equal, saved[name].read_boxes(r), expected[name].read_boxes(r)))


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("either_plugin")
def test_save_data_keeps_the_boxes(ranks):
    skip_unless_it_can_save_on(ranks)
    meshes = {"a": written("a.wvp"), "flat": written("flat.wvp", dimensions=2, ratios=(4,))}
    meshes["plain"] = written("plain.wvp", ratios=())
    pvpython(
        """
        for name in "a", "flat", "plain":
            for progressive in 0, 1:
                reader = WavePatchReader(FileName=name + ".wvp", Progressive=progressive)
                SaveData(f"{name}-{progressive}.wvp", reader)
        """,
        ranks=ranks,
    )
    for name, mesh in meshes.items():
        for progressive in 0, 1:
            assert_same_mesh(f"{name}-{progressive}.wvp", mesh, list(mesh))


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.usefixtures("compiled_plugin")
def test_the_extractor_saves_paraviews_own_amr(public_data, ranks):
    skip_in_paraview_6("the AMReX reader crashes")
    plotfile = public_data / "amr/blast_3levels"
    cli("convert", plotfile, "expected.wvp")
    pvpython(
        f"""
        reader = AMReXBoxLibGridReader(FileNames=[{str(plotfile)!r}], Level=9)
        reader.CellArrayStatus = ["density"]
        CreateExtractor("WavePatch", reader).Writer.FileName = "saved.wvp"
        SaveExtracts(ExtractsOutputDirectory="out")
        """,
        ranks=ranks,
    )
    assert_same_mesh("out/saved.wvp", wavepatch.open("expected.wvp")[0].amr[""], ["density"])


@pytest.mark.usefixtures("compiled_plugin", "without_questions")
def test_the_window_refines_and_fixes_a_refinement():
    written("a.wvp", dimensions=2)
    play(
        [
            *open_and_apply("a.wvp"),
            check(f"{PANEL}/levels", "\n".join(f"all of refinement {r}" for r in range(3))),
            check(f"{PANEL}/fixLevel", "Fix refinement"),
            *add_filter("Clip"),
            APPLY,
            *select(0),
            *set_reader(Level=1, Progressive=0),
            *SETTLE,
            check(f"{PANEL}/levels", "up to refinement 1 of 2"),
            *set_reader(Progressive=1),
            *SETTLE,
            check(f"{PANEL}/progress", "As sharp as the view needs"),
        ]
    )
