"""Golden datasets, changed as a later wavepatch might write them."""

import itertools
import json
import re
import shutil
from pathlib import Path

import digests
import numpy as np
import pytest
import wavepatch
import xarray
from generate import FOLDER
from independent.primitives import Cursor, checksum
from programs import snapshot
from programs import wavepatch as command

HASHES = json.loads((FOLDER / "hashes.json").read_text())
ROOT = Path("a.wvp")


def sealed(record):
    rest = '", ' + json.dumps({k: v for k, v in record.items() if k != "checksum"})[1:]
    return f'{{"checksum": "{checksum(rest.encode()):016x}{rest}'.encode()


def rewrite(name, change):
    """Copies a dataset, lets `change(record, folder)` alter its first step, and vouches for it."""
    shutil.copytree(FOLDER / name, ROOT)
    (folder,) = ROOT.glob("steps/000000-*")
    record = json.loads((folder / "step.json").read_bytes())
    change(record, folder)
    (folder / "step.json").write_bytes(sealed(record))
    (log,) = ROOT.glob("steps-*.txt")
    lines = log.read_bytes()
    start = lines[:63] + b"%016x " % checksum(sealed(record))
    log.write_bytes(start + b"%016x" % checksum(start) + lines[96:])
    return wavepatch.open(ROOT)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def change_file(path, entry, change):
    """`change(sections, chunks)` alters a list and a bytearray."""
    body = Cursor(path.read_bytes())
    directory, sections = Cursor(body.take(entry["directory_size"])[8:]), []
    while directory.left:
        sections.append(body.take(directory.varint()))
        directory.take(8)
    chunks = bytearray(body.take(body.left))
    change(sections, chunks)
    listed = (varint(len(one)) + checksum(one).to_bytes(8, "little") for one in sections)
    start = b"WVPDATA\n" + b"".join(listed)
    size = path.write_bytes(start + b"".join(sections) + chunks)
    entry.update(size=size, directory_size=len(start), directory_checksum=f"{checksum(start):016x}")


def add_members(value):
    if isinstance(value, list):
        for item in value:
            add_members(item)
    elif isinstance(value, dict):
        add_members([item for key, item in value.items() if key != "attributes"])
        value["later"] = {"list": [1, None]}


@pytest.mark.parametrize(
    "text",
    [
        sealed({"format": "wavepatch", "version": 3}),
        sealed({"format": "wavepatch", "version": 3, "log": [], "steps": "many"}),
        b'{"checksum": "0123456789abcdef",\n "format": "wavepatch",\n "version": 3\n}\n',
        b'{"version":3,"seal":{"version":7,"sha":[1]},"format":"wavepatch"}',
    ],
)
def test_a_newer_version_is_refused_by_name_and_left_alone(text):
    shutil.copytree(FOLDER / "methods.wvp", ROOT)
    (ROOT / "manifest.json").write_bytes(text)
    before = snapshot()
    both_versions = r"manifest\.json.*format version 3.*up to version 2$"
    with pytest.raises(wavepatch.UnsupportedError, match=both_versions):
        wavepatch.open(ROOT)
    for mode in "append", "overwrite":
        with pytest.raises(wavepatch.UnsupportedError, match=both_versions):
            wavepatch.write(ROOT, {"T": np.zeros((2, 2))}, mode=mode)
    assert snapshot() == before


def test_a_flipped_bit_is_no_newer_version():
    shutil.copytree(FOLDER / "methods.wvp", ROOT)
    manifest = ROOT / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"version": 1', b'"version": 3'))
    with pytest.raises(wavepatch.DamagedError, match="wavepatch repair"):
        wavepatch.open(ROOT)


@pytest.mark.parametrize("name", ["gaps_and_overview.wvp", "particles.wvp"])
def test_unknown_members_and_further_sections_are_ignored(name):
    def change(record, folder):
        entries = {f"data-{i}.bin": entry for i, entry in enumerate(record["files"])}
        for s, one in enumerate(record["particles"]):
            entries |= {f"particles-{s}-{i}.bin": entry for i, entry in enumerate(one["files"])}
        for file, entry in entries.items():
            change_file(folder / file, entry, lambda sections, _: sections.append(b"later"))
        add_members(record)
        manifest = json.loads((ROOT / "manifest.json").read_bytes())
        (ROOT / "manifest.json").write_bytes(sealed(manifest | {"later": [{}]}))

    dataset = rewrite(name, change)
    assert digests.of_product(dataset) == HASHES[name]
    assert dataset[0].verify() == []


def unknown_codec(record, _):
    record["grids"][0]["fields"][0]["codec"] = "later"


def unknown_method(record, folder):
    def change(sections, chunks):
        index = Cursor(sections[0])
        size, start = index.varint(), index.varint()
        chunks[start] = 200
        mark = checksum(bytes(chunks[start : start + size])).to_bytes(8, "little")[:4]
        sections[0] = index.data[: index.at] + mark + index.data[index.at + 4 :]

    change_file(folder / "data-0.bin", record["files"][0], change)


@pytest.mark.parametrize("change", [unknown_codec, unknown_method])
def test_an_unknown_codec_or_method_costs_only_its_field(change):
    step, golden = rewrite("methods.wvp", change)[0], wavepatch.open(FOLDER / "methods.wvp")[0]
    first, *others = golden
    with pytest.raises(wavepatch.UnsupportedError, match="needs a newer wavepatch"):
        step[first][...]
    assert all(step[name][...].tobytes() == golden[name][...].tobytes() for name in others)
    (finding,) = step.verify()
    assert f"field '{first}'" in finding


def test_an_unknown_codec_of_particles_costs_only_its_field():
    def change(record, _):
        (field,) = (one for one in record["particles"][0]["fields"] if one["name"] == "large")
        field["codec"] = "later"

    kinds = rewrite("particles.wvp", change)[0].particles["kinds"]
    assert sorted(kinds.read(["position", "id"])["id"]) == list(range(kinds.count))
    with pytest.raises(wavepatch.UnsupportedError, match="'large' needs a newer wavepatch"):
        kinds.read("large")


def test_a_mesh_of_an_unknown_kind_costs_only_itself_and_is_never_dropped_in_silence():
    grids = [
        wavepatch.OutputGrid({name: np.ones((2, 3))}, name=grid)
        for grid, name in [("later", "T"), ("plain", "p")]
    ]
    wavepatch.write("written.wvp", grids)

    def change(record, _):
        record["meshes"][0]["kind"] = "honeycomb"

    dataset = rewrite(Path("written.wvp").resolve(), change)
    cause = "'later'.* kind 'honeycomb', which needs a newer wavepatch"
    assert list(dataset[0].grids) == ["plain"] and dataset[0]["p"][...].sum() == 6
    for attempt in (
        lambda: dataset[0]["T"],
        lambda: dataset[0].grids["later"],
        lambda: xarray.open_dataset(ROOT, engine="wavepatch"),
        lambda: wavepatch.write(ROOT, dataset[0]["p"], step=0, mode="append", repeat="replace"),
        lambda: wavepatch.write("copy.wvp", dataset),
        lambda: wavepatch.write("copy.wvp", dataset[0]),
    ):
        with pytest.raises(wavepatch.UnsupportedError, match=cause):
            attempt()
    names = itertools.product(["convert", "extract"], ["b.wvp", "b.vti", "b.npy"])
    for words in [*names, ["verify"]]:
        assert re.search(cause, command(words[0], ROOT, *words[1:], status=1).stderr)
    assert "'honeycomb' needs a newer" in command("info", ROOT).stdout
    assert list(xarray.open_dataset(ROOT, engine="wavepatch", grid="plain")) == ["p"]
    command("convert", ROOT, "copy.wvp", "--grid", "plain")
