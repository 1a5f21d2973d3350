"""Particles and cells are compared whatever their order."""

import numpy as np
import pytest
import wavepatch
from wavepatch import OutputField, OutputParticles, OutputUnstructured

COUNT = 4000


def cloud(with_ids):
    """A dense clump in a thin gas."""
    random = np.random.default_rng(0)
    position = random.random((COUNT, 3)) * np.where(np.arange(COUNT) % 2, 1, 0.02)[:, None]
    mass = random.random(COUNT).astype("f4")
    mass[::100] = np.nan
    return {"position": position, "mass": mass} | ({"id": np.arange(COUNT)} if with_ids else {})


def differences(first, second):
    assert not wavepatch.compare(second, first)
    return "\n".join(wavepatch.compare(first, second).differences)


@pytest.mark.parametrize("with_ids", [False, True])
@pytest.mark.parametrize("tolerances", [(0, 0), (0, 0.1), (0.01, 0), (0.01, 0.1), (0.3, 0.3)])
def test_particles_and_their_copies(with_ids, tolerances):
    options = dict(zip(("position_tolerance", "tolerance"), tolerances, strict=True))
    fields = cloud(with_ids)
    wavepatch.write("run.wvp", particles={"dust": fields}, **options)
    looser = {name: 1.3 * value for name, value in options.items()}
    wavepatch.write("copy.wvp", wavepatch.open("run.wvp"), **looser)
    for first in OutputParticles(fields), "run.wvp":
        for second in "run.wvp", "copy.wvp":
            assert wavepatch.compare(first, second)
            assert wavepatch.compare(second, first)
    fields["mass"][77] += 2
    assert "'mass' of the particle set" in differences(OutputParticles(fields), "run.wvp")
    fewer = OutputParticles({name: values[1:] for name, values in fields.items()})
    assert "3999 particles in the first input, but 4000" in differences(fewer, "run.wvp")


def test_each_particle_has_one_partner():
    """The nearest is not always the right one, and no particle stands for two."""

    def line(*places, error=0.0):
        position = np.array([[x, 0.0] for x in places])
        return OutputParticles({"position": OutputField(position, inherited_error=error)})

    assert wavepatch.compare(line(3.6, 2.6, 1.6, 4.6), line(1, 2, 3, 4, error=0.7))
    assert not wavepatch.compare(line(1, 1, 3), line(1, 3, 3))
    assert not wavepatch.compare(line(1, 1.1, 3), line(1, 3, 3.1, error=0.5))


def test_values_stay_with_their_particles():
    fields = cloud(with_ids=True)
    for name in "mass", "id":
        swapped = fields | {name: fields[name][[0, 2, 1, *range(3, COUNT)]]}
        comparison = wavepatch.compare(OutputParticles(fields), OutputParticles(swapped))
        assert not comparison
    large = fields | {"id": fields["id"] + 2**60}
    moved = large | {"id": large["id"] + (fields["id"] == 5)}
    comparison = wavepatch.compare(OutputParticles(large), OutputParticles(moved))
    assert [field.beyond_bound for field in comparison] == [0, 0, 1]


def quads(size=12):
    y, x = np.indices((size + 1, size + 1)).reshape(2, -1)
    corner = np.flatnonzero((x < size) & (y < size))
    return np.stack([x, y], 1) / size, corner[:, None] + [0, 1, size + 2, size + 1]


def mesh_of(position, cells, kind="quad"):
    fields = {
        "position": position,
        "T": np.sin(3 * position[:, 0]) + position[:, 1],
        "p": OutputField(position[cells[:, 0]].sum(axis=1), centering="cell"),
    }
    return OutputUnstructured(fields, cell_types=kind, connectivity=cells)


@pytest.mark.parametrize("position_tolerance", [0, 0.01])
def test_cells_in_another_order_or_on_points_of_their_own(position_tolerance):
    position, cells = quads()
    options = {"tolerance": 1e-3, "position_tolerance": position_tolerance}
    wavepatch.write("run.wvp", mesh_of(position, cells), **options)
    assert not wavepatch.compare(mesh_of(position, cells), "run.wvp").notes
    order = np.random.default_rng(0).permutation(len(position))
    shuffled = mesh_of(position[order], np.argsort(order)[cells][::-1])
    apart = mesh_of(position[cells.ravel()], np.arange(cells.size).reshape(-1, 4))
    for mesh in shuffled, apart:
        assert wavepatch.compare("run.wvp", mesh)
        assert "same cells in another order" in wavepatch.compare(mesh, "run.wvp").notes[0]
        mesh.fields["T"][50] += 0.01
        assert "field 'T' of the unstructured mesh" in differences(mesh, "run.wvp")


def test_other_cells():
    position, cells = quads()
    mesh = mesh_of(position, cells)
    assert "144 cells in the first input, but 143" in differences(
        mesh, mesh_of(position, cells[1:])
    )
    assert "144 cells in the first input that" in differences(
        mesh, mesh_of(position, cells, "pixel")
    )
    twisted = cells.copy()
    twisted[7] = twisted[7, [0, 2, 1, 3]]
    assert "1 cell in the first input that" in differences(mesh, mesh_of(position, twisted))
    loose = mesh_of(np.vstack([position, [5, 5]]), cells)
    assert "other points outside its cells" in differences(mesh, loose)
    moved = mesh_of(position, cells)
    moved.fields["position"] = position + 1e-9
    assert "field 'position'" in differences(mesh, moved)
    with_ids, other_ids = mesh_of(position, cells), mesh_of(position, cells)
    with_ids.cell_ids, other_ids.cell_ids = np.arange(144), np.arange(144)[::-1]
    assert "only the second input has field 'GlobalCellIds'" in differences(mesh, with_ids)
    assert "144 values changed" in differences(with_ids, other_ids)
