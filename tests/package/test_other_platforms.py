"""The builds for 64-bit Arm under qemu, and for Windows under Wine. That for macOS is not run."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import wavepatch
from packages import newest_package
from programs import ROOT, run, without_the_build

pytestmark = pytest.mark.slow
GOLDEN = ROOT / "tests/golden"
HASHES = json.loads((GOLDEN / "format-1/hashes.json").read_text())
FOLDER = "Größe 数据"


def unpacked(tag, folder):
    run(
        sys.executable,
        "-m",
        "zipfile",
        "--extract",
        newest_package(f"wavepatch-*{tag}.whl"),
        folder,
    )
    (program,) = Path(folder).glob("*.data/scripts/*")
    program.chmod(0o755)
    return program


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("wine")
    variables = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    environment = without_the_build() | variables
    # Else the programs that Wine starts in the background would keep each call's output open.
    os.spawnvpe(os.P_WAIT, "wineserver", ["wineserver", "--persistent"], environment)
    os.spawnvpe(os.P_WAIT, "wine", ["wine", "wineboot", "--init"], environment)
    yield lambda *words, **options: run("wine", *words, env=environment, **options)
    run("wineserver", "--kill", env=environment)


@pytest.fixture(scope="module", params=["aarch64", "win_amd64"])
def command(request, tmp_path_factory):
    program = unpacked(request.param, tmp_path_factory.mktemp(request.param))
    if request.param == "aarch64":
        qemu = "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"
        return lambda *words, **options: run(*qemu, program, *words, **options)
    wine = request.getfixturevalue("wine")
    return lambda *words, **options: wine(program, *words, **options)


@pytest.fixture(scope="module")
def windows_python(tmp_path_factory, wine):
    folder = tmp_path_factory.mktemp("windows") / "python"
    conda = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
    run("micromamba", "create", "--yes", "--prefix", folder, *conda, "python=3.11", timeout=900)
    run(sys.executable, "-m", "venv", folder.parent / "tools")
    target = "--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:"
    # Later ones need functions of the C library that Wine 8 lacks.
    packages = newest_package("wavepatch-*win_amd64.whl"), "numpy<2"
    install = folder.parent / "tools/bin/pip", "install", "--target", folder / "Lib/site-packages"
    run(*install, *target, *packages, env=without_the_build(), timeout=900)
    return lambda script, **options: wine(folder / "python.exe", "-B", "-c", script, **options)


def bits(path):
    """Of every field of every mesh."""
    found = []
    for step in wavepatch.open(path):
        found += [field[...].tobytes() for grid in step.grids.values() for field in grid.values()]
        for particles in step.particles.values():
            columns = particles.read()
            found += [
                column[np.argsort(columns["id"].ravel())].tobytes() for column in columns.values()
            ]
    return found


@pytest.mark.parametrize("name", HASHES)
def test_the_golden_datasets_decode_to_the_same_bits(command, name):
    shutil.copytree(GOLDEN / "format-1" / name, name)
    assert "intact" in command("verify", name).stderr
    command("convert", name, "copy.wvp")
    assert bits("copy.wvp") == bits(name) != []
    for step in wavepatch.open(name):
        for grid in step.grids.values():
            for level in range(1, grid.max_level + 1):
                part = "--step", step.number, "--grid", grid.name, "--level", level, "--overwrite"
                command("extract", name, "there.wvp", *part)
                run("wavepatch", "extract", name, "here.wvp", *part)
                assert bits("there.wvp") == bits("here.wvp")


@pytest.mark.parametrize("codec", ["interp", "zfp"])
def test_what_they_write_has_the_values_that_this_machine_gives(command, codec):
    Path(FOLDER).mkdir()
    z, y, x = np.indices((40, 70, 90))
    np.save(f"{FOLDER}/λ.npy", (np.sin(x / 7) * np.cos(y / 5) + z / 9).astype("f4"))
    options = "--tolerance", 1e-4, "--codec", codec
    command("convert", f"{FOLDER}/λ.npy", f"{FOLDER}/there.wvp", *options)
    run("wavepatch", "convert", f"{FOLDER}/λ.npy", "here.wvp", *options)
    assert bits(f"{FOLDER}/there.wvp") == bits("here.wvp")
    assert list(wavepatch.open(f"{FOLDER}/there.wvp")[0]) == ["λ"]
    assert (
        f"{FOLDER}/no.wvp' does not exist" in command("info", f"{FOLDER}/no.wvp", status=1).stderr
    )


def test_python_on_windows_decodes_the_golden_datasets(windows_python):
    script = f"""if True:
        import digests, json, wavepatch
        opened = {{name: wavepatch.open("format-1/" + name) for name in {[*HASHES]}}}
        print(json.dumps({{name: digests.of_product(one) for name, one in opened.items()}}))
    """
    assert json.loads(windows_python(script, cwd=GOLDEN).stdout) == HASHES


def test_python_on_windows_writes_beside_a_reader_under_any_name(windows_python):
    path = f"{FOLDER}/run.wvp"
    windows_python(f"""if True:
        import numpy as np, wavepatch
        ones = np.ones((9, 9, 9))
        with wavepatch.Writer({path!a}, repeat="replace") as writer:
            writer.write(dict(T=ones), particles=dict(dust=dict(position=np.eye(3))))
            reader = wavepatch.open({path!a})
            assert reader[0]["T"][...].sum() == 729 and len(reader[0].particles["dust"].read()) == 1
            writer.write(dict(T=2 * ones), step=0)
            writer.write_async(dict(T=3 * ones))
            try:
                wavepatch.Writer({path!a}, mode="append")
                raise SystemExit("a second writer got in")
            except wavepatch.BusyError as error:
                assert {FOLDER!a} in str(error)
        assert reader.refresh() and [step["T"][0, 0, 0] for step in reader] == [2, 3]
        killed = wavepatch.Writer({path!a}, mode="append")
        __import__("os")._exit(0)
    """)
    windows_python(f"import wavepatch; wavepatch.write({path!a}, dict(T=[[4.0]]), mode='append')")
    assert [step["T"][...].max() for step in wavepatch.open(path)] == [2, 3, 4]
    assert "intact" in run("wavepatch", "verify", path).stderr
    # The replaced step kept its files until the reader let go, and so its folder stays.
    assert len({file.parent for file in Path(path, "steps").glob("*/*")}) == 3


def test_windows_writes_and_reads_a_file_past_4_gib(windows_python):
    windows_python("""if True:
        import numpy as np, wavepatch
        plane = np.random.default_rng(0).integers(0, 256, (2048, 2048), "u1")
        whole = np.broadcast_to(plane, (1100, 2048, 2048))
        wavepatch.write("big.wvp", dict(n=whole), codec="none", files=1, sync=False)
        assert (wavepatch.open("big.wvp")[0]["n"][-64:] == plane).all()
    """)
    assert max(path.stat().st_size for path in Path("big.wvp").rglob("*.bin")) > 4 << 30
    assert "intact" in run("wavepatch", "verify", "big.wvp").stderr
    shutil.rmtree("big.wvp")


@pytest.mark.parametrize(
    ("tag", "listing", "pattern"),
    [
        ("aarch64", ["llvm-nm", "--dynamic", "--defined-only"], r" [A-Z] (\S+)"),
        ("win_amd64", ["llvm-readobj", "--coff-exports"], r"Name: (\S+)"),
        ("arm64", ["llvm-objdump", "--macho", "--exports-trie"], r"0x\w+ +_(\S+)"),
    ],
)
def test_the_libraries_export_only_their_own_names(tag, listing, pattern):
    unpacked(tag, ".")
    (library,) = Path("wavepatch").glob("libwavepatch.*")
    names = set(re.findall(pattern, run(*listing, library).stdout))
    if tag == "arm64":
        # zig's linker keeps its own marks, and new and delete, which macOS unifies when it loads.
        names = {name for name in names if not re.match("_Z(n[wa]|d[la])|__dso_handle|_mh_", name)}
    assert names == {"wavepatch_call", "wavepatch_reply_free", "wavepatch_reply_text"}
