"""Each measure of sweep and compare, beside NumPy's."""

import amr_meshes
import numpy as np
import pytest
import wavepatch
from measuring import assert_errors, expected_errors, gradient_errors, waves
from wavepatch import OutputField, OutputGrid, OutputParticles, OutputUnstructured


def both(data, name="T", **writing):
    """The errors at a relative tolerance of 1e-2 as compare and sweep give them, and the step."""
    wavepatch.write("lossy.wvp", None if writing else data, relative_tolerance=1e-2, **writing)
    comparison = wavepatch.compare(data, "lossy.wvp")
    assert comparison, comparison
    assert vars(wavepatch.compare("lossy.wvp", data)[name]) == pytest.approx(
        vars(comparison[name]), nan_ok=True
    )
    lossy, lossless = wavepatch.sweep(data, relative_tolerance=1e-2)[name].trials
    assert (lossless.max_error, lossless.psnr) == (0, np.inf)
    assert lossy.bound == pytest.approx(comparison[name].bound)
    assert 0 < lossy.max_error <= lossy.bound
    return (comparison[name], lossy), wavepatch.open("lossy.wvp")[0]


@pytest.mark.parametrize("shape", [(70, 66, 131), (130, 4200), (1, 3, 200), (65, 1, 65)])
def test_grids_with_slopes_between_patches(shape):
    values = waves(*shape)
    values[values < -1] = 0
    spacing = (0.5, 2, 3)
    found, step = both(OutputGrid({"T": values}, spacing=spacing))
    places = [np.arange(n) * h for n, h in zip(shape, spacing[len(shape) - 1 :: -1], strict=True)]
    for errors in found:
        assert_errors(errors, expected_errors(values, step["T"][...], places))


def test_cells_of_a_rectilinear_grid():
    values = waves(20, 70, 9, dtype="f8")
    axes = {"z": np.arange(21.0) ** 2, "y": -np.sqrt(np.arange(71.0)), "x": np.arange(10.0)}
    grid = OutputGrid({"T": OutputField(values, centering="cell")}, coordinates=axes)
    found, step = both(grid)
    centres = [(x[1:] + x[:-1]) / 2 for x in axes.values()]
    for errors in found:
        assert_errors(errors, expected_errors(values, step["T"][...], centres))


def test_vectors():
    values = waves(10, 66, 12, 3) * np.float32([1, 100, 0.01])
    found, step = both({"T": values})
    for errors in found:
        assert_errors(errors, expected_errors(values, step["T"][...], axes=3))


def test_complex_fields_count_the_modulus():
    values = waves(66, 20, 30) + 3j * waves(66, 20, 30, seed=1)
    found, step = both({"T": values})
    for errors in found:
        assert_errors(errors, expected_errors(values, step["T"][...]))


def test_missing_and_hidden_samples_do_not_count():
    values, mask = waves(30, 70, 40), np.zeros((30, 70, 40), "u1")
    values[:5], values[7, 7, :2], values[9, 9] = -999, (np.inf, -np.inf), np.nan
    mask[:, 60:66], values[5:, 60:66] = 2, 1e4 * values[5:, 60:66]
    found, step = both({"T": OutputField(values, fill=-999), "vtkGhostType": mask})
    counted = np.where((values == -999) | np.isinf(values) | (mask > 0), np.nan, values)
    for errors in found:
        assert_errors(errors, expected_errors(counted, step["T"][...]))
        assert (errors.missing, errors.hidden) == (5 * 70 * 40 + 42, 25 * 6 * 40)


def test_packed_numbers_count_as_their_values():
    numbers = (8000 * waves(80, 90)).astype("i2")
    numbers[:3] = -32768
    attributes = {"scale_factor": 0.01, "add_offset": 273.0}
    packed = {"T": OutputField(numbers, fill=-32768, attributes=attributes)}
    values = np.where(numbers == -32768, np.nan, numbers * 0.01 + 273)
    wavepatch.write("lossy.wvp", {"T": values}, tolerance=0.5)
    expected = expected_errors(values, wavepatch.open("lossy.wvp")[0]["T"][...])
    assert_errors(wavepatch.compare(packed, "lossy.wvp")["T"], expected)
    field = wavepatch.sweep(packed, tolerance=0.5)["T"]
    assert_errors(field.trials[0], expected)
    assert (field.raw_bytes, field.trials[1].max_error) == (numbers.nbytes, 0)
    assert not wavepatch.compare(packed, {"T": numbers})


def test_particles_are_paired_although_they_move():
    random = np.random.default_rng(0)
    fields = {"position": random.random((5000, 3)), "T": random.normal(size=5000)}
    fields["id"] = np.arange(5000)
    particles = OutputParticles(fields)
    found, step = both(particles, particles={"dust": particles}, position_tolerance=0.05)
    read = step.particles["dust"].read()
    for errors in found:
        assert_errors(errors, expected_errors(fields["T"], read["T"][np.argsort(read["id"])], []))
        assert np.isnan(errors.gradient_error)


def test_slopes_in_cells_go_from_each_point_to_the_next():
    random = np.random.default_rng(0)
    position, cells = random.random((400, 3)), random.permutation(400).reshape(-1, 4)
    values = np.sin(5 * position[:, 0])
    fields = {"position": position, "T": values}
    found, step = both(OutputUnstructured(fields, cell_types="tetrahedron", connectivity=cells))
    read = step.unstructured[""].read()["T"]
    lengths = np.linalg.norm(np.diff(position[cells], axis=1), axis=2)
    slopes = [np.diff(one[cells]) / lengths for one in (values, read - values)]
    for errors in found:
        assert_errors(errors, expected_errors(values, read, []) | gradient_errors(*slopes))


def test_a_curvilinear_block_has_slopes_by_index():
    values = waves(9, 70, 11)
    position = np.stack(np.indices(values.shape) ** 1.5, axis=-1)
    found, step = both(wavepatch.OutputBlock({"position": position, "T": values}))
    for errors in found:
        assert_errors(errors, expected_errors(values, step.curvilinear[""][""]["T"][...]))


def test_amr_counts_every_cell_of_every_box_once():
    mesh = amr_meshes.shell(ratios=(2,))
    wavepatch.write("exact.wvp", mesh)
    found, step = both(mesh, "r")
    original, lossy = (
        np.concatenate([box.ravel() for r in range(2) for box in one.amr[""]["r"].read_boxes(r)])
        for one in (wavepatch.open("exact.wvp")[0], step)
    )
    for errors in found:
        assert_errors(errors, expected_errors(original, lossy, []))
        assert 0 < errors.max_gradient_error <= 2 * errors.bound * 32


def test_steps_add_up():
    series = np.stack([waves(40, 50, seed=step) * (step + 1) for step in range(3)])
    for values in series:
        wavepatch.write("exact.wvp", {"T": values}, mode="append")
        wavepatch.write("lossy.wvp", {"T": values}, mode="append", relative_tolerance=1e-2)
    lossy = np.stack([step["T"][...] for step in wavepatch.open("lossy.wvp")])
    expected = expected_errors(series.ravel(), lossy.ravel(), [])
    assert_errors(wavepatch.compare("exact.wvp", "lossy.wvp")["T"], expected)
    assert_errors(wavepatch.sweep("exact.wvp", relative_tolerance=1e-2)["T"].trials[0], expected)
