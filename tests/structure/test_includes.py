"""Which folders of the source may include which."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from programs import ROOT

LIBRARIES = [
    "core",
    "meshes",
    "reader",
    "writer",
    "idx",
    "measure",
    "convert",
    "catalyst",
    "bindings",
]
LIBRARIES += ["cli", "paraview-plugin", "benchmarks"]


def included_folders(library):
    """For each folder, the others whose private headers it includes."""
    found = defaultdict(set)
    for path in (ROOT / library).rglob("*"):
        if path.suffix in {".c", ".h", ".cpp", ".hpp", ".cxx"}:
            folder = path.parent.relative_to(ROOT).as_posix()
            names = re.findall(r'^#include "(.+)/[^/]+"', path.read_text(), re.M)
            found[folder] |= {name for name in names if (ROOT / name).is_dir()} - {folder}
    assert found
    return found


def test_folders_do_not_include_each_other_in_a_circle():
    graph = {}
    for library in LIBRARIES:
        graph |= included_folders(library)
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("core/codec") < order.index("writer/patches") < order.index("writer")


@pytest.mark.parametrize("library", ["core", "reader", "writer"])
def test_the_libraries_know_only_themselves_the_core_and_the_table_of_kinds(library):
    included = set().union(*included_folders(library).values())
    # The VTK reader cuts cells out of a grid's blocks.
    allowed = set() if library == "core" else {"meshes", "meshes/grid/read"}
    assert {folder.split("/")[0] for folder in included - allowed} == {"core", library}


def test_a_kind_keeps_its_writing_and_its_reading_apart():
    for folder, included in included_folders("meshes").items():
        library = {"write": "writer", "read": "reader"}.get(folder.split("/")[-1], "core")
        assert {name.split("/")[0] for name in included} <= {"core", "meshes", library}, folder


@pytest.mark.parametrize("front_end", ["bindings", "catalyst", "cli", "paraview-plugin"])
def test_front_ends_use_only_public_headers(front_end):
    included = set().union(*included_folders(front_end).values())
    assert {folder.split("/")[0] for folder in included} <= {front_end}


def test_public_headers_include_no_private_ones_and_installed_ones_no_helpers():
    headers = [path for name in LIBRARIES for path in (ROOT / name).glob("**/include/**/*.hpp")]
    assert headers
    for path in headers:
        names = re.findall(r'^#include "(.+)"', path.read_text(), re.M)
        assert all(name.startswith("wavepatch/") for name in names), path
        if (
            path.parent.name == "wavepatch"
            and path.parents[3] == ROOT
            and "convert" not in path.parts
        ):
            assert not any("support/" in name for name in names), path


def test_only_one_folder_of_the_writer_calls_mpi():
    sources = (ROOT / "writer").rglob("*.[ch]pp")
    callers = {path.parent for path in sources if re.search(r"MPI_\w+\(", path.read_text())}
    assert callers == {ROOT / "writer/mpi"}
