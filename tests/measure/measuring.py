"""The measures as NumPy gives them, and what the tests of sweep and compare share."""

import json

import numpy as np
import pytest
from programs import wavepatch


def waves(*shape, dtype="f4", seed=0):
    """Smooth, with a little noise."""
    axes = np.indices(shape, sparse=True)
    smooth = sum(np.sin(axis / (5 + 2 * i) + seed) for i, axis in enumerate(axes))
    return (smooth + 0.01 * np.random.default_rng(seed).random(shape)).astype(dtype)


def expected_errors(original, other, places=None, axes=None):
    """NaN marks what does not count. `places` has the coordinates along each axis in space."""
    original, other = (np.asarray(one, np.result_type(one, "f8")) for one in (original, other))
    error = other - original
    counts = ~np.isnan(error)
    sizes, values = np.abs(error[counts]), np.abs(original[counts])
    if places is None:
        places = [np.arange(n) for n in original.shape[:axes]]
    parts = [original.real, original.imag] if np.iscomplexobj(original) else [original]
    in_space = tuple(range(len(places) or 1))
    widest = max(np.max(np.nanmax(p, in_space) - np.nanmin(p, in_space)) for p in parts)
    rms = np.sqrt(np.mean(sizes**2))
    pointwise = sizes[values > 0] / values[values > 0]
    expected = {
        "values": counts.sum(),
        "range": widest,
        "max_error": sizes.max(),
        "rms_error": rms,
        "psnr": 20 * np.log10(widest / rms),
        "max_pointwise_error": pointwise.max(),
        "mean_pointwise_error": pointwise.mean(),
        "zeros_changed": np.count_nonzero(sizes[values == 0]),
    }
    if not places:
        return expected

    def slopes(of):
        along = (np.diff(of.swapaxes(i, -1)) / np.diff(x) for i, x in enumerate(places))
        return np.concatenate([one.ravel() for one in along])

    return expected | gradient_errors(slopes(original), slopes(error))


def gradient_errors(slopes, errors):
    counts = ~np.isnan(errors)
    slopes, errors = slopes[counts], errors[counts]
    return {
        "gradient_error": np.linalg.norm(errors) / np.linalg.norm(slopes),
        "max_gradient_error": max(np.abs(errors.real).max(), np.abs(errors.imag).max()),
    }


def assert_errors(found, expected):
    found = found if isinstance(found, dict) else vars(found)
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-9)


def swept(*arguments):
    return json.loads(wavepatch("sweep", *arguments, "--json").stdout)


def agreement(first, second, *options):
    """The report of two inputs that must agree in either order."""
    wavepatch("compare", second, first, *options)
    return json.loads(wavepatch("compare", first, second, *options, "--json").stdout)


def disagreement(first, second, *options):
    """What is said of two inputs that must differ in either order."""
    wavepatch("compare", second, first, *options, status=1)
    said = wavepatch("compare", first, second, *options, status=1)
    assert " agree " not in said.stdout
    return said.stdout + said.stderr


def converted_bytes(*arguments):
    done = wavepatch("convert", *arguments, "trial.wvp", "--overwrite", "--json")
    return sum(step["stored_bytes"] for step in json.loads(done.stdout)["steps"])
