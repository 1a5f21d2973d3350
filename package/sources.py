"""The pinned sources of the libraries that are linked in, and their licences.

They are the upstream archives of Debian 13's source packages, so apt-get fetches them from the
machine's own mirror. Without apt-get, put them into the folder that the error names.
"""

import getpass
import hashlib
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

SUITE = "trixie"
DEBIAN_SUITES = {"bookworm", SUITE, "forky", "sid", "oldstable", "stable", "testing", "unstable"}


class Source(NamedTuple):
    name: str
    archive: str
    """It may be a pattern."""
    sha256: str | None
    licences: tuple[str, ...] = ("LICENSE",)


SOURCES = [
    Source(
        "cli11",
        "cli11_2.4.1+ds.orig.tar.xz",
        "0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292",
    ),
    Source(
        "curl",
        "curl_8.14.1.orig.tar.gz",
        "6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4",
        ("COPYING",),
    ),
    Source(
        "highway",
        "highway_1.2.0.orig.tar.gz",
        "7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343",
        ("LICENSE", "LICENSE-BSD3"),
    ),
    Source(
        "json",
        "nlohmann-json3_3.11.3.orig.tar.gz",
        "0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406",
        ("LICENSE.MIT",),
    ),
    # Debian replaces this archive with each security release, so only its series is pinned. apt-get
    # checks it against Debian's signed index.
    Source("mbedtls", "mbedtls_3.6.*.orig.tar.bz2", None),
    Source(
        "utfcpp",
        "utfcpp_4.0.5.orig.tar.gz",
        "ffc668a310e77607d393f3c18b32715f223da1eac4c4d6e0579a11df8e6b59cf",
    ),
    Source(
        "xxhash",
        "xxhash_0.8.3.orig.tar.gz",
        "aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80",
    ),
    Source(
        "zfp",
        "zfp_1.0.1.orig.tar.gz",
        "4984db6a55bc919831966dd17ba5e47ca7ac58668f4fd278ebd98cd2200da66f",
        ("LICENSE", "NOTICE"),
    ),
    Source(
        "zlib",
        "zlib_1.3.dfsg+really1.3.1.orig.tar.gz",
        "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb",
    ),
    Source(
        "zstd",
        "libzstd_1.5.7+dfsg.orig.tar.xz",
        "0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5",
    ),
]


def debian_mirror() -> str:
    """The one that this machine is set up to use."""
    if not shutil.which("apt-get"):
        return ""
    targets = ["apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"]
    lines = map(str.split, subprocess.check_output(targets, text=True).splitlines())
    return next((words[1] for words in lines if words[0] in DEBIAN_SUITES), "")


def _download(missing: list[Source], folder: Path) -> None:
    """With lists of its own, so that the machine's stay as they are and root is not needed."""
    with tempfile.TemporaryDirectory() as state:
        Path(state, "lists/partial").mkdir(parents=True)
        Path(state, "sources.list").write_text(f"deb-src {debian_mirror()} {SUITE} main\n")
        # The machine's hooks may empty its own cache, in the middle of another installation.
        hooks = "Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"
        Path(state, "apt.conf").write_text("".join(f"#clear APT::Update::{h};\n" for h in hooks))
        settings = {
            "Dir::Etc::SourceList": f"{state}/sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": f"{state}/lists",
            "Dir::Cache": state,
            # Its own user could not reach these folders.
            "APT::Sandbox::User": getpass.getuser(),
        }
        apt = ["apt-get", "-qq", f"--config-file={state}/apt.conf"]
        apt += [f"--option={key}={value}" for key, value in settings.items()]
        subprocess.run([*apt, "update"], check=True)
        packages = [source.archive.split("_")[0] for source in missing]
        subprocess.run([*apt, "source", "--download-only", *packages], cwd=folder, check=True)


def unpack_sources(folder: Path) -> None:
    """Makes a folder in `folder` for each, by its name."""
    archives = folder / "archives"
    archives.mkdir(parents=True, exist_ok=True)
    missing = [source for source in SOURCES if not any(archives.glob(source.archive))]
    if missing and debian_mirror():
        _download(missing, archives)
    for source in SOURCES:
        archive, unpacked = max(archives.glob(source.archive), default=None), folder / source.name
        if archive is None:
            raise SystemExit(
                f"apt-get could not fetch {source.archive} from the sources of Debian 13; "
                f"put it into {archives}"
            )
        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        if source.sha256 not in (None, checksum):
            raise SystemExit(f"{archive} does not have the checksum {source.sha256}; delete it")
        stamp = unpacked / checksum
        if not stamp.exists():
            shutil.rmtree(unpacked, ignore_errors=True)
            unpacked.mkdir()
            subprocess.run(
                ["tar", "-xf", archive, "--strip-components=1"], cwd=unpacked, check=True
            )
            stamp.touch()


def licence_files(folder: Path) -> dict[str, Path]:
    """By the name that each has in a package."""
    return {
        f"{one.name}/{name}": folder / one.name / name for one in SOURCES for name in one.licences
    }


def copy_licences(licences: Mapping[str, Path], folder: Path) -> None:
    for name, path in licences.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
