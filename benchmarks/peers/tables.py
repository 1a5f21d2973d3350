"""The report, in Markdown."""

import math
from collections.abc import Iterable, Iterator
from statistics import geometric_mean

import summary
import targets
from names import CODEC_PEERS, CODECS, READS, SYSTEMS, WRITES
from working import Record


def number(value: float) -> str:
    """Three significant digits, and no exponent."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    return f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0)}f}"


def table(head: list[str], rows: Iterable[Iterable[str | float]]) -> str:
    def cell(value: str | float) -> str:
        return value.replace("|", r"\|") if isinstance(value, str) else number(value)

    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def bound(figures: Record) -> str:
    worst = figures["error_over_bound"]
    if worst > 1:
        return f"**missed**: {worst:.7g}"
    return f"{worst:.3f}" if worst else "exact"


def target_table(found: Iterable[targets.Target]) -> str:
    rows = (
        [
            target.what,
            f"at {'most' if target.at_most else 'least'} {target.goal:g}",
            "" if target.measured is None else number(target.measured),
            target.verdict,
        ]
        for target in found
    )
    return table(["Figure", "Target", "Measured", "Verdict"], rows)


def conditions(part: Record) -> str:
    m = part["machine"]
    versions = [f"wavepatch {m['commit']}"]
    versions += [f"{name} {text}" for name, text in part["versions"].items()]
    return (
        f"{m['date']}: {m['cores']} cores of {m['processor']} ({', '.join(m['vectors'])}), "
        f"{m['memory_bytes'] / 2**30:.0f} GiB, {m['file_system']}, {m['system']}. "
        f"Rounds: {part['settings']['repeats']}.\nVersions: {'; '.join(versions)}."
    )


def mirrored(settings: Record) -> str:
    return (
        f"`{settings['field']}`, mirrored to {settings['size']}^3 {settings['type']}, "
        f"at a relative tolerance of {settings['tolerance']:g}"
    )


def codecs(part: Record) -> Iterator[str]:
    means, cases = summary.codec_means(part), summary.codec_cases(part)
    yield target_table(targets.of_codecs(part))
    yield "At equal bound, on one core; geometric means over the fields and tolerances:"
    yield table(
        ["Codec", "Ratio", "Encode, MB/s", "Decode, MB/s", "Worst error / bound"],
        ([CODECS[c], m["ratio"], m["encode"], m["decode"], bound(m)] for c, m in means.items()),
    )

    def at_equal_psnr(codec: str, peer: str) -> str:
        gains = summary.gains_at_equal_psnr(part, codec, peer)
        mean = number(geometric_mean(gains)) if gains else "none"
        total = len(cases[codec])
        return mean if len(gains) == total else f"{mean} ({len(gains)} of {total} cases)"

    if peers := [peer for peer in CODEC_PEERS if peer in means]:
        yield "wavepatch's ratio over the peer's; above 1, wavepatch is smaller:"
        yield table(
            ["Codec", "Peer", "At equal bound", "At equal PSNR"],
            (
                [CODECS[c], CODECS[p], means[c]["ratio"] / means[p]["ratio"], at_equal_psnr(c, p)]
                for c in ("interp", "zfp")
                for p in peers
            ),
        )

    def detail(case: Record) -> str:
        psnr = "" if case["psnr"] is None else f" ({case['psnr']:.0f} dB)"
        speeds = f"{case['encode']:.0f}, {case['decode']:.0f}"
        return f"{number(case['ratio'])}{psnr}; {speeds}"

    yield "Each case, as ratio (PSNR); encoding and decoding MB/s:"
    lossless = ["lossless", "shuffle+zstd"]
    for group in [codec for codec in cases if codec not in lossless], lossless:
        yield table(
            ["Field", "Tolerance", *(CODECS[codec] for codec in group)],
            (
                [row[0]["field"], f"{row[0]['tolerance']:g}", *map(detail, row)]
                for row in zip(*(cases[codec] for codec in group), strict=True)
            ),
        )


def systems(part: Record) -> Iterator[str]:
    found, rounds = summary.system_medians(part), summary.system_rounds(part)
    settings = part["settings"]
    yield (
        f"{mirrored(settings)}. Ranks: {settings['ranks']}. "
        f"The slow disk takes {settings['bandwidth']:g} MB/s."
    )
    yield target_table(targets.of_systems(part))

    def with_spread(name: str, key: str) -> str:
        times = [run[key] for run in rounds[name]]
        spread = f" ({number(min(times))} to {number(max(times))})" if len(times) > 1 else ""
        return number(found[name][key]) + spread

    yield table(
        ["Write, s", *(key.capitalize() for key in WRITES), "MB", "Worst error / bound"],
        (
            [SYSTEMS[name], *(with_spread(name, key) for key in WRITES), f["bytes"] / 1e6, bound(f)]
            for name, f in found.items()
        ),
    )
    if "openvisus" in found:
        yield "Each of OpenVisus's ranks is given the whole field, so alignment does not affect it."
    yield table(
        ["Open and read, ms", "Level 3", "x plane", "y plane", "z plane", "64^3 box", "Whole"],
        ([SYSTEMS[name], *(f[key] * 1e3 for key in READS)] for name, f in found.items()),
    )


def scaling(part: Record) -> Iterator[str]:
    yield f"{mirrored(part['settings'])}, and to other depths; not synced."
    yield target_table(targets.of_scaling(part))
    yield "Memory is the rise of the peak, summed over the ranks; a read's includes its result."
    megabytes = ["write_memory", "write_memory_limit", "read_memory"]
    head = ["Ranks", "Threads", "Data, MB", "Stored, MB", "Write, s", "Read, s"]
    yield table(
        [*head, "Write memory, MB", "Its limit, MB", "Read memory, MB"],
        (
            [
                *(str(case[key]) for key in ("ranks", "threads")),
                *(case[key] / 1e6 for key in ("raw_bytes", "bytes")),
                *(case[key] for key in ("write", "read")),
                *(case[key] / 1e6 for key in megabytes),
            ]
            for case in summary.scaling_medians(part).values()
        ),
    )


def report(results: Record) -> str:
    blocks = ["# wavepatch beside its peers"]
    for name, section in ("codecs", codecs), ("systems", systems), ("scaling", scaling):
        if part := results.get(name):
            blocks += [f"## {name.title()}", conditions(part), *section(part)]
    return "\n\n".join(blocks) + "\n"
