"""Fills a vtkOverlappingAMR with the blocks that the library describes."""

from __future__ import annotations

from collections import Counter
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkAMRBox

from ..data_sets import DataSets

# VTK's numbers for a grid's shape.
PLANE_XY, VOLUME = 5, 8


def set_amr_blocks(mesh: Any, blocks: list[dict[str, Any]], data_sets: DataSets) -> None:
    """The blocks are those of all ranks, by refinement."""
    counts = list(Counter(block["amr"]["refinement"] for block in blocks).values())
    if hasattr(mesh, "GetAMRMetaData"):
        mesh.Initialize(counts)
    else:
        mesh.Initialize(len(counts), counts)
    mesh.SetOrigin(blocks[0]["amr"]["origin"])
    mesh.SetGridDescription(VOLUME if blocks[0]["extent"][5] else PLANE_XY)
    done = [0] * len(counts)
    for block in blocks:
        place = block["amr"]
        refinement, first = place["refinement"], place["corner"]
        index = done[refinement]
        done[refinement] += 1
        if index == 0:
            mesh.SetSpacing(refinement, block["spacing"])
            mesh.SetRefinementRatio(refinement, place["ratio"])
        last = [start + cells - 1 for start, cells in zip(first, block["extent"][1::2])]
        mesh.SetAMRBox(refinement, index, vtkAMRBox(*first, *last))
        if place["is_here"]:
            mesh.SetDataSet(refinement, index, data_sets.make(block))
