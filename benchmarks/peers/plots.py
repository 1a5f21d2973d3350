"""The report's pictures."""

import io
from pathlib import Path
from typing import Any

import summary
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from names import CODECS, SYSTEMS, WRITES
from PIL import Image
from tables import number
from working import Record

BLUE, LIGHT_BLUE, GREY = "#0b62a4", "#56b4e9", "#a0a0a0"
COLOURS = {"wavepatch": BLUE, "interp": BLUE, "lossless": BLUE, "zfp": LIGHT_BLUE}
CURVES = {
    "interp": BLUE,
    "zfp": LIGHT_BLUE,
    "zfpy": "#666666",
    "sz3": "#e69f00",
    "sperr": "#009e73",
}


def panels(title: str, count: int, height: float, **options: Any) -> tuple[Any, Any]:
    figure = Figure(figsize=(10, height), layout="constrained")
    figure.suptitle(title, fontsize=11, parse_math=False)
    row = figure.subplots(1, count, squeeze=False, **options)[0]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def bars(axes: Any, title: str, values: dict[str, float], labels: dict[str, str]) -> None:
    """Each bar carries its number, and starts at zero."""
    drawn = axes.barh(
        [labels.get(name, name) for name in values],
        list(values.values()),
        color=[COLOURS.get(name, GREY) for name in values],
    )
    axes.bar_label(drawn, [number(value) for value in values.values()], padding=3, fontsize=9)
    axes.set(xlim=(0, 1.3 * max(values.values())), ylim=(len(values) - 0.5, -0.5), xticks=[])
    axes.set_title(title, fontsize=10, loc="left")
    axes.spines["bottom"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def codecs(part: Record) -> Any:
    means = summary.codec_means(part)
    title = "Codecs on one core, lossy ones at equal bound (longer is better)"
    figure, row = panels(title, 3, 3.2, sharey=True)
    titles = {"ratio": "Compression ratio", "encode": "Encode, MB/s", "decode": "Decode, MB/s"}
    for axes, (key, text) in zip(row, titles.items(), strict=True):
        bars(axes, text, {codec: mean[key] for codec, mean in means.items()}, CODECS)
        axes.axhline(len(means) - 2.5, color=GREY, linewidth=0.7, linestyle=":")
    return figure


def psnr(part: Record) -> Any:
    fields = list(dict.fromkeys(run["field"] for run in part["runs"]))
    figure, row = panels("Compression ratio by PSNR (higher is better)", len(fields), 3.6)
    present = summary.codec_means(part)
    for axes, field in zip(row, fields, strict=True):
        for codec, colour in CURVES.items():
            if codec in present and (curve := summary.rate_curve(part, codec, field)):
                style = "o-" if codec in COLOURS else "-"
                points = zip(*curve, strict=True)
                axes.plot(*points, style, color=colour, markersize=4, label=CODECS[codec])
        axes.set(yscale="log", xlabel="dB")
        axes.set_title(field, fontsize=10, parse_math=False)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
    # A strip at the bottom stays free for the legend.
    figure.get_layout_engine().set(rect=(0, 0.09, 1, 0.91))
    figure.legend(*row[0].get_legend_handles_labels(), loc="lower center", ncol=5, frameon=False)
    return figure


def about(settings: Record) -> str:
    return f"{settings['size']}³ {settings['type']} at {settings['tolerance']:g}"


def write(part: Record) -> Any:
    found, settings = summary.system_medians(part), part["settings"]
    title = f"Writing {about(settings)} from {settings['ranks']} ranks (shorter is better)"
    figure, row = panels(title, len(WRITES) + 1, 2.7, sharey=True)
    longest = max(figures[key] for figures in found.values() for key in WRITES)
    for axes, key in zip(row, WRITES, strict=False):
        text = f"at {settings['bandwidth']:g} MB/s" if key == "slow disk" else key
        text = text[0].upper() + text[1:].replace(", ", ",\n")
        bars(axes, f"{text}, s", {name: f[key] for name, f in found.items()}, SYSTEMS)
        axes.set_xlim(0, 1.3 * longest)
    bars(row[-1], "Size, MB", {name: f["bytes"] / 1e6 for name, f in found.items()}, SYSTEMS)
    return figure


def read(part: Record) -> Any:
    found = summary.system_medians(part)
    title = f"Opening and reading {about(part['settings'])} on one core (shorter is better)"
    figure, row = panels(title, 4, 2.7, sharey=True)
    keys = {"level 3": "Level 3", "slowest plane": "Slowest plane", "box": "64³ box"}
    for axes, (key, text) in zip(row, {**keys, "whole": "Whole field"}.items(), strict=True):
        bars(axes, f"{text}, ms", {name: f[key] * 1e3 for name, f in found.items()}, SYSTEMS)
    return figure


def save(figure: Any, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    full = io.BytesIO()
    figure.savefig(full, format="png", dpi=100)
    Image.open(full).convert("RGB").quantize(128).save(path, optimize=True)


def draw(results: Record, folder: Path) -> None:
    for part, plots in ("codecs", (codecs, psnr)), ("systems", (write, read)):
        for plot in plots if part in results else ():
            save(plot(results[part]), folder / f"peers_{plot.__name__}.png")
