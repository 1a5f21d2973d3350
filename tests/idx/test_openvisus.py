"""Real OpenVisus reads what we write, and we read what it writes. It gives default values for
blocks that it cannot read, so every test compares values."""

import os
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from programs import ROOT, info, run, wavepatch
from spy import Spy

REQUIREMENTS = ["openvisusnogui==2.2.149", f"numpy=={np.__version__}"]


@pytest.fixture(scope="session")
def openvisus():
    """Runs a script with OpenVisus as `ov`, and returns the dictionary `found` that it fills."""
    venv = Path(os.environ.get("WAVEPATCH_BUILD_DIR", ROOT / "build")).resolve() / "openvisus"
    python, stamp = venv / "bin/python", venv / "requirements.txt"
    if not stamp.exists() or stamp.read_text().split() != REQUIREMENTS:
        for command in (
            [sys.executable, "-m", "venv", "--clear", venv],
            [python, "-m", "pip", "install", "--quiet", *REQUIREMENTS],
            [python, "-c", "import OpenVisus"],
        ):
            result = subprocess.run(command, capture_output=True, text=True, timeout=900)
            if result.returncode != 0:
                reason = f"cannot install OpenVisus: {result.stdout}{result.stderr}"
                (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        stamp.write_text("\n".join(REQUIREMENTS))

    def run_script(script):
        Path("visus.py").write_text(
            "import pickle, numpy as np, OpenVisus as ov\nfound = {}\n"
            + textwrap.dedent(script)
            + "\npickle.dump(found, open('found.pickle', 'wb'))\n"
        )
        run(python, "visus.py", env={**os.environ, "VISUS_HOME": str(Path.cwd())})
        return pickle.loads(Path("found.pickle").read_bytes())

    return run_script


def extract(dataset, *options):
    wavepatch("extract", dataset, "out.npy", "--overwrite", *options)
    return np.load("out.npy")


@pytest.mark.parametrize("ranks", [1, 4, 7])
def test_it_reads_our_output_at_every_resolution(openvisus, ranks):
    run("make_idx_datasets", ranks=ranks)
    found = openvisus("""
        for name in "default small zip direct flat thin point".split():
            db = ov.LoadDataset(f"{name}.idx")
            found[name] = about = {"steps": db.getTimesteps(), "mask": db.getBitmask().toString()}
            about["matrix"] = db.logicToPhysic().toString()
            for level in range(db.getMaxResolution() + 1):
                about[level] = db.read(time=10, field="scalar", max_resolution=level)
            about["vector"] = db.read(time=25, field="vector")
    """)
    sizes = {"flat": (65, 33, 1), "thin": (3, 1, 65), "point": (1, 1, 1)}
    assert len(found) == 7
    for name, about in found.items():
        z, y, x = np.indices(sizes.get(name, (22, 36, 22))[::-1])
        place = x + 100 * y + 10000 * z
        assert about["steps"] == [0, 10, 20, 25]
        for level in range(len(about["mask"])):
            strides = [2 ** about["mask"][level + 1 :].count(axis) for axis in "210"]
            expected = place[tuple(slice(None, None, stride) for stride in strides)] + 10 / 32
            assert np.array_equal(about[level].squeeze(), expected.squeeze()), (name, level)
        vectors = np.stack([place, -place, np.full_like(place, 25)], axis=-1)
        assert about["vector"].dtype == "i4"
        assert np.array_equal(about["vector"].squeeze(), vectors.squeeze()), name
    matrix = np.array(found["zip"]["matrix"].split(), float).reshape(4, 4)
    assert (matrix @ [2, 3, 4, 1]).tolist() == [2, 8, 19, 1]


def test_it_reads_a_dataset_whose_writer_was_killed_while_replacing_a_step(openvisus):
    for step in 0, 1:
        np.save("T.npy", np.full((9, 7, 5), step + 1.0))
        wavepatch("convert", "T.npy", "a.idx", "--append")
    np.save("T.npy", np.full((9, 7, 5), 5.0))
    replace = "convert", "T.npy", "a.idx", "--append", "--step", 1, "--repeat", "replace"
    assert Spy("kill", "link").run("wavepatch", *replace) != 0
    found = openvisus("""
        for step in 0, 1:
            found[step] = np.unique(ov.LoadDataset("a.idx").read(time=step)).tolist()
    """)
    assert found == {0: [1], 1: [5]}


def test_it_reads_every_type_and_mapped_names(openvisus):
    types = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)] + ["f4", "f8"]
    values = np.random.default_rng(1).integers(100, size=(9, 7, 5))
    for code in types:
        np.save(f"{code}.npy", values.astype(code))
        options = "--field", "2 + é (min(3)) #?", "--compression", "zip"
        said = wavepatch("convert", f"{code}.npy", f"a {code} #%d.idx", *options).stderr
        assert "other programs see '2___é__min_3_____'" in said
        # OpenVisus takes paths as URLs, but finds the blocks from a copy under a plain name.
        Path(f"{code}.idx").write_bytes(Path(f"a {code} #%d.idx").read_bytes())
    found = openvisus(f"""
        for code in {types}:
            found[code] = ov.LoadDataset(code + ".idx").read(field="2___é__min_3_____")
    """)
    for code in types:
        assert found[code].dtype == code and np.array_equal(found[code], values)


WRITE = """
    random = np.random.default_rng(2)

    def create(name, dims, layout="", compression="", steps=(0,), **options):
        fields = {"T": "float32", "v": "uint16[3]"}
        db = ov.CreateIdx(
            url=f"{name}.idx",
            dims=dims,
            fields=[
                ov.Field.fromString(f"{field} {kind} default_layout({layout})")
                for field, kind in fields.items()
            ],
            **options,
        )
        for step in steps:
            for field, values in (
                ("T", random.random(dims[::-1], "f4")),
                ("v", random.integers(60000, size=[*dims[::-1], 3], dtype="u2")),
            ):
                db.write(values, time=step, field=field)
                found[name, step, field] = values
        if compression:
            db.compressDataset(compression, num_threads=1)
"""


def test_we_read_its_output(openvisus):
    found = openvisus(
        WRITE
        + """
    small = {"bitsperblock": 8, "blocksperfile": 4}
    create("default", [22, 36, 22])
    create("rows", [70, 36, 22], steps=(2, 3), time=[2, 3, "time%04d/"], **small)
    create("hz", [22, 36, 22], "hzorder", bitmask="V2220011101012012", **small)
    create("zip", [22, 36, 22], "hzorder", "zip", **small)
    create("nested", [300, 200], "", "zip", filename_template="./n/%01x/%01x.bin", **small)
    create("placed", [10, 20, 5], physic_box=ov.BoxNd.fromString("1 6 -2 2 0 10"))
    """
    )
    for name in {name for name, _, _ in found}:
        wavepatch("convert", f"{name}.idx", f"{name}.wvp", ranks=4 if name == "rows" else None)
    assert len(found) == 14
    for (name, step, field), expected in found.items():
        values = extract(f"{name}.wvp", "--step", step, "--field", field)
        assert values.dtype == expected.dtype and np.array_equal(values, expected), name
    (grid,) = info("placed.wvp")["steps"][0]["grids"]
    assert grid["origin"] == [1, -2, 0] and grid["spacing"] == [0.5, 0.2, 2]


def test_we_read_the_datasets_that_it_ships(openvisus):
    found = openvisus("""
        from pathlib import Path
        for name in "gray", "rgb":
            path = str(Path(ov.__file__).parent / f"datasets/cat/{name}.idx")
            found[path] = ov.LoadDataset(path).read()
    """)
    for path, expected in found.items():
        wavepatch("convert", path, "cat.wvp", "--overwrite")
        assert expected.std() > 10 and np.array_equal(extract("cat.wvp"), expected)


def test_variants_that_we_do_not_read_are_named(openvisus):
    openvisus(
        WRITE
        + """
    create("lz4", [20, 20], compression="lz4")
    create("arco", [20, 20], arco=1024)
    fields = [ov.Field("T", "uint8")]
    partial = ov.CreateIdx(url="part.idx", dims=[64, 64], bitsperblock=6, fields=fields)
    partial.write(np.ones((8, 8), "u1"))
    """
    )
    for name, cause in ("lz4", "(lz4)"), ("arco", "ARCO"), ("part", "is missing"):
        assert cause in wavepatch("convert", f"{name}.idx", "out.wvp", status=1).stderr
        assert not Path("out.wvp").exists()
