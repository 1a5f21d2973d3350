"""docs/format.md is enough to read what a pointwise tolerance stores."""

from pathlib import Path

import independent
import numpy as np
import wavepatch


def fields_of(shape):
    wave = np.sin(np.indices(shape).T @ [0.05, 0.11, 0.23][-len(shape) :]).T
    mixed = np.sign(np.sin(9 * wave)) * 10 ** (22 * wave - 24)
    mixed.flat[5:9] = 0, -0.0, np.nan, -np.inf
    return {"plus": 10 ** (300 * wave), "minus": -np.exp(wave), "mixed": mixed.astype("f4")}


def test_the_page_leads_to_the_same_bits_of_patches(met):
    fields = fields_of((9, 20, 69))
    wavepatch.write("a.wvp", fields, pointwise_tolerance=1e-2)
    theirs = independent.Dataset(Path("a.wvp")).steps[0].grids[""].fields
    for name in fields:
        ours = wavepatch.open("a.wvp")[0][name]
        for level, samples in enumerate(theirs[name].levels):
            assert samples.tobytes() == ours.at_level(level)[...].tobytes(), (name, level)
    forms = {f"logarithms of float{b} by {m}" for b in (32, 64) for m in ("bands", "interp")}
    assert met >= {*forms, "exceptions"}


def test_the_page_leads_to_the_same_bits_of_particles(met):
    fields = {name: values.ravel() for name, values in fields_of((60, 100)).items()}
    position = np.random.default_rng(0).random((6000, 3))
    particles = wavepatch.OutputParticles({"position": position, **fields})
    wavepatch.write("a.wvp", particles={"p": particles}, pointwise_tolerance=1e-2)
    theirs = independent.Dataset(Path("a.wvp")).steps[0].particles["p"].first(6000)
    ours = wavepatch.open("a.wvp")[0].particles["p"].read()
    orders = [np.argsort(rows["position"][:, 0]) for rows in (theirs, ours)]
    for name in fields:
        assert theirs[name][orders[0]].tobytes() == ours[name][orders[1]].tobytes(), name
    assert met >= {*(f"column with signs {form}" for form in range(3)), "column with exceptions"}


def test_the_page_leads_to_the_same_bits_of_cells(met):
    fields = {name: values.ravel() for name, values in fields_of((30, 40)).items()}
    position = np.indices((30, 40)).reshape(2, -1).T * 1.0
    corners = np.arange(1200).reshape(30, 40)[:-1, :-1].reshape(-1, 1) + np.array([0, 1, 41, 40])
    mesh = wavepatch.OutputUnstructured(
        {"position": position, **fields}, cell_types="quad", connectivity=corners
    )
    wavepatch.write("a.wvp", mesh, pointwise_tolerance=1e-2)
    theirs = independent.Dataset(Path("a.wvp")).steps[0].unstructured[""]
    ours = wavepatch.open("a.wvp")[0].unstructured[""].read()
    for name, values in theirs.join(theirs.chunks()).fields.items():
        assert values.tobytes() == ours[name].tobytes(), name
    assert met >= {f"logarithms values of float{bits}" for bits in (32, 64)}
