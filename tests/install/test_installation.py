"""What users get from `cmake --install`, CPack and FetchContent, used outside the checkout."""

import os
import re
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from pages import blocks
from programs import ROOT, info, require, run

BUILD = Path(os.environ.get("WAVEPATCH_BUILD_DIR", ROOT / "build"))
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed."""
    directory = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", directory / "first")
    return (directory / "first").rename(directory / "a prefix")


@pytest.fixture
def installed(prefix, monkeypatch):
    """The prefix on the paths in place of the build."""
    others = [part for part in os.environ["PATH"].split(":") if not part.startswith(str(BUILD))]
    monkeypatch.setenv("PATH", ":".join([str(prefix / "bin"), *others]))
    monkeypatch.setenv("PV_PLUGIN_PATH", str(prefix / "lib/paraview-plugins"))
    monkeypatch.setenv("PYTHONPATH", str(next(prefix.glob("lib/python*/*-packages"))))
    return prefix


def build_consumers(prefix, language):
    shutil.copytree(ROOT / "samples", "samples", dirs_exist_ok=True)
    shutil.copytree(HERE / "consumers", "consumers", dirs_exist_ok=True)
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DSAMPLES={Path('samples').resolve()}"]
    Path("consumers/from_the_page.cmake").write_text(blocks("installing", "cmake")[0])
    run("cmake", "-GNinja", "-Sconsumers", f"-B{language}", f"-DLANGUAGE={language}", *options)
    run("cmake", "--build", language)


def test_nothing_points_back_to_the_checkout(prefix):
    for path in filter(Path.is_file, prefix.rglob("*")):
        if path.suffix in (".cmake", ".pc"):
            assert str(ROOT) not in path.read_text(), path
        elif path.read_bytes().startswith(b"\x7fELF"):
            dynamic = run("readelf", "--dynamic", path).stdout
            assert str(BUILD) not in dynamic and "/first" not in dynamic, path
            assert "not found" not in run("ldd", path).stdout, path


def test_libraries_are_versioned_and_export_only_the_api(prefix):
    libraries = [
        path for path in prefix.glob("lib*/**/libwavepatch_*.so") if path.parent.name != "wavepatch"
    ]
    assert len(libraries) == 8
    for library in libraries:
        assert re.search(r"soname: \[\w+\.so\.\d", run("readelf", "--dynamic", library).stdout)
        listing = run("nm", "--dynamic", "--defined-only", "--demangle", "-j", library).stdout
        assert listing
        for symbol in listing.splitlines():
            public = r"(.* for )?(wavepatch::(?!detail|bindings)|(__)?wavepatch_|vtkCPWavePatch)"
            assert re.match(public, symbol), (library.name, symbol)
        if "reader" in library.name:
            assert "libmpi" not in run("ldd", library).stdout
    assert (prefix / "lib/catalyst/libcatalyst-wavepatch.so").exists()
    assert not list(prefix.rglob("*.a"))


def test_cxx_consumers_then_the_program_the_plugin_and_python(installed):
    build_consumers(installed, "CXX")
    run("CXX/simulation", ranks=2)
    assert run("CXX/read").stdout == run(BUILD / "bin/first_read").stdout != ""

    script = installed / "share/wavepatch/extract_region.py"
    run("pvbatch", script, "first.wvp", "part.vti", "--level", 1, ranks=2)
    run("wavepatch", "convert", "part.vti", "part.wvp")
    check = f"""
import wavepatch
assert wavepatch.__file__.startswith({str(installed)!r})
part, whole = (wavepatch.open(name)[-1]["T"] for name in ("part.wvp", "first.wvp"))
assert part.shape == (32, 32, 32) and (part[...] == whole[::2, ::2, ::2]).all()
"""
    run(sys.executable, "-c", check)


def test_c_and_fortran_consumers(installed):
    build_consumers(installed, "C")
    build_consumers(installed, "Fortran")
    run("Fortran/write", "heat.wvp", 20, ranks=2)
    run("C/write", "heat.wvp", 50, ranks=3)
    assert info("heat.wvp")["steps"][-1]["step"] == 50
    assert "50" in run("C/read", "heat.wvp").stdout
    # The message of a failure has to cross from one library to another.
    Path("taken").touch()
    for program in ("C/write", "Fortran/write"):
        failed = run(program, "taken", 10, status=1)
        assert "is not a wavepatch dataset" in failed.stderr + failed.stdout


def test_a_legacy_catalyst_consumer(installed):
    require("pvbatch")
    source = ROOT / "tests/catalyst/legacy_particles.cpp"
    options = [f"-DCMAKE_PREFIX_PATH={installed}", f"-DSOURCE={source}"]
    run("cmake", "-GNinja", "-S", HERE / "legacy", "-B", "legacy", *options)
    run("cmake", "--build", "legacy")
    run("legacy/simulation", ranks=2)
    assert len(info("dust.wvp")["steps"]) == 3


@pytest.mark.parametrize(
    ("package", "compiler", "source"),
    [
        ("writer", ["mpicxx", "-std=c++20"], "first_write.cpp"),
        ("c", ["mpicc"], "bindings/heat.c"),
        ("fortran", ["mpifort"], "bindings/heat.f90"),
    ],
)
def test_pkg_config(prefix, monkeypatch, package, compiler, source):
    folder = next(prefix.glob("lib*/**/pkgconfig"))
    monkeypatch.setenv("PKG_CONFIG_PATH", str(folder))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(folder.parent))
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", f"wavepatch-{package}").stdout)
    run(*compiler, ROOT / "samples" / source, *flags, "-o", "program")
    run("./program", "first.wvp", 10)
    assert info("first.wvp")["steps"]


@pytest.mark.slow
def test_the_source_archive_builds_the_writer_alone_through_fetch_content_with_mpich():
    require("mpiexec.mpich")
    run("cpack", "--config", BUILD / "CPackSourceConfig.cmake", "-B", ".")
    with tarfile.open(next(Path().glob("wavepatch-*.tar.gz"))) as archive:
        assert not [name for name in archive.getnames() if re.search(r"/(build|\.git)/", name)]
        archive.extractall("unpacked")
    source = next(Path("unpacked").iterdir()).resolve()
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *command)

    shutil.copytree(HERE / "fetching", "fetching")
    Path("fetching/from_the_page.cmake").write_text(blocks("installing", "cmake")[1])
    options = [f"-DWAVEPATCH_URL={source.as_uri()}", "-DMPI_EXECUTABLE_SUFFIX=.mpich"]
    options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("ParaView", "VTK", "CLI11")]
    run("cmake", "-GNinja", "-S", "fetching", "-B", "simulation", *options)
    run("cmake", "--build", "simulation", "--target", "simulation", timeout=1200)
    assert "libmpich" in run("ldd", "simulation/simulation").stdout
    run("mpiexec.mpich", "-n", 2, "simulation/simulation", "galaxies.wvp", 2000, 2)
    run("wavepatch", "verify", "galaxies.wvp")
    assert len(info("galaxies.wvp")["steps"]) == 2


@pytest.mark.slow
def test_the_writer_builds_and_installs_without_mpi(tmp_path, monkeypatch):
    options = [
        "-DWAVEPATCH_MPI=OFF",
        "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
        "-DWAVEPATCH_WERROR=ON",
    ]
    run("cmake", "-GNinja", "-S", ROOT, "-B", "serial", *options, "-DCMAKE_INSTALL_LIBDIR=lib")
    run("cmake", "--build", "serial", timeout=1200)
    run("cmake", "--install", "serial", "--prefix", tmp_path / "prefix")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(tmp_path / "prefix/lib/pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "prefix/lib"))
    flags = run("pkg-config", "--cflags", "--libs", "wavepatch-writer").stdout.split()
    run("g++", "-std=c++20", HERE / "serial_write.cpp", *flags, "-o", "serial_write")
    assert "libmpi" not in run("ldd", "./serial_write").stdout
    run("./serial_write")
    assert [len(step["meshes"]) for step in info("serial.wvp")["steps"]] == [2, 2]
    run("wavepatch", "verify", "serial.wvp")


def test_the_commands_that_the_page_gives(tmp_path):
    """With its options other sources are compiled together, so a missing include shows."""
    (commands,) = blocks("installing", "sh")
    commands = commands.replace("-S .", f"-S {shlex.quote(str(ROOT))}")
    run("bash", "-ec", commands, env=os.environ | {"HOME": str(tmp_path)}, timeout=3000)
    assert run("wavepatch/bin/wavepatch", "--version").stdout


@pytest.mark.slow
def test_the_debian_package():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".", timeout=900)
    package = next(Path().glob("wavepatch_*.deb"))
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libzfp", "libopenmpi", "paraview"))
    run("dpkg-deb", "--extract", package, "root")
    assert run("root/usr/bin/wavepatch", "--version").stdout
    assert Path("root/usr/lib/python3/dist-packages/wavepatch/__init__.py").exists()
