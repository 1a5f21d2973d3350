"""The Linux wheel, in a new environment that has no compiler, MPI or library of the build."""

import json
import re
import shlex
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from amr_meshes import shell
from packages import DIST, newest_package
from pages import blocks
from programs import ROOT, run, without_the_build
from web_servers import certificate, nginx

GOLDEN = ROOT / "tests/golden"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """It gets the newest NumPy and xarray from the package index."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    newest_package("wavepatch-*manylinux*x86_64.whl")
    (commands,) = blocks("packages", "sh")
    only_wheels = {"PATH": str(folder / "bin"), "PIP_ONLY_BINARY": ":all:"}
    commands = commands.replace("build/dist", shlex.quote(str(DIST)))
    run("/bin/sh", "-ec", commands, env=without_the_build() | only_wheels, timeout=900)
    return folder


@pytest.fixture
def inside(environment):
    def run_inside(program, *arguments, variables=None, **options):
        bare = {"PATH": str(environment / "bin"), **(variables or {})}
        return run(environment / "bin" / program, *arguments, env=bare, **options)

    return run_inside


def test_it_writes_reads_and_has_the_command(inside):
    inside("python", "-c", blocks("python", "python")[0])
    script = """if True:
        import importlib.metadata, importlib.resources, sys, numpy, wavepatch, xarray
        assert wavepatch.__file__.startswith(sys.prefix)
        assert wavepatch.__version__ == importlib.metadata.version("wavepatch")
        assert importlib.resources.files("wavepatch").joinpath("py.typed").is_file()
        numpy.save("T.npy", xarray.open_dataset("run.wvp")["T"][0])
    """
    inside("python", "-c", script)
    stored = wavepatch.open("run.wvp")[0]["T"][...]
    assert np.array_equal(np.load("T.npy"), stored)
    inside("wavepatch", "convert", "T.npy", "T.idx")
    inside("wavepatch", "convert", "T.idx", "again.wvp")
    assert np.array_equal(wavepatch.open("again.wvp")[0]["T"], stored)
    assert inside("wavepatch", "--version").stdout == f"wavepatch {wavepatch.__version__}\n"


def test_the_newest_xarray_gives_a_tree_of_refinements(inside):
    wavepatch.write("amr.wvp", shell(dimensions=2))
    script = """if True:
        import xarray
        tree = xarray.open_datatree("amr.wvp", unrefined="gap")
        print({name: (child.sizes["x_cell"], int(child["level"].min()))
               for name, child in tree.children.items()})
    """
    found = {f"refinement_{r}": (16 << r, r) for r in range(3)}
    assert inside("python", "-c", script).stdout == f"{found}\n"


def test_it_decodes_the_golden_datasets_to_the_same_bits(inside):
    hashes = json.loads((GOLDEN / "format-1/hashes.json").read_text())
    script = f"""if True:
        import digests, json, wavepatch
        opened = {{name: wavepatch.open("format-1/" + name) for name in {[*hashes]}}}
        print(json.dumps({{name: digests.of_product(one) for name, one in opened.items()}}))
    """
    assert json.loads(inside("python", "-B", "-c", script, cwd=GOLDEN).stdout) == hashes


def test_it_says_what_it_lacks(inside):
    np.save("T.npy", np.ones((4, 4)))
    convert = "wavepatch", "convert", "T.npy", "T.wvp"
    said = inside(*convert, variables={"OMPI_COMM_WORLD_SIZE": "4"}, status=1).stderr
    assert "without MPI, so each of the 4 processes" in said and not Path("T.wvp").exists()
    inside(*convert, variables={"PMI_SIZE": "1", "PMI_RANK": "0"})
    inside("wavepatch", "extract", "T.wvp", "T.vti")
    assert "needs VTK" in inside("wavepatch", "convert", "T.vti", "new.wvp", status=1).stderr
    assert "needs MPI" in inside("wavepatch", "bench", status=1).stderr


def test_https_checks_the_certificate(inside):
    wavepatch.write("run.wvp", {"T": np.eye(3)})
    with nginx(certificate("ours", "IP:127.0.0.1"), "ssl") as server:
        verify = "wavepatch", "verify", f"{server.url}/run.wvp"
        assert "CURL_CA_BUNDLE" in inside(*verify, status=1).stderr
        assert "intact" in inside(*verify, variables={"CURL_CA_BUNDLE": "ours.pem"}).stderr
    with nginx(certificate("other", "DNS:other.invalid"), "ssl") as server:
        verify = "wavepatch", "verify", f"{server.url}/run.wvp"
        said = inside(*verify, variables={"CURL_CA_BUNDLE": "other.pem"}, status=1).stderr
        assert "does not match" in said


def test_it_needs_only_an_old_glibc_and_exports_only_its_own_names(environment):
    (library,) = environment.glob("lib/*/site-packages/wavepatch/*.so")
    for path in library, environment / "bin/wavepatch":
        headers = run("objdump", "--private-headers", path).stdout
        needed = set(re.findall(r"NEEDED +([a-z]+)", headers))
        assert "libc" in needed and needed <= {"libc", "libm", "libdl", "libpthread", "librt", "ld"}
        assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", headers)) <= 17
    exported = run("nm", "--dynamic", "--defined-only", "-j", library).stdout.split()
    assert exported and all(name.startswith("wavepatch_") for name in exported)


@pytest.mark.parametrize("package", ["wavepatch-*.whl", "wavepatch-paraview-*.zip"])
def test_the_packages_have_the_licences_of_what_is_linked_in(package):
    names = zipfile.ZipFile(newest_package(package)).namelist()
    licensed = {Path(name).parent.name for name in names if "/licenses/" in name}
    assert {"zfp", "zstd", "xxhash", "highway", "curl", "mbedtls", "json", "libcxx"} <= licensed


def test_the_benchmark_compares_it_with_this_build():
    np.arange(512, dtype="f4").tofile("ramp_8x8x8_float32.raw")
    wheel = newest_package("wavepatch-*manylinux*x86_64.whl")
    benchmark = sys.executable, ROOT / "benchmarks/wheel_speed.py", wheel, "ramp_8x8x8_float32.raw"
    _, *rows = run(*benchmark, "--repeats", 1).stdout.splitlines()
    assert [(row.split()[0], len(row.split())) for row in rows] == [
        ("interp", 5),
        ("zfp", 5),
        ("lossless", 5),
    ]
