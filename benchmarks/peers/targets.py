"""What wavepatch aims for, beside what was measured."""

from collections.abc import Iterator
from statistics import geometric_mean
from typing import NamedTuple

from names import CODECS, PLANES, SYSTEMS, WRITES
from summary import codec_means, gains_at_equal_psnr, scaling_medians, system_medians
from working import Record


class Target(NamedTuple):
    what: str
    goal: float
    measured: float | None
    """None if the peer was left out."""
    at_most: bool = False

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "not measured"
        met = self.measured <= self.goal if self.at_most else self.measured >= self.goal
        return "met" if met else "**missed**"


def of_codecs(part: Record) -> Iterator[Target]:
    means = codec_means(part)

    def gain(codec: str, figure: str, *peers: str) -> tuple[str, float | None]:
        present = [peer for peer in peers if peer in means]
        if not present:
            return CODECS[peers[0]], None
        best = max(present, key=lambda peer: means[peer][figure])
        return CODECS[best], means[codec][figure] / means[best][figure]

    zfp = "zfpy", "libzfp"
    words = {"ratio": "ratio", "encode": "encoding speed", "decode": "decoding speed"}
    for codec, figure, peers, goal in (
        ("interp", "encode", zfp, 6),
        ("interp", "decode", zfp, 8),
        ("interp", "ratio", ("sz3",), 1.2),
        ("zfp", "ratio", zfp, 1.2),
    ):
        peer, measured = gain(codec, figure, *peers)
        yield Target(f"`{codec}` {words[figure]}, over {peer}", goal, measured)
    gains = gains_at_equal_psnr(part, "interp", "sperr")
    yield Target(
        "`interp` ratio at equal PSNR, over SPERR", 0.95, geometric_mean(gains) if gains else None
    )
    peer, speed = gain("zfp", "encode", *zfp)
    yield Target(f"`zfp` encoding time, over {peer}", 2.5, speed and 1 / speed, at_most=True)
    for figure, word in words.items():
        peer, measured = gain("lossless", figure, "shuffle+zstd")
        yield Target(f"Lossless {word}, over {peer}", 1, measured)


def of_systems(part: Record) -> Iterator[Target]:
    times = system_medians(part)

    def speed(what: str, figure: str, goal: float, kind: str, *peers: str) -> Target:
        present = [peer for peer in peers if peer in times]
        if not present:
            return Target(f"{what}: speed over {kind}", goal, None)
        best = min(present, key=lambda peer: times[peer][figure])
        against = f"{kind} ({SYSTEMS[best]})" if len(peers) > 1 else kind
        measured = times[best][figure] / times["wavepatch"][figure]
        return Target(f"{what}: speed over {against}", goal, measured)

    zfp = "hdf5-zfp", "adios2-zfp", "openvisus"
    for write in WRITES:
        yield speed(f"Write, {write}", write, 1, "raw MPI-IO", "raw")
        yield speed(f"Write, {write}", write, 6, "the fastest compressed peer", *zfp, "hdf5-sz3")
    yield speed("Level 3", "level 3", 100, "HDF5 or ADIOS2 with zfp", *zfp[:2])
    yield speed("Level 3", "level 3", 1, "OpenVisus", "openvisus")
    for what, figure in ("Slowest plane", "slowest plane"), ("Box", "box"):
        yield speed(what, figure, 6, "the fastest zfp peer", *zfp)
    yield speed("Whole", "whole", 7, "the fastest zfp peer", *zfp)
    planes = [times["wavepatch"][plane] for plane in PLANES]
    yield Target("Slowest plane's time over the fastest's", 1.3, max(planes) / min(planes), True)


def of_scaling(part: Record) -> Iterator[Target]:
    cases = scaling_medians(part)
    for case in "two threads", "two ranks":
        for action in "write", "read":
            gain = cases["one rank"][action] / cases[case][action]
            yield Target(f"{action.title()} with {case}: speed over one", 1.75, gain)
    for key in "write", "read", "write_memory", "read_memory":
        what = key.replace("_", " ") if "_" in key else f"{key} time"
        growth = cases["ten times"][key] / cases["small"][key] if cases["small"][key] else None
        yield Target(f"Ten times the data: growth of {what}", 11, growth, at_most=True)
    fullest = max(run["write_memory"] / run["write_memory_limit"] for run in part["runs"])
    yield Target("Writer's memory over its limit, in the worst case", 1, fullest, at_most=True)
