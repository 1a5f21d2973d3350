"""The sizes of meshes' fields beside SZ3's, and of their cells beside those of a .vtu with zlib.

    python3 sizes.py MESH_FILE...

It needs pysz and VTK. Each component gets a bound of 1e-3 of its range.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pysz
import wavepatch
from vtkmodules import vtkIOXML
from vtkmodules.vtkFiltersCore import vtkAppendFilter


def sz3_bytes(values: Any, bounds: tuple[float, ...]) -> int:
    """A block's array keeps its shape, and each component is compressed alone."""
    total = 0
    components = np.moveaxis(values, -1, 0) if len(bounds) > 1 else [values]
    for component, bound in zip(components, bounds, strict=True):
        config = pysz.szConfig()
        config.errorBoundMode, config.absErrorBound = pysz.szErrorBoundMode.ABS, bound
        total += len(pysz.sz.compress(np.ascontiguousarray(component.squeeze()), config)[0])
    return total


def zlib_cell_bytes(path: Path) -> int:
    """What the cells add to a file that has only the points."""
    is_poly_data = path.suffix == ".vtp"
    reader = getattr(
        vtkIOXML, f"vtkXML{'PolyData' if is_poly_data else 'UnstructuredGrid'}Reader"
    )()
    reader.SetFileName(str(path))
    as_grid = vtkAppendFilter()
    as_grid.SetInputConnection(reader.GetOutputPort())
    as_grid.Update()
    cells, points = (as_grid.GetOutput().NewInstance() for _ in range(2))
    cells.CopyStructure(as_grid.GetOutput())
    points.SetPoints(cells.GetPoints())
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        for mesh in cells, points:
            writer = vtkIOXML.vtkXMLUnstructuredGridWriter()
            writer.SetInputData(mesh)
            writer.SetFileName(f"{folder}/mesh.vtu")
            writer.EncodeAppendedDataOff()
            writer.Write()
            sizes.append(Path(folder, "mesh.vtu").stat().st_size)
    return sizes[0] - sizes[1]


def field_sizes(exact: wavepatch.Step, lossy: dict[str, Any]) -> dict[str, list[int]]:
    """For each field with a bound, our bytes and SZ3's."""
    parts: list[tuple[Any, Any]] = [
        (mesh, exact.unstructured[mesh["name"]].read()) for mesh in lossy["unstructured"]
    ]
    for mesh in lossy["curvilinear"]:
        parts += [(one, exact.curvilinear[mesh["name"]][one["name"]]) for one in mesh["blocks"]]
    sizes: dict[str, list[int]] = {}
    for described, values in parts:
        for field in described["fields"]:
            if max(field["tolerance"]) > 0:
                both = sizes.setdefault(field["name"], [0, 0])
                both[0] += field["stored_bytes"]
                both[1] += sz3_bytes(values[field["name"]][...], field["tolerance"])
    return sizes


def report(path: Path, folder: Path) -> None:
    exact, lossy = folder / "exact.wvp", folder / "lossy.wvp"
    for arguments in [exact], [lossy, "--relative-tolerance", "1e-3"]:
        subprocess.run(["wavepatch", "convert", path, *arguments], check=True, capture_output=True)
    step = json.loads(subprocess.check_output(["wavepatch", "info", lossy, "--json"]))["steps"][0]
    sizes = field_sizes(wavepatch.open(exact)[0], step)
    ours, theirs = np.sum([*sizes.values()], axis=0)
    print(f"{path.name}: fields {ours / 1e3:.1f} kB, {ours / theirs:.2f} of SZ3's")
    print("  " + ", ".join(f"{name} {a / b:.2f}" for name, (a, b) in sizes.items()))
    for mesh in step["unstructured"]:
        ours, theirs = mesh["connectivity_bytes"], zlib_cell_bytes(path)
        print(f"  cells {ours / 1e3:.1f} kB, {theirs / ours:.1f} times smaller than with zlib")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            report(Path(name), Path(scratch))
