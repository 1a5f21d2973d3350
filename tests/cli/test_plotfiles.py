"""AMReX's plotfiles, checked against ParaView's readers and against the files' own bytes."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from converting import refusal
from plotfiles import fabs
from programs import info, pvpython, wavepatch
from wavepatch import open as open_dataset

# ParaView's reader crashes on the ratios of the last.
PLOTFILES = ["blast_3levels", "blast_ratio4", "flame_2d", "wakefield_particles"]
UNEVEN = "wakefield_2d_ratio2x4"

BY_PARAVIEW = """
    import pickle
    from vtkmodules.util.numpy_support import vtk_to_numpy
    found = {}
    for path in PATHS:
        reader = AMReXBoxLibGridReader(FileNames=[path], Level=99)
        reader.CellArrayStatus = list(reader.CellArrayStatus.Available)
        tree = output(reader)
        boxes = found[path.split("/")[-1]] = []
        for level in range(tree.GetNumberOfLevels()):
            for box in (tree.GetDataSet(level, i) for i in range(tree.GetNumberOfDataSets(level))):
                arrays = {name: vtk_to_numpy(box.GetCellData().GetArray(name)).copy()
                          for name in reader.CellArrayStatus}
                boxes.append((level, box.GetOrigin(), box.GetDimensions(), arrays))
    from vtkmodules.vtkIOAMR import vtkAMReXParticlesReader
    reader = vtkAMReXParticlesReader()
    reader.SetPlotFileName(path)
    reader.SetParticleType("electrons")
    reader.Update()
    parts = leaves(reader.GetOutput())
    found["electrons"] = {
        name: np.concatenate([vtk_to_numpy(part.GetPointData().GetArray(name)) for part in parts])
        for name in map(parts[0].GetPointData().GetArrayName, range(6))
    }
    found["electrons"]["position"] = np.concatenate(
        [vtk_to_numpy(part.GetPoints().GetData()) for part in parts])
    pickle.dump(found, open("found.pickle", "wb"))
"""


@pytest.fixture(scope="module")
def by_paraview(public_data, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("paraview"))
        paths = [str(public_data / "amr" / name) for name in PLOTFILES]
        pvpython(BY_PARAVIEW.replace("PATHS", repr(paths)))
        return pickle.loads(Path("found.pickle").read_bytes())


def conversions(path, ranks):
    """A lossless step and a lossy one."""
    for name, options in ("exact.wvp", []), ("lossy.wvp", ["--relative-tolerance", 1e-3]):
        wavepatch("convert", path, name, *options, ranks=ranks)
        yield open_dataset(name)[0]


def assert_within(read, written, tolerance):
    if tolerance == 0:
        assert read.tobytes() == written.tobytes()
    assert np.abs(read.ravel() - written.ravel()).max() <= tolerance


@pytest.mark.parametrize("ranks", [1, 3, 8])
@pytest.mark.parametrize("name", PLOTFILES)
def test_every_box_comes_back(public_data, by_paraview, name, ranks):
    for step, fraction in zip(
        conversions(public_data / "amr" / name, ranks), (0, 1e-3), strict=True
    ):
        mesh = step.amr[""]
        axes = len(mesh.shape)
        assert sum(len(mesh.boxes(r)) for r in range(mesh.refinements)) == len(by_paraview[name])
        assert list(mesh) == list(by_paraview[name][0][3])
        for key, field in mesh.items():
            values = np.concatenate([arrays[key] for *_, arrays in by_paraview[name]])
            assert field.tolerance[0] == pytest.approx(fraction * np.ptp(values))
            read = [
                dict(zip(mesh.boxes(r), field.read_boxes(r), strict=True))
                for r in range(mesh.refinements)
            ]
            for level, origin, points, arrays in by_paraview[name]:
                corner = np.subtract(origin, mesh.origin) / mesh.at_refinement(level).spacing
                start = np.round(corner[:axes]).astype(int)[::-1]
                box = tuple(start), tuple(start + points[:axes][::-1] - 1)
                assert_within(read[level][box], arrays[key], field.tolerance[0])
        for particles in step.particles.values():
            read, written = particles.read(), by_paraview["electrons"]
            assert set(read) == set(written)
            orders = [np.lexsort(one["position"].T) for one in (read, written)]
            for key, field in particles.fields.items():
                expected = written[key][orders[1]].astype(field.dtype)
                assert_within(read[key][orders[0]], expected, max(field.tolerance))
        assert bool(step.particles) == (name == "wakefield_particles")


@pytest.mark.parametrize("ranks", [1, 3, 8])
def test_uneven_ratios_and_staggered_fields(public_data, ranks):
    path = public_data / "amr" / UNEVEN
    for step in conversions(path, ranks):
        mesh = step.amr[""]
        assert mesh.ratios == [(4, 2)] and len(step.particles["electrons"]) == 3556
        assert step.attributes == {"warpx_job_info": (path / "warpx_job_info").read_text()}
        assert [field.nodal for field in mesh.values()] == ["", "", "", "y", "xy"]
        for r in 0, 1:
            for component, (name, field) in enumerate(mesh.items()):
                if field.nodal:
                    written = fabs(path / f"raw_fields/Level_{r}", name, 4)
                else:
                    written = fabs(path / f"Level_{r}", "Cell")
                assert sorted(written) == sorted(box.start for box in mesh.boxes(r))
                for box, read in zip(mesh.boxes(r), field.read_boxes(r), strict=True):
                    expected = written[box.start][0 if field.nodal else component]
                    assert_within(read, expected, field.tolerance[0])


def test_a_series_becomes_steps(public_data):
    names = [public_data / "amr" / name for name in ("blast_3levels", "blast_ratio4")]
    wavepatch("convert", *names, "run.wvp", "--field", "density", ranks=2)
    assert [(step["step"], step["time"]) for step in info("run.wvp")["steps"]] == [
        (14, 0.015),
        (33, 0.045),
    ]
    assert [step.amr[""].refinements for step in open_dataset("run.wvp")] == [2, 3]


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize(
    "damaged",
    [
        "Header",
        "Level_1/Cell_H",
        "Level_1/Cell_D_00000",
        "raw_fields/Level_0/Ex_fp_D_00000",
        "electrons/Header",
        "electrons/Level_1/DATA_00000",
    ],
)
def test_a_cut_or_missing_file_is_named(public_data, damaged, ranks):
    shutil.copytree(public_data / "amr" / UNEVEN, "plt", copy_function=shutil.copyfile)
    path = Path("plt", damaged)
    path.parent.chmod(0o755)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    assert str(path) in refusal("plt", ranks=ranks)
    if ranks is None:
        path.unlink()
        assert str(path) in refusal("plt")
