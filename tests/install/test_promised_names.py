"""Names that users' programs may rely on. Add a new one to its list; never take one out."""

from pathlib import Path

import numpy as np
import pytest
import wavepatch
from amr_meshes import shell
from pages import BUILD, compile_example
from programs import run


def promised(name):
    return set((Path(__file__).parent / f"promised/{name}.txt").read_text().split())


@pytest.mark.parametrize("library", ["c", "c_reader"])
def test_c(library):
    path = BUILD / f"lib/libwavepatch_{library}.so"
    exported = run("nm", "--dynamic", "--defined-only", "-j", path).stdout.split()
    assert {name for name in exported if "_internal_" not in name} == promised(library)


def test_fortran():
    uses = "".join(f"use wavepatch, only: {name}\n" for name in sorted(promised("fortran")))
    Path("names.f90").write_text(uses + "end\n")
    compile_example("mpifort", "names.f90", "-fsyntax-only")


def test_python():
    with wavepatch.Writer("run.wvp") as writer:
        meshes = [wavepatch.OutputGrid({"T": np.ones((2, 2))}), shell(dimensions=2)]
        block = wavepatch.OutputBlock({"position": np.ones((2, 2, 2))})
        cells = {"cell_types": "triangle", "connectivity": [0, 1, 2]}
        meshes += [wavepatch.OutputCurvilinear([block])]
        meshes += [wavepatch.OutputUnstructured({"position": np.eye(3)}, **cells)]
        written = writer.write(
            meshes, particles={"dust": {"position": np.eye(3)}}, variables={"e": 1}
        )
    dataset = wavepatch.open("run.wvp")
    step = dataset[0]
    dust = step.particles["dust"]
    objects = [writer, written, dataset, dataset.statistics, step, step["T"], step["T"].grid, dust]
    objects += [dust.fields["position"], wavepatch.OutputField(None), wavepatch.OutputGrid({})]
    objects += [wavepatch.OutputParticles({}), meshes[1], meshes[1].fields["r"]]
    objects += [step.amr[""], step.amr[""]["r"], step.amr[""].boxes(0)[0]]
    blocks, unstructured = step.curvilinear[""], step.unstructured[""]
    objects += [block, *meshes[2:], blocks, blocks[""], blocks[""]["position"], unstructured]
    objects += [unstructured.fields["position"], unstructured.read()]
    objects += [step.variables["e"], wavepatch.OutputVariable(1)]
    objects += [wavepatch.remove("run.wvp", 0, dry_run=True)]
    members = {f"{type(one).__name__}.{name}" for one in objects for name in dir(one)}
    names = {name for name in members | set(dir(wavepatch)) if "._" not in f".{name}"}
    assert names == promised("python")
    assert set(wavepatch.__all__) == {name for name in names if "." not in name}
