"""Which folders of the source may include which."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from programs import ROOT

LIBRARIES = ["core", "reader", "writer", "idx", "convert", "catalyst", "bindings"]
LIBRARIES += ["cli", "paraview-plugin", "benchmarks"]


def included_folders(library):
    """For each folder, the others whose private headers it includes."""
    found = defaultdict(set)
    for path in (ROOT / library).rglob("*"):
        if path.suffix in {".c", ".h", ".cpp", ".hpp", ".cxx"}:
            folder = path.parent.relative_to(ROOT).as_posix()
            names = re.findall(r'^#include "(.+)/[^/]+"', path.read_text(), re.M)
            found[folder] |= {name for name in names if (ROOT / name).is_dir()} - {folder}
    assert any(found.values())
    return found


def test_folders_do_not_include_each_other_in_a_circle():
    graph = {}
    for library in LIBRARIES:
        graph |= included_folders(library)
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("core/util") < order.index("writer/patches") < order.index("writer")


@pytest.mark.parametrize("library", ["core", "reader", "writer"])
def test_the_libraries_know_only_themselves_and_the_core(library):
    included = set().union(*included_folders(library).values())
    assert {folder.split("/")[0] for folder in included} == {"core", library}
