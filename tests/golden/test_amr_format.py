"""docs/format.md is enough to read an AMR mesh."""

from pathlib import Path

import independent
import numpy as np
import pytest
import wavepatch
from amr_meshes import shell


@pytest.fixture(autouse=True)
def _apart_from_the_golden_datasets():
    before = set(independent.met)
    yield
    independent.met.intersection_update(before)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_page_leads_to_the_same_bits(dimensions):
    wavepatch.write("a.wvp", shell(cells=8, box=4, dimensions=dimensions), tolerance=1e-3, files=2)
    mesh = wavepatch.open("a.wvp")[0].amr[""]
    arrays = independent.Dataset(Path("a.wvp")).steps[0].sparse_arrays
    assert sorted(name for array in arrays for name in array.fields) == sorted(mesh)
    for name, array in {name: one for one in arrays for name in one.fields}.items():
        for r in range(mesh.refinements):
            theirs = array.samples(name, r)
            assert [start[-dimensions:] for start in theirs] == [box.start for box in mesh.boxes(r)]
            for other, ours in zip(theirs.values(), mesh[name].read_boxes(r), strict=True):
                assert np.array_equal(other.reshape(ours.shape), ours)
